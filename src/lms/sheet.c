#include "lms/sheet.h"

#include <iconv.h>

#include "base/limits.h"
#include "base/text.h"
#include "table/csv.h"

#include "result/messages/roster.def"

#define UTF8_BOM "\xEF\xBB\xBF"

/* No encoding's byte gives more UTF-8 than this. */
enum { MOST_GROWTH = 4 };

bool sheet_decode(const char *path, const char *encoding, struct span raw, struct buffer *text,
                  struct message *why)
{
	iconv_t converter = iconv_open("UTF-8", encoding);
	if ((intptr_t)converter == -1)
		return FAIL(why, SHEET_UNKNOWN_ENCODING, encoding);
	size_t left = raw.size, room = MOST_GROWTH * raw.size;
	char *in = (char *)raw.data, *out = buffer_reserve(text, room);
	bool whole = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
	iconv_close(converter);
	text->size = (size_t)(out - text->data);
	size_t valid = text_valid_size(buffer_span(text));
	return (whole && valid == text->size) ||
	       FAIL(why, SHEET_OTHER_ENCODING, path, encoding,
	            PLAIN(text_line_at(buffer_span(text), valid)));
}

static void add_row(struct arena *arena, struct sheet *sheet, const struct csv_record *record)
{
	const char **cells = arena_array(arena, record->filled, sizeof(*cells));
	for (size_t i = 0; i < record->filled; i++)
		cells[i] =
			record->cells[i].text.size ? arena_span(arena, record->cells[i].text) : "";
	*VEC_PUSH(arena, &sheet->rows) =
		(struct sheet_row){record->line, {cells, record->filled, record->filled}};
}

static bool parse(struct arena *arena, struct span text, struct sheet *sheet, struct message *why)
{
	struct file file = file_in_memory(sheet->path, text);
	struct csv_reader *reader = csv_open(&file, &(struct row_request){.limit = file.size}, why);
	if (!reader)
		return false;
	for (struct csv_record record;
	     sheet->rows.count <= LIMIT_SHEET_ROWS && csv_next(reader, &record);)
		if (record.filled)
			add_row(arena, sheet, &record);
	return csv_close(reader, why) &&
	       (sheet->rows.count <= LIMIT_SHEET_ROWS ||
	        FAIL(why, SHEET_TOO_LONG, sheet->path, GROUPED(LIMIT_SHEET_ROWS)));
}

/* An .xlsx or .ods file is a zip, and an .xls file is a compound document. */
static bool is_workbook(struct span raw)
{
	return span_starts(raw, "PK\3\4") || span_starts(raw, "\xD0\xCF\x11\xE0");
}

bool sheet_read(struct arena *arena, const struct file *file, const char *encoding,
                struct sheet *sheet, struct message *why)
{
	struct buffer raw = {0}, text = {0};
	*sheet = (struct sheet){.path = arena_text(arena, file->path)};
	bool fine = file_read(file, LIMIT_SHEET_BYTES, &raw, why) &&
	            (!is_workbook(buffer_span(&raw)) || FAIL(why, SHEET_IS_WORKBOOK, file->path));
	if (!encoding || span_starts(buffer_span(&raw), UTF8_BOM))
		encoding = "UTF-8";
	fine = fine && sheet_decode(file->path, encoding, buffer_span(&raw), &text, why) &&
	       parse(arena, buffer_span(&text), sheet, why);
	buffer_free(&raw);
	buffer_free(&text);
	return fine;
}

bool sheet_take_header(struct sheet *sheet, const struct sheet_row *row, struct message *why)
{
	size_t taken = (size_t)(row - sheet->rows.items) + 1;
	sheet->header = *row;
	sheet->rows.items += taken;
	sheet->rows.capacity = sheet->rows.count -= taken;
	EACH (later, sheet->rows)
		if (later->cells.count > row->cells.count)
			return FAIL(why, SHEET_WIDE_ROW, sheet->path, PLAIN(later->line),
			            PLAIN(row->line));
	return true;
}

const char *sheet_cell(const struct sheet_row *row, int column)
{
	return column >= 0 && (size_t)column < row->cells.count ? row->cells.items[column] : "";
}

int sheet_column(const struct sheet_row *row, const char *names)
{
	struct arena arena = {0};
	int best = NO_COLUMN;
	/* After a match only the names before it are tried, as those are preferred. */
	struct span better = span_of(names);
	EACH (cell, row->cells) {
		const char *folded = text_fold(&arena, span_of(*cell));
		for (struct span rest = better; rest.size;) {
			struct span name = span_cut(&rest, ' ');
			if (span_is(name, folded)) {
				best = (int)(cell - row->cells.items);
				better = span_between(names, name.data);
			}
		}
	}
	arena_free(&arena);
	return best;
}

bool sheet_is_one_of(const char *text, const char *names)
{
	return sheet_column(&(struct sheet_row){.cells = {&text, 1}}, names) != NO_COLUMN;
}

bool sheet_number(const char *cell, double *number)
{
	return strlen(cell + strcspn(cell, ".,")) != strlen(",000") && sheet_decimal(cell, number);
}

bool sheet_decimal(const char *cell, double *number)
{
	char copy[NUMBER_SIZE];
	size_t size = strlen(cell), mark = strcspn(cell, ".,");
	if (size >= sizeof(copy) || strspn(cell, "-0123456789.,") < size)
		return false;
	memcpy(copy, cell, size + 1);
	copy[mark] = '.';
	return number_real((struct span){copy, size}, number);
}

void sheet_begin(struct buffer *out)
{
	buffer_puts(out, UTF8_BOM);
}

/* Moodle writes a lone dash for "none", and needs it back as it was. */
bool sheet_is_formula(const char *text)
{
	struct span trimmed = text_trim(span_of(text));
	return trimmed.size && strchr("=+-@", trimmed.data[0]) && !span_is(trimmed, "-") &&
	       !sheet_decimal(text, &(double){0});
}

/* A spreadsheet that splits at semicolons or tabs must not find a new cell in this one. */
void sheet_put_cell(struct buffer *out, const char *text)
{
	const char *quote = strpbrk(text, ",;\t\"\r\n") ? "\"" : "";
	buffer_puts(out, quote);
	if (sheet_is_formula(text))
		buffer_putc(out, '\'');
	for (; *text; text++) {
		if (*text == '"')
			buffer_putc(out, '"');
		buffer_putc(out, *text);
	}
	buffer_puts(out, quote);
}

void sheet_put_row(struct buffer *out, const strings *cells)
{
	EACH (cell, *cells) {
		if (cell > cells->items)
			buffer_putc(out, ',');
		sheet_put_cell(out, *cell);
	}
	buffer_putc(out, '\n');
}
