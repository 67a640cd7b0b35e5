/* What jsonl_rows is made of, for reading several files as one table, or one file on threads. */
#ifndef TABLE_JSONL_H
#define TABLE_JSONL_H

#include "table/rows.h"

/*
 * As jsonl_rows, but a column that never appears is no error here: each that does sets its flag
 * in `seen`.
 */
bool jsonl_part(const struct file *file, const struct row_request *request,
                const struct row_sink *sink, bool *seen, struct message *why);

/* Adds to `keys` those of every record in the file that are not yet there. */
bool jsonl_keys(struct arena *arena, const struct file *file, int64_t limit, strings *keys,
                struct message *why);

#endif
