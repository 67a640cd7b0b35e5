/* Writes a first rubric from an instructor's solved workspace. */
#ifndef AUTHOR_DRAFT_H
#define AUTHOR_DRAFT_H

#include "result/message.h"

struct draft_request {
	const char *solution, *data; /* folders */
	const char *events;          /* where more logs are, or NULL */
	const char *output;          /* where the rubric will be, as its paths start from there */
	enum lang lang;              /* of its comments */
};

/*
 * Appends the rubric to `text`. It has graded the solution: a step that failed is commented out,
 * and a line in `report` says why.
 */
bool draft_write(const struct draft_request *request, struct buffer *text, struct buffer *report,
                 struct message *why);

#endif
