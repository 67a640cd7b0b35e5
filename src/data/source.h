/* One table of a lab's data, and how to read it. */
#ifndef DATA_SOURCE_H
#define DATA_SOURCE_H

#include "table/partition.h"
#include "table/rollup.h"

struct source {
	const char *name; /* of its table in SQL */
	const char *file; /* or folder of files, in the data folder; with no final slash */
	strings columns;  /* of that table; after a rollup, the key's, the count and the sums */
	const struct type *types;     /* one for each column, or NULL if the rubric declares none */
	enum table_format format;     /* FORMAT_COUNT leaves it to each file's name */
	char separator;               /* of CSV; 0 leaves it to be found */
	struct rollup_request rollup; /* none if `by` is empty */
	const char *generate;         /* the query that makes the file's rows, or NULL */
	const char *generate_per_student; /* in its place for a student's own data, or NULL */
	const char *listing;   /* the name of a table with a row for each of its files, or NULL */
	strings in_arithmetic; /* undeclared columns that the rubric's SQL takes for numbers */
};

/* The column that names a row's file, below the folder: the one it is read from or generated in. */
#define FILE_COLUMN "_file"

/* The columns of a source in FORMAT_TEXT. */
enum { LINE_TEXT, LINE_FILE, LINE_NUMBER, LINE_COLUMNS };

/* What a source holds, as SQL is to see it. */
struct source_contents {
	struct table table; /* a column with no declared type is numeric if it holds only numbers */
	struct table files; /* the path of each in FILE_COLUMN, whether or not it has rows */
	uint64_t digest;    /* of `table`; the same in every release */
};

bool source_read(struct arena *arena, const struct source *source, const char *folder,
                 struct source_contents *contents, struct message *why);

/* The same from these files, whose paths are below the source's folder, if it has one. */
bool source_read_files(struct arena *arena, const struct source *source, const struct file *files,
                       size_t count, struct source_contents *contents, struct message *why);

#endif
