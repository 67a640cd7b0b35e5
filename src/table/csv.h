/*
 * The records of a CSV file, of any width, for those who need more than csv_rows gives. The
 * dialect is the one that rows.h describes; Excel's `sep=` line is obeyed and dropped.
 */
#ifndef TABLE_CSV_H
#define TABLE_CSV_H

#include "table/rows.h"

struct csv_record {
	const struct value *cells; /* text, or null if empty and unquoted; text.size is then 0 */
	size_t count;
	size_t filled; /* the count without the blank cells at the end; 0 for a blank row */
	bool starts_quoted;
	size_t line; /* where it starts, from 1 */
};

struct csv_reader;

/* Obeys the request's `limit`, `verbatim` and `separator`. Keeps the file. NULL on failure. */
struct csv_reader *csv_open(const struct file *file, const struct row_request *request,
                            struct message *why);

/*
 * Moves to the start of the slice that the request asks for, keeping the dialect. A slice from 0
 * gives the first record again. The record in hand is lost.
 */
bool csv_narrow(struct csv_reader *reader, struct message *why);

/*
 * From now on only this cell, which a record has had, is needed: records may stop after it, and be
 * null before it.
 */
void csv_need_only(struct csv_reader *reader, size_t cell);

/* The next record, valid until the next call; false at the end or a fault. Skips empty lines. */
bool csv_next(struct csv_reader *reader, struct csv_record *record);

/* Frees the reader; false if it met a fault. */
bool csv_close(struct csv_reader *reader, struct message *why);

#endif
