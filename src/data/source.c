#include "data/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "table/cast.h"
#include "table/compare.h"
#include "table/infer.h"
#include "table/jsonl.h"
#include "table/parquet/parquet.h"
#include "table/rollup-sum.h"

#include "result/messages/dataset.def"
#include "result/messages/table.def"

/* A sink for the rows of each file in turn. */
struct reader {
	const struct source *source;
	struct table_builder builder;
	struct arena scratch; /* for one row */
	bool *spelled;        /* for each column: some of it came from CSV or a folder's name */
	size_t *absent;       /* for each column: how many files lack it */
	strings as_numbers;   /* as in a row_request */
	float *errors;        /* as rollup_files gives them */

	/* Of the file in hand: */
	const struct file *file;
	struct value *constants; /* the values of the columns that are not inside it */
	struct value *row;
	struct type *stored; /* the type in which it holds each column */
	size_t *places;      /* where each of the columns that are inside it goes */
	strings inside;
};

static const struct type *declared_type(const struct source *source, size_t column)
{
	return source->types && source->types[column].kind ? &source->types[column] : NULL;
}

/* A boolean that the rubric doesn't declare is the text true or false, in any format. */
static void convert_undeclared(const struct reader *reader, struct arena *arena,
                               struct value *value, size_t column)
{
	const struct type *stored = &reader->stored[column];
	if (stored->kind == TYPE_BOOLEAN)
		value_cast(&(struct cast){arena}, value, stored, TYPE(TYPE_STRING));
	else if (stored->kind != TYPE_UNKNOWN)
		value_for_sql(arena, value, stored);
}

static bool convert(struct reader *reader, size_t column, struct message *why)
{
	struct arena *arena = &reader->scratch;
	struct value *value = &reader->row[column];
	const struct type *type = declared_type(reader->source, column);
	if (!type) {
		convert_undeclared(reader, arena, value, column);
		return true;
	}
	if (!value_cast(&(struct cast){arena, .rounds = true}, value, &reader->stored[column],
	                type))
		return FAIL(why, DATA_WRONG_TYPE, reader->file->path,
		            reader->source->columns.items[column], arena_span(arena, value->text),
		            type_text(arena, type));
	value_for_sql(arena, value, type);
	return true;
}

static void take_types(void *context, const struct type *types, size_t count)
{
	struct reader *reader = context;
	types = types_copy(reader->builder.arena, types, count);
	for (size_t i = 0; i < count; i++)
		reader->stored[reader->places[i]] = types[i];
}

static bool take_row(void *context, const struct value *values, struct message *why)
{
	struct reader *reader = context;
	size_t columns = reader->source->columns.count;
	if (reader->source->format == FORMAT_TEXT)
		reader->constants[LINE_NUMBER].integer++;
	memcpy(reader->row, reader->constants, columns * sizeof(*values));
	for (size_t i = 0; i < reader->inside.count; i++)
		reader->row[reader->places[i]] = values[i];
	for (size_t column = 0; column < columns; column++)
		if (!convert(reader, column, why))
			return false;
	bool built = table_build(&reader->builder, reader->row, why);
	cast_recycle(&reader->scratch);
	return built;
}

/* Sorts the columns into those that the file's path gives and those that must be inside it. */
static void place_columns(struct reader *reader, enum table_format format, const char *below)
{
	struct arena *arena = reader->builder.arena;
	const strings *names = &reader->source->columns;
	partition_list folders = partitions_of(arena, below);
	reader->inside.count = 0;
	for (size_t column = 0; column < names->count; column++) {
		bool inside = format != FORMAT_TEXT || column == LINE_TEXT;
		reader->stored[column] = (struct type){TYPE_UNKNOWN};
		EACH (folder, folders) {
			if (format != FORMAT_TEXT &&
			    strcasecmp(folder->name, names->items[column]) == 0) {
				reader->constants[column] = folder->value;
				reader->spelled[column] = true;
				inside = false;
			}
		}
		if (strcmp(names->items[column], FILE_COLUMN) == 0) {
			reader->constants[column] = (struct value){
				VALUE_TEXT, .text = span_of(below + (*below == '/'))};
			inside = false;
		}
		if (inside) {
			reader->spelled[column] |= format == FORMAT_CSV;
			reader->places[reader->inside.count] = column;
			*VEC_PUSH(arena, &reader->inside) = names->items[column];
		}
	}
	if (format == FORMAT_TEXT) {
		reader->constants[LINE_FILE] =
			(struct value){VALUE_TEXT, .text = span_of(file_name(below))};
		reader->constants[LINE_NUMBER] = (struct value){VALUE_INTEGER};
	}
}

static bool read_file(struct reader *reader, const struct file *file, const char *below, bool alone,
                      struct message *why)
{
	const struct source *source = reader->source;
	enum table_format format =
		source->format == FORMAT_COUNT ? rows_format(file) : source->format;
	reader->file = file;
	place_columns(reader, format, below);
	/* A request for no names would be one for all columns. */
	struct row_request request = {reader->inside.count ? reader->inside.items
	                                                   : source->columns.items,
	                              reader->inside.count,
	                              .limit = INT64_MAX,
	                              .verbatim = source->types,
	                              .separator = source->separator,
	                              .as_numbers = reader->as_numbers};
	struct row_sink sink = {rows_any_columns, take_row, reader, .types = take_types};
	if (format != FORMAT_JSONL || alone)
		return rows_read_as(format, file, &request, &sink, why);

	/* Spark leaves nulls out, so one file may lack a key that the others have. */
	bool *seen = arena_array(reader->builder.arena, request.count, sizeof(*seen));
	if (!jsonl_part(file, &request, &sink, seen, why))
		return false;
	for (size_t i = 0; i < request.count; i++)
		reader->absent[reader->places[i]] += !seen[i];
	return true;
}

static bool mixes_types(const struct table *table, size_t column)
{
	bool text = false;
	bool numbers = false;
	for (size_t row = 0; row < table->rows; row++) {
		enum value_type type = table_row(table, row)[column].type;
		text |= type == VALUE_TEXT;
		numbers |= type == VALUE_INTEGER || type == VALUE_REAL;
	}
	return text && numbers;
}

/* Makes a column of nothing but numerals one of numbers. */
static void infer_numbers(struct arena *arena, struct table *table, size_t column)
{
	if (!column_spells_numbers(table, column))
		return;
	for (size_t row = 0; row < table->rows; row++)
		value_cast(&(struct cast){arena}, &table_row(table, row)[column],
		           TYPE(TYPE_UNKNOWN), TYPE(TYPE_UNKNOWN));
}

static bool read_rolled_up(struct reader *reader, const struct file *files, size_t count,
                           struct message *why)
{
	struct arena *arena = reader->builder.arena;
	struct table *table = reader->builder.table;
	struct rollup_request request = reader->source->rollup;
	request.as_numbers = reader->as_numbers;
	if (!rollup_files(arena, files, count, &request, table, &reader->errors, why))
		return false;
	for (size_t column = 0; column < table->columns; column++) {
		reader->spelled[column] = rows_format(files) == FORMAT_CSV;
		reader->stored[column] = *column_type(table, column);
		for (size_t row = 0; table->types && row < table->rows; row++) {
			struct value *cell = &table_row(table, row)[column];
			convert_undeclared(reader, arena, cell, column);
			if (column < reader->source->rollup.by.count)
				rollup_narrow(cell);
		}
	}
	table->types = NULL;
	return true;
}

/* Stored packs hold this digest, in which a fraction that was read from a numeral has 12 digits. */
static uint64_t digest_data(const struct table *table, const bool *from_numerals)
{
	struct value *row = xcalloc(table->columns, sizeof(*row));
	uint64_t digest = 0;
	for (size_t i = 0; i < table->rows; i++) {
		for (size_t column = 0; column < table->columns; column++) {
			struct value *cell = &row[column];
			*cell = table_row(table, i)[column];
			if (cell->type != VALUE_REAL || !from_numerals[column] ||
			    real_round(cell->real) == cell->real)
				continue;
			char digits[NUMBER_SIZE];
			snprintf(digits, sizeof(digits), "%.12g", cell->real);
			cell->real = strtod(digits, NULL);
			if (number_whole(cell->real, &cell->integer))
				cell->type = VALUE_INTEGER;
		}
		digest += table_digest(&(struct table){NULL, table->columns, 1, row});
	}
	free(row);
	return digest;
}

/* Gives a rollup's sums back what they lost to rounding. The digest is of them as they were. */
static void correct_sums(struct table *table, const float *errors)
{
	for (size_t i = 0; errors && i < table->rows * table->columns; i++) {
		struct value *cell = &table->cells[i];
		if (errors[i] != 0)
			*cell = (struct value){VALUE_REAL, .real = value_real(cell) + errors[i]};
	}
}

struct source_files {
	const char *path; /* the source's, for messages */
	const struct file *files;
	size_t count;
	size_t prefix; /* how much of each file's path lies above the source's folder */
};

static struct table list_files(struct arena *arena, const struct source_files *input)
{
	static const char *names[] = {FILE_COLUMN};
	struct table list = {names, COUNT_OF(names)};
	for (size_t i = 0; i < input->count; i++) {
		const char *below = input->files[i].path + input->prefix;
		table_append(arena, &list,
		             &(struct value){VALUE_TEXT, .text = span_of(below + (*below == '/'))});
	}
	return list;
}

static bool read_table(struct arena *arena, const struct source *source,
                       const struct source_files *input, strings as_numbers,
                       struct source_contents *contents, struct message *why)
{
	struct table *table = &contents->table;
	const char *path = input->path;
	const struct file *files = input->files;
	size_t count = input->count;
	size_t columns = source->columns.count;
	struct reader reader = {source,
	                        {arena, table, path},
	                        .spelled = arena_array(arena, columns, sizeof(bool)),
	                        .absent = arena_array(arena, columns, sizeof(size_t)),
	                        .as_numbers = as_numbers,
	                        .constants = arena_array(arena, columns, sizeof(struct value)),
	                        .row = arena_array(arena, columns, sizeof(struct value)),
	                        .stored = arena_array(arena, columns, sizeof(struct type)),
	                        .places = arena_array(arena, columns, sizeof(size_t))};
	*table = (struct table){.columns = columns};
	bool fine = true;
	if (count && source->rollup.by.count)
		fine = read_rolled_up(&reader, files, count, why);
	else
		for (size_t i = 0; fine && i < count; i++)
			fine = read_file(&reader, &files[i], files[i].path + input->prefix,
			                 count == 1, why);
	arena_free(&reader.scratch);
	if (!fine || table->rows == 0)
		return fine && FAIL(why, DATA_EMPTY, path);
	table->names = source->columns.items;
	for (size_t column = 0; column < columns; column++) {
		if (reader.absent[column] == count)
			return FAIL(why, DATA_NO_COLUMN, path, table->names[column]);
		if (declared_type(source, column))
			reader.spelled[column] = false;
		else if (reader.spelled[column])
			infer_numbers(arena, table, column);
		else if (mixes_types(table, column))
			return FAIL(why, DATA_MIXED, path, table->names[column]);
	}
	contents->files = list_files(arena, input);
	contents->digest = digest_data(table, reader.spelled);
	correct_sums(table, reader.errors);
	return true;
}

/*
 * A single Parquet file with no declared types is digested with its times and decimals as plain
 * numbers, as stored packs require. SQL sees the same, except for a time that the rubric neither
 * adds up nor does arithmetic on. That is text, and takes a second reading.
 */
static bool read_files(struct arena *arena, const struct source *source,
                       const struct source_files *input, struct source_contents *contents,
                       struct message *why)
{
	if (input->count != 1 || source->types || rows_format(input->files) != FORMAT_PARQUET)
		return read_table(arena, source, input, (strings){0}, contents, why);
	strings for_sql = {0};
	EACH (name, source->columns) {
		struct type type = {TYPE_UNKNOWN};
		parquet_column_type(arena, input->files, *name, &type, &(struct message){0});
		if (!type_is_time(&type) || strings_find(&source->in_arithmetic, *name, NULL) ||
		    strings_find(&source->rollup.sum, *name, NULL))
			*VEC_PUSH(arena, &for_sql) = *name;
	}
	if (!read_table(arena, source, input, for_sql, contents, why))
		return false;
	if (for_sql.count == source->columns.count)
		return true;
	struct arena scratch = {0};
	struct source_contents numbers = {0};
	bool fine = read_table(&scratch, source, input, source->columns, &numbers, why);
	contents->digest = numbers.digest;
	arena_free(&scratch);
	return fine;
}

bool source_read_files(struct arena *arena, const struct source *source, const struct file *files,
                       size_t count, struct source_contents *contents, struct message *why)
{
	return read_files(arena, source, &(struct source_files){source->file, files, count},
	                  contents, why);
}

bool source_read(struct arena *arena, const struct source *source, const char *folder,
                 struct source_contents *contents, struct message *why)
{
	const char *path = arena_printf(arena, "%s/%s", folder, source->file);
	file_list list;
	if (access(path, F_OK) != 0)
		return FAIL(why, DATA_MISSING, path);
	if (!partition_files_at(arena, path, &list, why))
		return false;
	struct file *files = arena_array(arena, list.count, sizeof(*files));
	for (size_t i = 0; i < list.count; i++)
		files[i] = *list.items[i];
	size_t prefix = list.count && strcmp(files->path, path) != 0
	                        ? strlen(path)
	                        : strlen(path) - strlen(file_name(path));
	return read_files(arena, source, &(struct source_files){path, files, list.count, prefix},
	                  contents, why);
}
