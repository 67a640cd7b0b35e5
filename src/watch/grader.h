/* Grades again and again, keeping the answers and the logs for as long as their files stay put. */
#ifndef WATCH_GRADER_H
#define WATCH_GRADER_H

#include "watch/activity.h"
#include "watch/snapshot.h"
#include "watch/watch.h"

/* What one grading came to. Zeroed, it is none yet. */
struct verdict {
	struct result *result;   /* concealed; or NULL */
	struct message error;    /* why there is no result */
	struct edition *edition; /* keeps the rubric from which both borrow */
};

/* Zero-initialise, and set the first three and activity.quiet. One thread at a time. */
struct grader {
	const struct watch_options *options;
	const char *home; /* the current folder's path, which may outlive the folder */
	const char *status_file;
	struct activity activity;
	struct snapshot snapshot; /* of the last grading */
	int64_t holds;            /* how long that is good for if no mark changes; 0 is for ever */
	struct edition *edition;
	struct lab *lab;
	struct message lab_error;
	uint64_t lab_key; /* of the rubric and data that gave those two */
	struct submission *submission;
};

/* The longest that a file system may give two changes the same time. */
#define COARSEST_GRAIN (2 * SECOND)

struct verdict grader_grade(struct grader *grader);

/* Drops what is kept, so that the next grading reads everything. The grader stays usable. */
void grader_forget(struct grader *grader);

void grader_free(struct grader *grader);

/* Not while a grading is under way. Leaves the verdict zeroed. */
void verdict_free(struct verdict *verdict);

#endif
