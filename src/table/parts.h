/* Reads a folder of part files as one table. Its name=value folders give the last columns. */
#ifndef TABLE_PARTS_H
#define TABLE_PARTS_H

#include "table/partition.h"
#include "table/table.h"

/* A CSV file doesn't say whether its first row is a header. */
enum header {
	HEADER_FIRST, /* it is, in every part */
	HEADER_NONE,
	HEADER_IF_WORDS, /* it is if it has only words; for tables whose rows never do */
};

struct parts {
	/* The caller sets these. */
	const char *path; /* the folder, with which the files' paths start; or the one file */
	file_list files;
	enum table_format format;
	enum header header;
	char separator; /* as in a row_request */
	size_t fields;  /* into which the separator cuts a line of text */
	int64_t limit;  /* on all files together, decompressed */

	/*
	 * Optional, after parts_open. Where the first part has no header, a later part's first row
	 * is one only if it has one of these.
	 */
	strings usual_names;

	/* parts_open finds these. */
	strings names;        /* NULL for a column that has none */
	struct type *types;   /* Parquet's own, TYPE_JSON for JSON Lines, or else TYPE_UNKNOWN */
	size_t own;           /* how many of the columns are inside the files */
	bool named;           /* those have names */
	bool shaped;          /* some file says what its columns are; if not, all are empty */
	struct table folders; /* the other columns, with a row for each file */
	int64_t bytes;        /* of the files together */
};

/* The format of the first file that is not empty; text if its name says nothing. */
enum table_format parts_format(const file_list *files);

/* Finds the columns. Fails if a file is in another format. */
bool parts_open(struct arena *arena, struct parts *parts, struct message *why);

/*
 * Gives one file's rows to the sink's `row`, after their types to its `types`, if it has that.
 * Fails if the file's columns are not those that parts_open found. Threads may share `parts`.
 */
bool parts_rows(const struct parts *parts, size_t file, const struct row_sink *sink,
                struct message *why);

/* All rows as they are stored, with the names and types of `parts`. */
bool parts_load(struct arena *arena, const struct parts *parts, struct table *table,
                struct message *why);

/*
 * Opens and loads the parts as a typed table, inferring the types that the files don't declare.
 * A column without a name is called _c0, _c1 and so on, as in Spark.
 */
bool parts_table(struct arena *arena, struct parts *parts, struct table *table,
                 struct message *why);

/* How many rows one of the files has. */
bool parts_count(const struct parts *parts, size_t file, int64_t *rows, struct message *why);

#endif
