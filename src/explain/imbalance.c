/* Compares each task with its peers: the others of its branch that had anything to do. */
#include <math.h>
#include <stdlib.h>

#include "explain/inquiry.h"

#define SQL "spark.sql."
#define MERGING SQL "adaptive.coalescePartitions."

enum {
	NOTICEABLE_MS = 100,  /* no plan's metrics are searched for the cause of less */
	LONG_MS = 5000,       /* for a task alone, or for a delay that data does not explain */
	WARM_UP_MS = 15000,   /* that a JVM and Python may take to start, on a busy machine */
	SPILL_PER_MS = 100000 /* bytes written and read back: the log does not time a spill */
};

/* A reader goes a little past its split, and AQE adds scraps to a task that is already full. */
static const double SLACK = 1.2, SCRAPS = 4 << 20;

struct peers {
	struct inquiry *inquiry;
	struct arena *scratch;
	const struct stage *stage; /* its first attempt */
	struct branch *branch;
	VEC(struct partition *) all; /* of those that succeeded */
	size_t busy;
	int64_t *values; /* room for one figure of them all */
	struct spread figures[FIGURE_COUNT];
	int64_t others_end; /* when the stage's other branches were done */
};

static struct spread measure(struct peers *peers, enum figure figure)
{
	for (size_t i = 0; i < peers->all.count; i++)
		peers->values[i] = partition_figure(peers->all.items[i], figure);
	return peers->figures[figure] = spread_of(peers->values, peers->all.count);
}

/* An empty partition is a peer only where it left a slot idle that the others could have used. */
static void choose_peers(struct peers *peers)
{
	size_t slots = (size_t)peers->inquiry->slots, idle = 0;
	EACH (partition, peers->branch->partitions)
		peers->busy += partition->task->succeeded && partition_is_busy(partition);
	EACH (partition, peers->branch->partitions)
		if (partition->task->succeeded &&
		    (!peers->busy || partition_is_busy(partition) || peers->busy + idle++ < slots))
			*VEC_PUSH(peers->scratch, &peers->all) = partition;
	peers->values = arena_array(peers->scratch, peers->all.count, sizeof(*peers->values));
	for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
		measure(peers, figure);
}

static struct problem *add_problem(struct peers *peers, enum problem_kind kind, enum figure figure,
                                   const struct partition *worst)
{
	struct inquiry *inquiry = peers->inquiry;
	int64_t *chart = arena_array(inquiry->arena, peers->all.count + 1, sizeof(*chart));
	for (size_t i = 0; i < peers->all.count; i++)
		chart[i] = partition_figure(peers->all.items[i], figure);
	struct problem *problem = VEC_PUSH(inquiry->arena, inquiry->found);
	*problem = (struct problem){
		.kind = kind,
		.stage = worst->stage->id,
		.attempt = worst->stage->attempt,
		.work = work_of_stage(inquiry->arena, &inquiry->index, worst->stage,
	                              worst->task->partition),
		.figure = figure,
		.chart = chart,
		.branch_tasks = peers->branch->size,
	};
	memcpy(problem->figures, peers->figures, sizeof(problem->figures));
	return problem;
}

static struct partition *largest(const struct peers *peers, enum figure figure)
{
	EACH (peer, peers->all)
		if (partition_figure(*peer, figure) == peers->figures[figure].max)
			return *peer;
	return NULL;
}

/* In records, so that bytes and records meet one floor. */
static int64_t amount(enum figure figure, int64_t value)
{
	return figure_is_bytes(figure) ? value / BYTES_PER_RECORD : value;
}

/* All that it read, in the figure's unit. */
static int64_t read_like(const struct partition *partition, enum figure figure)
{
	int bytes = figure_is_bytes(figure);
	return count_sum(partition_figure(partition, FIGURE_SHUFFLE_RECORDS + bytes),
	                 partition_figure(partition, FIGURE_INPUT_RECORDS + bytes));
}

/* How many times the median task's input it read, by whichever figure says most; 1 or more. */
static double input_scale(const struct peers *peers, const struct partition *partition)
{
	double scale = 1;
	for (enum figure figure = 0; figure <= FIGURE_INPUT_BYTES; figure++) {
		int64_t value = partition_figure(partition, figure),
			median = peers->figures[figure].median;
		if (amount(figure, value) >= peers->inquiry->min_records &&
		    value >= read_like(partition, figure) / 10)
			scale = fmax(scale, (double)value / (double)(median ? median : 1));
	}
	return scale;
}

/* Beside a median of nothing, every task with any data would be hot. */
static bool is_hot(const struct peers *peers, enum figure figure, const struct partition *partition)
{
	const struct spread *spread = &peers->figures[figure];
	int64_t value = partition_figure(partition, figure);
	return (double)value >= peers->inquiry->hot_ratio * (double)spread->median &&
	       value > spread->median && value >= spread->max / 10;
}

/* The most bytes that Spark meant to give a task, if it packed small pieces into tasks; or 0. */
static double packed_size(const struct peers *peers, enum figure bytes)
{
	const struct query *query = app_query(peers->inquiry->app, peers->stage->query);
	if (!query || bytes > FIGURE_INPUT_BYTES || !peers->figures[bytes].max)
		return 0;
	const struct settings *settings = &query->settings;
	const struct work *work =
		work_of_stage(peers->scratch, &peers->inquiry->index, peers->stage,
	                      largest(peers, bytes)->task->partition);
	double share = peers->figures[bytes].total / peers->inquiry->slots;
	if (bytes == FIGURE_INPUT_BYTES) {
		if (work->kind == WORK_CACHE)
			return 0;
		return fmin(settings_number(settings, SQL "files.maxPartitionBytes"),
		            fmax(settings_number(settings, SQL "files.openCostInBytes"), share));
	}
	if (!work->merged || !settings_since(settings, 300))
		return 0;
	double advisory = settings_number(settings, SQL "adaptive.advisoryPartitionSizeInBytes");
	if (!settings_since(settings, 302))
		return fmin(advisory, share);
	if (!settings_flag(settings, MERGING "parallelismFirst"))
		return advisory;
	return fmin(advisory, fmax(settings_number(settings, MERGING "minPartitionSize"), share));
}

/* Whether the large tasks are the rule, and the small ones what was left over. */
static bool large_is_usual(const struct peers *peers, enum figure figure)
{
	size_t large = 0, count = peers->all.count, slots = (size_t)peers->inquiry->slots;
	int64_t half = peers->figures[figure].max / 2;
	EACH (peer, peers->all)
		large += is_hot(peers, figure, *peer) && partition_figure(*peer, figure) >= half;
	if (large >= 2 * slots && large >= 4 && 4 * large >= count)
		return true;

	enum figure bytes = figure_is_bytes(figure) ? figure : figure + 1;
	bool only_last =
		large == peers->busy - 1 && !is_hot(peers, figure, peers->all.items[count - 1]);
	return (only_last || (large >= slots && large > 1)) && peers->figures[bytes].max &&
	       (double)peers->figures[bytes].max <= SLACK * packed_size(peers, bytes);
}

/* The figure's ratio if that makes a skew, or else 0. */
static double skew_in(const struct peers *peers, enum figure figure)
{
	const struct spread *spread = &peers->figures[figure];
	double ratio = explain_ratio(spread);
	if (ratio < peers->inquiry->hot_ratio || spread->max == spread->median ||
	    amount(figure, spread->max) < peers->inquiry->min_records)
		return 0;
	/* A minor input, or an operator that few rows reach, can't be what held the task up. */
	bool minor = spread->max < read_like(largest(peers, figure), figure) / 10;
	return minor || large_is_usual(peers, figure) ? 0 : ratio;
}

/* The most skewed of the figures from `first` to `last`, or FIGURE_COUNT if none is. */
static enum figure most_skewed(const struct peers *peers, enum figure first, enum figure last)
{
	enum figure worst = FIGURE_COUNT;
	double highest = 0;
	for (enum figure figure = first; figure <= last; figure++) {
		double ratio = skew_in(peers, figure);
		/* Records are the easier to follow, so bytes must say clearly more. */
		if (ratio > highest * (figure_is_bytes(figure) ? 1.1 : 1)) {
			highest = ratio;
			worst = figure;
		}
	}
	return worst;
}

/* The median time of the peers that are not hot: those that were first, or the later ones. */
static struct spread usual_time(struct peers *peers, bool first, const struct partition *except)
{
	size_t count = 0;
	EACH (peer, peers->all)
		if (!(*peer)->hot && (*peer)->first == first && *peer != except)
			peers->values[count++] = (*peer)->task->milliseconds;
	return spread_of(peers->values, count);
}

/* Sets how much longer the hot tasks ran than the others, and what that cost. */
static void charge_hot_tasks(struct peers *peers, struct problem *problem)
{
	struct spread later = usual_time(peers, false, NULL), first = usual_time(peers, true, NULL);
	int64_t usual[] = {later.count ? later.median : first.median,
	                   first.median > later.median ? first.median : later.median};
	int64_t needless = 0, hot_end = 0, others_end = peers->others_end;
	EACH (peer, peers->all) {
		const struct task *task = (*peer)->task;
		int64_t *end = (*peer)->hot ? &hot_end : &others_end;
		int64_t delay = (*peer)->hot ? task->milliseconds - usual[(*peer)->first] : 0;
		*end = task_end(task) > *end ? task_end(task) : *end;
		needless = count_sum(needless, delay);
		problem->delay = delay > problem->delay ? delay : problem->delay;
		problem->tasks += (*peer)->hot;
		problem->hot_task_failed |= (*peer)->hot && (*peer)->failed;
	}
	int64_t cost = wall_cost(peers->inquiry, needless, hot_end - others_end);
	problem->cost = cost < problem->delay ? cost : problem->delay;
}

static struct problem *add_skew(struct peers *peers, enum problem_kind kind, enum figure figure)
{
	EACH (peer, peers->all)
		(*peer)->hot = is_hot(peers, figure, *peer);
	struct problem *problem = add_problem(peers, kind, figure, largest(peers, figure));
	charge_hot_tasks(peers, problem);
	return problem;
}

static void take_operator_rows(struct peers *peers, const struct node *node)
{
	struct arena scratch = {0};
	struct ids rows = {0};
	shares all = plan_shares(&scratch, peers->inquiry->app, node, METRIC_ROWS);
	EACH (share, all)
		if (share->stage == peers->stage->id && share->value > 0)
			ids_put(&scratch, &rows, share->partition, (size_t)share->value);
	EACH (peer, peers->all)
		(*peer)->operator_rows = (int64_t)ids_find(&rows, (*peer)->task->partition);
	measure(peers, FIGURE_OPERATOR_ROWS);
	arena_free(&scratch);
}

/* Leaves in the figures the node with the largest skew in its rows: of equals, the lowest. */
static const struct node *most_skewed_node(struct peers *peers)
{
	const struct node *worst = NULL;
	int64_t most = 0;
	node_list nodes = work_nodes(&peers->inquiry->index, peers->stage);
	EACH (node, nodes) {
		take_operator_rows(peers, *node);
		const struct spread *rows = &peers->figures[FIGURE_OPERATOR_ROWS];
		if (rows->max - rows->median >= most && skew_in(peers, FIGURE_OPERATOR_ROWS)) {
			most = rows->max - rows->median;
			worst = *node;
		}
	}
	if (worst)
		take_operator_rows(peers, worst);
	else
		peers->figures[FIGURE_OPERATOR_ROWS] = (struct spread){0};
	return worst;
}

static void find_output_skew(struct peers *peers)
{
	const struct spread *time = &peers->figures[FIGURE_MILLISECONDS];
	if (time->max - time->median < NOTICEABLE_MS)
		return;
	const struct node *node = most_skewed_node(peers);
	enum figure figure =
		node ? FIGURE_OPERATOR_ROWS
		     : most_skewed(peers, FIGURE_WRITTEN_RECORDS, FIGURE_WRITTEN_BYTES);
	if (figure == FIGURE_COUNT)
		return;
	/* More in gives more out. After a skewed input, the task must have multiplied its rows. */
	const struct spread *out = &peers->figures[figure];
	const struct partition *hot = largest(peers, figure);
	double scale = input_scale(peers, hot);
	if ((scale > 1.5 && explain_ratio(out) < 2 * scale) ||
	    (scale >= HOT_RATIO && out->max / HOT_RATIO < read_like(hot, figure)))
		return;
	struct problem *problem = add_skew(peers, PROBLEM_OUTPUT_SKEW, figure);
	if (node)
		problem->work = work_of_node(peers->inquiry->arena, &peers->inquiry->index,
		                             peers->stage, node);
}

static void find_skew(struct peers *peers)
{
	enum figure input = most_skewed(peers, FIGURE_SHUFFLE_RECORDS, FIGURE_INPUT_BYTES);
	if (input <= FIGURE_SHUFFLE_BYTES) {
		const struct spread *records = &peers->figures[FIGURE_SHUFFLE_RECORDS];
		add_skew(peers, PROBLEM_SHUFFLE_SKEW, input)->dominant =
			explain_ratio(records) >= peers->inquiry->hot_ratio &&
			records->max >= peers->inquiry->min_records &&
			(double)(records->max - records->median) >= peers->inquiry->records / 10;
	} else if (input != FIGURE_COUNT) {
		add_skew(peers, PROBLEM_SCAN_SKEW, input);
	}
	find_output_skew(peers);
}

/*
 * A task that dies logs little or nothing of what it read. But the tasks that did not finish had
 * all that was written to the shuffle, less what the others read.
 */
static bool find_unfinished_skew(struct peers *peers)
{
	const struct partition *suspect = NULL;
	double left = peers->branch->size;
	EACH (partition, peers->branch->partitions) {
		const struct task *task = partition->task;
		left -= task->succeeded;
		if (!task->succeeded && (!suspect || partition->failed > suspect->failed))
			suspect = partition;
	}
	if (left < 1 || !peers->all.count)
		return false;
	int64_t written[2];
	branch_shuffled(peers->inquiry->app, peers->stage, peers->branch, written);
	for (enum figure figure = 0; figure <= FIGURE_SHUFFLE_BYTES; figure++) {
		const struct spread *read = &peers->figures[figure];
		double unread = (double)written[figure] - read->total;
		/* One had their mean at least, and more if the rest were like those that finished.
		 */
		double beyond = unread - (left - 1) * (double)read->max;
		double most = fmax(unread / left, beyond >= unread / 2 ? beyond : 0);
		int64_t hot = most < (double)INT64_MAX ? (int64_t)most : INT64_MAX;
		if (!peers->busy || hot <= read->max ||
		    most < peers->inquiry->hot_ratio * (double)read->median ||
		    amount(figure, hot) < peers->inquiry->min_records)
			continue;
		struct problem *problem = add_problem(peers, PROBLEM_SHUFFLE_SKEW, figure,
		                                      suspect ? suspect : peers->all.items[0]);
		problem->figures[figure].max = hot;
		problem->figures[figure].total = (double)written[figure];
		problem->tasks = 1;
		problem->inferred = true;
		problem->hot_task_failed = suspect && suspect->failed;
		problem->cost = problem->delay = suspect ? suspect->task->milliseconds : 0;
		return true;
	}
	return false;
}

/* The less data it had, the longer it must take before starting up can't be the reason. */
static void find_one_task(struct peers *peers, const struct partition *only)
{
	const struct task *task = only->task;
	int64_t records = read_like(only, FIGURE_INPUT_RECORDS),
		least = peers->inquiry->min_records;
	int64_t read = read_like(only, FIGURE_INPUT_BYTES) / BYTES_PER_RECORD;
	read = records > read ? records : read;
	int64_t enough = read / 100 >= least ? LONG_MS
	                 : read >= least     ? 2 * LONG_MS
	                                     : 2 * WARM_UP_MS;
	int64_t alone = task_end(task) - peers->others_end;
	alone = alone < task->milliseconds ? alone : task->milliseconds;
	/* AQE goes far over its size only for a partition that is itself that large. */
	double packed = packed_size(peers, FIGURE_SHUFFLE_BYTES);
	bool hot_key = packed > 0 && (double)task->bytes > fmax(SLACK * packed, SCRAPS);
	if (alone < (peers->branch->size > 1 || hot_key ? enough / 2 : enough))
		return;
	enum figure figure = task->records ? FIGURE_SHUFFLE_RECORDS : FIGURE_INPUT_RECORDS;
	struct problem *problem = add_problem(peers, PROBLEM_ONE_TASK, figure, only);
	problem->tasks = 1;
	problem->cost = problem->delay = alone;
	problem->hot_task_failed = only->failed;
	problem->hot_key_merged = hot_key && peers->branch->size == 1;
}

static void describe_straggler(const struct peers *peers, const struct task *task,
                               struct problem *problem)
{
	if (task->gc_ms >= problem->delay / 2)
		problem->wait = WAIT_GARBAGE;
	else if (task->fetch_wait_ms >= problem->delay / 2)
		problem->wait = WAIT_FETCH;
	EACH (other, peers->stage->tasks)
		problem->speculated |= other->speculative;
	EACH (peer, peers->all)
		if (!problem->host && (*peer)->task->host != task->host)
			problem->host = arena_text(peers->inquiry->arena, task->host);
}

static void find_straggler(struct peers *peers)
{
	struct partition *slowest = largest(peers, FIGURE_MILLISECONDS);
	if (slowest->task->milliseconds < LONG_MS)
		return;
	struct spread later = usual_time(peers, false, slowest),
		      first = usual_time(peers, true, slowest);
	if (!later.count && !first.count)
		return;
	int64_t usual = later.count ? later.median : first.median;
	double warm_up = first.count ? fmax(0, (double)(first.median - usual)) : WARM_UP_MS;
	struct partition *worst = NULL;
	EACH (peer, peers->all) {
		double expected = input_scale(peers, *peer) * (double)usual,
		       start = (*peer)->first * warm_up;
		double delay = (double)(*peer)->task->milliseconds - expected - start;
		(*peer)->hot = !(*peer)->hot && delay >= LONG_MS && delay >= start &&
		               delay >= (HOT_RATIO - 1) * expected;
		if ((*peer)->hot &&
		    (!worst || (*peer)->task->milliseconds > worst->task->milliseconds))
			worst = *peer;
	}
	if (!worst)
		return;
	struct problem *problem = add_problem(peers, PROBLEM_STRAGGLER, FIGURE_MILLISECONDS, worst);
	charge_hot_tasks(peers, problem);
	describe_straggler(peers, worst->task, problem);
}

static void find_spill(struct peers *peers)
{
	if (!peers->figures[FIGURE_SPILLED_BYTES].max)
		return;
	struct problem *problem = add_problem(peers, PROBLEM_SPILL, FIGURE_SPILLED_BYTES,
	                                      largest(peers, FIGURE_SPILLED_BYTES));
	int64_t needless = 0;
	EACH (peer, peers->all) {
		const struct task *task = (*peer)->task;
		int64_t bytes = task->memory_spilled > task->disk_spilled ? task->memory_spilled
		                                                          : task->disk_spilled;
		int64_t time = bytes / SPILL_PER_MS < task->milliseconds / 2
		                       ? bytes / SPILL_PER_MS
		                       : task->milliseconds / 2;
		problem->tasks += task->disk_spilled > 0;
		problem->delay = time > problem->delay ? time : problem->delay;
		needless = count_sum(needless, time);
	}
	problem->cost = wall_cost(peers->inquiry, needless, problem->delay);
}

static void judge_branch(struct peers *peers, bool finished)
{
	choose_peers(peers);
	bool hot_task_missing = !finished && find_unfinished_skew(peers);
	if (!peers->all.count)
		return;
	bool alone = peers->busy == 1 || peers->branch->size == 1;
	if (alone && finished) {
		enum figure figure = peers->figures[FIGURE_SHUFFLE_RECORDS].max
		                             ? FIGURE_SHUFFLE_RECORDS
		                             : FIGURE_INPUT_RECORDS;
		find_one_task(peers, largest(peers, figure));
	} else if (!alone && !hot_task_missing) {
		find_skew(peers);
		find_straggler(peers);
	}
	find_spill(peers);
}

static int64_t branch_end(const struct branch *branch)
{
	int64_t end = 0;
	EACH (partition, branch->partitions)
		end = task_end(partition->task) > end ? task_end(partition->task) : end;
	return end;
}

void find_imbalance(struct inquiry *inquiry, struct attempts attempts)
{
	bool finished = false;
	EACH (stage, attempts) {
		if (stage->lacks_tasks)
			return;
		finished |= stage->succeeded;
	}
	struct arena scratch = {0};
	branches all = branches_of(&scratch, attempts);
	int64_t last = 0, second_last = 0;
	EACH (branch, all) {
		int64_t end = branch_end(branch);
		second_last = end > last ? last : end > second_last ? end : second_last;
		last = end > last ? end : last;
	}
	EACH (branch, all) {
		struct peers peers = {inquiry, &scratch, attempts.items, branch};
		peers.others_end = branch_end(branch) == last ? second_last : last;
		judge_branch(&peers, finished);
	}
	arena_free(&scratch);
}
