/* Tables for a terminal: an indented label, and then figures, each flush right in its column. */
#ifndef REPORT_COLUMNS_H
#define REPORT_COLUMNS_H

#include "base/buffer.h"

enum { MOST_COLUMNS = 7, COLUMN_GAP = 2 };

/* Zero-initialise, and fit it to every row before writing any. */
struct columns {
	size_t widths[MOST_COLUMNS];
	size_t width; /* of a whole row */
};

/* A row of fewer than MOST_COLUMNS cells ends with a NULL. */
void columns_fit(struct columns *columns, const char *const *cells);

/* Leaves the line open, for a chart or a note. */
void columns_write(struct buffer *out, const struct columns *columns, const char *const *cells);

#endif
