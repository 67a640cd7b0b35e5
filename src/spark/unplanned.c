#include "spark/unplanned.h"

enum { NOT_A_COUNTER = -1 };

/*
 * A counter is a metric that counts an operator's rows. Gives the kind of that operator. Its
 * metrics have consecutive ids, so the name of the next one tells.
 */
static int counter_kind(const struct stage *stage, const struct node_metric *metric)
{
	static const struct {
		const char *next;
		enum node_kind kind;
	} kinds[] = {
		{"spill size", NODE_SHUFFLE_JOIN},
		{"data size of build side", NODE_SHUFFLE_JOIN},
		{"peak memory", NODE_AGGREGATE},
		{"time in aggregation build", NODE_AGGREGATE},
	};
	if (strcmp(metric->name, METRIC_RECORDS_READ) == 0)
		return NODE_SHUFFLE;
	if (strcmp(metric->name, METRIC_ROWS) != 0)
		return NOT_A_COUNTER;
	if (metric + 1 < stage->metrics.items + stage->metrics.count)
		for (size_t i = 0; i < COUNT_OF(kinds); i++)
			if (starts_with(metric[1].name, kinds[i].next))
				return kinds[i].kind;
	return NODE_OTHER;
}

static int count_counters(const struct stage *stage, enum node_kind kind)
{
	int count = 0;
	EACH (metric, stage->metrics)
		count += counter_kind(stage, metric) == (int)kind;
	return count;
}

/* One stage's RDDs, while they are matched with its metrics. */
struct recovery {
	struct lineage *lineage;
	const struct stage *stage;
	bool caches; /* it has a persisted RDD, which other stages may fill in part */
};

/* Gives the RDD a counter of this kind and total, or of any total for NOT_LOGGED. */
static bool take_counter(const struct recovery *recovery, struct lineage_rdd *entry,
                         enum node_kind kind, int64_t total)
{
	const struct app *app = recovery->lineage->app;
	EACH (metric, recovery->stage->metrics) {
		if (counter_kind(recovery->stage, metric) != (int)kind)
			continue;
		struct node node = {entry->node.kind, .cached = recovery->caches,
		                    .metrics = {metric, 1}};
		if (total == NOT_LOGGED ||
		    plan_measure(app, &(struct plan){NO_QUERY}, &node, metric->name).total ==
		            total) {
			entry->node = node;
			return true;
		}
	}
	return false;
}

/* The stage's only RDD of this kind gets its only such counter. */
static void match_single(const struct recovery *recovery, enum node_kind kind)
{
	struct lineage_rdd *found = NULL;
	int count = 0;
	EACH (rdd, recovery->stage->info->rdds) {
		struct lineage_rdd *entry = lineage_find(recovery->lineage, rdd->id);
		if (entry->node.kind == kind && rdd_is_sql(rdd)) {
			found = entry;
			count++;
		}
	}
	if (count == 1 && !found->node.metrics.count && count_counters(recovery->stage, kind) == 1)
		take_counter(recovery, found, kind, NOT_LOGGED);
}

static struct lineage_rdd *first_parent(const struct lineage *lineage,
                                        const struct lineage_rdd *entry)
{
	return entry && entry->rdd->parents.count
	               ? lineage_find(lineage, *entry->rdd->parents.items)
	               : NULL;
}

const struct stage *unplanned_map_stage(const struct lineage *lineage,
                                        const struct lineage_rdd *shuffle)
{
	const struct lineage_rdd *mapped = first_parent(lineage, shuffle);
	return mapped ? mapped->fullest : NULL;
}

static int64_t records_written(const struct lineage *lineage, const struct stage *stage)
{
	return stage_totals(lineage->app, stage).shuffle_records_written;
}

/* Gives each shuffle its counter, and marks the final aggregates. Returns how many those are. */
static int match_shuffles(const struct recovery *recovery)
{
	const struct lineage *lineage = recovery->lineage;
	int finals = 0;
	EACH (rdd, recovery->stage->info->rdds) {
		struct lineage_rdd *entry = lineage_find(lineage, rdd->id);
		const struct lineage_rdd *input = first_parent(lineage, entry);
		if (!input || !rdd_is_sql(rdd))
			continue;
		if (entry->node.kind == NODE_SHUFFLE && input->fullest &&
		    !entry->node.metrics.count)
			take_counter(recovery, entry, NODE_SHUFFLE,
			             records_written(lineage, input->fullest));
		const struct lineage_rdd *sender =
			first_parent(lineage, first_parent(lineage, input));
		if (input->node.kind == NODE_SHUFFLE && sender &&
		    sender->node.kind == NODE_PARTIAL_AGGREGATE) {
			entry->node.kind = entry->node.kind ? entry->node.kind : NODE_AGGREGATE;
			finals++;
		}
	}
	return finals;
}

/* Marks an aggregate as partial if it is no final one, and the stage shuffles just its rows. */
static void match_partial_aggregate(const struct recovery *recovery, int finals)
{
	const struct lineage *lineage = recovery->lineage;
	const struct lineage_rdd *last = lineage_result(lineage, recovery->stage->id);
	struct lineage_rdd *top = first_parent(lineage, last);
	if (!top || strcmp(last->rdd->scope, "Exchange") != 0 || !rdd_is_sql(top->rdd) ||
	    (top->node.kind != NODE_OTHER && top->node.kind != NODE_AGGREGATE))
		return;
	bool counted = count_counters(recovery->stage, NODE_AGGREGATE) > finals &&
	               take_counter(recovery, top, NODE_AGGREGATE,
	                            records_written(lineage, recovery->stage));
	if (counted || (!finals && ends_with(top->rdd->scope, "Aggregate")))
		top->node.kind = NODE_PARTIAL_AGGREGATE;
}

static bool has_persisted_rdd(const struct stage *stage)
{
	EACH (rdd, stage->info->rdds)
		if (rdd_is_persisted(rdd))
			return true;
	return false;
}

static bool is_adaptive(const struct rdd *broadcast)
{
	return strcmp(broadcast->scope, "BroadcastExchange") == 0;
}

/* A broadcast is a job of its own. One that AQE ran for a query can't be tied to any RDD. */
static void mark_broadcasts(struct lineage *lineage)
{
	EACH (job, lineage->app->jobs) {
		struct lineage_rdd *result =
			job->broadcasts && job->stages.count
				? lineage_result(lineage, job->stages.items[job->stages.count - 1])
				: NULL;
		if (result && (job->query == NO_QUERY || !is_adaptive(result->rdd)))
			result->node.kind = NODE_BROADCAST;
	}
}

/*
 * A broadcast runs in the scope of its plan's topmost operator, so it goes to the RDD that takes
 * that operator's rows. AQE gives it a scope of its own, and runs it just before the plan.
 */
static void attach_broadcasts(struct arena *arena, struct lineage *lineage)
{
	struct ids by_scope = {0}; /* the place of the latest, by the address of its scope's id */
	struct lineage_rdd *adaptive = NULL;
	EACH (entry, lineage->rdds) {
		const struct rdd *rdd = entry->rdd;
		const struct lineage_rdd *input = first_parent(lineage, entry);
		size_t place = 0;
		if (entry->node.kind == NODE_BROADCAST && is_adaptive(rdd)) {
			entry->next_broadcast = adaptive;
			adaptive = entry;
		} else if (entry->node.kind == NODE_BROADCAST) {
			place = ids_put(arena, &by_scope, (intptr_t)rdd->scope_id,
			                (size_t)(entry - lineage->rdds.items) + 1);
			entry->next_broadcast = place ? &lineage->rdds.items[place - 1] : NULL;
		} else if (input && input->rdd->scope_id != rdd->scope_id &&
		           (place = ids_find(&by_scope, (intptr_t)input->rdd->scope_id))) {
			entry->broadcasts = &lineage->rdds.items[place - 1];
		} else if (rdd_is_frame(rdd)) {
			entry->broadcasts = adaptive;
			adaptive = NULL;
		}
	}
}

void unplanned_recover(struct arena *arena, struct lineage *lineage)
{
	mark_broadcasts(lineage);
	attach_broadcasts(arena, lineage);
	EACH (stage, lineage->app->stages) {
		if (!stage->metrics.count)
			continue;
		struct recovery recovery = {lineage, stage, has_persisted_rdd(stage)};
		match_partial_aggregate(&recovery, match_shuffles(&recovery));
		match_single(&recovery, NODE_AGGREGATE);
		match_single(&recovery, NODE_SHUFFLE_JOIN);
	}
}

bool unplanned_is_skew_join(const struct lineage *lineage, const struct lineage_rdd *join)
{
	EACH (id, join->rdd->parents) {
		const struct lineage_rdd *side = lineage_find(lineage, *id);
		if (side && side->node.kind != NODE_SHUFFLE)
			side = first_parent(lineage, side); /* that was its sort */
		/* A shuffle has a counter only if just as many rows were read as written. */
		if (side && side->node.kind == NODE_SHUFFLE && !side->node.metrics.count &&
		    strstr(side->rdd->scope, "ShuffleRead"))
			return true;
	}
	return false;
}

const char *unplanned_setting(struct arena *arena, const struct lineage *lineage,
                              const struct lineage_rdd *shuffle, const char *key)
{
	const struct stage *stage = unplanned_map_stage(lineage, shuffle);
	const struct job *job = stage ? app_job(lineage->app, stage->job) : NULL;
	if (!job || !job->stages.count)
		return NULL;
	/* AQE runs each map stage as a job of its own, and may then merge its partitions. */
	bool adaptive = job->stages.items[job->stages.count - 1] == stage->id;
	if (strcmp(key, "spark.sql.adaptive.enabled") == 0)
		return adaptive ? "true" : "false";
	if (strcmp(key, "spark.sql.shuffle.partitions") == 0 && !adaptive)
		return arena_text(arena, PLAIN(shuffle->rdd->partitions));
	return NULL;
}

int unplanned_count_unnamed(const struct stage *stage)
{
	int count = count_counters(stage, NODE_OTHER);
	if (!stage->metrics.count || has_persisted_rdd(stage))
		return NOT_LOGGED;
	EACH (rdd, stage->info->rdds)
		if (count && strcmp(rdd->name, "FileScanRDD") == 0)
			return count - 1;
	return count;
}
