/* Writes the plainest Parquet: flat optional columns, one row group, PLAIN and uncompressed. */
#ifndef TABLE_PARQUET_WRITE_H
#define TABLE_PARQUET_WRITE_H

#include "table/table.h"

/* Whether parquet_write takes such a column: not nested, and no decimal past 64 bits. */
bool parquet_can_write(const struct type *type);

/*
 * Appends the table to the empty `out`, the same bytes on every machine. It needs rows, names and
 * types, and values that are held as value.h says for those.
 */
void parquet_write(struct buffer *out, const struct table *table);

#endif
