/* The tasks of one branch that can be compared: those that succeeded and had anything to do. */
#ifndef EXPLAIN_PEERS_H
#define EXPLAIN_PEERS_H

#include "explain/analysis.h"

struct peers {
	struct analysis *analysis;
	struct arena *scratch;
	const struct stage *stage; /* its first attempt */
	struct branch *branch;
	int64_t others_end; /* when the stage's other branches were done */

	VEC(struct partition *) all;
	size_t busy;     /* how many of them read anything */
	int64_t *values; /* scratch space: one number for each of `all` */
	struct spread figures[FIGURE_COUNT];
};

/* Chooses and measures them. The members above `all` must be set. */
void peers_choose(struct peers *peers);

/* Makes FIGURE_OPERATOR_ROWS the rows that this node of the plan put out; none if it is NULL. */
void peers_measure_node(struct peers *peers, const struct node *node);

/* The one with the figure's maximum, or NULL if there are none; and what it ran. */
struct partition *peers_largest(const struct peers *peers, enum figure figure);
const struct work *peers_work(const struct peers *peers, enum figure figure);

/* How many times the median task's input it read, by whichever figure says most; 1 or more. */
double peers_input_scale(const struct peers *peers, const struct partition *partition);

/* The times of the cold ones, or of the others, leaving out `except` and those marked hot. */
struct spread peers_usual_time(struct peers *peers, bool cold, const struct partition *except);

/*
 * The most that Spark meant to give a task when it packed `total` bytes of files, or of small
 * shuffle partitions, into tasks; 0 if it did no such thing. `bytes` is the figure of either.
 */
double peers_packed_size(const struct peers *peers, enum figure bytes, double total);

/* AQE adds a run of partitions with fewer bytes than this to a neighbour, however large that is. */
double peers_least_merged_size(const struct peers *peers);

/* Records a problem that shows in the figure, with the peers' figures as they now are. */
struct problem *peers_add_problem(struct peers *peers, enum problem_kind kind, enum figure figure,
                                  const struct partition *worst);

/* Sets how much longer the tasks that are marked hot ran than the others, and what that cost. */
void peers_set_cost(struct peers *peers, struct problem *problem);

/* skew.c: marks the hot tasks. */
void find_skew(struct peers *peers);

/* unfinished.c: true if it finds a hot task among those that did not finish. */
bool find_unfinished_skew(struct peers *peers);

/* The value in records, so that --min-records can be applied to bytes too. */
static inline int64_t as_records(enum figure figure, int64_t value)
{
	return figure_is_bytes(figure) ? value / BYTES_PER_RECORD : value;
}

#endif
