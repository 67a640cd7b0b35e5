/* Makes the records of a CSV file into rows of one width. */
#include <sys/param.h>

#include "base/text.h"
#include "table/csv-dialect.h"
#include "table/csv.h"

#include "result/messages/csv.def"

struct row_reader {
	const struct file *file;
	const struct row_request *request;
	const struct row_sink *sink;
	struct csv_reader *records;
	struct arena arena;
	bool sparks;
	size_t first_line;
	size_t fewest, width; /* a record must have that many cells, and fill no more than this */
	size_t count;         /* of the columns to deliver */
	size_t *indexes;      /* where each is in a record */
	struct value *row;
};

/* To Spark an empty string is a value, but other writers quote a blank row's cells too. */
static bool is_blank(const struct row_reader *reader, const struct csv_record *record)
{
	if (reader->request->verbatim && reader->width &&
	    (record->count > 1 || record->starts_quoted))
		return false;
	for (size_t i = 0; !record->filled && reader->sparks && i < record->count; i++)
		if (record->cells[i].type != VALUE_NULL)
			return false;
	return !record->filled;
}

static bool next_row(struct row_reader *reader, struct csv_record *record)
{
	while (csv_next(reader->records, record))
		if (!is_blank(reader, record))
			return true;
	return false;
}

/*
 * Spreadsheets end rows with empty cells that belong to no column. When the first row ends so,
 * only a look at the others tells. A fault met here is met again later.
 */
static size_t find_width(const struct row_reader *reader, const struct csv_record *first)
{
	if (reader->sparks || reader->request->verbatim || first->filled == first->count)
		return first->count;
	struct message ignored;
	struct csv_reader *records = csv_open(reader->file, reader->request, &ignored);
	if (!records)
		return first->count;
	size_t width = first->filled;
	for (struct csv_record record; width < first->count && csv_next(records, &record);)
		width = MAX(record.filled, width);
	csv_close(records, &ignored);
	return MIN(width, first->count);
}

static void take_shape(struct row_reader *reader, const struct csv_record *first)
{
	reader->first_line = first->line;
	reader->width = find_width(reader, first);
	reader->fewest = reader->sparks ? first->count : first->filled;
	reader->count = reader->request->names ? reader->request->count : reader->width;
	reader->indexes = arena_array(&reader->arena, reader->count, sizeof(size_t));
	reader->row = arena_array(&reader->arena, reader->count, sizeof(struct value));
}

static const char **header_names(struct row_reader *reader, const struct csv_record *header)
{
	const char **names = arena_array(&reader->arena, reader->width, sizeof(*names));
	for (size_t i = 0; i < reader->width; i++)
		names[i] = text_compose(&reader->arena, text_trim(header->cells[i].text));
	return names;
}

static bool deliver(struct row_reader *reader, const struct csv_record *record, struct message *why)
{
	if (!reader->request->verbatim &&
	    (record->count < reader->fewest || record->filled > reader->width)) {
		size_t cells = record->count < reader->fewest ? record->count : record->filled;
		return FAIL(why, CSV_RAGGED, reader->file->path, PLAIN(record->line),
		            GROUPED(cells), PLAIN(reader->first_line), GROUPED(reader->width));
	}
	for (size_t i = 0; i < reader->count; i++) {
		size_t index = reader->indexes[i];
		reader->row[i] = index < record->count ? record->cells[index] : (struct value){0};
	}
	return reader->sink->row(reader->sink->context, reader->row, why);
}

/* The header was read from the whole file. The first slice has it too, and must have all of it. */
static bool enter_slice(struct row_reader *reader, struct message *why)
{
	const struct row_request *request = reader->request;
	if (!csv_narrow(reader->records, why))
		return false;
	struct csv_record record = {.line = request->from ? reader->first_line : 0};
	while (record.line < reader->first_line)
		if (!csv_next(reader->records, &record))
			return FAIL(why, CSV_UNNAMED, reader->file->path,
			            PLAIN(reader->first_line));
	return true;
}

static bool read_rows(struct row_reader *reader, struct message *why)
{
	const struct row_request *request = reader->request;
	const struct row_sink *sink = reader->sink;
	struct csv_record record;
	if (!next_row(reader, &record))
		return true;
	take_shape(reader, &record);
	/* Spreadsheets pad a title to the table's width, so that it would pass for the header. */
	if (!request->headless && !request->names && record.filled < reader->width)
		return FAIL(why, CSV_UNNAMED, reader->file->path, PLAIN(record.line));
	const char **names = request->headless ? NULL : header_names(reader, &record);
	if (request->to && !enter_slice(reader, why))
		return false;
	bool more = request->headless || next_row(reader, &record);
	if (more && !rows_select(reader->file, request, names, reader->width, reader->indexes, why))
		return false;
	if (!sink->columns(sink->context, request->names ? request->names : names, reader->count,
	                   why))
		return false;
	if (request->verbatim && reader->count <= 1)
		csv_need_only(reader->records, reader->count ? reader->indexes[0] : 0);
	for (; more; more = next_row(reader, &record))
		if (!deliver(reader, &record, why))
			return false;
	return true;
}

bool csv_rows(const struct file *file, const struct row_request *request,
              const struct row_sink *sink, struct message *why)
{
	struct row_reader reader = {file, request, sink, .sparks = dialect_is_sparks(file->path)};
	reader.records = csv_open(file, request, why);
	if (!reader.records)
		return false;
	bool fine = read_rows(&reader, why);
	arena_free(&reader.arena);
	return csv_close(reader.records, why) && fine;
}
