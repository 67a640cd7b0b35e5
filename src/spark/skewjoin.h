/* Why AQE did or did not split a shuffle join's skewed partition, as far as the log shows. */
#ifndef SPARK_SKEWJOIN_H
#define SPARK_SKEWJOIN_H

#include "spark/plan.h"

enum split_verdict {
	SPLIT_DONE,
	SPLIT_UNSUPPORTED,     /* this Spark can't split this join */
	SPLIT_AQE_OFF,         /* adaptive.enabled */
	SPLIT_SWITCHED_OFF,    /* skewJoin.enabled */
	SPLIT_REPARTITIONED,   /* the join reads a shuffle that the user asked for */
	SPLIT_INDIRECT,        /* an aggregate, window, join or cache is between shuffle and join */
	SPLIT_WRONG_SIDE,      /* the join's type forbids splitting the skewed side */
	SPLIT_ONE_MAP_TASK,    /* splits follow the boundaries of map tasks */
	SPLIT_UNDER_THRESHOLD, /* the largest partition is not above the threshold in bytes */
	SPLIT_UNDER_FACTOR,    /* nor above factor times the median */
	SPLIT_UNDER_TARGET,    /* the advisory size leaves it in one piece */
	SPLIT_EXTRA_SHUFFLE,   /* what follows relies on the join's partitioning */
	SPLIT_UNKNOWN,         /* the log can't tell */
};

/* As in "one-map-task"; ended by NULL. */
extern const char *const split_verdict_names[];

struct split {
	enum split_verdict verdict;
	int side; /* the more skewed one, which the next three describe: 0 is the left */
	int map_tasks;
	int64_t largest_bytes, median_bytes;
	bool merged; /* AQE merged partitions, so the largest is a bound, and the median unknown */
	int64_t threshold_bytes, advisory_bytes;
	double factor;
	/* Obstacles in the plan, which hold even if the verdict names an earlier one. */
	bool repartitioned, indirect, partitioning_used;
};

/* `join` is a NODE_SHUFFLE_JOIN of the query's plan. */
struct split skewjoin_explain(const struct app *app, const struct query *query,
                              const struct node *join);

/* The shuffle that feeds a side of the join, or NULL if other work is in between. */
const struct node *skewjoin_input(const struct plan *plan, const struct node *join, int side);

/* Whether the type of the join lets that side be split, and the other be copied. */
bool skewjoin_can_split(const struct node *join, int side);

#endif
