/* Pairs off the rows of two tables in normal form, and sorts those left by what is wrong. */
#ifndef TABLE_DIFFERENCE_H
#define TABLE_DIFFERENCE_H

#include "table/compare.h"

/* A row of each table with the same key. One is NULL where only the other has the key. */
struct row_pair {
	const struct value *expected, *found;
};

typedef VEC(struct row_pair) row_pairs;

/* Each list is in order of key. */
struct difference {
	row_pairs missing;
	row_pairs extra;
	row_pairs repeated; /* further rows for a key that already has all that it should */
	row_pairs changed;
	size_t misplaced; /* if only their order is wrong: the first row out of place, from 1 */
};

/* The first `key_columns` identify a row. */
struct difference table_difference(struct arena *arena, const struct comparison *comparison,
                                   const struct table *expected, const struct table *found,
                                   size_t key_columns);

static inline bool difference_is_empty(const struct difference *difference)
{
	return !difference->missing.count && !difference->extra.count &&
	       !difference->repeated.count && !difference->changed.count && !difference->misplaced;
}

/* Whether `other`, which need not be in normal form, has the rows of `found`, in any order. */
bool table_has_rows(struct arena *arena, const struct comparison *comparison,
                    const struct table *other, const struct table *found);

#endif
