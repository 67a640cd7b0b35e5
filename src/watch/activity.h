/*
 * Tells a step that Spark is still working on from one that has failed. A live run and a killed one
 * leave the same files, so only time can: what has been quiet for long enough is over.
 */
#ifndef WATCH_ACTIVITY_H
#define WATCH_ACTIVITY_H

#include "evidence/evidence.h"
#include "result/result.h"

#define MILLISECOND INT64_C(1000000)
#define SECOND (1000 * MILLISECOND)

/* What is remembered from one grading to the next. Zero-initialise, and set `quiet`. */
struct activity {
	int64_t quiet;      /* in nanoseconds, as are all times here */
	bool spark_is_live; /* some app, a step's or not, has neither ended nor gone quiet */
	bool has_looked;
	struct arena arena;
	VEC(struct change) changes;
};

/*
 * Marks steps as running. Their failed checks, and those of other steps that depend on them, become
 * skipped ones. `now` is the time of day. Returns how long that holds if no file changes, or 0 if
 * the result was left as it is.
 */
int64_t activity_set_running(struct activity *activity, const struct evidence *evidence,
                             int64_t now, struct result *result);

void activity_free(struct activity *activity);

#endif
