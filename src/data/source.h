/* One file of a lab's data: reading it, and making it. */
#ifndef DATA_SOURCE_H
#define DATA_SOURCE_H

#include "table/rollup.h"

struct source {
	const char *name; /* of its table in SQL */
	const char *file; /* in the data folder */
	strings columns;  /* of that table; after a rollup, the key's, the count and the sums */
	struct rollup_request rollup; /* none if `by` is empty */
	const char *generate;         /* the query that makes the file's rows, or NULL */
};

/* Reads the file into a table with the source's columns. A CSV column of numbers is numeric. */
bool source_read(struct arena *arena, const struct source *source, const char *folder,
                 struct table *table, struct message *why);

/* Appends the generated file, as CSV or JSON Lines by its name. A seed always gives the same bytes.
 */
bool source_generate(const struct source *source, int64_t seed, struct buffer *out,
                     struct message *why);

#endif
