/*
 * Bytes that workers leave for the parent to read when all are done, one record for each student.
 * They wait in a nameless file, so that a large class costs no memory.
 */
#ifndef CLASS_SPOOL_H
#define CLASS_SPOOL_H

#include "result/message.h"

struct spool;

/* Call it before forking. The file is made in `folder`, which must outlive it. NULL on failure. */
struct spool *spool_open(const char *folder, size_t records, struct message *why);

/* Any process may put, but each record has one writer. */
bool spool_put(struct spool *spool, size_t record, struct span bytes, struct message *why);

/* Appends the record, which is empty if it was never put. Any thread may get. */
bool spool_get(const struct spool *spool, size_t record, struct buffer *out, struct message *why);

void spool_close(struct spool *spool);

#endif
