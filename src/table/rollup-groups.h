/*
 * The hash table of a rollup. Groups lie end to end in one array of words, in order of first
 * appearance. A row enters as a group of one, so that adding rows and merging two threads' tables
 * are the same thing.
 */
#ifndef TABLE_ROLLUP_GROUPS_H
#define TABLE_ROLLUP_GROUPS_H

#include "table/rollup-sum.h"

struct word_array {
	uint64_t *items;
	size_t count, capacity;
};

/* Set the two widths, and zero the rest. */
struct groups {
	size_t key_width, sum_width; /* in columns */
	size_t count;
	struct word_array stored, pending;
	struct slot *slots;
	size_t slot_count;
};

/* Adds `rows` rows with this key, and returns their sums for the caller to fill in now. */
struct sum *groups_add(struct groups *groups, const struct value *key, int64_t rows);

/* Brings `count` and groups_next up to date with what has been added. */
void groups_flush(struct groups *groups);

/* Adds all of `later`, and frees it. */
void groups_merge(struct groups *groups, struct groups *later);

/*
 * Reads the group at `*cursor`, which starts at 0, and returns its sums; NULL after the last.
 * The key's text is valid until the next change.
 */
const struct sum *groups_next(const struct groups *groups, size_t *cursor, struct value *key,
                              int64_t *rows);

/* Leaves the table empty, and ready for use again. */
void groups_free(struct groups *groups);

#endif
