/*
 * Which nodes of a query's plan ran in each stage. A log does not say so, but it gives each node's
 * metrics, and the metrics that each stage's tasks added to.
 */
#ifndef EXPLAIN_WORK_INDEX_H
#define EXPLAIN_WORK_INDEX_H

#include "spark/plan.h"

struct work_index {
	struct arena arena;
	const struct app *app;
	struct ids places; /* from a stage's id to its place in `stages`, counted from 1 */
	VEC(struct stage_nodes) stages;
};

typedef VEC(const struct node *) node_list;

/* Free the index's arena when done. */
void work_index_build(struct work_index *index, const struct app *app);

/* The nodes that counted rows in the stage, and the shuffles that it read; in preorder. */
node_list work_nodes(const struct work_index *index, const struct stage *stage);

/* The query whose plan has those nodes; NULL if there are none. */
const struct query *work_query(const struct work_index *index, const struct stage *stage);

/* Whether the task for this partition of the stage ran the node. */
bool work_ran_in(const struct app *app, const struct node *node, int stage, int partition);

/* The RDD that the stage computes; or NULL. */
static inline const struct rdd *last_rdd(const struct stage_info *info)
{
	return info->rdds.count ? &info->rdds.items[info->rdds.count - 1] : NULL;
}

#endif
