/* From a Parquet value's bytes to a value of its column's type. */
#ifndef TABLE_PARQUET_CONVERT_H
#define TABLE_PARQUET_CONVERT_H

#include "table/parquet/element.h"
#include "table/value.h"

enum { CONVERT_ROOM = 80 }; /* for the digits of the widest decimal and a sign */

/*
 * `bytes` are as values.h gives them, and a decimal's are WIDEST_DECIMAL at most. Text points
 * into them or into `room`.
 */
typedef void converter(struct span bytes, char *room, struct value *value);

converter *convert_for(const struct storage *storage);

/* For a time as the file's own count since 1970. That of an INT96 is of nanoseconds. */
converter *convert_for_epoch(const struct storage *storage);

/* Makes an unscaled decimal an integer if it is whole, and otherwise the nearest double. */
void convert_unscaled(struct value *value, int scale);

/* For a date that Spark wrote in its LEGACY mode, whose calendar is Julian before October 1582. */
converter convert_legacy_date;

#endif
