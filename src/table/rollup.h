/* Counts and sums rows by key as their files stream by, so memory follows the distinct keys. */
#ifndef TABLE_ROLLUP_H
#define TABLE_ROLLUP_H

#include "table/rollup-groups.h"
#include "table/table.h"

struct rollup_request {
	strings by;     /* the key's columns; at least one */
	strings sum;    /* added up as in SQL: nulls don't count, and only nulls give null */
	size_t threads; /* 0 leaves it to the files' size and the machine; the result is the same */
	/* As in a row_request. */
	bool verbatim, json_source;
	char separator;
	strings as_numbers;
};

/*
 * Makes a table with a row for each distinct key, in an order that only the files decide: the key's
 * columns, the number of rows, then the sums. It has no names, has types if the files declare them,
 * and lives in the arena. Keys keep the type that their reader gave them, but 12.0 counts as 12
 * there and in sums. A sum that meets something other than a number or a number's text, or an
 * integer sum that overflows, is an error. Large input is read on several threads, which end before
 * this returns.
 *
 * Fractions are added plainly, in the order of their rows. `errors` gets what each cell has lost to
 * rounding that way, or NULL if none has.
 */
bool rollup_files(struct arena *arena, const struct file *files, size_t count,
                  const struct rollup_request *request, struct table *table, float **errors,
                  struct message *why);

/* The type that the files declare for a column, or TYPE_UNKNOWN. They must agree on its scale. */
bool rollup_column_type(struct arena *arena, const struct file *files, size_t count,
                        const char *name, struct type *type, struct message *why);

/*
 * The same work without the table, for keys by the million: adds the files to `groups`, whose
 * widths must be the request's. Sets `real_keys` if any key was given as a real, whole or not.
 */
bool rollup_into(struct groups *groups, const struct file *files, size_t count,
                 const struct rollup_request *request, bool *real_keys, struct message *why);

#endif
