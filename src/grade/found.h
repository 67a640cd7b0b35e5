/* Reads a student's output as a table with the columns of the expected one. */
#ifndef GRADE_FOUND_H
#define GRADE_FOUND_H

#include "grade/lab.h"
#include "grade/reference.h"
#include "submission/output.h"

/* How an output is to be read. */
struct form {
	enum table_format format;
	char separator;
	bool any_names;    /* columns are known by their names, or else by their values */
	bool by_position;  /* they are known by their order alone */
	bool headless;     /* a CSV file's first row is known to be no header */
	int64_t bare_rows; /* how many rows the log says were written with no header; else 0 */
};

struct found {
	struct parts parts;
	size_t *sources; /* which of its columns each expected one is; NO_COLUMN if JSON lacks it */
	strings ignored; /* the columns that were not asked for, except an index */
	bool other_names; /* it has a CSV header with none of the expected names */
	struct digest digest;
	struct message failure; /* why there is no table; or no message */
};

/* Only opens the parts, for a check that expects no table. `names` help to tell a header. */
struct found found_open(struct arena *arena, const struct output *output, const struct form *form,
                        const strings *names);

/*
 * Opens them, finds the reference's columns and makes their digest. CSV may have a header or none.
 * Columns may come in any order or from name=value folders. An index, as pandas writes, is dropped.
 */
struct found found_read(struct arena *arena, struct lab *lab, struct reference *reference,
                        const struct output *output, const struct form *form);

/* Reads the same rows again, into memory and in their normal form. */
bool found_table(struct arena *arena, const struct found *found, const struct reference *reference,
                 struct table *table, struct message *why);

/* Says that the columns it has are not those wanted. */
struct message found_other_columns(struct arena *arena, const struct found *found,
                                   const strings *wanted);

/* The column with this name, letter case and punctuation aside; or NO_COLUMN. */
size_t found_column(struct arena *arena, const struct found *found, const char *name);

#endif
