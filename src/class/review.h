/*
 * review/NAME.html: a student's result with the answers, their files, and any signs of copying.
 * Those signs are known only when the whole class is graded, so a worker drafts the page into the
 * batch's spool, and review_finish writes it.
 */
#ifndef CLASS_REVIEW_H
#define CLASS_REVIEW_H

#include "class/batch.h"

/* The result still has its answers. */
bool review_draft(const struct batch *batch, const struct student *student,
                  const struct handin *handin, struct evidence *evidence,
                  const struct result *result, struct message *why);

/* Writes the pages of all graded students, once the batch has its groups. */
bool review_finish(const struct batch *batch, struct message *why);

/* Writes at once the page of one who was not graded. `given` is their score by hand, or NULL. */
bool review_write_error(const struct batch *batch, const struct student *student,
                        const struct message *error, const struct result *given,
                        struct message *why);

#endif
