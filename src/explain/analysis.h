/* What the searches for problems in one application share. */
#ifndef EXPLAIN_ANALYSIS_H
#define EXPLAIN_ANALYSIS_H

#include "explain/branches.h"

struct analysis {
	struct arena *arena; /* for what is kept */
	const struct app *app;
	struct work_index index;
	int64_t min_records;
	double hot_ratio;
	int slots;             /* how many tasks can run at once; 1 or more */
	double records, bytes; /* read by all the application's tasks together */
	problems *found;       /* large and small: diagnose.c keeps those that matter */
};

/* imbalance.c: the skews, one-task, straggler and spill. */
void find_imbalance(struct analysis *analysis, struct attempts attempts);

/* failures.c: task-failures and stage-retried; job-failed. */
void find_retries(struct analysis *analysis, struct attempts attempts);
void find_failed_jobs(struct analysis *analysis);

/* shuffles.c: fills in a summary's figures and balance. */
void measure_shuffle(struct analysis *analysis, const struct stage *stage,
                     struct stage_summary *summary);

/*
 * The wall time that `needless` milliseconds of task time added. The `tail`, in which no other task
 * ran, counts in full. The rest ran beside other tasks, and is divided by the number of slots.
 */
static inline int64_t wall_cost(const struct analysis *analysis, int64_t needless, int64_t tail)
{
	tail = count_min(count_max(tail, 0), needless);
	return tail + (needless - tail) / analysis->slots;
}

#endif
