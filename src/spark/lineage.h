/*
 * An app's RDDs as one graph. A plan ends at `Scan ExistingRDD`; these tell where its rows came
 * from: a checkpoint, RDD code, or the driver.
 */
#ifndef SPARK_LINEAGE_H
#define SPARK_LINEAGE_H

#include "spark/plan.h"

struct lineage_rdd {
	const struct rdd *rdd; /* as first listed, since a checkpoint later replaces its parents */
	/* Of the stages that ran and list it, the first and the one with most tasks; or NULL. */
	const struct stage *first, *fullest;
	const struct query *query; /* whose plan gives its rows, as for a checkpoint; or NULL */
	/* Its kind; and the metric that counts each task's rows, if that is known. */
	struct node node;
	const struct lineage_rdd *broadcasts;     /* a list of those that its rows needed */
	const struct lineage_rdd *next_broadcast; /* in such a list */
};

struct lineage {
	const struct app *app;
	struct ids places;
	VEC(struct lineage_rdd) rdds;
};

struct lineage lineage_of(struct arena *arena, const struct app *app);

/* The RDD with this id, or NULL. */
struct lineage_rdd *lineage_find(const struct lineage *lineage, int id);

/* The RDD that a stage computes, and the one that a `Scan ExistingRDD` reads; or NULL. */
struct lineage_rdd *lineage_result(const struct lineage *lineage, int stage);
const struct lineage_rdd *lineage_scanned(const struct lineage *lineage, const struct plan *plan,
                                          const struct node *scan);

/* The stage in which the node, or else the nearest below it, did most of its work; or NULL. */
const struct stage *node_stage(const struct app *app, const struct plan *plan,
                               const struct node *node);

/* The metric that counts each task's rows. A shuffle is as skewed as the tasks that read it. */
const char *node_task_metric(const struct node *node);

bool node_scans_rdd(const struct node *node);

/* Whether an operator of a plan made it, and not a call such as `map`. */
bool rdd_is_sql(const struct rdd *rdd);

bool rdd_is_checkpoint(const struct rdd *rdd);

#endif
