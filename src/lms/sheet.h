/* CSV files that people open in a spreadsheet: reading what they saved, and writing for them. */
#ifndef LMS_SHEET_H
#define LMS_SHEET_H

#include "files/file.h"

struct sheet_row {
	size_t line;
	strings cells; /* trimmed, without the blank ones at the end */
};

struct sheet {
	const char *path; /* for messages */
	struct sheet_row header;
	VEC(struct sheet_row) rows; /* none is blank */
};

/*
 * Reads every row; the header is yet to be taken. `encoding` is a name that iconv knows, or NULL
 * for UTF-8. A file that begins with UTF-8's byte order mark is UTF-8 whatever `encoding` says.
 */
bool sheet_read(struct arena *arena, const struct file *file, const char *encoding,
                struct sheet *sheet, struct message *why);

/* Fills the empty `text` with the bytes as UTF-8. `path` is for messages. */
bool sheet_decode(const char *path, const char *encoding, struct span raw, struct buffer *text,
                  struct message *why);

/* Makes this row the header, and drops the title above it. No later row may be wider. */
bool sheet_take_header(struct sheet *sheet, const struct sheet_row *row, struct message *why);

enum { NO_COLUMN = -1 };

/* "" where the row has no such cell, as for NO_COLUMN. */
const char *sheet_cell(const struct sheet_row *row, int column);

/*
 * Where the row holds one of the `names`, which are folded (text_fold) and have spaces between
 * them. An earlier name is preferred. NO_COLUMN if there is none.
 */
int sheet_column(const struct sheet_row *row, const char *names);

/* Whether the text is one of such `names`. */
bool sheet_is_one_of(const char *text, const char *names);

/* Reads 12, 12.5 or 12,5. False for 1,000 and 1.000, which could be either of two numbers. */
bool sheet_number(const char *cell, double *number);

/* The same for a writer that never groups thousands, so that 20.000 and 20,000 are twenty. */
bool sheet_decimal(const char *cell, double *number);

/* Begins a file with the mark that tells Excel that it is UTF-8. */
void sheet_begin(struct buffer *out);

/* Whether a spreadsheet could take the text for a formula. */
bool sheet_is_formula(const char *text);

/* Appends one cell, quoted if need be. What could be a formula gets an apostrophe before it. */
void sheet_put_cell(struct buffer *out, const char *text);

/* Appends the cells with commas between them, and ends the line. */
void sheet_put_row(struct buffer *out, const strings *cells);

#endif
