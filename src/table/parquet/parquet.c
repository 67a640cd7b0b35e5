/*
 * Reads a Parquet file's rows by stepping through the requested columns side by side.
 *
 *	source   the file's bytes, and the limit      column   one leaf's pages and levels
 *	footer   where the columns are                header   what a page holds
 *	schema   the tree of their types              codec    how it is compressed
 *	element  one node of that tree                values   its encodings, with hybrid and delta
 *	thrift   how those three are written          convert  what a value's bytes mean
 *	cursor   bounded reading, for all of these    nested   lists, maps and structs from leaves
 */
#include "table/parquet/parquet.h"

#include "base/limits.h"
#include "table/parquet/nested.h"

#include "result/messages/parquet.def"

/* A top-level field that was asked for. */
struct selected {
	const struct field *field;
	struct column *columns; /* one for each leaf */
	struct buffer json;     /* of a nested value */
};

struct reader {
	struct arena arena;
	struct source source;
	struct footer footer;
	VEC(struct selected) selected;
	struct value *row;
};

static bool bad_footer(const struct source *source)
{
	return FAIL(source->why, PARQUET_BAD_FOOTER, source->path);
}

/* Close the reader even if this fails. */
static bool open_reader(struct reader *reader, const struct file *file, int64_t limit,
                        struct message *why)
{
	struct source *source = &reader->source;
	if (!source_open(source, file, limit, why))
		return false;
	bool sound = footer_read(&reader->arena, source->footer, &reader->footer);
	if (reader->footer.too_complex)
		return FAIL(why, PARQUET_TOO_COMPLEX, source->path, GROUPED(LIMIT_PARQUET_FIELDS),
		            GROUPED(LIMIT_PARQUET_DEPTH));
	if (reader->footer.root.type.count > LIMIT_COLUMNS)
		return FAIL(why, PARQUET_TOO_MANY_COLUMNS, source->path, GROUPED(LIMIT_COLUMNS));
	if (!sound)
		return bad_footer(source);
	if (reader->footer.rows > LIMIT_PARQUET_ROWS)
		return FAIL(source->why, PARQUET_TOO_MANY_ROWS, source->path,
		            GROUPED(reader->footer.rows), GROUPED(LIMIT_PARQUET_ROWS));
	return true;
}

static void close_reader(struct reader *reader)
{
	EACH (selected, reader->selected) {
		for (size_t i = 0; i < selected->field->leaves; i++)
			column_free(&selected->columns[i]);
		buffer_free(&selected->json);
	}
	source_close(&reader->source);
	arena_free(&reader->arena);
}

static const char **field_names(struct reader *reader)
{
	const struct type *root = &reader->footer.root.type;
	const char **names = arena_array(&reader->arena, root->count, sizeof(*names));
	for (size_t i = 0; i < root->count; i++)
		names[i] = root->members[i].name;
	return names;
}

static bool open_leaves(struct reader *reader, const struct selected *selected,
                        const struct field *field)
{
	const struct field *top = selected->field;
	if (!type_is_nested(&field->type))
		return column_open(&selected->columns[field->first_leaf - top->first_leaf],
		                   &reader->source, &reader->footer, field, top->type.name);
	for (size_t i = 0; i < field->type.count; i++)
		if (!open_leaves(reader, selected, &field->members[i]))
			return false;
	return true;
}

static bool select_field(struct reader *reader, const struct field *field)
{
	struct selected *selected = VEC_PUSH(&reader->arena, &reader->selected);
	selected->field = field;
	selected->columns = arena_array(&reader->arena, field->leaves, sizeof(struct column));
	return open_leaves(reader, selected, field);
}

static bool open_columns(struct reader *reader, const struct row_request *request,
                         const struct row_sink *sink)
{
	struct source *source = &reader->source;
	const struct field *root = &reader->footer.root;
	const char **names = field_names(reader);
	size_t count = request->names ? request->count : root->type.count;
	size_t *indexes = arena_array(&reader->arena, count, sizeof(*indexes));
	struct type *types = arena_array(&reader->arena, count, sizeof(*types));
	reader->row = arena_array(&reader->arena, count, sizeof(*reader->row));
	/* Without rows, a column that is missing or can't be read does no harm. */
	bool empty = reader->footer.rows == 0;
	bool found = rows_select(source->handle.file, request, names, root->type.count, indexes,
	                         empty ? &(struct message){0} : source->why);
	if (!found && !empty)
		return false;
	for (size_t i = 0; found && i < count; i++) {
		types[i] = root->type.members[indexes[i]];
		if (empty)
			continue;
		if (!select_field(reader, &root->members[indexes[i]]))
			return false;
		if (request->names &&
		    rows_as_numbers(&request->as_numbers, request->names[i], &types[i])) {
			column_as_numbers(reader->selected.items[i].columns);
			types[i] = (struct type){TYPE_UNKNOWN};
		}
	}
	/* Even a null counts as a byte, so a file of too many is refused before any is read. */
	if (reader->footer.rows > source->limit / (int64_t)(count ? count : 1))
		return source_too_large(source);
	if (found && sink->types)
		sink->types(sink->context, types, count);
	return sink->columns(sink->context, request->names ? request->names : names, count,
	                     source->why);
}

static bool begin_group(const struct selected *selected, const struct chunk *chunks, int64_t rows)
{
	const struct field *field = selected->field;
	bool nested = type_is_nested(&field->type);
	for (size_t i = 0; i < field->leaves; i++) {
		const struct chunk *chunk = &chunks[field->first_leaf + i];
		struct column *column = &selected->columns[i];
		if (!column_begin(column, chunk) || (nested && !column_advance(column)))
			return false;
		if (!nested && chunk->values != rows)
			return bad_footer(column->source);
	}
	return true;
}

static bool read_row(struct reader *reader, const struct row_sink *sink)
{
	struct value *value = reader->row;
	EACH (each, reader->selected)
		if (!(type_is_nested(&each->field->type)
		              ? nested_next(each->field, each->columns, &each->json, value++)
		              : column_next(each->columns, value++)))
			return false;
	return sink->row(sink->context, reader->row, reader->source.why);
}

static bool read_group(struct reader *reader, const struct chunk *chunks, int64_t rows,
                       const struct row_sink *sink)
{
	EACH (selected, reader->selected)
		if (!begin_group(selected, chunks, rows))
			return false;
	const struct selected *first = reader->selected.items;
	if (sink->rows && reader->selected.count == 1 && !type_is_nested(&first->field->type))
		return column_count_values(first->columns, rows, sink);
	while (rows--)
		if (!read_row(reader, sink))
			return false;
	/* Entries that are left over belong to rows that the footer does not count. */
	EACH (selected, reader->selected)
		for (size_t i = 0; i < selected->field->leaves; i++)
			if (type_is_nested(&selected->field->type) && !selected->columns[i].ended)
				return bad_footer(&reader->source);
	return true;
}

/* A row group is taken to start as far into the file as its first row is into the rows. */
static bool is_in_slice(const struct reader *reader, const struct row_request *request, int64_t row)
{
	double fraction = (double)row / (double)reader->footer.rows;
	int64_t start = (int64_t)(fraction * (double)reader->source.handle.file->size);
	return !request->to || (start >= request->from && start < request->to);
}

static bool read_groups(struct reader *reader, const struct row_request *request,
                        const struct row_sink *sink)
{
	struct footer *footer = &reader->footer;
	struct chunk *chunks = arena_array(&reader->arena, footer->root.leaves, sizeof(*chunks));
	int64_t left = footer->rows;
	while (footer->groups) {
		int64_t rows = footer_next_group(footer, chunks);
		if (rows < 0 || rows > left)
			return bad_footer(&reader->source);
		if (rows && is_in_slice(reader, request, footer->rows - left) &&
		    !read_group(reader, chunks, rows, sink))
			return false;
		left -= rows;
	}
	return left == 0 || bad_footer(&reader->source);
}

bool parquet_rows(const struct file *file, const struct row_request *request,
                  const struct row_sink *sink, struct message *why)
{
	struct reader reader = {0};
	bool done = open_reader(&reader, file, request->limit, why) &&
	            open_columns(&reader, request, sink) && read_groups(&reader, request, sink);
	close_reader(&reader);
	return done;
}

bool parquet_count_rows(const struct file *file, int64_t *rows, struct message *why)
{
	struct reader reader = {0};
	bool sound = open_reader(&reader, file, INT64_MAX, why);
	*rows = sound ? reader.footer.rows : 0;
	close_reader(&reader);
	return sound;
}

bool parquet_column_type(struct arena *arena, const struct file *file, const char *name,
                         struct type *type, struct message *why)
{
	struct reader reader = {0};
	const struct type *root = &reader.footer.root.type;
	size_t index = 0;
	bool found = open_reader(&reader, file, INT64_MAX, why) &&
	             rows_select(file, &(struct row_request){&name, 1}, field_names(&reader),
	                         root->count, &index, why);
	if (found)
		*type = *types_copy(arena, &root->members[index], 1);
	close_reader(&reader);
	return found;
}
