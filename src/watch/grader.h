/* Grades repeatedly, and caches the expected tables and parsed logs until their files change. */
#ifndef WATCH_GRADER_H
#define WATCH_GRADER_H

#include "watch/activity.h"
#include "watch/snapshot.h"
#include "watch/watch.h"

/* The outcome of one grading; all zero before the first. */
struct verdict {
	struct result *result;               /* concealed; or NULL */
	struct message error;                /* why there is no result */
	struct shared_rubric *shared_rubric; /* keeps the rubric from which both borrow */
};

/* Zero-initialise, and set the first three and activity.quiet. One thread at a time. */
struct grader {
	const struct watch_options *options;
	const char *home; /* the current folder's path, which may outlive the folder */
	const char *status_file;
	struct activity activity;
	struct snapshot snapshot; /* of the last grading */
	int64_t valid_for;        /* how long the verdict lasts if no file changes; 0 is for ever */
	struct shared_rubric *shared_rubric;
	struct lab *lab;
	struct message lab_error;
	uint64_t lab_key; /* of the rubric and data that `lab` was opened from */
	struct submission *submission;
};

/* The coarsest resolution of any file system's times, which is FAT's. */
#define COARSEST_RESOLUTION (2 * SECOND)

struct verdict grader_grade(struct grader *grader);

/* Drops what is kept, so that the next grading reads everything. The grader stays usable. */
void grader_forget(struct grader *grader);

void grader_free(struct grader *grader);

/* Not while a grading is under way. Leaves the verdict zeroed. */
void verdict_free(struct verdict *verdict);

#endif
