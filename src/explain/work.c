#include "explain/work.h"

#include <assert.h>

#include "base/buffer.h"

/* Above this many partitions, a map task reports only the average size of its blocks. */
enum { MOST_EXACT_PARTITIONS = 2000 };

/* An operator by which the stage could be described. */
struct candidate {
	enum work_kind kind;
	const struct node *node;
	const struct node *shuffle; /* that feeds it, or NULL */
};

static enum work_kind kind_of(const struct node *node)
{
	if (strstr(node->name, "MapGroups") || strstr(node->name, "CoGroup") ||
	    strstr(node->name, "AggregateInPandas") || strstr(node->name, "AggregatePython"))
		return WORK_GROUP_FUNCTION;
	switch (node->kind) {
	case NODE_SHUFFLE_JOIN:
		return WORK_JOIN;
	case NODE_WINDOW:
		return WORK_WINDOW;
	case NODE_AGGREGATE:
		return WORK_AGGREGATE;
	case NODE_SCAN:
		return WORK_SCAN;
	case NODE_CACHE:
		return WORK_CACHE;
	default:
		return WORK_UNKNOWN;
	}
}

static const struct node *shuffle_below(const struct plan *plan, const struct node *node)
{
	while (node && node->kind != NODE_SHUFFLE && node->kind != NODE_CACHE)
		node = plan_child(plan, node, 0);
	return node && node->kind == NODE_SHUFFLE ? node : NULL;
}

/*
 * The operator that a shuffle feeds, or else the shuffle itself. An operator that counted rows is
 * passed over: it is a candidate already in the stage where it ran, and that may be another stage,
 * since a reused shuffle feeds several.
 */
static struct candidate candidate_above(const struct app *app, const struct plan *plan,
                                        const struct node *shuffle)
{
	const struct node *node = plan_parent(plan, shuffle);
	while (node && !kind_of(node) && node->kind != NODE_SHUFFLE)
		node = plan_parent(plan, node);
	if (node && kind_of(node) >= WORK_AGGREGATE &&
	    !plan_measure(app, plan, node, METRIC_ROWS).tasks)
		return (struct candidate){kind_of(node), node, shuffle};
	enum work_kind kind = node_is_repartition(shuffle) ? WORK_REPARTITION : WORK_UNKNOWN;
	if (!kind && strstr(shuffle->text, "rangepartitioning("))
		kind = WORK_SORT;
	return (struct candidate){kind, shuffle, shuffle};
}

static bool is_better(const struct app *app, const struct plan *plan, const struct candidate *a,
                      const struct candidate *b)
{
	if (a->kind != b->kind)
		return a->kind > b->kind;
	if (node_is_skew_join(a->node) != node_is_skew_join(b->node))
		return node_is_skew_join(a->node);
	return plan_measure(app, plan, a->node, METRIC_ROWS).max >
	       plan_measure(app, plan, b->node, METRIC_ROWS).max;
}

static struct candidate best_candidate(const struct work_index *index, const struct plan *plan,
                                       const struct stage *stage, int partition)
{
	const struct app *app = index->app;
	struct candidate best = {0};
	node_list nodes = work_nodes(index, stage);
	assert(nodes.count);
	EACH (entry, nodes) {
		const struct node *node = *entry;
		if (node->kind != NODE_SHUFFLE && !kind_of(node))
			continue;
		if (partition != ANY_PARTITION && !work_ran_in(app, node, stage->id, partition))
			continue;
		struct candidate candidate =
			node->kind == NODE_SHUFFLE ? candidate_above(app, plan, node)
						   : (struct candidate){kind_of(node), node,
		                                                        shuffle_below(plan, node)};
		if (!best.node || is_better(app, plan, &candidate, &best))
			best = candidate;
	}
	/* A task that failed added to no metric. */
	if (!best.node && partition != ANY_PARTITION)
		return best_candidate(index, plan, stage, ANY_PARTITION);
	return best.node ? best : (struct candidate){WORK_UNKNOWN, nodes.items[nodes.count - 1]};
}

/* Of "Exchange hashpartitioning(user_id#0, salt#7L, 8), ...": the key "user_id, salt", and 8. */
static void read_partitioning(struct arena *arena, const struct node *shuffle, struct work *work)
{
	const char *at = strstr(shuffle->text, "artitioning(");
	struct buffer key = {0};
	size_t before_count = 0;
	at = at ? strchr(at, '(') + 1 : "";
	for (int depth = 1; *at && (depth += (*at == '(') - (*at == ')')); at++) {
		size_t digits = *at == '#' ? strspn(at + 1, "0123456789") : 0;
		if (*at == ',' && depth == 1)
			before_count = key.size;
		if (digits)
			at += digits + (at[digits + 1] == 'L');
		else if (starts_with(at, " NULLS FIRST") || starts_with(at, " NULLS LAST"))
			at = strchr(at + strlen(" NULLS "), 'T');
		else
			buffer_putc(&key, *at);
	}
	struct span count = span_after(buffer_span(&key), before_count);
	if (span_starts(count, ", "))
		count = span_after(count, strlen(", "));
	number_integer(count, &work->partitions);
	work->key = arena_span(arena, (struct span){buffer_span(&key).data, before_count});
	work->single = work->partitions == 1 || strstr(shuffle->text, "SinglePartition");
	buffer_free(&key);
}

/* 0 if there is no node, or the log lacks some of the tasks. */
static int64_t metric_total(const struct app *app, const struct plan *plan, const struct node *node,
                            const char *metric)
{
	struct measure measure = node ? plan_measure(app, plan, node, metric) : (struct measure){0};
	return measure.partial ? 0 : measure.total;
}

static struct join_work describe_join(const struct app *app, const struct query *query,
                                      const struct node *node)
{
	const struct plan *plan = query->plan;
	struct join_work join = {node_join_type(node), skewjoin_explain(app, query, node)};
	int side = join.split.side;
	for (int i = 0; i < 2; i++) {
		const struct node *shuffle = skewjoin_input(plan, node, i);
		const struct node *reader = shuffle ? plan_parent(plan, shuffle) : NULL;
		join.skewed_partitions = count_sum(join.skewed_partitions,
		                                   metric_total(app, plan, reader, METRIC_SKEWED));
		join.pieces =
			count_sum(join.pieces, metric_total(app, plan, reader, METRIC_SPLITS));
		if (i != side)
			join.other_bytes = metric_total(app, plan, shuffle, METRIC_DATA_BYTES);
	}
	join.can_copy_other = skewjoin_can_split(node, side);
	join.keeps_nulls = strcmp(join.type, "FullOuter") == 0 ||
	                   strcmp(join.type, side ? "RightOuter" : "LeftOuter") == 0 ||
	                   (!side && strcmp(join.type, "LeftAnti") == 0);
	return join;
}

static bool sizes_are_averaged(const struct settings *settings, int64_t partitions)
{
	int64_t most = MOST_EXACT_PARTITIONS;
	const char *set =
		settings_explicit(settings, "spark.shuffle.minNumPartitionsToHighlyCompress");
	const char *factor = settings_explicit(settings, "spark.shuffle.accurateBlockSkewedFactor");
	if (set)
		number_integer(span_of(set), &most);
	return partitions > most && (!factor || *factor == '-');
}

/* Many operators count no rows, so this adds up the nearest ones below the node that do. */
static int64_t rows_into(const struct app *app, const struct plan *plan, const struct node *node)
{
	int64_t rows = 0;
	const struct node *end = plan->nodes.items + node->last;
	for (const struct node *below = node + 1; below <= end; below++) {
		int64_t own = metric_total(app, plan, below, METRIC_ROWS);
		rows = count_sum(rows, own);
		if (own)
			below = plan->nodes.items + below->last;
	}
	return rows;
}

static void describe_shuffle(struct arena *arena, const struct app *app, const struct query *query,
                             const struct node *shuffle, struct work *work)
{
	const struct plan *plan = query->plan;
	const struct node *reader = plan_parent(plan, shuffle),
			  *feeder = plan_child(plan, shuffle, 0);
	read_partitioning(arena, shuffle, work);
	work->repartitioned = node_is_repartition(shuffle);
	work->fixed_count = strstr(shuffle->text, "_NUM");
	work->rebalanced = strstr(shuffle->text, "REBALANCE");
	work->merged =
		reader && reader->kind == NODE_SHUFFLE_READ && strstr(reader->text, "coalesced");
	work->join.averaged = sizes_are_averaged(&query->settings, work->partitions);
	if (feeder && feeder->kind == NODE_PARTIAL_AGGREGATE) {
		work->partly_aggregated = true;
		work->partial_in = rows_into(app, plan, feeder);
		work->partial_out = metric_total(app, plan, feeder, METRIC_ROWS);
	}
}

static void describe_node(struct arena *arena, const struct app *app, const struct query *query,
                          struct candidate chosen, struct work *work)
{
	struct span name = {chosen.node->name, strcspn(chosen.node->name, "(")};
	if (chosen.kind == WORK_SORT || chosen.kind == WORK_REPARTITION)
		name = span_of(chosen.kind == WORK_SORT ? "Sort" : "Repartition");
	name.size -= span_ends(name, " ");
	work->kind = chosen.kind;
	work->operation = arena_span(arena, name);
	work->adaptive = chosen.node->adaptive;
	const char *text = chosen.node->text;
	work->ordered = chosen.kind == WORK_WINDOW && strstr(text, " NULLS ") &&
	                !strstr(text, "unboundedpreceding$(), unboundedfollowing$()");
	if (chosen.kind == WORK_JOIN) {
		work->join = describe_join(app, query, chosen.node);
		const struct node *skewed =
			skewjoin_input(query->plan, chosen.node, work->join.split.side);
		chosen.shuffle = skewed ? skewed : chosen.shuffle;
	}
	if (chosen.shuffle)
		describe_shuffle(arena, app, query, chosen.shuffle, work);
}

static enum rdd_call call_named(const char *site)
{
	const char *end = strstr(site, " at ");
	struct span name = {site, end ? (size_t)(end - site) : 0};
	if (span_ends(name, "join") || span_ends(name, "Join"))
		return RDD_JOIN;
	return span_starts(name, "groupBy") ? RDD_GROUP : RDD_OTHER;
}

/* PySpark names the stage that writes the shuffle after the call, and Scala the RDD it makes. */
static enum rdd_call rdd_call_of(const struct app *app, const struct stage_info *info)
{
	enum rdd_call call = RDD_OTHER;
	EACH (rdd, info->rdds)
		if (!call && (strcmp(rdd->name, "ShuffledRDD") == 0 ||
		              strcmp(rdd->name, "CoGroupedRDD") == 0))
			call = call_named(rdd->call_site);
	EACH (id, info->parents) {
		const struct stage_info *parent = app_stage_info(app, *id);
		const struct rdd *written = parent ? last_rdd(parent) : NULL;
		if (!call && written && strcmp(written->name, "PairwiseRDD") == 0)
			call = call_named(parent->name);
	}
	return call;
}

/* All that is known without a plan. */
static struct work *describe_rdds(struct arena *arena, const struct app *app,
                                  const struct stage *stage)
{
	struct work *work = ARENA_NEW(arena, struct work);
	*work = (struct work){.operation = "",
	                      .key = "",
	                      .call_site = arena_text(arena, stage->info->name),
	                      .sql = stage->query != NO_QUERY};
	const struct query *query = app_query(app, stage->query);
	number_whole(settings_number(query ? &query->settings : &app->settings,
	                             "spark.sql.files.maxPartitionBytes"),
	             &work->split_bytes);
	bool from_sql = work->sql;
	EACH (rdd, stage->info->rdds) {
		from_sql |= strcmp(rdd->name, "ShuffledRowRDD") == 0;
		if (!stage->info->parents.count && strcmp(rdd->name, "FileScanRDD") == 0)
			work->kind = WORK_SCAN;
		work->merged |= !work->sql && strcmp(rdd->scope, "AQEShuffleRead") == 0;
		/* repartition() too ends in a CoalescedRDD, but has a scope of its own. */
		work->coalesced |= strcmp(rdd->name, "CoalescedRDD") == 0 &&
		                   strcmp(rdd->scope, "repartition") != 0 &&
		                   (rdd->partitions == 1 || work->sql);
	}
	if (!from_sql && stage->info->parents.count) {
		work->kind = WORK_RDD;
		work->rdd_call = rdd_call_of(app, stage->info);
	}
	return work;
}

const struct work *work_of_stage(struct arena *arena, const struct work_index *index,
                                 const struct stage *stage, int partition)
{
	struct work *work = describe_rdds(arena, index->app, stage);
	const struct query *query = work_query(index, stage);
	if (query)
		describe_node(arena, index->app, query,
		              best_candidate(index, query->plan, stage, partition), work);
	return work;
}

const struct work *work_of_node(struct arena *arena, const struct work_index *index,
                                const struct stage *stage, const struct node *node)
{
	struct work *work = describe_rdds(arena, index->app, stage);
	const struct query *query = work_query(index, stage);
	assert(query);
	struct candidate chosen = {kind_of(node), node, shuffle_below(query->plan, node)};
	if (node->kind == NODE_GENERATE || node->kind == NODE_BROADCAST_JOIN ||
	    node->kind == NODE_CROSS_JOIN)
		chosen = (struct candidate){WORK_EXPANSION, node};
	else if (strcmp(node->name, "Filter") == 0)
		chosen = (struct candidate){WORK_FILTER, node};
	describe_node(arena, index->app, query, chosen, work);
	return work;
}
