/* One element of a Parquet schema: a group of other elements, or a leaf and its type. */
#ifndef TABLE_PARQUET_ELEMENT_H
#define TABLE_PARQUET_ELEMENT_H

#include "table/parquet/thrift.h"
#include "table/type.h"

/* Both are numbered as in the file. */
enum repetition { REQUIRED, OPTIONAL, REPEATED };
enum physical_type {
	PHYSICAL_BOOLEAN,
	PHYSICAL_INT32,
	PHYSICAL_INT64,
	PHYSICAL_INT96,
	PHYSICAL_FLOAT,
	PHYSICAL_DOUBLE,
	PHYSICAL_BYTES,
	PHYSICAL_FIXED_BYTES,
};

/* Only those that change an element's type, or how its values are read. */
enum logical_type {
	LOGICAL_PLAIN,
	LOGICAL_STRING,
	LOGICAL_UUID,
	LOGICAL_UNSIGNED, /* of 32 bits or 64; narrower ones fit their signed physical type */
	LOGICAL_DECIMAL,
	LOGICAL_DATE,
	LOGICAL_MILLIS,
	LOGICAL_MICROS,
	LOGICAL_NANOS,
	LOGICAL_NULL,
	LOGICAL_INTERVAL,
	LOGICAL_FLOAT16,
	LOGICAL_LIST,
	LOGICAL_MAP,
};

enum { WIDEST_DECIMAL = 32, UUID_SIZE = 16 }; /* in bytes */

/* How a leaf's values are stored. */
struct storage {
	enum physical_type physical;
	enum logical_type logical;
	size_t width; /* of each value in bytes; 0 if that varies */
};

struct element {
	struct span name;
	enum repetition repetition;
	size_t children;
	struct storage storage;
	struct type type; /* TYPE_STRUCT for any group, with no name or members yet */
};

/* An element that makes no sense fails the cursor. */
struct element element_read(struct cursor *in);

#endif
