/*
 * Reads JSON Lines. Records nearly always have the same keys in the same order, so the reader
 * remembers the text that led up to each value of the record before, and looks a key up only
 * when that text has changed.
 */
#include "table/jsonl.h"

#include <ctype.h>
#include <strings.h>

#include "base/limits.h"
#include "base/scan.h"
#include "base/text.h"
#include "files/stream.h"
#include "table/nested.h"

#include "result/messages/jsonl.def"

enum { DECODED_BYTES_KEPT = 32 * 1024, REMEMBERED_MEMBERS = 64, LONGEST_PREFIX = 2 * SIMD_WIDTH };

/* The loop over lines is compiled as one function, without the steps that few lines need. */
#define FLATTENED __attribute__((flatten))
#define RARE __attribute__((noinline))

/* How well a key matches a column's name. */
enum match { MATCH_NONE, MATCH_ANY_CASE, MATCH_EXACT };

struct member {
	char prefix[LONGEST_PREFIX]; /* the text before the value, as in `, "ms":` */
	uint32_t prefix_size;        /* 0 if there is none */
	uint32_t prefix_mask;        /* a bit for each of those bytes */
	enum match match;
	size_t column;
};

struct cell_state {
	int64_t line; /* the last that filled the cell */
	enum match match;
};

struct reader {
	const struct file *file;
	const struct row_request *request;
	const struct row_sink *sink;
	struct message *why;
	struct arena arena;
	struct arena decoded; /* the text of recent rows' escaped strings */
	int64_t line;
	int64_t corrupt_line; /* the last that Spark would read as a row of nulls */
	strings first_keys;   /* of the first record */
	strings *all_keys; /* if set, no row is delivered, and each record's keys are added here */
	struct arena *keys_arena;
	strings columns;
	struct value *values; /* NULL before the first record */
	struct cell_state *cells;
	/* Members past the remembered ones all share the last; the extra one stays blank. */
	struct member members[REMEMBERED_MEMBERS + 1];
};

#define FAIL_AT_LINE(reader, id, ...) \
	FAIL((reader)->why, id, (reader)->file->path, PLAIN((reader)->line), __VA_ARGS__)

static struct span unescaped(struct arena *arena, struct span raw)
{
	char *text = arena_array(arena, raw.size + 1, 1);
	char *end = scan_unescape(raw, text);
	return end ? span_between(text, end) : (struct span){0};
}

static RARE bool bad_line(struct reader *reader, struct span line)
{
	line = text_trim(line);
	if (!reader->values && span_starts(line, "["))
		return FAIL(reader->why, JSONL_ARRAY, reader->file->path);
	if (memmem(line.data, line.size, "}\r{", 3))
		return FAIL(reader->why, JSONL_BARE_CR, reader->file->path);
	if (span_is(line, "{"))
		return FAIL(reader->why, JSONL_INDENTED, reader->file->path, PLAIN(reader->line));
	return FAIL_AT_LINE(reader, JSONL_BAD_LINE, arena_span(&reader->arena, text_fit(line, 80)));
}

/* Adds the record's new keys. Each goes after the one before it, as Spark leaves nulls out. */
static RARE bool learn_keys(struct reader *reader, struct span line, struct arena *arena,
                            strings *keys)
{
	struct scan scan = scan_start(line);
	struct span key;
	size_t place = 0;
	for (scan_object(&scan); scan_member(&scan, &key); scan_skip(&scan), place++) {
		if (memchr(key.data, '\\', key.size) &&
		    !(key = unescaped(&reader->decoded, key)).data)
			return bad_line(reader, line);
		size_t ahead = 0;
		while (ahead < keys->count &&
		       !span_is(key, keys->items[(place + ahead) % keys->count]))
			ahead++;
		if (ahead < keys->count) {
			place = (place + ahead) % keys->count;
			continue;
		}
		if (keys->count == LIMIT_COLUMNS)
			return FAIL_AT_LINE(reader, JSONL_TOO_WIDE, GROUPED(LIMIT_COLUMNS));
		*VEC_PUSH(arena, keys) = NULL;
		for (size_t i = keys->count - 1; i > place; i--)
			keys->items[i] = keys->items[i - 1];
		keys->items[place] = arena_span(arena, key);
	}
	arena_free(&reader->decoded);
	return scan_finished(&scan) || bad_line(reader, line);
}

/* Learns the first record's keys, and tells the sink of the columns. */
static RARE bool begin(struct reader *reader, struct span line)
{
	if (!learn_keys(reader, line, &reader->arena, &reader->first_keys))
		return false;
	const struct row_request *request = reader->request;
	strings *columns = &reader->columns;
	*columns = request->names ? (strings){(const char **)request->names, request->count}
	                          : reader->first_keys;
	reader->values = arena_array(&reader->arena, columns->count, sizeof(*reader->values));
	reader->cells = arena_array(&reader->arena, columns->count, sizeof(*reader->cells));
	return reader->sink->columns(reader->sink->context, columns->items, columns->count,
	                             reader->why);
}

static void find_column(const strings *columns, struct span key, struct member *member)
{
	member->match = MATCH_NONE;
	for (size_t i = 0; i < columns->count && member->match != MATCH_EXACT; i++) {
		const char *name = columns->items[i];
		if (strlen(name) != key.size || strncasecmp(name, key.data, key.size) != 0)
			continue;
		member->match = span_is(key, name) ? MATCH_EXACT : MATCH_ANY_CASE;
		member->column = i;
	}
}

/* Moves to the next value, and notes how. Returns the scan, so that it can stay in registers. */
static RARE struct scan learn_member(struct reader *reader, struct scan scan, struct member *member)
{
	const char *start = scan.at;
	struct span key;
	member->prefix_size = 0;
	if (!scan_member(&scan, &key))
		return scan;
	if (memchr(key.data, '\\', key.size) && !(key = unescaped(&reader->decoded, key)).data) {
		scan_fail(&scan);
		return scan;
	}
	find_column(&reader->columns, key, member);
	scan_next(&scan);
	if (scan.at - start <= LONGEST_PREFIX) {
		member->prefix_size = (uint32_t)(scan.at - start);
		member->prefix_mask = UINT32_MAX >> (LONGEST_PREFIX - member->prefix_size);
		memcpy(member->prefix, start, member->prefix_size);
	}
	return scan;
}

static inline bool repeats_prefix(struct scan *scan, const struct member *member)
{
	if (!member->prefix_size || scan->end - scan->at < LONGEST_PREFIX)
		return false;
	uint32_t same = simd_mask(simd_load(scan->at) == simd_load(member->prefix));
	if (member->prefix_size > SIMD_WIDTH)
		same |= simd_mask(simd_load(scan->at + SIMD_WIDTH) ==
		                  simd_load(member->prefix + SIMD_WIDTH))
		        << SIMD_WIDTH;
	if (~same & member->prefix_mask)
		return false;
	scan->at += member->prefix_size;
	scan->opened = false;
	return true;
}

static bool has_point_or_exponent(struct span number)
{
	return memchr(number.data, '.', number.size) || memchr(number.data, 'e', number.size) ||
	       memchr(number.data, 'E', number.size);
}

/* Makes a value of its source text. An integer too long for 64 bits stays text, and so exact. */
static RARE bool convert(struct reader *reader, struct span source, struct value *value,
                         size_t column)
{
	if (source.size > LIMIT_FIELD_BYTES)
		return FAIL_AT_LINE(reader, JSONL_LONG_VALUE, reader->columns.items[column],
		                    GROUPED(LIMIT_FIELD_BYTES));
	if (reader->request->json_source) {
		*value = (struct value){span_is(source, "null") ? VALUE_NULL : VALUE_TEXT,
		                        .text = source};
		return true;
	}
	if (span_starts(source, "\"")) {
		struct span raw = {source.data + 1, source.size - 2};
		*value = (struct value){VALUE_TEXT, .text = unescaped(&reader->decoded, raw)};
		return value->text.data ||
		       FAIL_AT_LINE(reader, JSONL_BAD_ESCAPE, reader->columns.items[column]);
	}
	if (span_is(source, "null"))
		value->type = VALUE_NULL;
	else if (number_integer(source, &value->integer))
		value->type = VALUE_INTEGER;
	else if (has_point_or_exponent(source) && number_real(source, &value->real))
		value->type = VALUE_REAL;
	else
		*value = (struct value){VALUE_TEXT, .text = source};
	return true;
}

static RARE bool repeated_key(struct reader *reader, size_t column)
{
	return FAIL_AT_LINE(reader, JSONL_REPEATED_KEY, reader->columns.items[column]);
}

static inline bool take_value(struct reader *reader, struct scan *scan, const struct member *member)
{
	struct cell_state *cell = &reader->cells[member->column];
	if (cell->line == reader->line && cell->match >= member->match) {
		scan_skip(scan);
		return cell->match > member->match || repeated_key(reader, member->column);
	}
	*cell = (struct cell_state){reader->line, member->match};
	struct value *value = &reader->values[member->column];
	bool decode = !reader->request->json_source;
	if (decode && scan_plain_string(scan, &value->text))
		value->type = VALUE_TEXT;
	else if (decode && scan_plain_integer(scan, &value->integer))
		value->type = VALUE_INTEGER;
	else
		return convert(reader, scan_skip(scan), value, member->column);
	return true;
}

/* Whether a value is or holds a number such as 007, which JSON forbids. */
static RARE bool has_leading_zero(struct span source)
{
	while (source.size) {
		struct span number;
		nested_cut(&source, &number);
		number = span_after(number, span_starts(number, "-"));
		if (number.size > 1 && number.data[0] == '0' &&
		    isdigit((unsigned char)number.data[1]))
			return true;
	}
	return false;
}

static inline bool may_have_leading_zero(struct span source)
{
	if (source.size < 2 || source.data[0] == '"' ||
	    (source.data[0] >= '1' && source.data[0] <= '9'))
		return false;
	const char *digits = source.data + (source.data[0] == '-');
	return *digits == '0' ? digits + 1 < source.data + source.size && digits[1] != '.'
	                      : *digits == '[' || *digits == '{' || *digits <= ' ';
}

static inline bool take_members(struct reader *reader, struct scan *scan)
{
	struct member *member = reader->members;
	const bool verbatim = reader->request->verbatim;
	for (scan_object(scan);; member++) {
		if (!repeats_prefix(scan, member)) {
			if (scan_accept(scan, '}'))
				return true;
			member -= member == &reader->members[REMEMBERED_MEMBERS];
			if ((*scan = learn_member(reader, *scan, member)).failed)
				return true;
		}
		const char *start = scan->at;
		if (member->match == MATCH_NONE)
			scan_skip(scan);
		else if (!take_value(reader, scan, member))
			return false;
		struct span source = span_between(start, scan->at);
		if (verbatim && may_have_leading_zero(source) && has_leading_zero(source))
			reader->corrupt_line = reader->line;
	}
}

/* The scan may look past the line, as far as `end`: it is faster with room ahead. */
static inline bool read_record(struct reader *reader, struct span line, const char *end)
{
	if (!reader->values && !begin(reader, line))
		return false;
	struct scan scan = scan_start(span_between(line.data, end));
	if (!take_members(reader, &scan))
		return false;
	scan.end = line.data + line.size;
	if (scan.at > scan.end || !scan_finished(&scan))
		return bad_line(reader, line);
	for (size_t i = 0; i < reader->columns.count; i++)
		if (reader->cells[i].line != reader->line || reader->corrupt_line == reader->line)
			reader->values[i].type = VALUE_NULL;
	bool taken = reader->sink->row(reader->sink->context, reader->values, reader->why);
	if (reader->decoded.size > DECODED_BYTES_KEPT)
		arena_free(&reader->decoded);
	return taken;
}

static FLATTENED bool read_lines(struct reader *reader, struct span lines)
{
	size_t valid = text_valid_size(lines);
	if (valid < lines.size)
		return FAIL(reader->why, JSONL_NOT_UTF8, reader->file->path,
		            PLAIN(reader->line + (int64_t)text_line_at(lines, valid)));
	for (const char *end = lines.data + lines.size; lines.size;) {
		struct span line = span_cut(&lines, '\n');
		reader->line++;
		/* Files that were joined end to end have a BOM on later lines too. */
		if (!span_starts(line, "{") && !(line = text_trim(text_without_bom(line))).size)
			continue;
		if (reader->all_keys
		            ? !learn_keys(reader, line, reader->keys_arena, reader->all_keys)
		            : !read_record(reader, line, end))
			return false;
	}
	return true;
}

static bool read_stream(struct reader *reader)
{
	struct stream *stream = rows_open(reader->file, reader->request, reader->why);
	if (!stream)
		return false;
	bool fine = true;
	for (struct span lines; fine && stream_lines(stream, &lines);)
		fine = read_lines(reader, lines);
	/* A stream that was cut short explains its own half line. */
	struct message trouble;
	if (stream_close(stream, &trouble) != STREAM_COMPLETE)
		return message_fail(reader->why, trouble);
	return fine;
}

static void reader_free(struct reader *reader)
{
	arena_free(&reader->arena);
	arena_free(&reader->decoded);
}

bool jsonl_part(const struct file *file, const struct row_request *request,
                const struct row_sink *sink, bool *seen, struct message *why)
{
	struct reader reader = {file, request, sink, why};
	bool fine = read_stream(&reader);
	for (size_t i = 0; i < reader.columns.count; i++)
		seen[i] |= reader.cells[i].line != 0;
	reader_free(&reader);
	return fine;
}

bool jsonl_keys(struct arena *arena, const struct file *file, int64_t limit, strings *keys,
                struct message *why)
{
	struct reader reader = {file, &(struct row_request){.limit = limit}, .why = why,
	                        .all_keys = keys, .keys_arena = arena};
	bool fine = read_stream(&reader);
	reader_free(&reader);
	return fine;
}

bool jsonl_rows(const struct file *file, const struct row_request *request,
                const struct row_sink *sink, struct message *why)
{
	struct reader reader = {file, request, sink, why};
	bool fine = read_stream(&reader);
	for (size_t i = 0; fine && i < reader.columns.count; i++)
		if (!reader.cells[i].line)
			fine = rows_select(file, &(struct row_request){&reader.columns.items[i], 1},
			                   reader.first_keys.items, reader.first_keys.count,
			                   &(size_t){0}, why);
	reader_free(&reader);
	return fine;
}
