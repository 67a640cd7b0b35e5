/* Puts arrays, maps and structs together from their leaves' columns, as JSON (table/value.h). */
#ifndef TABLE_PARQUET_NESTED_H
#define TABLE_PARQUET_NESTED_H

#include "table/parquet/column.h"

/*
 * Gives the next row's value of a top-level field, with its text in `json`. `columns` are the
 * field's leaves, each already advanced to its first entry of that row.
 */
bool nested_next(const struct field *field, struct column *columns, struct buffer *json,
                 struct value *value);

#endif
