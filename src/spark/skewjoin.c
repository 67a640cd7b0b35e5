/* Follows the conditions of Spark's rule OptimizeSkewedJoin. */
#include "spark/skewjoin.h"

#include <stdlib.h>
#include <sys/param.h>

#define ADAPTIVE "spark.sql.adaptive."

const char *const split_verdict_names[] = {
	[SPLIT_DONE] = "done",
	[SPLIT_UNSUPPORTED] = "unsupported",
	[SPLIT_AQE_OFF] = "aqe-off",
	[SPLIT_SWITCHED_OFF] = "switched-off",
	[SPLIT_REPARTITIONED] = "repartitioned",
	[SPLIT_INDIRECT] = "indirect",
	[SPLIT_WRONG_SIDE] = "wrong-side",
	[SPLIT_ONE_MAP_TASK] = "one-map-task",
	[SPLIT_UNDER_THRESHOLD] = "under-threshold",
	[SPLIT_UNDER_FACTOR] = "under-factor",
	[SPLIT_UNDER_TARGET] = "under-target",
	[SPLIT_EXTRA_SHUFFLE] = "extra-shuffle",
	[SPLIT_UNKNOWN] = "unknown",
	NULL,
};

/* One input of the join. */
struct side {
	const struct node *shuffle; /* or NULL */
	const struct node *reader;  /* AQE's, or NULL */
	bool direct;                /* only a sort and the reader are between shuffle and join */
	bool measured, merged;
	int map_tasks;
	int64_t largest, median, records;
};

static struct side find_side(const struct plan *plan, const struct node *join, int place)
{
	struct side side = {.direct = true};
	const struct node *node = plan_child(plan, join, place);
	for (; node && node->kind != NODE_SHUFFLE; node = plan_child(plan, node, 0)) {
		if (node->kind == NODE_SHUFFLE_READ)
			side.reader = node;
		else if (node->kind == NODE_OTHER)
			side.direct = false;
		else if (node->kind != NODE_SORT)
			break;
	}
	side.shuffle = node && node->kind == NODE_SHUFFLE ? node : NULL;
	side.direct &= side.shuffle != NULL;
	return side;
}

const struct node *skewjoin_input(const struct plan *plan, const struct node *join, int side)
{
	return find_side(plan, join, side).shuffle;
}

static int compare_partitions(const void *left, const void *right)
{
	const struct share *a = left, *b = right;
	return a->stage != b->stage ? ORDER(a->stage, b->stage) : ORDER(a->partition, b->partition);
}

static int compare_values(const void *left, const void *right)
{
	return ORDER(((const struct share *)left)->value, ((const struct share *)right)->value);
}

/* The local and remote bytes that each task read from the shuffle. */
static shares bytes_read(struct arena *arena, const struct app *app, const struct node *shuffle)
{
	shares all = plan_shares(arena, app, shuffle, METRIC_LOCAL_BYTES), sums = {0};
	shares remote = plan_shares(arena, app, shuffle, METRIC_REMOTE_BYTES);
	EACH (share, remote)
		*VEC_PUSH(arena, &all) = *share;
	VEC_SORT(&all, compare_partitions);
	EACH (share, all) {
		struct share *sum = sums.count ? &sums.items[sums.count - 1] : NULL;
		if (sum && compare_partitions(sum, share) == 0)
			sum->value = count_sum(sum->value, share->value);
		else
			*VEC_PUSH(arena, &sums) = *share;
	}
	return sums;
}

/* AQE's median: the mean of the middle two, at least 1. Empty partitions are not in `sizes`. */
static int64_t median_of(shares sizes, size_t partitions)
{
	size_t count = MAX(partitions, sizes.count);
	size_t empty = count - sizes.count;
	int64_t sum = 0;
	for (size_t i = 0; i < 2; i++) {
		size_t middle = (count - i) / 2;
		sum = count_sum(sum, middle < empty ? 0 : sizes.items[middle - empty].value);
	}
	return sum < 2 ? 1 : sum / 2;
}

static size_t partitions_of(const struct app *app, const struct plan *plan, const struct side *side,
                            const struct measure *read)
{
	int64_t stated = plan_measure(app, plan, side->shuffle, METRIC_PARTITIONS).max;
	const struct stage *stage = app_stage(app, read->stage);
	return (size_t)(stated ? stated : stage ? stage->planned_tasks : 0);
}

/* AQE's reader logs the sizes that AQE used. Without a reader, each task read one partition. */
static void measure_side(const struct app *app, const struct plan *plan, struct side *side)
{
	if (!side->shuffle)
		return;
	struct arena scratch = {0};
	struct measure written = plan_measure(app, plan, side->shuffle, METRIC_RECORDS_WRITTEN);
	struct measure read = plan_measure(app, plan, side->shuffle, METRIC_RECORDS_READ);
	shares sizes = {0};
	if (side->reader)
		sizes = plan_shares(&scratch, app, side->reader, METRIC_PARTITION_BYTES);
	/* Without the reader's sizes, a query that stopped early may lack the very largest. */
	const struct stage *stage = app_stage(app, read.stage);
	if (!sizes.count && !read.partial && stage && stage->succeeded)
		sizes = bytes_read(&scratch, app, side->shuffle);
	VEC_SORT(&sizes, compare_values);
	side->map_tasks = written.partial ? 0 : written.tasks;
	side->records = written.total;
	side->merged = side->reader && strstr(side->reader->text, "coalesced");
	side->measured = sizes.count;
	if (sizes.count)
		side->largest = sizes.items[sizes.count - 1].value;
	if (sizes.count && !side->merged)
		side->median = median_of(sizes, partitions_of(app, plan, side, &read));
	arena_free(&scratch);
}

bool skewjoin_can_split(const struct node *join, int side)
{
	const char *type = node_join_type(join);
	if (strcmp(type, "Inner") == 0 || strcmp(type, "Cross") == 0)
		return true;
	if (side == 1)
		return strcmp(type, "RightOuter") == 0;
	return starts_with(type, "Left") && strcmp(type, "LeftSingle") != 0;
}

/* Whether an operator above, in the same stage, needs equal keys to be in one task. */
static bool partitioning_is_used(const struct plan *plan, const struct node *node)
{
	while ((node = plan_parent(plan, node))) {
		enum node_kind kind = node->kind;
		if (kind == NODE_AGGREGATE || kind == NODE_WINDOW || kind == NODE_SHUFFLE_JOIN)
			return true;
		if (kind == NODE_SHUFFLE || kind == NODE_BROADCAST || kind == NODE_CACHE)
			break;
	}
	return false;
}

static enum split_verdict settings_verdict(const struct settings *settings, const struct node *join)
{
	if (!settings_since(settings, strstr(join->name, "SortMerge") ? 300 : 302))
		return SPLIT_UNSUPPORTED;
	if (!join->adaptive)
		return settings_flag(settings, ADAPTIVE "enabled") ? SPLIT_UNSUPPORTED
		                                                   : SPLIT_AQE_OFF;
	return settings_flag(settings, ADAPTIVE "skewJoin.enabled") ? SPLIT_UNKNOWN
	                                                            : SPLIT_SWITCHED_OFF;
}

/* `largest` may overstate the largest partition, so only its being too small proves anything. */
static enum split_verdict sizes_verdict(const struct side *side, const struct split *split)
{
	/* Spark merges two pieces that together are under this many times the target. */
	const double merging = 1.2;
	if (side->map_tasks == 1)
		return SPLIT_ONE_MAP_TASK;
	if (!side->measured)
		return SPLIT_UNKNOWN;
	if (side->largest <= split->threshold_bytes)
		return SPLIT_UNDER_THRESHOLD;
	if (!side->merged && (double)side->largest <= split->factor * (double)side->median)
		return SPLIT_UNDER_FACTOR;
	if ((double)side->largest < merging * (double)split->advisory_bytes)
		return SPLIT_UNDER_TARGET;
	return SPLIT_UNKNOWN;
}

static enum split_verdict split_verdict_of(const struct query *query, const struct node *join,
                                           const struct side sides[static 2],
                                           const struct split *split)
{
	if (node_is_skew_join(join))
		return SPLIT_DONE;
	enum split_verdict verdict = settings_verdict(&query->settings, join);
	if (verdict != SPLIT_UNKNOWN)
		return verdict;
	if (split->repartitioned || split->indirect)
		return split->repartitioned ? SPLIT_REPARTITIONED : SPLIT_INDIRECT;
	const struct side *side = &sides[split->side];
	bool neither = !skewjoin_can_split(join, 0) && !skewjoin_can_split(join, 1);
	if (*node_join_type(join) &&
	    (neither || (side->measured && !skewjoin_can_split(join, split->side))))
		return SPLIT_WRONG_SIDE;
	if ((verdict = sizes_verdict(side, split)) != SPLIT_UNKNOWN)
		return verdict;
	return split->partitioning_used ? SPLIT_EXTRA_SHUFFLE : SPLIT_UNKNOWN;
}

static int64_t size_setting(const struct settings *settings, const char *key)
{
	int64_t bytes = INT64_MAX;
	return number_whole(settings_number(settings, key), &bytes) ? bytes : INT64_MAX;
}

struct split skewjoin_explain(const struct app *app, const struct query *query,
                              const struct node *join)
{
	const struct settings *settings = &query->settings;
	struct side sides[2];
	for (int i = 0; i < 2; i++) {
		sides[i] = find_side(query->plan, join, i);
		measure_side(app, query->plan, &sides[i]);
	}
	/* The side with the larger partition is reported, as that makes the slowest task. */
	int skewed = sides[0].measured || sides[1].measured ? sides[1].largest > sides[0].largest
	                                                    : sides[1].records > sides[0].records;
	struct split split = {
		.side = skewed,
		.map_tasks = sides[skewed].map_tasks,
		.largest_bytes = sides[skewed].largest,
		.median_bytes = sides[skewed].median,
		.merged = sides[skewed].merged,
		.threshold_bytes =
			size_setting(settings, ADAPTIVE "skewJoin.skewedPartitionThresholdInBytes"),
		.advisory_bytes = size_setting(settings, ADAPTIVE "advisoryPartitionSizeInBytes"),
		.factor = settings_number(settings, ADAPTIVE "skewJoin.skewedPartitionFactor"),
		.indirect = !sides[0].direct || !sides[1].direct,
		.partitioning_used = !settings_flag(settings, ADAPTIVE "forceOptimizeSkewedJoin") &&
	                             partitioning_is_used(query->plan, join),
	};
	for (int i = 0; i < 2; i++)
		split.repartitioned |= sides[i].shuffle && node_is_repartition(sides[i].shuffle);
	split.verdict = split_verdict_of(query, join, sides, &split);
	return split;
}
