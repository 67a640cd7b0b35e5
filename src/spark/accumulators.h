/* What each task, and the driver, added to the plans' metrics. For src/spark alone. */
#ifndef SPARK_ACCUMULATORS_H
#define SPARK_ACCUMULATORS_H

#include "base/buffer.h"
#include "spark/ids.h"
#include "spark/plan.h"

/*
 * Before Spark 3.3 a task has only an index within its stage attempt, which is its partition only
 * if the attempt ran them all. Attempts at part of a stage then have numberings of their own.
 */
enum { BY_PARTITION = -1, BY_FIRST_INDEX = 0 /* or a later attempt's number */ };

struct update {
	int64_t value;
	int stage;         /* its id; each of the driver's events has a negative one of its own */
	int partition;     /* or index */
	int numbering;     /* what `partition` counts by */
	uint32_t previous; /* the place of the accumulator's update before this one */
};

struct accumulators {
	struct ids latest;
	struct buffer updates; /* an array of them, on the heap since it can be large */
};

void accumulators_add(struct app *app, int64_t accumulator, struct update update);

/* The accumulator's newest update, and the one before another; NULL when there is none. */
const struct update *accumulators_latest(const struct app *app, int64_t accumulator);
const struct update *accumulators_previous(const struct app *app, const struct update *update);

#endif
