/* What a stage's tasks ran, with all that the choice of a remedy depends on. */
#ifndef EXPLAIN_WORK_H
#define EXPLAIN_WORK_H

#include "explain/work-index.h"
#include "spark/skewjoin.h"

/* Where a stage ran several kinds, it is described by the one that is latest in this list. */
enum work_kind {
	WORK_UNKNOWN,
	WORK_RDD, /* a shuffle of RDD code */
	WORK_CACHE,
	WORK_SCAN,
	WORK_REPARTITION,
	WORK_SORT,
	WORK_AGGREGATE,
	WORK_GROUP_FUNCTION, /* applyInPandas and its kin, which get each group whole */
	WORK_WINDOW,
	WORK_JOIN,
	/* These describe only a node whose output is skewed, never a whole stage. */
	WORK_EXPANSION, /* an explode, or a join that needs no shuffle */
	WORK_FILTER,
};

/* The call that asked for a shuffle of RDD code. */
enum rdd_call { RDD_OTHER, RDD_GROUP, RDD_JOIN };

struct join_work {
	const char *type;
	struct split split;
	int64_t skewed_partitions, pieces; /* of a split, if the log has them */
	bool can_copy_other;               /* the join's type lets the other side be copied */
	bool keeps_nulls;                  /* rows of the skewed side survive with a null key */
	int64_t other_bytes;               /* the other side before compression; 0 if unknown */
	bool averaged; /* map tasks gave AQE only an average size for the partitions */
};

struct work {
	enum work_kind kind;
	const char *operation; /* the plan's node; "" if the log does not say */
	const char *key;       /* of the shuffle that it reads, or "" */
	const char *call_site;
	bool sql, adaptive;
	struct join_work join;
	enum rdd_call rdd_call;
	bool ordered; /* a window whose functions depend on the order of its rows */

	bool repartitioned; /* the user asked for the shuffle */
	bool rebalanced;    /* by the rebalance hint, which leaves its partitions to AQE */
	bool fixed_count;   /* the user gave its number of partitions */
	bool single;        /* the shuffle has one partition */
	bool merged;        /* AQE merged its partitions */
	bool coalesced;     /* the user merged them, by coalesce() */
	int64_t partitions; /* of the shuffle, before any merging; 0 if unknown */

	int64_t split_bytes; /* the most of a file that a task reads, if the file can be split */

	bool partly_aggregated;          /* a partial aggregate feeds the shuffle */
	int64_t partial_in, partial_out; /* its rows; 0 if unknown */
};

enum { ANY_PARTITION = -1 };

/* What one partition of the stage ran: under a union, partitions run different nodes. */
const struct work *work_of_stage(struct arena *arena, const struct work_index *index,
                                 const struct stage *stage, int partition);

/* The same for one of work_nodes, when the finding is about the rows that it put out. */
const struct work *work_of_node(struct arena *arena, const struct work_index *index,
                                const struct stage *stage, const struct node *node);

#endif
