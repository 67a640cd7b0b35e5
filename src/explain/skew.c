/* Finds the tasks that had far more data than their peers, in what they read or what they made. */
#include <math.h>

#include "explain/peers.h"

enum { NOTICEABLE_MS = 100 }; /* no plan's metrics are searched for the cause of less */

/* Beside a median of nothing, every task with any data would be hot. */
static bool is_hot(const struct peers *peers, enum figure figure, const struct partition *partition)
{
	const struct spread *spread = &peers->figures[figure];
	int64_t value = partition_figure(partition, figure);
	return (double)value >= peers->inquiry->hot_ratio * (double)spread->median &&
	       value > spread->median && value >= spread->max / 10;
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
	/* AQE has cut a hot partition into enough pieces. */
	if (figure <= FIGURE_SHUFFLE_BYTES && large >= slots && large > 1) {
		const struct work *work = peers_work(peers, figure);
		if (work->kind == WORK_JOIN && work->join.pieces >= (int64_t)large)
			return true;
	}

	enum figure bytes = figure_is_bytes(figure) ? figure : figure + 1;
	bool only_last =
		large == peers->busy - 1 && !is_hot(peers, figure, peers->all.items[count - 1]);
	return (only_last || (large >= slots && large > 1)) && peers->figures[bytes].max &&
	       (double)peers->figures[bytes].max <=
	               peers_packed_size(peers, bytes, peers->figures[bytes].total);
}

/* The figure's ratio if that makes a skew, or else 0. */
static double skew_in(const struct peers *peers, enum figure figure)
{
	const struct spread *spread = &peers->figures[figure];
	double ratio = explain_ratio(spread);
	if (ratio < peers->inquiry->hot_ratio || spread->max == spread->median ||
	    as_records(figure, spread->max) < peers->inquiry->min_records)
		return 0;
	/* A minor input, or an operator that few rows reach, can't be what held the task up. */
	bool minor = spread->max < partition_read(peers_largest(peers, figure), figure) / 10;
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

static struct problem *add_skew(struct peers *peers, enum problem_kind kind, enum figure figure)
{
	EACH (peer, peers->all)
		(*peer)->hot = is_hot(peers, figure, *peer);
	struct problem *problem =
		peers_add_problem(peers, kind, figure, peers_largest(peers, figure));
	peers_charge(peers, problem);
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
	peers_measure(peers, FIGURE_OPERATOR_ROWS);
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
	const struct partition *hot = peers_largest(peers, figure);
	double scale = peers_input_scale(peers, hot);
	if ((scale > 1.5 && explain_ratio(out) < 2 * scale) ||
	    (scale >= HOT_RATIO && out->max / HOT_RATIO < partition_read(hot, figure)))
		return;
	struct problem *problem = add_skew(peers, PROBLEM_OUTPUT_SKEW, figure);
	if (node)
		problem->work = work_of_node(peers->inquiry->arena, &peers->inquiry->index,
		                             peers->stage, node);
}

void find_skew(struct peers *peers)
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
 * The most that one of the `left` unfinished tasks had: their mean at least, and more if the
 * rest were like those that finished.
 */
static int64_t unfinished_most(const struct spread *read, int64_t written, double left)
{
	double unread = (double)written - read->total;
	double beyond = unread - (left - 1) * (double)read->max;
	double most = fmax(0, fmax(unread / left, beyond >= unread / 2 ? beyond : 0));
	return most < (double)INT64_MAX ? (int64_t)most : INT64_MAX;
}

static void add_unfinished_skew(struct peers *peers, enum figure figure, int64_t most,
                                int64_t written)
{
	const struct partition *suspect = peers->all.items[0];
	EACH (partition, peers->branch->partitions)
		if (!partition->task->succeeded &&
		    (suspect->task->succeeded || partition->failed > suspect->failed))
			suspect = partition;
	struct problem *problem = peers_add_problem(peers, PROBLEM_SHUFFLE_SKEW, figure, suspect);
	const struct task *task = suspect->task;
	problem->figures[figure].max = most;
	problem->figures[figure].total = (double)written;
	problem->tasks = 1;
	problem->inferred = true;
	problem->hot_task_failed = !task->succeeded && suspect->failed;
	/* With no task to blame, the hot one still ran when the log stopped. */
	problem->cost = task->succeeded
	                        ? count_sum(peers->inquiry->app->last_task - task->launched, 0)
	                        : task->milliseconds;
}

bool find_unfinished_skew(struct peers *peers)
{
	double left = peers->branch->size;
	EACH (partition, peers->branch->partitions)
		left -= partition->task->succeeded;
	/* Beside nothing but empty tasks, several that are left may well be even. */
	if (left < 1 || !peers->all.count || (!peers->busy && left > 1))
		return false;
	int64_t written[2];
	branch_shuffled(peers->inquiry->app, peers->stage, peers->branch, written);
	const struct spread *bytes = &peers->figures[FIGURE_SHUFFLE_BYTES];
	double packed = peers_packed_size(peers, FIGURE_SHUFFLE_BYTES,
	                                  (double)written[FIGURE_SHUFFLE_BYTES]);
	if (packed > 0 &&
	    (double)unfinished_most(bytes, written[FIGURE_SHUFFLE_BYTES], left) <= packed)
		return false;
	for (enum figure figure = 0; figure <= FIGURE_SHUFFLE_BYTES; figure++) {
		const struct spread *read = &peers->figures[figure];
		int64_t most = unfinished_most(read, written[figure], left);
		if (most > read->max && as_records(figure, most) >= peers->inquiry->min_records &&
		    (double)most >= peers->inquiry->hot_ratio * (double)read->median) {
			add_unfinished_skew(peers, figure, most, written[figure]);
			return true;
		}
	}
	return false;
}
