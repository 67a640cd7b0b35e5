/* Every write in a submission's logs, and which of them went to the student's workspace. */
#ifndef EVIDENCE_WRITES_H
#define EVIDENCE_WRITES_H

#include "submission/submission.h"

/* One query of one app. */
struct run {
	const struct app *app;
	const struct query *query;
};

struct attempt {
	struct run run;
	const struct target *target; /* the output that it aimed at, in the workspace; or NULL */
	const char *path;            /* below the workspace where it lies there, else absolute */
};

/* Oldest first. */
typedef VEC(struct attempt) attempts;

/*
 * Submissions move between machines, so the workspace is the folder under which most logged
 * outputs lie, as well as the places where it was packed and is now.
 */
attempts writes_list(struct arena *arena, const struct rubric *rubric,
                     const struct submission *submission);

/* Whether it succeeded and wrote something: mode Ignore succeeds without. */
bool write_put_files(const struct query *query);

#endif
