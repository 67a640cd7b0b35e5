/*
 * Some columns of a table, in the normal form of a comparison. Their digest is made as the rows
 * stream by, on several threads, so a table that is right is never held in memory.
 */
#ifndef TABLE_SELECTION_H
#define TABLE_SELECTION_H

#include "table/compare.h"
#include "table/parts.h"

#define NO_COLUMN SIZE_MAX

struct selection {
	const struct comparison *comparison;
	const struct parts *parts; /* where the rows are; */
	const struct table *table; /* or else here */
	/* Which column there each of the comparison's is; NO_COLUMN gives nulls. NULL: the same. */
	const size_t *sources;
	/*
	 * They are the rubric's own: decimals are rounded, and a value of another type is an error.
	 */
	bool expected;
	int64_t most_rows; /* reading may stop past this many, if that is over LIMIT_OUTPUT_CELLS */
};

bool selection_digest(const struct selection *selection, struct digest *digest,
                      struct message *why);

/* The table has the comparison's names and types. */
bool selection_table(struct arena *arena, const struct selection *selection, struct table *table,
                     struct message *why);

/* The digest of one column of a table in memory, under this rule, without regard to order. */
uint64_t column_digest(const struct table *table, size_t column, struct column_rule rule,
                       uint64_t salt);

#endif
