/* How evenly any application's stages shared their work, and what lies behind it. */
#ifndef EXPLAIN_EXPLAIN_H
#define EXPLAIN_EXPLAIN_H

#include "spark/skewjoin.h"
#include "spark/spread.h"

/* A task is hot when it read this many times what the median task did. */
enum { HOT_RATIO = 3 };

/* From the least worrying to the most. */
enum balance {
	BALANCE_SMALL, /* no task read enough for a difference to mean anything */
	BALANCE_EVEN,
	BALANCE_ONE_TASK,
	BALANCE_UNKNOWN,   /* some of its tasks are not in the log, or did not finish */
	BALANCE_STRAGGLER, /* the reads are even, but not the times */
	BALANCE_SKEWED,
	BALANCE_COSTLY, /* skewed, and the stage waited for it */
};

/* What the shuffle was for. Of several in one stage, the last in this list is named. */
enum work {
	WORK_UNKNOWN,
	WORK_REPARTITION,
	WORK_SORT,
	WORK_AGGREGATE,
	WORK_WINDOW,
	WORK_JOIN,
};

/* As in "one-task" and "join". */
extern const char *const balance_names[];
extern const char *const work_names[];

struct join_facts {
	const char *type;
	struct split split;
	int64_t skewed_partitions, pieces; /* of a split, if the log has them */
	bool can_copy_other;               /* the join's type lets the other side be copied */
	bool keeps_nulls;                  /* rows of the skewed side survive with a null key */
	int64_t other_bytes;               /* the other side before compression; 0 if unknown */
};

/* One attempt at a stage that read records from a shuffle, over its successful tasks. */
struct stage_facts {
	int id, attempt;
	int64_t query;
	bool finished, lacks_tasks;
	struct spread records, bytes, milliseconds;
	const int64_t *chart; /* the records of each task, by index */

	enum balance balance;
	bool leading;  /* it stands for those like it, and is the one to show in full */
	bool by_bytes; /* the skew is in the size of the records, not in their number */
	int hot_tasks;
	int64_t delay; /* milliseconds that the fullest task ran longer than the median one */

	enum work work;
	const char *operation, *key; /* "" if the log does not say */
	struct join_facts join;
	bool repartitioned;              /* the user asked for the shuffle */
	bool partly_aggregated;          /* a partial aggregate feeds the shuffle */
	int64_t partial_in, partial_out; /* its rows; 0 if unknown */
};

struct app_facts {
	const char *log, *name, *id, *attempt;
	int number; /* from 1, if there are several apps; else 0 */
	int version;
	int64_t started;
	bool ended;
	bool running;                      /* it stops in the middle of a stage */
	bool readable;                     /* it has at least one event */
	bool incomplete;                   /* tasks may be missing from the figures */
	const struct message *damage;      /* or NULL */
	VEC(struct stage_facts) stages;    /* the worst first */
	const struct stage_facts *busiest; /* the one with the fullest task, or NULL */
	const struct app_facts *before;    /* an earlier run to compare it with, or NULL */
};

struct explanation {
	int64_t min_records; /* given by the caller: below this, a stage is small */
	double max_skew;     /* given by the caller: the gate's ratio, or 0 */
	VEC(struct app_facts) apps;
};

/*
 * Reads the logs at the paths: files, folders or archives. Apps are in the order of the paths,
 * and then of their start. Fails if a path holds no log that can be read at all.
 */
bool explain_logs(struct arena *arena, const strings *paths, struct explanation *explanation,
                  struct message *why);

/* The maximum over the median, which counts as 1 when it is 0. */
double explain_ratio(const struct spread *spread);

/* The figure that the stage is judged by. */
static inline const struct spread *explain_telling(const struct stage_facts *stage)
{
	return stage->by_bytes ? &stage->bytes : &stage->records;
}

static inline bool explain_is_skewed(const struct stage_facts *stage)
{
	return stage->balance >= BALANCE_SKEWED;
}

/* Whether the stage fails the gate, and how many do in all the apps. */
bool explain_exceeds(const struct explanation *explanation, const struct stage_facts *stage);
size_t explain_count_exceeding(const struct explanation *explanation);

/* stages.c: fills in the stages, which borrow nothing from the app. */
void explain_stages(struct arena *arena, const struct app *app, int64_t min_records,
                    struct app_facts *facts);

/* work.c: says what each of the stages ran. */
void explain_work(struct arena *arena, const struct app *app, struct app_facts *facts);

#endif
