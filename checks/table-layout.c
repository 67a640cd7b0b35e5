/* Checks what an output is like, whatever its values: its files, header, types and order. */
#include <assert.h>

#include "base/text.h"
#include "checks/table.h"
#include "table/nested.h"

#include "result/messages/checks.def"
#include "result/messages/table.def"

struct inspection {
	struct grading *grading;
	struct arena *arena;
	const char *path;
	const struct layout *layout;
	const struct found *found;
	const struct reference *reference;
};

/* Where a column is among those of the parts. */
static size_t source_of(const struct inspection *inspection, const char *name)
{
	size_t known = 0;
	if (inspection->reference && strings_find(&inspection->layout->columns, name, &known))
		return inspection->found->sources[known];
	return found_column(inspection->arena, inspection->found, name);
}

static void check_partitions(const struct inspection *inspection)
{
	const struct table *folders = &inspection->found->parts.folders;
	const strings *wanted = &inspection->layout->partition_by;
	const char *given =
		arena_join(inspection->arena, &(strings){folders->names, folders->columns}, ", ");
	const char *asked = arena_join(inspection->arena, wanted, ", ");
	if (strcasecmp(given, asked) != 0)
		grading_error(inspection->grading, inspection->path,
		              !*given ? MESSAGE(NOT_PARTITIONED, inspection->path, asked)
		              : !*asked
		                      ? MESSAGE(PARTITIONED, inspection->path, given)
		                      : MESSAGE(OTHER_PARTITIONS, inspection->path, given, asked));
}

static bool check_header(const struct inspection *inspection)
{
	const struct parts *parts = &inspection->found->parts;
	const char *path = inspection->path;
	const char *asked = arena_join(inspection->arena, &inspection->layout->header_names, ",");
	const char *given = parts->named
	                            ? arena_join(inspection->arena,
	                                         &(strings){parts->names.items, parts->own}, ",")
	                            : "";
	if (strcmp(given, asked) == 0)
		return true;
	grading_error(inspection->grading, path,
	              !parts->named ? MESSAGE(NO_HEADER, path, asked)
	              : !*asked     ? MESSAGE(UNWANTED_HEADER, path)
	                            : MESSAGE(OTHER_HEADER, path, given, asked));
	return false;
}

static void check_extra_columns(const struct inspection *inspection)
{
	const strings *names = &inspection->found->parts.names;
	bool *wanted = arena_array(inspection->arena, names->count, sizeof(bool));
	EACH (name, inspection->layout->columns) {
		size_t source = source_of(inspection, *name);
		if (source != NO_COLUMN)
			wanted[source] = true;
	}
	strings extra = {0};
	for (size_t i = 0; i < names->count; i++)
		if (!wanted[i] && names->items[i])
			*VEC_PUSH(inspection->arena, &extra) = names->items[i];
	if (extra.count)
		grading_error(inspection->grading, inspection->path,
		              MESSAGE(UNWANTED_COLUMNS, inspection->path,
		                      arena_join(inspection->arena, &extra, ",")));
}

/* A sink that finds the first fault of each typed column. */
struct typing {
	const struct inspection *inspection;
	size_t *sources;
	struct message *faults;
	struct arena scratch;
	bool stopped;
};

static void take_types(void *context, const struct type *types, size_t count)
{
	struct typing *typing = context;
	const struct inspection *inspection = typing->inspection;
	const struct typed_columns *wanted = &inspection->layout->types;
	const struct parts *parts = &inspection->found->parts;
	for (size_t i = 0; parts->format == FORMAT_PARQUET && i < wanted->names.count; i++) {
		size_t source = typing->sources[i];
		if (source < count && source < parts->own &&
		    !type_fits(&types[source], &wanted->types[i]))
			typing->faults[i] =
				MESSAGE(WRONG_TYPE, inspection->path, wanted->names.items[i],
			                type_text(inspection->arena, &types[source]),
			                type_text(inspection->arena, &wanted->types[i]));
	}
}

static bool take_row(void *context, const struct value *row, struct message *why)
{
	(void)why;
	struct typing *typing = context;
	const struct inspection *inspection = typing->inspection;
	const struct typed_columns *wanted = &inspection->layout->types;
	const struct parts *parts = &inspection->found->parts;
	for (size_t i = 0; i < wanted->names.count; i++) {
		size_t source = typing->sources[i];
		if (source == NO_COLUMN || row[source].type != VALUE_TEXT ||
		    typing->faults[i].wording ||
		    (parts->format == FORMAT_PARQUET && source < parts->own))
			continue;
		struct value value = row[source];
		if (parts->types[source].kind == TYPE_JSON
		            ? !nested_has_type(value.text, &wanted->types[i])
		            : !value_cast(&(struct cast){&typing->scratch}, &value,
		                          TYPE(TYPE_UNKNOWN), &wanted->types[i]))
			typing->faults[i] = MESSAGE(VALUE_OF_WRONG_TYPE, inspection->path,
			                            wanted->names.items[i],
			                            text_shown(&typing->scratch, row[source].text),
			                            type_text(&typing->scratch, &wanted->types[i]));
	}
	cast_recycle(&typing->scratch);
	/* All the rows of a Parquet file are of the same types. */
	typing->stopped = parts->format == FORMAT_PARQUET;
	return !typing->stopped;
}

static void check_types(const struct inspection *inspection)
{
	const strings *names = &inspection->layout->types.names;
	const struct parts *parts = &inspection->found->parts;
	struct typing typing = {
		inspection, arena_array(inspection->arena, names->count, sizeof(size_t)),
		arena_array(inspection->arena, names->count, sizeof(struct message))};
	size_t lacking = 0;
	for (size_t i = 0; i < names->count; i++)
		lacking +=
			(typing.sources[i] = source_of(inspection, names->items[i])) == NO_COLUMN;
	/* JSON lacks a key that is null in every row, but not all of them. */
	struct message fault = found_other_columns(inspection->arena, inspection->found,
	                                           &inspection->layout->columns);
	bool fine = parts->format == FORMAT_JSONL ? lacking < names->count || inspection->reference
	                                          : !lacking;
	const struct row_sink sink = {NULL, take_row, &typing, .types = take_types};
	for (size_t file = 0; fine && file < parts->files.count; file++) {
		typing.stopped = false;
		fine = parts_rows(parts, file, &sink, &fault) || typing.stopped;
	}
	arena_free(&typing.scratch);
	if (!fine)
		grading_error(inspection->grading, inspection->path, fault);
	for (size_t i = 0; fine && i < names->count; i++)
		if (typing.faults[i].wording)
			grading_error(inspection->grading, inspection->path, typing.faults[i]);
}

/* As Spark sorts: nulls come first when ascending, and last when descending. */
static int sort_order(const struct layout *layout, const size_t *columns, const struct value *a,
                      const struct value *b)
{
	int order = 0;
	for (size_t i = 0; i < layout->sorted_by.count && !order; i++)
		order = value_order(&a[columns[i]], &b[columns[i]]) *
		        (layout->descending[i] ? -1 : 1);
	return order;
}

/* Makes numerals text again in a column that is declared a string, where Spark puts 10 before 9. */
static void restore_text(const struct inspection *inspection, const char *name, struct table *table,
                         size_t column)
{
	const struct typed_columns *typed = &inspection->layout->types;
	for (size_t i = 0; i < typed->names.count; i++) {
		if (typed->types[i].kind != TYPE_STRING || strcmp(typed->names.items[i], name) != 0)
			continue;
		for (size_t row = 0; row < table->rows; row++)
			value_cast(&(struct cast){inspection->arena},
			           &table_row(table, row)[column], TYPE(TYPE_UNKNOWN),
			           &typed->types[i]);
	}
}

static bool is_sorted(const struct inspection *inspection, struct message *why)
{
	assert(inspection->layout->descending);
	struct arena *arena = inspection->arena;
	const struct layout *layout = inspection->layout;
	struct parts parts = inspection->found->parts;
	struct table table;
	if (inspection->reference
	            ? !found_table(arena, inspection->found, inspection->reference, &table, why)
	            : !parts_table(arena, &parts, &table, why))
		return false;
	table = table_for_sql(arena, &table);
	size_t *columns = arena_array(arena, layout->sorted_by.count, sizeof(size_t));
	strings keys = {0};
	for (size_t i = 0; i < layout->sorted_by.count; i++) {
		const char *name = layout->sorted_by.items[i];
		columns[i] = found_column(
			arena, &(struct found){{.names = {table.names, table.columns}}}, name);
		if (columns[i] == NO_COLUMN)
			return message_fail(why, found_other_columns(arena, inspection->found,
			                                             &layout->sorted_by));
		restore_text(inspection, name, &table, columns[i]);
		*VEC_PUSH(arena, &keys) =
			arena_printf(arena, "%s%s", name, layout->descending[i] ? " desc" : "");
	}
	for (size_t row = 1; row < table.rows; row++)
		if (sort_order(layout, columns, table_row(&table, row - 1),
		               table_row(&table, row)) > 0)
			return FAIL(why, NOT_SORTED, inspection->path,
			            arena_join(arena, &keys, ", "), PLAIN(row + 1));
	return true;
}

void layout_check(struct grading *grading, const struct layout *layout, const struct found *found,
                  const struct reference *reference)
{
	const char *path = grading->output->path;
	const struct inspection inspection = {grading, grading->arena, path,
	                                      layout,  found,          reference};
	struct message fault;
	if (layout->checks_partitions)
		check_partitions(&inspection);
	if (layout->part_files && found->parts.files.count != (size_t)layout->part_files)
		grading_error(grading, path,
		              MESSAGE(OTHER_PART_COUNT, path, GROUPED(found->parts.files.count),
		                      GROUPED(layout->part_files)));
	/* With no expected table, the rest finds the columns by their names. */
	if (layout->header && !check_header(&inspection) && !reference)
		return;
	/*
	 * Empty files show no types and no order, so only a table that is meant to be empty passes.
	 */
	if (!found->parts.shaped) {
		if (!reference && (layout->types.names.count || layout->sorted_by.count))
			grading_error(grading, path, MESSAGE(NO_ROWS, path));
		return;
	}
	if (layout->types.names.count)
		check_types(&inspection);
	if (layout->only_these_columns)
		check_extra_columns(&inspection);
	if (layout->sorted_by.count && !is_sorted(&inspection, &fault))
		grading_error(grading, path, fault);
}
