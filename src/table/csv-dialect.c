#include "table/csv-dialect.h"

#include <ctype.h>
#include <strings.h>
#include <sys/param.h>

#include "base/simd.h"
#include "base/text.h"

enum { SAMPLE_RECORDS = 20 };

bool dialect_is_sparks(const char *path)
{
	return starts_with(file_name(path), "part-");
}

struct span dialect_take_line(struct span *text)
{
	size_t size = 0;
	while (size < text->size && text->data[size] != '\n' && text->data[size] != '\r')
		size++;
	size += span_starts(span_after(*text, size), "\r\n") ? 2 : size < text->size;
	struct span line = {text->data, size};
	*text = span_after(*text, size);
	return line;
}

static bool is_escape(const struct dialect *dialect, struct span text, size_t at)
{
	return text.data[at] == '\\' && dialect->quoted && dialect->backslashes &&
	       at + 1 < text.size && (text.data[at + 1] == '"' || text.data[at + 1] == '\\');
}

/* The largest number of the first records that the separator splits into equally many cells. */
static size_t agreement(struct dialect dialect, struct span text)
{
	size_t splits[SAMPLE_RECORDS] = {0};
	size_t records = 0;
	for (size_t at = 0, start = 0; at < text.size && records < SAMPLE_RECORDS; at++) {
		char byte = text.data[at];
		if (is_escape(&dialect, text, at))
			at++;
		else if (byte == '"')
			dialect.quoted = !dialect.quoted;
		else if (byte == dialect.separator && !dialect.quoted)
			splits[records]++;
		else if ((byte == '\n' || byte == '\r') && !dialect.quoted) {
			records += at > start;
			start = at + 1;
		}
	}
	size_t most = 0;
	for (size_t i = 0; i < SAMPLE_RECORDS; i++) {
		size_t alike = 0;
		for (size_t j = i; splits[i] && j < SAMPLE_RECORDS; j++)
			alike += splits[j] == splits[i];
		most = MAX(alike, most);
	}
	return most;
}

static char likely_separator(bool backslashes, struct span text)
{
	size_t commas = agreement((struct dialect){',', backslashes}, text);
	size_t semicolons = agreement((struct dialect){';', backslashes}, text);
	size_t tabs = agreement((struct dialect){'\t', backslashes}, text);
	if (semicolons > commas && semicolons > tabs)
		return ';';
	return tabs > commas && tabs > semicolons ? '\t' : ',';
}

/* The separator that Excel's `sep=;` line declares, or 0 if the text has no such line. */
static char take_declaration(struct span *text)
{
	const size_t size = strlen("sep=");
	if (text->size <= size || strncasecmp(text->data, "sep=", size) != 0)
		return 0;
	unsigned char declared = (unsigned char)text->data[size];
	struct span rest = span_after(*text, size + 1);
	if ((!ispunct(declared) && declared != '\t') || declared == '"' ||
	    text_trim(dialect_take_line(&rest)).size)
		return 0;
	*text = rest;
	return (char)declared;
}

struct dialect dialect_find(const char *path, const struct row_request *request, struct span *text)
{
	struct dialect dialect = {take_declaration(text),
	                          request->verbatim || dialect_is_sparks(path), request->verbatim};
	if (request->separator)
		dialect.separator = request->separator;
	if (dialect.separator)
		return dialect;
	dialect.separator = likely_separator(dialect.backslashes, *text);
	/* Spark drops the cells that the header lacks, so a wrong guess would go unnoticed. */
	struct span rest = text_trim(*text), header = dialect_take_line(&rest);
	if (request->verbatim && !memchr(header.data, dialect.separator, header.size))
		dialect.separator = ',';
	return dialect;
}

static bool ends_cell(const struct dialect *dialect, char byte)
{
	return byte == dialect->separator || byte == '\n' || byte == '\r';
}

/* Goes by blocks, with a bit for each byte. A quote must be at one end of its cell. */
bool dialect_is_plain(const struct dialect *dialect, struct span lines)
{
	if (dialect->quoted || !memchr(lines.data, '"', lines.size))
		return !dialect->quoted;
	char spare[SIMD_BLOCK];
	uint64_t inside = 0, after_end = 1, after_closing = 0;
	for (size_t at = 0; at <= lines.size; at += SIMD_BLOCK) {
		const char *block =
			simd_block(lines.data + at, lines.data + lines.size, '\n', spare);
		uint64_t quotes = simd_block_mask(block, '"', 0);
		uint64_t ends = simd_block_mask(block, (signed char)dialect->separator, 0) |
		                simd_block_mask(block, '\n', 0) | simd_block_mask(block, '\r', 0);
		inside = simd_parity(quotes) ^ -(inside >> 63);
		uint64_t opening = quotes & inside, closing = quotes & ~inside;
		if (inside & (ends | simd_block_mask(block, '\\', 0)) ||
		    opening & ~(ends << 1 | after_end) || (closing << 1 | after_closing) & ~ends)
			return false;
		after_end = ends >> 63;
		after_closing = closing >> 63;
	}
	return true;
}

/* Copies what lies between quoted cells, without the padding that touches their quotes. */
static void add_unquoted(const struct dialect *dialect, struct span text, bool after_quote,
                         bool before_quote, struct buffer *out)
{
	const char *end = text.data + text.size;
	const char *first = memchr(text.data, dialect->separator, text.size);
	const char *last = memrchr(text.data, dialect->separator, text.size);
	const char *from = text.data;
	if (after_quote && first && !text_trim(span_between(from, first)).size)
		from = first;
	else if (after_quote && !before_quote && !first && !text_trim(text).size)
		from = text.size && strchr("\r\n", end[-1]) ? end - 1 : end;
	if (before_quote && (last || !after_quote)) {
		const char *padding = last ? last + 1 : text.data;
		end = text_trim(span_between(padding, end)).size ? end : padding;
	}
	buffer_add(out, span_between(from, end));
}

/*
 * Where the quotes that the text starts inside are closed; its size if they are not. A doubled
 * quote is no escape to Spark, for which the last quote of the first run closes them.
 */
static size_t closing_quote(const struct dialect *dialect, struct span text)
{
	size_t at = 0;
	for (; at < text.size; at++) {
		if (is_escape(dialect, text, at))
			at++;
		else if (span_starts(span_after(text, at), "\"\""))
			at += !dialect->verbatim;
		else if (text.data[at] == '"')
			break;
	}
	return at;
}

/* The size of the cell that starts the text, if none of its first `quoted` bytes can end it. */
static size_t cell_size(const struct dialect *dialect, struct span text, size_t quoted)
{
	while (quoted < text.size && !ends_cell(dialect, text.data[quoted]))
		quoted++;
	return quoted;
}

static void add_doubling_quotes(struct span text, struct buffer *out)
{
	for (size_t at = 0; at < text.size; at++) {
		if (text.data[at] == '"')
			buffer_putc(out, '"');
		buffer_putc(out, text.data[at]);
	}
}

/* Copies the inside of quotes, up to the closing one, and returns how much of the text that is. */
static size_t add_quoted(const struct dialect *dialect, struct span text, struct buffer *out)
{
	size_t size = closing_quote(dialect, text);
	for (size_t at = 0; at < size; at++) {
		bool escaped = is_escape(dialect, text, at);
		at += escaped;
		if (text.data[at] == '"' && (escaped || dialect->verbatim))
			buffer_putc(out, '"');
		buffer_putc(out, text.data[at]);
	}
	if (!dialect->verbatim || size == text.size)
		return size;
	/* Spark reads on to the separator if text follows the quote that ends a cell of several
	 * lines. */
	struct span rest = {text.data + size, cell_size(dialect, text, size + 1) - size};
	if (!text_trim(span_after(rest, 1)).size)
		return size;
	add_doubling_quotes(rest, out);
	return size + rest.size - 1;
}

/*
 * The size of the cell that starts the line if Spark takes it as it is written, quotes and all;
 * else 0. Such are 5" disk, "a"b and, since its escape is the backslash, "a""b".
 */
static size_t literal_size(struct dialect dialect, struct span line)
{
	if (!span_starts(line, "\""))
		return cell_size(&dialect, line, 0);
	dialect.quoted = true;
	size_t closed = closing_quote(&dialect, span_after(line, 1)) + 2;
	if (closed > line.size)
		return 0;
	size_t size = cell_size(&dialect, line, closed);
	return text_trim(span_between(line.data + closed, line.data + size)).size ? size : 0;
}

/* Copies the cells before the next one that is in quotes, and returns how many bytes they take. */
static size_t add_literals(const struct dialect *dialect, struct span line, struct buffer *out)
{
	size_t at = 0;
	while (at < line.size) {
		size_t size = literal_size(*dialect, span_after(line, at));
		if (size == 0 && line.data[at] == '"')
			break;
		bool has_quote = memchr(line.data + at, '"', size);
		buffer_repeat(out, "\"", has_quote);
		add_doubling_quotes((struct span){line.data + at, size}, out);
		at += size;
		buffer_repeat(out, "\"", has_quote);
		if (at < line.size)
			buffer_putc(out, line.data[at++]);
	}
	return at;
}

void dialect_rewrite(struct dialect *dialect, struct span line, struct buffer *out)
{
	for (bool after_quote = false;; after_quote = true) {
		size_t taken;
		if (dialect->quoted) {
			taken = add_quoted(dialect, line, out);
		} else if (dialect->verbatim) {
			while (after_quote && span_starts(line, " "))
				line = span_after(line, 1);
			taken = add_literals(dialect, line, out);
		} else {
			const char *quote = memchr(line.data, '"', line.size);
			taken = quote ? (size_t)(quote - line.data) : line.size;
			add_unquoted(dialect, (struct span){line.data, taken}, after_quote, quote,
			             out);
		}
		if (taken == line.size)
			return;
		buffer_putc(out, '"');
		dialect->quoted = !dialect->quoted;
		line = span_after(line, taken + 1);
	}
}
