#include "table/table.h"

#include <sys/param.h>

#include "base/limits.h"

#include "result/messages/table.def"

void table_append(struct arena *arena, struct table *table, const struct value *row)
{
	if (table->rows >= table->capacity) {
		size_t row_size = table->columns * sizeof(*row);
		table->capacity = table->rows ? 2 * table->rows : 4;
		table->cells = arena_enlarge(arena, table->cells, table->rows * row_size,
		                             table->capacity * row_size);
	}
	struct value *copy = table_row(table, table->rows++);
	for (size_t i = 0; i < table->columns; i++) {
		copy[i] = row[i];
		if (row[i].type == VALUE_TEXT)
			copy[i].text.data = arena_span(arena, row[i].text);
	}
}

static bool take_columns(void *context, const char *const *names, size_t count, struct message *why)
{
	struct table_builder *builder = context;
	struct table *table = builder->table;
	(void)why;
	table->columns = count;
	table->names = names ? arena_array(builder->arena, count, sizeof(*names)) : NULL;
	for (size_t i = 0; names && i < count; i++)
		table->names[i] = arena_text(builder->arena, names[i]);
	return true;
}

bool table_build(struct table_builder *builder, const struct value *values, struct message *why)
{
	/* A row of no columns counts as a cell, so that the limit holds for it too. */
	builder->cells += MAX(builder->table->columns, 1);
	if (builder->cells > LIMIT_OUTPUT_CELLS || builder->arena->size > LIMIT_EVIDENCE_BYTES)
		return FAIL(why, TABLE_TOO_LARGE, builder->source, GROUPED(LIMIT_OUTPUT_CELLS),
		            GROUPED(LIMIT_EVIDENCE_BYTES / MIB));
	table_append(builder->arena, builder->table, values);
	return true;
}

static bool take_row(void *builder, const struct value *values, struct message *why)
{
	return table_build(builder, values, why);
}

static void take_types(void *context, const struct type *types, size_t count)
{
	struct table_builder *builder = context;
	builder->table->types = types_copy(builder->arena, types, count);
}

struct row_sink table_sink(struct table_builder *builder)
{
	return (struct row_sink){take_columns, take_row, builder, .types = take_types};
}
