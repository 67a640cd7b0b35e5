/* Joins a plan's metrics to the tasks that added to them, so that no work counts twice. */
#include <stdlib.h>

#include "spark/accumulators.h"

typedef VEC(struct update) updates;

static int compare_places(const struct update *a, const struct update *b)
{
	if (a->stage != b->stage)
		return ORDER(a->stage, b->stage);
	if (a->numbering != b->numbering)
		return ORDER(a->numbering, b->numbering);
	return ORDER(a->partition, b->partition);
}

/* Of two runs of one partition the later comes first: it is the one whose output was used. */
static int compare_updates(const void *left, const void *right)
{
	const struct update *a = left, *b = right;
	int order = compare_places(a, b);
	return order ? order : ORDER(b->previous, a->previous);
}

/* The accumulator's updates by stage, with one for each of a stage's partitions. */
static updates gather(struct arena *arena, const struct app *app, int64_t accumulator)
{
	updates all = {0};
	for (const struct update *update = accumulators_latest(app, accumulator); update;
	     update = accumulators_previous(app, update))
		*VEC_PUSH(arena, &all) = *update;
	VEC_SORT(&all, compare_updates);
	size_t kept = 0;
	EACH (update, all)
		if (!kept || compare_places(update, &all.items[kept - 1]))
			all.items[kept++] = *update;
	all.count = kept;
	return all;
}

/* A node can run again, or first in part, as when a range partitioner samples its output. */
static updates fullest_stage(updates all)
{
	updates best = {0};
	int64_t best_total = -1;
	for (size_t start = 0, end; start < all.count; start = end) {
		int64_t total = 0;
		for (end = start; end < all.count && all.items[end].stage == all.items[start].stage;
		     end++)
			total = count_sum(total, all.items[end].value);
		if (total > best_total || (total == best_total && end - start >= best.count)) {
			best = (updates){all.items + start, end - start};
			best_total = total;
		}
	}
	return best;
}

static int compare_work(const void *left, const void *right)
{
	const struct update *a = left, *b = right;
	if (a->partition != b->partition)
		return ORDER(a->partition, b->partition);
	return a->value != b->value ? ORDER(a->value, b->value) : ORDER(a->stage, b->stage);
}

/*
 * Whether two updates are of one partition. Task indexes say so only if their stages have equally
 * many tasks.
 */
static bool is_repeat(const struct app *app, const struct update *a, const struct update *b)
{
	if (a->stage == b->stage || a->partition != b->partition || a->value != b->value)
		return false;
	if (a->numbering == BY_PARTITION && b->numbering == BY_PARTITION)
		return true;
	return a->stage >= 0 && b->stage >= 0 &&
	       app_stage(app, a->stage)->planned_tasks == app_stage(app, b->stage)->planned_tasks;
}

/*
 * A cache is filled in pieces, by whichever stage first needs each. A piece that was evicted and
 * computed again shows as the same value for the same partition.
 */
static updates all_pieces(const struct app *app, updates all)
{
	VEC_SORT(&all, compare_work);
	size_t kept = 0;
	EACH (update, all)
		if (!kept || !is_repeat(app, update, &all.items[kept - 1]))
			all.items[kept++] = *update;
	all.count = kept;
	VEC_SORT(&all, compare_updates);
	return all;
}

/* `take` and `toLocalIterator` compute a result a few partitions at a time, in a stage for each. */
static bool ran_in_pieces(const struct app *app, updates all)
{
	EACH (update, all) {
		const struct stage *stage = app_stage(app, update->stage);
		const struct stage_info *info = stage ? stage->info : NULL;
		if (!info || !info->rdds.count ||
		    info->partitions >= info->rdds.items[info->rdds.count - 1].partitions)
			return false;
	}
	return true;
}

static updates counted_updates(struct arena *arena, const struct app *app, const struct node *node,
                               int64_t accumulator)
{
	updates all = gather(arena, app, accumulator);
	bool by_tasks = all.count && all.items[0].stage >= 0;
	return by_tasks && (node->cached || ran_in_pieces(app, all)) ? all_pieces(app, all)
	                                                             : fullest_stage(all);
}

shares plan_shares(struct arena *arena, const struct app *app, const struct node *node,
                   const char *metric)
{
	updates counted = counted_updates(arena, app, node, node_accumulator(node, metric));
	shares all = {arena_array(arena, counted.count, sizeof(struct share)), 0, counted.count};
	EACH (update, counted)
		all.items[all.count++] = (struct share){update->stage < 0 ? -1 : update->stage,
		                                        update->partition, update->value};
	return all;
}

stage_ids plan_stages(struct arena *arena, const struct app *app, const struct node *node,
                      const char *metric)
{
	stage_ids ids = {0};
	for (const struct update *update = accumulators_latest(app, node_accumulator(node, metric));
	     update; update = accumulators_previous(app, update))
		if (update->stage >= 0 && (!ids.count || ids.items[ids.count - 1] != update->stage))
			*VEC_PUSH(arena, &ids) = update->stage;
	return ids;
}

static bool plan_has(const struct plan *plan, int64_t accumulator)
{
	EACH (node, plan->nodes)
		EACH (metric, node->metrics)
			if (metric->accumulator == accumulator)
				return true;
	return false;
}

/* Whether a stage that lacks tasks ran the node, or might have. */
static bool lacks_tasks(const struct app *app, const struct plan *plan, const struct node *node,
                        int64_t accumulator)
{
	if (app->lacks_events)
		return true;
	EACH (stage, app->lacking) {
		int64_t id = (*stage)->query;
		if (id == plan->query)
			return true;
		const struct query *query = node->cached ? app_query(app, id) : NULL;
		if (node->cached && id < plan->query &&
		    (!query || plan_has(query->plan, accumulator)))
			return true;
	}
	return false;
}

/* Whether the update's stage lacks tasks, or ran some partition twice without saying which. */
static bool is_doubtful(const struct app *app, const struct update *update)
{
	const struct stage *stage = app_stage(app, update->stage);
	return stage &&
	       (stage->lacks_tasks || (update->numbering > BY_FIRST_INDEX && stage->overlaps));
}

struct measure plan_measure(const struct app *app, const struct plan *plan, const struct node *node,
                            const char *metric)
{
	struct arena scratch = {0};
	int64_t accumulator = node_accumulator(node, metric);
	updates counted = counted_updates(&scratch, app, node, accumulator);
	struct measure measure = {.stage = -1, .tasks = (int)counted.count};
	EACH (update, counted) {
		measure.total = count_sum(measure.total, update->value);
		measure.partial |= is_doubtful(app, update);
		if (update->value >= measure.max) {
			measure.max = update->value;
			measure.stage = update->stage < 0 ? -1 : update->stage;
		}
	}
	bool by_driver = counted.count && measure.stage < 0;
	measure.partial |= !by_driver && lacks_tasks(app, plan, node, accumulator);
	/* AQE may have run a copy of the node, with accumulators of its own. */
	measure.partial |= node->provisional && !counted.count;
	arena_free(&scratch);
	return measure;
}

/* Of `CollectLimit 5` or `TakeOrderedAndProject(limit=5, ...`; else ANY_ROWS. */
static int64_t limit_of(const struct node *node)
{
	if (!ends_with(node->name, "Limit") && !starts_with(node->name, "TakeOrdered") &&
	    !ends_with(node->name, "Tail"))
		return ANY_ROWS;
	const char *digits = strpbrk(node->text, "0123456789");
	return digits && node->kind == NODE_OTHER && !strstr(node->name, "Window")
	               ? strtoll(digits, NULL, 10)
	               : ANY_ROWS;
}

int64_t plan_most_rows(const struct app *app, const struct plan *plan, const struct node *node,
                       bool *limited)
{
	if (node_accumulator(node, METRIC_ROWS) >= 0) {
		struct measure rows = plan_measure(app, plan, node, METRIC_ROWS);
		return rows.partial ? ANY_ROWS : rows.total;
	}
	int64_t rows = 0, limit = limit_of(node);
	const struct node *all = plan->nodes.items;
	for (const struct node *child = node + 1; child <= all + node->last;
	     child = all + child->last + 1)
		rows = count_sum(rows, plan_most_rows(app, plan, child, limited));
	*limited |= limit <= rows && limit != ANY_ROWS;
	return rows < limit && plan_child(plan, node, 0) ? rows : limit;
}
