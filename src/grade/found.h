/* Reads a student's output as a table with the columns of the expected one. */
#ifndef GRADE_FOUND_H
#define GRADE_FOUND_H

#include "grade/lab.h"
#include "submission/output.h"

/* What an output is meant to be. */
struct form {
	const struct truth *truth;
	enum table_format format;
	bool any_names; /* the lab leaves the columns' names to the student */
};

struct found {
	struct table table; /* settled */
	uint64_t digest;
	strings ignored;        /* columns that were not asked for */
	struct message failure; /* why there is no table; or no message */
};

/*
 * Parts may have a header or none, and columns may come in any order or from name=value folders.
 * An index column, as pandas writes, is dropped.
 */
struct found found_read(struct arena *arena, const struct output *output, const struct form *form);

#endif
