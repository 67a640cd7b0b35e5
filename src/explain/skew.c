/* Finds the tasks that had far more data than their peers, in what they read or what they made. */
#include "explain/peers.h"

enum { NOTICEABLE_MS = 100 }; /* a shorter delay is not worth a search of the plan */

/* It must have a tenth of the maximum too, or beside a median of 0 every busy task would be hot. */
static bool is_hot(const struct peers *peers, enum figure figure, const struct partition *partition)
{
	const struct spread *spread = &peers->figures[figure];
	int64_t value = partition_figure(partition, figure);
	return (double)value >= peers->analysis->hot_ratio * (double)spread->median &&
	       value > spread->median && value >= spread->max / 10;
}

/* Whether the large tasks are the rule, and the small ones what was left over. */
static bool large_is_usual(const struct peers *peers, enum figure figure)
{
	size_t large = 0, count = peers->all.count, slots = (size_t)peers->analysis->slots;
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

	if (figure > FIGURE_INPUT_BYTES)
		return false;
	/* Spark filled tasks to its target size, and the last got what was left. */
	enum figure bytes = figure_bytes(figure);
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
	if (ratio < peers->analysis->hot_ratio || spread->max == spread->median ||
	    as_records(figure, spread->max) < peers->analysis->min_records)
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
	peers_set_cost(peers, problem);
	return problem;
}

/* The node whose output is most skewed, the deepest of equals. It sets FIGURE_OPERATOR_ROWS. */
static const struct node *most_skewed_node(struct peers *peers)
{
	const struct node *worst = NULL;
	int64_t most = 0;
	node_list nodes = work_nodes(&peers->analysis->index, peers->stage);
	EACH (node, nodes) {
		peers_measure_node(peers, *node);
		const struct spread *rows = &peers->figures[FIGURE_OPERATOR_ROWS];
		if (rows->max - rows->median >= most && skew_in(peers, FIGURE_OPERATOR_ROWS)) {
			most = rows->max - rows->median;
			worst = *node;
		}
	}
	peers_measure_node(peers, worst);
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
	/* A task that read more puts out more: a skew of its own only if it multiplied rows. */
	const struct spread *out = &peers->figures[figure];
	const struct partition *hot = peers_largest(peers, figure);
	double scale = peers_input_scale(peers, hot);
	if ((scale > 1.5 && explain_ratio(out) < 2 * scale) ||
	    (scale >= HOT_RATIO && out->max / HOT_RATIO < partition_read(hot, figure)))
		return;
	struct problem *problem = add_skew(peers, PROBLEM_OUTPUT_SKEW, figure);
	if (node)
		problem->work = work_of_node(peers->analysis->arena, &peers->analysis->index,
		                             peers->stage, node);
}

/* Whether the hot task's excess is a large share of all that the application read. */
static bool is_dominant(const struct analysis *analysis, const struct problem *problem)
{
	bool batched = problem->work->kind == WORK_RDD && figure_is_bytes(problem->figure);
	enum figure figure = batched ? FIGURE_SHUFFLE_BYTES : FIGURE_SHUFFLE_RECORDS;
	const struct spread *read = &problem->figures[figure];
	return explain_ratio(read) >= analysis->hot_ratio &&
	       as_records(figure, read->max) >= analysis->min_records &&
	       (double)(read->max - read->median) >=
	               (batched ? analysis->bytes : analysis->records) / 10;
}

void find_skew(struct peers *peers)
{
	enum figure input = most_skewed(peers, FIGURE_SHUFFLE_RECORDS, FIGURE_INPUT_BYTES);
	if (input <= FIGURE_SHUFFLE_BYTES) {
		struct problem *problem = add_skew(peers, PROBLEM_SHUFFLE_SKEW, input);
		problem->dominant = is_dominant(peers->analysis, problem);
	} else if (input != FIGURE_COUNT) {
		add_skew(peers, PROBLEM_SCAN_SKEW, input);
	}
	find_output_skew(peers);
}
