#include "spark/lineage.h"

#include <stdlib.h>

#include "base/limits.h"
#include "spark/unplanned.h"

bool node_scans_rdd(const struct node *node)
{
	return starts_with(node->name, "Scan ExistingRDD") || strcmp(node->name, "Scan") == 0;
}

/* An RDD's scope is named after a SQL operator, with a capital, or after an RDD method, without. */
bool rdd_is_sql(const struct rdd *rdd)
{
	return (*rdd->scope >= 'A' && *rdd->scope <= 'Z') || ends_with(rdd->scope, "Internal");
}

/* Dataset.checkpoint copies its rows with a `map`, and checkpoints that. */
bool rdd_is_checkpoint(const struct rdd *rdd)
{
	return strcmp(rdd->scope, "map") == 0 &&
	       (starts_with(rdd->call_site, "checkpoint at ") ||
	        starts_with(rdd->call_site, "localCheckpoint at "));
}

/* What it does, in the terms of a plan, as far as it shows that by itself. */
static enum node_kind rdd_kind(const struct rdd *rdd)
{
	if (!rdd->parents.count)
		return NODE_SCAN;
	if (starts_with(rdd->name, "Shuffled"))
		return NODE_SHUFFLE;
	if (strcmp(rdd->name, "CoGroupedRDD") == 0 ||
	    (starts_with(rdd->name, "ZippedPartitions") && rdd_is_sql(rdd)))
		return NODE_SHUFFLE_JOIN;
	if (ends_with(rdd->name, "UnionRDD"))
		return NODE_UNION;
	if (ends_with(rdd->name, "CartesianRDD"))
		return NODE_CROSS_JOIN;
	if (strcmp(rdd->scope, "Window") == 0)
		return NODE_WINDOW;
	return rdd_is_persisted(rdd) ? NODE_CACHE : NODE_OTHER;
}

const char *node_task_metric(const struct node *node)
{
	return node->kind == NODE_SHUFFLE ? METRIC_RECORDS_READ : METRIC_ROWS;
}

const struct stage *node_stage(const struct app *app, const struct plan *plan,
                               const struct node *node)
{
	for (const struct node *at = node; at <= plan->nodes.items + node->last; at++) {
		int stage = plan_measure(app, plan, at, node_task_metric(at)).stage;
		if (stage >= 0)
			return app_stage(app, stage);
	}
	return NULL;
}

struct lineage_rdd *lineage_find(const struct lineage *lineage, int id)
{
	size_t place = ids_find(&lineage->places, id);
	return place ? &lineage->rdds.items[place - 1] : NULL;
}

struct lineage_rdd *lineage_result(const struct lineage *lineage, int stage)
{
	const struct stage_info *info = app_stage_info(lineage->app, stage);
	return info && info->rdds.count
	               ? lineage_find(lineage, info->rdds.items[info->rdds.count - 1].id)
	               : NULL;
}

/* Where one stage has several such RDDs, they were made in the order of their queries. */
static bool link_in_stage(struct lineage *lineage, const struct query *query, int stage,
                          bool (*holds_rows)(const struct rdd *))
{
	EACH (rdd, app_stage_info(lineage->app, stage)->rdds) {
		struct lineage_rdd *entry = lineage_find(lineage, rdd->id);
		if (holds_rows(rdd) && !entry->query && entry->first && entry->first->id == stage) {
			entry->query = query;
			return true;
		}
	}
	return false;
}

/*
 * No event says which RDD a query's rows became, but its plan's metrics say in which stage they
 * were computed. A DataFrame that was collected keeps its plan and metrics for a later `.rdd`.
 */
static void link_query(struct arena *arena, struct lineage *lineage, const struct query *query)
{
	if (query->write || !query->plan->nodes.count || ends_with(query->caller, "Iterator"))
		return;
	bool checkpoints = ends_with(query->caller, "heckpoint");
	bool own_result = query->jobs.count && !checkpoints && !ends_with(query->caller, "rdd");
	const struct node *top = query->plan->nodes.items;
	while (top < query->plan->nodes.items + query->plan->nodes.items->last &&
	       node_accumulator(top, node_task_metric(top)) < 0)
		top++;
	stage_ids stages = plan_stages(arena, lineage->app, top, node_task_metric(top));
	for (size_t i = stages.count; i-- > 0;) {
		const struct stage *stage = app_stage(lineage->app, stages.items[i]);
		if (!stage || (own_result && stage->query == query->id))
			continue;
		if (link_in_stage(lineage, query, stage->id,
		                  checkpoints ? rdd_is_checkpoint : rdd_is_frame) ||
		    !own_result)
			return;
	}
}

struct lineage lineage_of(struct arena *arena, const struct app *app)
{
	struct lineage lineage = {app};
	EACH (info, app->stage_infos) {
		const struct stage *stage = app_stage(app, (*info)->id);
		EACH (rdd, (*info)->rdds) {
			if (!ids_find(&lineage.places, rdd->id)) {
				*VEC_PUSH(arena, &lineage.rdds) =
					(struct lineage_rdd){rdd, .node.kind = rdd_kind(rdd)};
				ids_put(arena, &lineage.places, rdd->id, lineage.rdds.count);
			}
			struct lineage_rdd *entry = lineage_find(&lineage, rdd->id);
			if (stage && !entry->first)
				entry->first = stage;
			if (stage && (!entry->fullest ||
			              stage->planned_tasks > entry->fullest->planned_tasks))
				entry->fullest = stage;
		}
	}
	EACH (query, app->queries)
		link_query(arena, &lineage, query);
	unplanned_recover(arena, &lineage);
	return lineage;
}

/* A search of one stage for the RDDs that its plan's operators read from outside the plan. */
struct input_search {
	const struct lineage *lineage;
	const struct stage *stage;
	int to_skip;
	int steps_left; /* a log can claim any graph */
};

static const struct lineage_rdd *find_input(struct input_search *search,
                                            const struct lineage_rdd *entry, bool below_sql)
{
	if (!entry || --search->steps_left < 0)
		return NULL;
	const struct rdd *rdd = entry->rdd;
	if (below_sql && !rdd_is_sql(rdd))
		return search->to_skip-- == 0 ? entry : NULL;
	enum node_kind kind = entry->node.kind;
	if (kind == NODE_SHUFFLE || (kind == NODE_CACHE && entry->first != search->stage))
		return NULL; /* what lies below ran in another stage */
	EACH (parent, rdd->parents) {
		const struct lineage_rdd *found =
			find_input(search, lineage_find(search->lineage, *parent), rdd_is_sql(rdd));
		if (found)
			return found;
	}
	return NULL;
}

/*
 * An RDD lists its parents in the same order as its operator lists its children, which pairs them.
 */
const struct lineage_rdd *lineage_scanned(const struct lineage *lineage, const struct plan *plan,
                                          const struct node *scan)
{
	struct input_search search = {lineage, node_stage(lineage->app, plan, scan),
	                              .steps_left = LIMIT_JUDGED_NODES};
	if (!search.stage)
		return NULL;
	for (const struct node *earlier = plan->nodes.items; earlier < scan; earlier++)
		search.to_skip += node_scans_rdd(earlier) &&
		                  node_stage(lineage->app, plan, earlier) == search.stage;
	return find_input(&search, lineage_result(lineage, search.stage->id), false);
}
