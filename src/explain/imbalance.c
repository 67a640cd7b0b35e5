/* Judges each branch of a stage: for skew, and for a lone task, a straggler or a spill. */
#include <math.h>

#include "explain/peers.h"

enum {
	LONG_MS = 5000,        /* for a task alone, or for a delay that data does not explain */
	WARM_UP_MS = 15000,    /* that a JVM and Python may take to start, on a busy machine */
	SPILL_PER_MS = 100000, /* bytes written and read back: the log does not time a spill */
};

/* Sets FIGURE_OPERATOR_ROWS from the node of the plan that put out the most rows in one task. */
static void measure_busiest_node(struct peers *peers)
{
	const struct node *busiest = NULL;
	int64_t most = 0;
	node_list nodes = work_nodes(&peers->analysis->index, peers->stage);
	EACH (node, nodes) {
		peers_measure_node(peers, *node);
		if (peers->figures[FIGURE_OPERATOR_ROWS].max > most) {
			most = peers->figures[FIGURE_OPERATOR_ROWS].max;
			busiest = *node;
		}
	}
	peers_measure_node(peers, busiest);
}

/*
 * How long a lone task must run to be worth reporting. The less data it had, the longer, since its
 * time may all be start-up. Its output counts too: a task that stops at a limit logs no input.
 */
static int64_t least_long_time(const struct peers *peers)
{
	int64_t rows = 0, least = peers->analysis->min_records;
	for (enum figure figure = 0; figure <= FIGURE_OPERATOR_ROWS; figure++)
		rows = count_max(rows, as_records(figure, peers->figures[figure].max));
	return rows / 100 >= least ? LONG_MS : rows >= least ? 2 * LONG_MS : 2 * WARM_UP_MS;
}

/*
 * Whether AQE can have made one task of this many bytes only around a hot partition. It cuts even
 * partitions at its target size, and goes past that only to take in a run too small to be a task.
 * So in a larger task all but two such runs, one on each side, is a single partition.
 */
static bool is_merged_around_hot_key(const struct peers *peers, double bytes)
{
	double target = peers_packed_size(peers, FIGURE_SHUFFLE_BYTES, bytes);
	double least = peers_least_merged_size(peers);
	if (target <= 0 || bytes <= target + least)
		return false;
	int64_t others = count_max(peers_work(peers, FIGURE_SHUFFLE_BYTES)->partitions - 1, 1);
	return bytes - 2 * least >= HOT_RATIO * 2 * least / (double)others;
}

static void find_one_task(struct peers *peers)
{
	enum figure figure = peers->figures[FIGURE_SHUFFLE_RECORDS].max ? FIGURE_SHUFFLE_RECORDS
	                                                                : FIGURE_INPUT_RECORDS;
	const struct partition *only = peers_largest(peers, figure);
	const struct task *task = only->task;
	int64_t alone = count_min(task_end(task) - peers->others_end, task->milliseconds);
	if (alone < LONG_MS / 2)
		return;
	measure_busiest_node(peers);
	int64_t enough = least_long_time(peers);
	/* In a union, AQE's target depends on the other inputs too. */
	bool hot_key = !peers->others_end && is_merged_around_hot_key(peers, (double)task->bytes);
	if (alone < (peers->branch->size > 1 || hot_key ? enough / 2 : enough))
		return;
	struct problem *problem = peers_add_problem(peers, PROBLEM_ONE_TASK, figure, only);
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
			problem->host = arena_text(peers->analysis->arena, task->host);
}

static void find_straggler(struct peers *peers)
{
	struct partition *slowest = peers_largest(peers, FIGURE_MILLISECONDS);
	if (slowest->task->milliseconds < LONG_MS)
		return;
	struct spread warm = peers_usual_time(peers, false, slowest);
	struct spread cold = peers_usual_time(peers, true, slowest);
	if (!warm.count && !cold.count)
		return;
	int64_t usual = warm.count ? warm.median : cold.median;
	double warm_up = cold.count ? fmax(0, (double)(cold.median - usual)) : WARM_UP_MS;
	struct partition *worst = NULL;
	EACH (peer, peers->all) {
		double expected = peers_input_scale(peers, *peer) * (double)usual;
		double start = (*peer)->cold ? warm_up : 0;
		double delay = (double)(*peer)->task->milliseconds - expected - start;
		/* `hot` now marks stragglers. A skew's hot task is none: data explains it. */
		(*peer)->hot = !(*peer)->hot && delay >= LONG_MS && delay >= start &&
		               delay >= (HOT_RATIO - 1) * expected;
		if ((*peer)->hot &&
		    (!worst || (*peer)->task->milliseconds > worst->task->milliseconds))
			worst = *peer;
	}
	if (!worst)
		return;
	struct problem *problem =
		peers_add_problem(peers, PROBLEM_STRAGGLER, FIGURE_MILLISECONDS, worst);
	peers_set_cost(peers, problem);
	describe_straggler(peers, worst->task, problem);
}

static void find_spill(struct peers *peers)
{
	if (!peers->figures[FIGURE_SPILLED_BYTES].max)
		return;
	struct problem *problem = peers_add_problem(peers, PROBLEM_SPILL, FIGURE_SPILLED_BYTES,
	                                            peers_largest(peers, FIGURE_SPILLED_BYTES));
	int64_t needless = 0;
	EACH (peer, peers->all) {
		const struct task *task = (*peer)->task;
		int64_t bytes = count_max(task->memory_spilled, task->disk_spilled);
		int64_t time = count_min(bytes / SPILL_PER_MS, task->milliseconds / 2);
		problem->tasks += task->disk_spilled > 0;
		problem->delay = count_max(problem->delay, time);
		needless = count_sum(needless, time);
	}
	problem->cost = wall_cost(peers->analysis, needless, problem->delay);
}

static void check_branch_balance(struct peers *peers, bool finished)
{
	peers_choose(peers);
	bool hot_task_missing = !finished && find_unfinished_skew(peers);
	if (!peers->all.count)
		return;
	bool alone = peers->busy == 1 || peers->branch->size == 1;
	if (alone && finished) {
		find_one_task(peers);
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
		end = count_max(end, task_end(partition->task));
	return end;
}

void find_imbalance(struct analysis *analysis, struct attempts attempts)
{
	bool finished = false;
	EACH (stage, attempts) {
		if (stage->lacks_tasks)
			return;
		finished |= stage->succeeded;
	}
	/* AQE cancels a stage that a new plan has no use for. */
	const struct query *query = app_query(analysis->app, attempts.items->query);
	if (!finished && query && query->state == QUERY_SUCCEEDED)
		return;
	struct arena scratch = {0};
	branches all = branches_of(&scratch, attempts);
	int64_t last = 0, second_last = 0;
	EACH (branch, all) {
		int64_t end = branch_end(branch);
		second_last = count_max(second_last, count_min(last, end));
		last = count_max(last, end);
	}
	EACH (branch, all) {
		struct peers peers = {analysis, &scratch, attempts.items, branch};
		peers.others_end = branch_end(branch) == last ? second_last : last;
		check_branch_balance(&peers, finished);
	}
	arena_free(&scratch);
}
