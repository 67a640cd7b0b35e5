/* What a Parquet file declares, for those who need more than parquet_rows gives. */
#ifndef TABLE_PARQUET_PARQUET_H
#define TABLE_PARQUET_PARQUET_H

#include "table/rows.h"

/* Both read only the footer. The rows are those of its row groups, as for Spark. */
bool parquet_count_rows(const struct file *file, int64_t *rows, struct message *why);

/* The type, in the arena, of the column that a request for `name` would get. */
bool parquet_column_type(struct arena *arena, const struct file *file, const char *name,
                         struct type *type, struct message *why);

#endif
