/* Writes rows as a file of any format that can be read. */
#ifndef TABLE_WRITE_H
#define TABLE_WRITE_H

#include "table/table.h"

/* Set the first five members, and zero the rest. */
struct table_writer {
	enum table_format format;
	char separator;   /* of CSV */
	const char *path; /* for messages */
	strings names;
	const struct type *types; /* for each column; TYPE_UNKNOWN goes by its values */

	struct arena arena;
	struct buffer out;
	strings before;    /* what stands before each value of a line */
	struct table rows; /* of Parquet, which is written at the end */
};

/* The values are as SQL gives them. Fails if a Parquet column can't hold one. */
bool table_writer_add(struct table_writer *writer, const struct value *row, struct message *why);

/* Frees the writer, and gives the file's bytes, which the caller frees. */
struct buffer table_writer_finish(struct table_writer *writer);

#endif
