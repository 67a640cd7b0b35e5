#include "table/parts.h"

#include <assert.h>
#include <stdlib.h>

#include "base/text.h"
#include "table/cast.h"
#include "table/infer.h"
#include "table/jsonl.h"
#include "table/literal.h"

#include "result/messages/files.def"
#include "result/messages/table.def"

/* rows_format never answers text, so a file is text if that is wanted and its name allows. */
static enum table_format format_of(const struct file *file, enum table_format wanted)
{
	enum table_format format = rows_format(file);
	const char *name = file_name(file->path);
	bool says_so = format == FORMAT_PARQUET || strcasestr(name, ".csv") ||
	               strcasestr(name, ".tsv") || strcasestr(name, ".json");
	return wanted == FORMAT_TEXT && !says_so ? FORMAT_TEXT : format;
}

enum table_format parts_format(const file_list *files)
{
	EACH (file, *files)
		if ((*file)->size > 0 && (*file)->type == FILE_REGULAR)
			return format_of(*file, FORMAT_TEXT);
	return files->count ? format_of(files->items[0], FORMAT_TEXT) : FORMAT_TEXT;
}

/* Files share the limit by their size on disk, so that a thousand can't each take all of it. */
static int64_t limit_of(const struct parts *parts, const struct file *file)
{
	double share = ((double)file->size + 1) / ((double)parts->bytes + 1);
	return parts->limit == INT64_MAX ? INT64_MAX : (int64_t)(share * (double)parts->limit);
}

static bool explain_limit(const struct parts *parts, const struct file *file, struct message *why)
{
	if (why->wording == &M_FILE_TOO_LARGE && file->size < parts->bytes)
		*why = MESSAGE(PART_TOO_LARGE, file->path, parts->path, GROUPED(parts->limit));
	return false;
}

static bool read_file(const struct parts *parts, const struct file *file,
                      const struct row_sink *sink, struct message *why)
{
	struct row_request request = {.count = parts->fields,
	                              .limit = limit_of(parts, file),
	                              .separator = parts->separator};
	if (file->size == 0 && parts->format != FORMAT_PARQUET)
		return true;
	if (parts->format != FORMAT_JSONL) {
		request.headless = true;
		return rows_read_as(parts->format, file, &request, sink, why) ||
		       explain_limit(parts, file, why);
	}
	request.names = parts->names.items;
	request.count = parts->own;
	request.json_source = true;
	bool *seen = xcalloc(parts->own + 1, sizeof(*seen));
	bool fine = jsonl_part(file, &request, sink, seen, why);
	free(seen);
	return fine || explain_limit(parts, file, why);
}

/* The first cell may be empty, as it is above the index that pandas writes. */
static bool has_only_words(const struct value *row, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct span text = row[i].type == VALUE_TEXT ? text_trim(row[i].text) : span_of("");
		struct value ignored;
		if (text.size ? literal_number(text, &ignored) || literal_boolean(text, &ignored) ||
		                        literal_time(text, &ignored.integer) ||
		                        strchr("[{", text.data[0])
		              : i > 0 || count == 1)
			return false;
	}
	return true;
}

static bool starts_with_header(const struct parts *parts, const struct value *row)
{
	return parts->format == FORMAT_CSV &&
	       (parts->header == HEADER_FIRST ||
	        (parts->header == HEADER_IF_WORDS && has_only_words(row, parts->own)));
}

static struct span header_cell(const struct value *cell)
{
	return cell->type == VALUE_TEXT ? cell->text : span_of("");
}

/* A sink that learns the columns from the start of a file, and then stops the reader. */
struct probe {
	struct arena *arena;
	struct parts *parts;
	bool stopped;
};

static void probe_types(void *context, const struct type *types, size_t count)
{
	struct probe *probe = context;
	probe->parts->types = types_copy(probe->arena, types, count);
}

static bool probe_columns(void *context, const char *const *names, size_t count,
                          struct message *why)
{
	(void)why;
	struct probe *probe = context;
	struct parts *parts = probe->parts;
	parts->own = count;
	parts->shaped = true;
	parts->named = names;
	for (size_t i = 0; i < count; i++)
		*VEC_PUSH(probe->arena, &parts->names) =
			names ? arena_text(probe->arena, names[i]) : NULL;
	probe->stopped = parts->format != FORMAT_CSV;
	return !probe->stopped;
}

static bool probe_row(void *context, const struct value *row, struct message *why)
{
	(void)why;
	struct probe *probe = context;
	struct parts *parts = probe->parts;
	parts->named = starts_with_header(parts, row);
	for (size_t i = 0; parts->named && i < parts->own; i++)
		parts->names.items[i] = arena_span(probe->arena, header_cell(&row[i]));
	probe->stopped = true;
	return false;
}

static bool find_own_columns(struct arena *arena, struct parts *parts, struct message *why)
{
	struct probe probe = {arena, parts};
	const struct row_sink sink = {probe_columns, probe_row, &probe, .types = probe_types};
	EACH (file, parts->files) {
		if (parts->format == FORMAT_JSONL) {
			if (!jsonl_keys(arena, *file, limit_of(parts, *file), &parts->names, why))
				return explain_limit(parts, *file, why);
			parts->own = parts->names.count;
			parts->named = true;
			parts->shaped |= (*file)->size > 0;
		} else if (!parts->shaped) {
			struct message fault = {0};
			if (!read_file(parts, *file, &sink, &fault) && !probe.stopped)
				return message_fail(why, fault);
		}
	}
	return true;
}

static bool find_folder_columns(struct arena *arena, struct parts *parts, struct message *why)
{
	struct table *folders = &parts->folders;
	for (size_t i = 0; i < parts->files.count; i++) {
		const char *path = parts->files.items[i]->path;
		partition_list found = partitions_of(arena, path + strlen(parts->path));
		if (i == 0) {
			*folders =
				(struct table){arena_array(arena, found.count, sizeof(char *)),
			                       found.count, parts->files.count,
			                       arena_array(arena, found.count * parts->files.count,
			                                   sizeof(struct value))};
			for (size_t column = 0; column < found.count; column++)
				folders->names[column] = found.items[column].name;
		}
		bool same = found.count == folders->columns;
		for (size_t column = 0; same && column < found.count; column++) {
			same = strcmp(found.items[column].name, folders->names[column]) == 0;
			table_row(folders, i)[column] = found.items[column].value;
		}
		if (!same)
			return FAIL(why, PARTS_DIFFER, path);
	}
	return true;
}

static bool check_files(struct parts *parts, struct message *why)
{
	EACH (each, parts->files) {
		const struct file *file = *each;
		if (file->type == FILE_REFUSED)
			return message_fail(why, *file->refusal);
		enum table_format format = format_of(file, parts->format);
		if (file->size > 0 && format != parts->format)
			return FAIL(why, WRONG_FORMAT, parts->path, table_format_names[format],
			            table_format_names[parts->format]);
		parts->bytes += file->size;
	}
	return true;
}

bool parts_open(struct arena *arena, struct parts *parts, struct message *why)
{
	*parts = (struct parts){parts->path,      parts->files,  parts->format, parts->header,
	                        parts->separator, parts->fields, parts->limit};
	if (!check_files(parts, why) || !find_folder_columns(arena, parts, why) ||
	    !find_own_columns(arena, parts, why))
		return false;
	for (size_t i = 0; i < parts->folders.columns; i++)
		*VEC_PUSH(arena, &parts->names) = parts->folders.names[i];
	struct type *types = arena_array(arena, parts->names.count, sizeof(*types));
	for (size_t i = 0; i < parts->own; i++)
		types[i] = parts->types
		                   ? parts->types[i]
		                   : (struct type){parts->format == FORMAT_JSONL ? TYPE_JSON
		                                                                 : TYPE_UNKNOWN};
	parts->types = types;
	return true;
}

/* A sink that checks one file's columns, drops its header, and adds its folders' values. */
struct reader {
	const struct parts *parts;
	const struct file *file;
	const struct row_sink *sink;
	struct arena arena;
	struct type *types;
	struct value *row; /* ends with the folders' values */
	bool begun;
};

static void take_types(void *context, const struct type *types, size_t count)
{
	struct reader *reader = context;
	if (count == reader->parts->own)
		memcpy(reader->types, types_copy(&reader->arena, types, count),
		       count * sizeof(*types));
}

static bool take_columns(void *context, const char *const *names, size_t count, struct message *why)
{
	struct reader *reader = context;
	const struct parts *parts = reader->parts;
	bool same = count == parts->own || parts->format == FORMAT_JSONL;
	for (size_t i = 0; same && parts->format == FORMAT_PARQUET && i < count; i++)
		same = strcmp(names[i], parts->names.items[i]) == 0;
	if (reader->sink->types)
		reader->sink->types(reader->sink->context, reader->types, parts->names.count);
	return same || FAIL(why, PARTS_DIFFER, reader->file->path);
}

static bool repeats_header(const struct parts *parts, const struct value *row)
{
	for (size_t i = 0; parts->named && i < parts->own; i++)
		if (!span_is(header_cell(&row[i]), parts->names.items[i]))
			return false;
	return parts->named;
}

static bool has_usual_name(const struct parts *parts, const struct value *row)
{
	for (size_t i = 0; i < parts->own; i++)
		EACH (name, parts->usual_names)
			if (span_is_caseless(header_cell(&row[i]), *name))
				return true;
	return !parts->usual_names.count;
}

static bool take_row(void *context, const struct value *row, struct message *why)
{
	struct reader *reader = context;
	const struct parts *parts = reader->parts;
	if (parts->format == FORMAT_CSV) {
		bool first = !reader->begun;
		reader->begun = true;
		/* Parts that were joined by cat have headers further down too. */
		if ((first || parts->header == HEADER_IF_WORDS) && repeats_header(parts, row))
			return true;
		if (first && parts->header == HEADER_FIRST)
			return FAIL(why, PARTS_DIFFER, reader->file->path);
		if (first && !parts->named && starts_with_header(parts, row) &&
		    has_usual_name(parts, row))
			return true;
	}
	if (parts->folders.columns)
		row = memcpy(reader->row, row, parts->own * sizeof(*row));
	return reader->sink->row(reader->sink->context, row, why);
}

bool parts_rows(const struct parts *parts, size_t file, const struct row_sink *sink,
                struct message *why)
{
	assert(parts->types && file < parts->files.count); /* parts_open has succeeded */
	struct reader reader = {parts, parts->files.items[file], sink};
	reader.types = types_copy(&reader.arena, parts->types, parts->names.count);
	reader.row = arena_array(&reader.arena, parts->names.count, sizeof(*reader.row));
	for (size_t i = 0; i < parts->folders.columns; i++)
		reader.row[parts->own + i] = table_row(&parts->folders, file)[i];
	bool fine = read_file(
		parts, reader.file,
		&(struct row_sink){take_columns, take_row, &reader, .types = take_types}, why);
	arena_free(&reader.arena);
	return fine;
}

bool parts_load(struct arena *arena, const struct parts *parts, struct table *table,
                struct message *why)
{
	*table = (struct table){parts->names.items, parts->names.count, .types = parts->types};
	struct row_sink sink = table_sink(&(struct table_builder){arena, table, parts->path});
	sink.types = NULL;
	for (size_t file = 0; file < parts->files.count; file++)
		if (!parts_rows(parts, file, &sink, why))
			return false;
	return true;
}

bool parts_table(struct arena *arena, struct parts *parts, struct table *table, struct message *why)
{
	if (!parts_open(arena, parts, why) || !parts_load(arena, parts, table, why))
		return false;
	struct type *types = arena_array(arena, table->columns, sizeof(*types));
	const char **names = arena_array(arena, table->columns, sizeof(*names));
	for (size_t column = 0; column < table->columns; column++) {
		const struct type *stored = &table->types[column];
		names[column] = table->names[column] ? table->names[column]
		                                     : arena_printf(arena, "_c%zu", column);
		types[column] = column_infer(table, column, stored->kind != TYPE_JSON);
		for (size_t row = 0; row < table->rows; row++)
			value_cast(&(struct cast){arena}, &table_row(table, row)[column], stored,
			           &types[column]);
	}
	table->names = names;
	table->types = types;
	return true;
}

static bool count_row(void *rows, const struct value *row, struct message *why)
{
	(void)row, (void)why;
	++*(int64_t *)rows;
	return true;
}

bool parts_count(const struct parts *parts, size_t file, int64_t *rows, struct message *why)
{
	*rows = 0;
	return parts_rows(parts, file, &(struct row_sink){NULL, count_row, rows}, why);
}
