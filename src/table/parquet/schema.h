/*
 * A Parquet file's schema, as a tree of Spark's types. The file's own tree has extra levels
 * around the items of lists and maps, which differ between writers; they are left out here.
 *
 * Only leaves have values. With each value go two levels: its definition level counts the
 * optional and repeated fields above it that are present, and its repetition level tells which
 * of the lists above it gains an item, 0 meaning that a row begins.
 */
#ifndef TABLE_PARQUET_SCHEMA_H
#define TABLE_PARQUET_SCHEMA_H

#include "table/parquet/element.h"

struct field {
	struct type type;
	struct storage storage; /* of a leaf */
	struct field *members;  /* one for each of the type's */
	unsigned definition;    /* it is not null from this level on; a list has items above it */
	unsigned repetition;    /* the lists that it is in, counting itself */
	size_t first_leaf, leaves;
};

/* Reads the footer's list of elements into the struct of all columns. False if past a limit. */
bool schema_read(struct arena *arena, struct cursor *in, enum thrift_type type, struct field *root);

#endif
