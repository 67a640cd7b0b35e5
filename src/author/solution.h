/* What an instructor's solved workspace shows without a rubric: its outputs, and who wrote them. */
#ifndef AUTHOR_SOLUTION_H
#define AUTHOR_SOLUTION_H

#include "submission/submission.h"
#include "table/parts.h"

struct solved_output {
	const char *path; /* below the workspace */
	const struct app *app;
	const struct query *query; /* NULL if an RDD was saved */
	const struct write *write;
	const struct settings *settings;
	int64_t written; /* when */
	struct parts parts;
	struct table table;     /* with names and types */
	struct message failure; /* why there is no table, or no message */
};

struct solution {
	const struct submission *submission;
	const char *workspace;             /* where Spark ran */
	VEC(struct solved_output) outputs; /* in the order they were written */
};

/* The submission's logs must have been read. */
struct solution solution_find(struct arena *arena, const struct submission *submission);

/* The value of one of a write's options, in any letter case; or NULL. */
const char *write_option(struct arena *arena, const struct write *write, const char *name);

#endif
