/* The tables that a rubric expects, and how each check compares an output with them. */
#ifndef RUBRIC_EXPECTED_H
#define RUBRIC_EXPECTED_H

#include "table/compare.h"

struct parts;

/* What is left of a table in a students' copy of a rubric. */
struct salted_digest {
	uint64_t salt, digest;
	int64_t rows;
	const struct type *types;
	VEC(int) scales;       /* as in a column_rule; those past the end are 0 */
	VEC(uint64_t) columns; /* a digest of each, if they are to be known by their values */
};

/* It has one of `query`, `parts` and `digest`. */
struct expected {
	const char *name; /* of its table in SQL, or of the check that it is written in */
	const char *query;
	size_t line;
	strings columns;
	const struct parts *parts; /* opened */
	const struct salted_digest *digest;
	bool in_check; /* so SQL can't name it */
};

/* One check's use of one expected table. */
struct expected_use {
	size_t expected;              /* among the rubric's */
	struct comparison comparison; /* a type that the check leaves open is TYPE_UNKNOWN */
	struct tolerance tolerance;   /* for the columns of fractions that have none of their own */
};

#endif
