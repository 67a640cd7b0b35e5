/*
 * What made any application slow, or made it fail, as its event log tells it.
 *
 * diagnose.c goes through each log's stages. It has branches.c sort a stage's tasks into sets that
 * should be alike, imbalance.c, skew.c and unfinished.c compare each with its peers, failures.c
 * look at the attempts that were lost, and work.c say what the stage ran. The result borrows
 * nothing from the log, and report.h puts it into words.
 */
#ifndef EXPLAIN_EXPLAIN_H
#define EXPLAIN_EXPLAIN_H

#include <assert.h>

#include "explain/work.h"
#include "spark/spread.h"

enum { NO_STAGE = -1 };

/* A task is hot when it has this many times the median task's data. */
enum { HOT_RATIO = 3 };

/* A shorter delay is lost in the noise of scheduling. */
enum { COSTLY_MS = 1000 };

/* A record counts as this many bytes, where records are batches or very wide. */
enum { BYTES_PER_RECORD = 100 };

/* What a task can be measured by. Each count of records is followed by their bytes. */
enum figure {
	FIGURE_SHUFFLE_RECORDS,
	FIGURE_SHUFFLE_BYTES,
	FIGURE_INPUT_RECORDS,
	FIGURE_INPUT_BYTES,
	FIGURE_WRITTEN_RECORDS, /* to files or to a shuffle */
	FIGURE_WRITTEN_BYTES,
	FIGURE_OPERATOR_ROWS, /* put out by one node of the plan */
	FIGURE_SPILLED_BYTES,
	FIGURE_MILLISECONDS,
	FIGURE_COUNT,
};

enum problem_kind {
	PROBLEM_SHUFFLE_SKEW,
	PROBLEM_SCAN_SKEW,
	PROBLEM_OUTPUT_SKEW,
	PROBLEM_ONE_TASK,
	PROBLEM_STRAGGLER,
	PROBLEM_SPILL,
	PROBLEM_TASK_FAILURES,
	PROBLEM_STAGE_RETRIED,
	PROBLEM_JOB_FAILED,
};

/* What a straggler's delay went on. */
enum wait { WAIT_UNKNOWN, WAIT_GARBAGE, WAIT_FETCH };

/* What made a task or a job fail. */
enum cause { CAUSE_OTHER, CAUSE_MEMORY, CAUSE_LOST_EXECUTOR };

/* What the user knows as a finding. Times are in milliseconds. */
struct problem {
	enum problem_kind kind;
	int stage, attempt; /* NO_STAGE for a query that failed outside its stages */
	int64_t cost;       /* an estimate of the wall time that it added */
	int tasks;          /* how many were hot, slow, spilled or failed */
	const struct work *work;

	/* Of the kinds up to PROBLEM_SPILL, which compare the tasks of one branch. */
	enum figure figure; /* the one that shows it */
	struct spread figures[FIGURE_COUNT];
	const int64_t *chart; /* that figure for each task */
	int64_t delay;        /* of the slowest of those tasks, beyond its peers */
	int branch_tasks;     /* idle ones included */
	bool empty_tasks;     /* some of them read nothing */
	bool inferred;        /* the maximum is an estimate, for a task that did not finish */
	bool hot_task_failed;
	bool hot_key_merged; /* AQE made one task of a hot partition and all the small ones */
	bool dominant;       /* the hot task has a large share of all the application's data */
	bool by_skew;        /* it is a spill or a failure of the hot tasks of another problem */
	enum wait wait;
	bool speculated;  /* Spark ran copies of the slow tasks */
	const char *host; /* of a straggler, if the tasks ran on several; else NULL */

	const char *error; /* of a failure; else NULL */
	enum cause cause;

	/* Problems of one kind in like stages are shown as one: the costliest of them. */
	size_t alike;       /* in the one shown, how many there are; 0 in the others */
	int64_t alike_cost; /* in the one shown, the cost of them all */
};

typedef VEC(struct problem) problems;

/* How even one attempt's shuffle reads are, with no regard to its plan; the most uneven last. */
enum balance {
	BALANCE_SMALL, /* no task read enough for a difference to mean anything */
	BALANCE_EVEN,
	BALANCE_ONE_TASK,
	BALANCE_UNKNOWN,   /* some of its tasks are not in the log, or did not finish */
	BALANCE_STRAGGLER, /* the reads are even, but not the times */
	BALANCE_SKEWED,
	BALANCE_COSTLY, /* skewed, and the stage waited for it */
};

/* In milliseconds from the application's start. */
struct period {
	int64_t start, length;
};

/* One attempt at one stage. */
struct stage_summary {
	int id, attempt;
	int64_t query;
	bool finished, failed, lacks_tasks;
	const struct work *work;
	struct period period, slowest_task;
	const struct problem *problem;                /* its costliest, or NULL */
	bool overloaded, hot_task_failed, fails_gate; /* by any of its problems */

	/* Over its successful tasks. The records and bytes are those read from shuffles. */
	struct spread records, bytes, milliseconds;
	const int64_t *chart; /* the records of each task, by index */
	enum balance balance;
	double imbalance; /* the ratio that `balance` rests on */
};

struct diagnosis {
	const char *log, *name, *id, *attempt;
	size_t operand; /* the index of the command's path that led to its log */
	int number;     /* from 1, if there are several apps; else 0 */
	int version;
	bool local; /* it ran in one JVM */
	int64_t started;
	int64_t wall_time, stage_time; /* stage_time is the part in which some stage ran */
	bool ended;
	bool readable;                    /* it has at least one event */
	bool incomplete;                  /* tasks may be missing from the figures */
	bool cut_short;                   /* a stage failed or still runs, with tasks left to do */
	const struct message *damage;     /* or NULL */
	problems problems;                /* the worst first */
	VEC(struct stage_summary) stages; /* by id, then attempt */
	const struct stage_summary *busiest; /* with the most shuffle records in a task; or NULL */
	const struct diagnosis *before;      /* an earlier run to compare it with, or NULL */
};

struct explanation {
	int64_t min_records; /* given by the caller: a task with fewer is never hot */
	double max_skew;     /* given by the caller: the gate's ratio, or 0 */
	VEC(struct diagnosis) apps;
};

/*
 * Reads the logs at the paths: files, folders or archives. Apps are in the order of the paths,
 * and then of their start. Fails if a path holds no log that can be read at all.
 */
bool explain_logs(struct arena *arena, const strings *paths, struct explanation *explanation,
                  struct message *why);

/* Appends the diagnosis of one application, whose log the report calls `path`. */
struct diagnosis *explain_app(struct arena *arena, const struct app *app, const char *path,
                              struct explanation *explanation);

bool explain_fails_gate(const struct explanation *explanation, const struct problem *problem);

/* The maximum over the median, which counts as 1 when it is 0. */
static inline double explain_ratio(const struct spread *spread)
{
	return (double)spread->max / (double)(spread->median ? spread->median : 1);
}

static inline bool problem_is_skew(const struct problem *problem)
{
	return problem->kind <= PROBLEM_OUTPUT_SKEW;
}

/* Whether some tasks had more than their share of the work. */
static inline bool problem_is_overload(const struct problem *problem)
{
	return problem_is_skew(problem) || problem->kind == PROBLEM_ONE_TASK;
}

static inline bool problem_is_failure(const struct problem *problem)
{
	return problem->kind >= PROBLEM_TASK_FAILURES;
}

/* Whether the busiest task's join put out far more rows than it read. */
static inline bool problem_multiplies_rows(const struct problem *problem)
{
	return problem->work->kind == WORK_JOIN &&
	       problem->figures[FIGURE_OPERATOR_ROWS].max / HOT_RATIO >
	               problem->figures[FIGURE_SHUFFLE_RECORDS].max;
}

static inline int64_t count_max(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

static inline int64_t count_min(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static inline bool figure_is_bytes(enum figure figure)
{
	return figure == FIGURE_SHUFFLE_BYTES || figure == FIGURE_INPUT_BYTES ||
	       figure == FIGURE_WRITTEN_BYTES || figure == FIGURE_SPILLED_BYTES;
}

/* The figure that counts the bytes of the same data, which must have been read or written. */
static inline enum figure figure_bytes(enum figure figure)
{
	assert(figure <= FIGURE_WRITTEN_BYTES);
	return figure_is_bytes(figure) ? figure : figure + 1;
}

#endif
