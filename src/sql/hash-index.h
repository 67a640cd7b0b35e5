/*
 * Finds a table's rows by the values of some columns. It only proposes rows, and SQLite still
 * tests each one. Rows count from 1, as rowids do, and 0 is none.
 */
#ifndef SQL_HASH_INDEX_H
#define SQL_HASH_INDEX_H

#include "table/value.h"

/*
 * The same for values that are equal under any affinity or collation: 7, 7.0 and '07 '; A and a.
 * A row's hash is the sum of its columns', so that SQLite may give their values in any order.
 */
uint32_t hash_index_hash(const struct value *value);

struct hash_index *hash_index_new(struct arena *arena, size_t rows);

/* Rows are found in the opposite order to that in which they were added. */
void hash_index_add(struct hash_index *index, size_t row, uint32_t hash);

/* The next row with this hash after `row`, which has it too or is 0. */
size_t hash_index_next(const struct hash_index *index, uint32_t hash, size_t row);

#endif
