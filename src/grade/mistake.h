/* Tries a rubric's known mistakes on the evidence. */
#ifndef GRADE_MISTAKE_H
#define GRADE_MISTAKE_H

#include "evidence/tables.h"
#include "grade/lab.h"

/* What the mistakes' SQL looks at. Any part may be NULL. */
struct subject {
	struct scope scope;
	const struct table *found;           /* shown as `found`; it needs names */
	const struct comparison *comparison; /* in whose normal form that is, for `gives` */
	const struct chain_node *about; /* set to what a mistake's column `node` names, or NULL */
};

enum mistake_outcome {
	MISTAKE_NONE,
	MISTAKE_MADE,       /* `message` names the first that was */
	MISTAKE_UNKNOWABLE, /* one needs task events that the log lacks */
	MISTAKE_BROKEN,     /* `message` says why a query failed */
};

/*
 * Whether the query would judge from a part of the run's tasks: it reads `tasks`, never looks at
 * `lacks_tasks`, and the log lacks some. Where nothing ties it to one run, all steps' count.
 */
bool query_misses_tasks(const char *query, const strings *tables, const struct scope *scope);

/* Tries those from `*at` on, and leaves it at the one that gave the outcome. */
enum mistake_outcome mistake_find(struct lab *lab, const mistakes *list, struct subject *subject,
                                  size_t *at, struct message *message);

#endif
