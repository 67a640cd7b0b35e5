/* What to do about each problem, given the plan, the settings and the version of Spark. */
#include <math.h>

#include "explain/report.h"

#include "result/messages/explain.def"

#define ADAPTIVE "spark.sql.adaptive."

enum {
	BROADCAST_BYTES = 100 << 20, /* a side that any executor can hold */
	USUAL_PIECE = 64 << 20,      /* Spark's own advisory size */
	SMALLEST_PIECE = 16 << 10,
	PIECES = 8,  /* to cut a hot partition into */
	SMALLER = 8, /* times smaller, to make partitions that spill or fail */
	FEW_HOT_TASKS = 5,
	MOST_SALTS = 100,
	MOST_REMEDIES = 4,
};

struct advice {
	struct words *words;
	const struct diagnosis *app;
	const struct problem *problem;
	const struct work *work;
	remedies list;
	strings settings; /* gathered by add_setting, for take_settings */
};

#define ADVISE(advice, code, ...) advise(advice, code, MESSAGE(__VA_ARGS__))
static void advise(struct advice *advice, const char *code, struct message message)
{
	struct remedy remedy = {code, words_say(advice->words, message)};
	if (advice->list.count < MOST_REMEDIES)
		*VEC_PUSH(&advice->words->arena, &advice->list) = remedy;
}

static void add_setting(struct advice *advice, const char *key, const char *value)
{
	const char *setting = arena_printf(&advice->words->arena, "`%s=%s`", key, value);
	*VEC_PUSH(&advice->words->arena, &advice->settings) = setting;
}

static const char *take_settings(struct advice *advice)
{
	const char *all = arena_join(&advice->words->arena, &advice->settings, ", ");
	advice->settings.count = 0;
	return all;
}

/* An unknown version counts as the newest. */
static bool spark_is_at_least(const struct advice *advice, int version)
{
	return !advice->app->version || advice->app->version >= version;
}

/* A round size, no larger than Spark's usual one, that cuts the bytes into at least `pieces`. */
static int64_t piece_size(int64_t bytes, int pieces)
{
	int64_t size = USUAL_PIECE;
	while (size > SMALLEST_PIECE && size > bytes / pieces)
		size /= 2;
	return size;
}

/* As in 512k or 8m. */
static const char *size_as_setting(struct advice *advice, int64_t size)
{
	bool large = size >= 1 << 20;
	return arena_printf(&advice->words->arena, "%s%c", PLAIN(size >> (large ? 20 : 10)),
	                    large ? 'm' : 'k');
}

static int64_t hot_bytes(const struct advice *advice)
{
	return advice->problem->figures[FIGURE_SHUFFLE_BYTES].max;
}

/* Adds every size limit that would stop AQE's split, and not only the first that did. */
static void set_split_sizes(struct advice *advice)
{
	const struct join_work *join = &advice->work->join;
	const struct split *split = &join->split;
	bool known = split->largest_bytes && !join->averaged;
	int64_t largest = known ? split->largest_bytes : hot_bytes(advice);
	int64_t piece = piece_size(largest, PIECES);
	if (split->threshold_bytes > largest / 2)
		add_setting(advice, ADAPTIVE "skewJoin.skewedPartitionThresholdInBytes",
		            size_as_setting(advice, piece));
	if (split->advisory_bytes > largest / 4)
		add_setting(advice, ADAPTIVE "advisoryPartitionSizeInBytes",
		            size_as_setting(advice, piece));
	if (known && split->verdict != SPLIT_DONE && split->factor > 2 &&
	    (double)largest <= 1.1 * split->factor * (double)split->median_bytes)
		add_setting(advice, ADAPTIVE "skewJoin.skewedPartitionFactor", "2");
}

static void advise_aqe(struct advice *advice)
{
	const struct join_work *join = &advice->work->join;
	const struct split *split = &join->split;
	enum split_verdict verdict = split->verdict;
	if (!join->can_copy_other || verdict == SPLIT_UNSUPPORTED || split->indirect ||
	    (split->partitioning_used && !spark_is_at_least(advice, 303)))
		return;
	if (split->repartitioned)
		ADVISE(advice, "drop-repartition", REMEDY_REPARTITION);
	bool at_finest = verdict == SPLIT_DONE && join->pieces >= split->map_tasks;
	if (split->map_tasks == 1 || (split->map_tasks && at_finest))
		ADVISE(advice, "more-map-tasks", REMEDY_MAP_TASKS);
	if (at_finest)
		return;
	if (verdict == SPLIT_AQE_OFF)
		add_setting(advice, ADAPTIVE "enabled", "true");
	if (verdict == SPLIT_SWITCHED_OFF)
		add_setting(advice, ADAPTIVE "skewJoin.enabled", "true");
	if (split->partitioning_used)
		add_setting(advice, ADAPTIVE "forceOptimizeSkewedJoin", "true");
	set_split_sizes(advice);
	if (join->averaged && spark_is_at_least(advice, 303)) {
		add_setting(advice, "spark.shuffle.accurateBlockSkewedFactor", "5");
		ADVISE(advice, "accurate-block-sizes", REMEDY_SET_AT_START, take_settings(advice));
	} else if (join->averaged) {
		add_setting(advice, "spark.sql.shuffle.partitions", "2000");
		ADVISE(advice, "fewer-partitions", REMEDY_FEWER_PARTITIONS, take_settings(advice));
	} else if (advice->settings.count) {
		ADVISE(advice, "aqe-skew-join", REMEDY_SET, take_settings(advice));
	}
}

static void advise_broadcast(struct advice *advice)
{
	const struct join_work *join = &advice->work->join;
	const char *size = words_bytes(advice->words, join->other_bytes);
	bool multiplies = problem_multiplies_rows(advice->problem);
	if (join->can_copy_other && join->other_bytes && join->other_bytes <= BROADCAST_BYTES)
		advise(advice, "broadcast",
		       multiplies ? MESSAGE(REMEDY_BROADCAST_SPREADS, size)
		                  : MESSAGE(REMEDY_BROADCAST, size));
}

/* Enough to bring the hot task down to the median, but no more than there are tasks. */
static void advise_salt(struct advice *advice)
{
	const struct problem *problem = advice->problem;
	double most = fmin(fmax(problem->branch_tasks, PIECES), MOST_SALTS);
	double ratio = explain_ratio(&problem->figures[problem->figure]);
	if (advice->work->join.can_copy_other)
		ADVISE(advice, "salt", REMEDY_SALT,
		       PLAIN(ratio > 1 ? fmin(ceil(ratio), most) : most));
	else
		ADVISE(advice, "split-off", REMEDY_INNER_PART);
}

static bool is_hash_join(const struct work *work)
{
	return starts_with(work->operation, "ShuffledHash");
}

static void advise_for_join(struct advice *advice)
{
	const struct join_work *join = &advice->work->join;
	advise_broadcast(advice);
	if (advice->problem->hot_task_failed && is_hash_join(advice->work))
		ADVISE(advice, "merge-join", REMEDY_MERGE_JOIN);
	advise_aqe(advice);
	if (join->keeps_nulls)
		ADVISE(advice, "nulls-apart", REMEDY_NULLS);
	if (join->can_copy_other && advice->problem->tasks <= FEW_HOT_TASKS)
		ADVISE(advice, "split-off", REMEDY_SPLIT_OFF);
	advise_salt(advice);
}

static void advise_for_repartition(struct advice *advice)
{
	const struct work *work = advice->work;
	/* Code that takes the rows as an RDD may rely on having each key in one place. */
	if (spark_is_at_least(advice, 302) && work->sql) {
		if (!work->adaptive)
			add_setting(advice, ADAPTIVE "enabled", "true");
		add_setting(advice, ADAPTIVE "advisoryPartitionSizeInBytes",
		            size_as_setting(advice, piece_size(hot_bytes(advice), PIECES / 2)));
		if (work->rebalanced)
			ADVISE(advice, "rebalance", REMEDY_SET, take_settings(advice));
		else
			ADVISE(advice, "rebalance", REMEDY_REBALANCE, take_settings(advice));
	}
	ADVISE(advice, "wider-key", REMEDY_MORE_COLUMNS);
}

static void advise_for_hot_key(struct advice *advice)
{
	const struct work *work = advice->work;
	switch (work->kind) {
	case WORK_JOIN:
		advise_for_join(advice);
		return;
	case WORK_REPARTITION:
		advise_for_repartition(advice);
		return;
	case WORK_WINDOW:
		if (work->ordered)
			ADVISE(advice, "wider-key", REMEDY_WIDER_WINDOW);
		else
			ADVISE(advice, "aggregate-and-join", REMEDY_WINDOW);
		break;
	case WORK_GROUP_FUNCTION:
		ADVISE(advice, "aggregate-first", REMEDY_BUILT_IN);
		ADVISE(advice, "two-steps", REMEDY_TWO_STEPS);
		break;
	case WORK_AGGREGATE:
		if (work->repartitioned)
			ADVISE(advice, "drop-repartition", REMEDY_LET_PARTIAL);
		/* Two steps don't cure a skew in bytes, as from collect_list. */
		if (!figure_is_bytes(advice->problem->figure))
			ADVISE(advice, "two-steps", REMEDY_TWO_STEPS);
		break;
	case WORK_RDD:
		if (work->rdd_call != RDD_JOIN)
			ADVISE(advice, "reduce-by-key", REMEDY_REDUCE_BY_KEY);
		if (work->rdd_call != RDD_GROUP)
			ADVISE(advice, "broadcast", REMEDY_RDD_JOIN);
		if (work->rdd_call != RDD_JOIN)
			ADVISE(advice, "two-steps", REMEDY_TWO_STEPS);
		break;
	default:
		ADVISE(advice, "wider-key", REMEDY_MORE_COLUMNS);
	}
	ADVISE(advice, "split-off", REMEDY_APART);
}

static void advise_for_input(struct advice *advice)
{
	int64_t bytes = advice->problem->figures[FIGURE_INPUT_BYTES].max;
	if (advice->work->kind == WORK_CACHE) {
		ADVISE(advice, "spread-first", REMEDY_CACHE);
		return;
	}
	/* The file can't be split if a task read far beyond a split, or others were empty. */
	bool splittable =
		bytes / 3 * 2 <= advice->work->split_bytes && !advice->problem->empty_tasks;
	if (!bytes || advice->work->kind != WORK_SCAN)
		ADVISE(advice, "even-source", REMEDY_SOURCE);
	else if (splittable)
		ADVISE(advice, "smaller-splits", REMEDY_SMALLER_SPLITS,
		       size_as_setting(advice, piece_size(bytes, PIECES / 2)));
	if (bytes)
		ADVISE(advice, "split-files", REMEDY_SPLIT_FILES);
}

static void advise_for_output(struct advice *advice)
{
	const struct problem *problem = advice->problem;
	int64_t read = count_sum(problem->figures[FIGURE_SHUFFLE_RECORDS].max,
	                         problem->figures[FIGURE_INPUT_RECORDS].max);
	bool fewer = problem->figure == FIGURE_WRITTEN_RECORDS &&
	             problem->figures[problem->figure].max <= read;
	if (advice->work->kind == WORK_JOIN) {
		ADVISE(advice, "drop-duplicates", REMEDY_DUPLICATES);
		advise_broadcast(advice);
		/* AQE would merge the salted partitions into one task again. */
		if (problem->branch_tasks > 1)
			advise_salt(advice);
	} else if (advice->work->kind == WORK_FILTER || fewer) {
		ADVISE(advice, "spread-after", REMEDY_SPREAD_AFTER);
	} else {
		ADVISE(advice, "spread-first", REMEDY_SPREAD_FIRST);
	}
}

static void advise_for_one_task(struct advice *advice)
{
	const struct work *work = advice->work;
	if (work->coalesced) {
		ADVISE(advice, "no-coalesce", REMEDY_NO_COALESCE);
	} else if (work->single && work->kind == WORK_WINDOW) {
		ADVISE(advice, "partition-window", REMEDY_PARTITION_WINDOW);
		if (work->ordered)
			ADVISE(advice, "zip-with-index", REMEDY_ZIP_WITH_INDEX);
		else
			ADVISE(advice, "aggregate-and-join", REMEDY_WHOLE_TOTAL);
	} else if (advice->problem->figure != FIGURE_SHUFFLE_RECORDS && !work->single) {
		advise_for_input(advice);
	} else if (problem_multiplies_rows(advice->problem)) {
		advise_for_output(advice);
	} else if (advice->problem->branch_tasks > 1 || advice->problem->hot_key_merged) {
		advise_for_hot_key(advice);
	} else if (work->merged) {
		ADVISE(advice, "no-merging", REMEDY_NO_MERGING);
		advise_broadcast(advice);
	} else {
		ADVISE(advice, "more-partitions", REMEDY_NOT_SINGLE);
	}
}

static void advise_memory(struct advice *advice)
{
	ADVISE(advice, "more-memory", REMEDY_MEMORY,
	       advice->app->local ? "spark.driver.memory" : "spark.executor.memory");
}

static void advise_smaller_tasks(struct advice *advice)
{
	const struct work *work = advice->work;
	int64_t shuffled = hot_bytes(advice);
	int64_t scanned = advice->problem->figures[FIGURE_INPUT_BYTES].max;
	if (work->partitions > 1 && !work->fixed_count && work->partitions < INT32_MAX) {
		/* AQE would merge more partitions back into as few tasks. */
		bool failed = problem_is_failure(advice->problem); /* so its sizes are unknown */
		if (failed || work->partitions < SMALLER * (int64_t)advice->problem->branch_tasks)
			add_setting(advice, "spark.sql.shuffle.partitions",
			            PLAIN(SMALLER * work->partitions));
		if (work->adaptive && failed)
			add_setting(advice, ADAPTIVE "coalescePartitions.enabled", "false");
		else if (work->adaptive && shuffled)
			add_setting(advice, ADAPTIVE "advisoryPartitionSizeInBytes",
			            size_as_setting(advice, piece_size(shuffled, SMALLER / 2)));
	} else if (work->kind == WORK_SCAN && scanned) {
		add_setting(advice, "spark.sql.files.maxPartitionBytes",
		            size_as_setting(advice, piece_size(scanned, SMALLER / 2)));
	}
	if (advice->settings.count)
		ADVISE(advice, "more-partitions", REMEDY_MORE_PARTITIONS, take_settings(advice));
	else
		ADVISE(advice, "more-partitions", REMEDY_RAISE_PARTITIONS);
	advise_memory(advice);
}

static void advise_for_straggler(struct advice *advice)
{
	bool can_move = advice->problem->host && !advice->problem->speculated;
	if (advice->problem->wait == WAIT_GARBAGE)
		advise_memory(advice);
	else if (advice->problem->wait == WAIT_UNKNOWN || !can_move)
		ADVISE(advice, "slow-calls", REMEDY_SLOW_CALLS);
	if (can_move)
		ADVISE(advice, "speculation", REMEDY_SPECULATION);
}

static void advise_for_failure(struct advice *advice)
{
	if (advice->problem->cause == CAUSE_MEMORY && is_hash_join(advice->work))
		ADVISE(advice, "merge-join", REMEDY_MERGE_JOIN);
	if (advice->problem->cause == CAUSE_MEMORY)
		advise_smaller_tasks(advice);
	else if (advice->problem->cause == CAUSE_LOST_EXECUTOR)
		ADVISE(advice, "keep-executors", REMEDY_LOST_EXECUTOR);
	else
		ADVISE(advice, "mend-error", REMEDY_READ_ERROR);
}

remedies remedies_for(struct words *words, const struct diagnosis *app,
                      const struct problem *problem)
{
	static void (*const advisers[])(struct advice *) = {
		[PROBLEM_SHUFFLE_SKEW] = advise_for_hot_key,
		[PROBLEM_SCAN_SKEW] = advise_for_input,
		[PROBLEM_OUTPUT_SKEW] = advise_for_output,
		[PROBLEM_ONE_TASK] = advise_for_one_task,
		[PROBLEM_STRAGGLER] = advise_for_straggler,
		[PROBLEM_SPILL] = advise_smaller_tasks,
		[PROBLEM_TASK_FAILURES] = advise_for_failure,
		[PROBLEM_STAGE_RETRIED] = advise_for_failure,
		[PROBLEM_JOB_FAILED] = advise_for_failure,
	};
	struct advice advice = {words, app, problem, problem->work};
	if (problem->by_skew)
		ADVISE(&advice, "cure-skew", REMEDY_CURE_SKEW);
	/* A hot task is also the likeliest to meet a bad row. */
	if (!problem->by_skew || (problem_is_failure(problem) && problem->cause == CAUSE_OTHER))
		advisers[problem->kind](&advice);
	return advice.list;
}
