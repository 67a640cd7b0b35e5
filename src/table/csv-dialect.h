/* What libcsv leaves to its caller: finding the separator, and quoting other than RFC 4180's. */
#ifndef TABLE_CSV_DIALECT_H
#define TABLE_CSV_DIALECT_H

#include "table/rows.h"

struct dialect {
	char separator;
	bool backslashes; /* inside quotes, \" is a quote and \\ a backslash */
	bool verbatim;    /* a quote that is out of place is text, as it is to Spark */
	bool quoted;      /* the last line ended inside quotes */
};

/* Whether Spark wrote the file, to go by its name. */
bool dialect_is_sparks(const char *path);

/* The dialect of a file that starts with `text`. Takes a `sep=` line off the text. */
struct dialect dialect_find(const char *path, const struct row_request *request, struct span *text);

/* Takes a line with its end, which is LF, CR or both. */
struct span dialect_take_line(struct span *text);

/* Whether the next lines need no rewriting, and each separator in them ends a cell. */
bool dialect_is_plain(const struct dialect *dialect, struct span lines);

/* Appends the next line as strict RFC 4180. */
void dialect_rewrite(struct dialect *dialect, struct span line, struct buffer *out);

#endif
