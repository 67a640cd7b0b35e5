/* A table in memory. */
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "table/rows.h"

struct table {
	const char **names; /* NULL if the columns have none */
	size_t columns, rows;
	struct value *cells;      /* row after row */
	size_t capacity;          /* in rows, for table_append */
	const struct type *types; /* NULL if no column's is known */
};

static inline struct value *table_row(const struct table *table, size_t row)
{
	return table->cells + row * table->columns;
}

/* Adds a copy of the row, text and all. */
void table_append(struct arena *arena, struct table *table, const struct value *row);

/* Collects a reader's rows in a table, within the limits on one that is held in memory. */
struct table_builder {
	struct arena *arena;
	struct table *table;
	const char *source; /* for messages */
	size_t cells;       /* so far */
};

bool table_build(struct table_builder *builder, const struct value *values, struct message *why);
struct row_sink table_sink(struct table_builder *builder);

#endif
