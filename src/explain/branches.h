/*
 * A stage's work as partitions, whichever attempt computed each, in sets that should be alike.
 * There is one set, unless the stage reads a union: each of its inputs has partitions of its own.
 */
#ifndef EXPLAIN_BRANCHES_H
#define EXPLAIN_BRANCHES_H

#include "explain/explain.h"

/* All the attempts at one stage, in order. */
struct attempts {
	const struct stage *items;
	size_t count;
};

struct partition {
	const struct stage *stage; /* the attempt that ran `task` */
	const struct task *task;   /* the first success, or else the failure that got furthest */
	bool failed;               /* some attempt at it did, other than by being killed */
	bool cold; /* it began before its executor had finished any task of the branch */
	bool hot;  /* the problem last looked for, a skew or a straggler, is this task's */
	int64_t operator_rows; /* set by peers_measure_node */
};

struct branch {
	VEC(struct partition) partitions; /* those that the log has a task for, in order */
	int size;                         /* how many there are in all */
	const struct rdd *rdd;            /* the one that they belong to, or NULL */
};

typedef VEC(struct branch) branches;

branches branches_of(struct arena *arena, struct attempts attempts);

/* How much was written to the shuffles that the branch reads; zeros if the log lacks it. */
void branch_shuffled(const struct app *app, const struct stage *stage, const struct branch *branch,
                     int64_t *records, int64_t *bytes);

/* 0 if the log lacks it. */
int64_t partition_figure(const struct partition *partition, enum figure figure);

/* All that it read, from shuffles and from files: in bytes if the figure is, else in records. */
int64_t partition_read(const struct partition *partition, enum figure figure);

/* Whether it read any records, or where those are not counted, any bytes. */
bool partition_is_busy(const struct partition *partition);

/* Whether the attempt went wrong, and was not merely stopped by the driver. */
bool task_failed(const struct task *task);

static inline int64_t task_end(const struct task *task)
{
	return count_sum(task->launched, task->milliseconds);
}

#endif
