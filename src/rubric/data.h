/* The tables of a rubric: its data, and what it expects. Queries compile against empty ones. */
#ifndef RUBRIC_DATA_H
#define RUBRIC_DATA_H

#include "rubric/field.h"

struct typed_columns {
	strings names;
	struct type *types;
};

field_reader read_typed_columns; /* struct typed_columns, from a map of names to types */
field_reader read_format;        /* enum table_format */
field_reader read_separator;     /* char */

/* A query or {file: ...}; inside a check, also a digest. Set the name and `in_check` first. */
bool read_expected_table(struct loader *loader, const struct yaml *node, struct expected *expected);

#endif
