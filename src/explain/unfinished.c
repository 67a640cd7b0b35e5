/*
 * Finds the hot task among those that died or never ran. Such a task may log how much it had
 * read, or nothing at all. But if they read a shuffle, then together they had all that was
 * written to it, less what the finished tasks read. And where AQE merged the shuffle's partitions,
 * it logged the size of each task before any began.
 */
#include <assert.h>
#include <math.h>

#include "explain/peers.h"

struct unfinished {
	struct peers *peers;                   /* the tasks that did finish */
	int count;                             /* 1 or more */
	size_t started;                        /* of those, how many the log has a task for */
	int64_t whole[FIGURE_INPUT_BYTES + 1]; /* what the whole branch had to read; 0 if unknown */
	const int64_t *planned; /* the shuffle bytes that AQE gave each task; or NULL */
};

static int64_t to_count(double value)
{
	return value < (double)INT64_MAX ? (int64_t)fmax(0, value) : INT64_MAX;
}

/* NULL unless each shuffle that the stage reads has a size in the log for each of its tasks. */
static const int64_t *planned_bytes(const struct peers *peers)
{
	const struct app *app = peers->analysis->app;
	const struct query *query = app_query(app, peers->stage->query);
	if (!query || peers->branch->size != peers->stage->planned_tasks)
		return NULL;
	int64_t *planned = NULL;
	node_list nodes = work_nodes(&peers->analysis->index, peers->stage);
	EACH (node, nodes) {
		if ((*node)->kind != NODE_SHUFFLE)
			continue;
		const struct node *reader = plan_parent(query->plan, *node);
		shares sizes = {0};
		if (reader)
			sizes = plan_shares(peers->scratch, app, reader, METRIC_PARTITION_BYTES);
		if (sizes.count != (size_t)peers->branch->size)
			return NULL;
		if (!planned)
			planned = arena_array(peers->scratch, sizes.count, sizeof(*planned));
		for (size_t i = 0; i < sizes.count; i++)
			planned[i] = count_sum(planned[i], sizes.items[i].value);
	}
	return planned;
}

static bool is_planned(const struct unfinished *tasks, enum figure figure)
{
	return tasks->planned && figure == FIGURE_SHUFFLE_BYTES;
}

/* What the partition is known to hold: what its task logged as read, or AQE's size for it. */
static int64_t known_input(const struct unfinished *tasks, const struct partition *partition,
                           enum figure figure)
{
	int64_t read = partition_figure(partition, figure);
	int number = partition->task->partition;
	if (!is_planned(tasks, figure) || number < 0 || number >= tasks->peers->branch->size)
		return read;
	return count_max(read, tasks->planned[number]);
}

/* The task known to have more than any finished one, or else one that failed, or any; or NULL. */
static const struct partition *likeliest_hot(const struct unfinished *tasks, enum figure figure)
{
	const struct peers *peers = tasks->peers;
	const struct partition *likeliest = NULL;
	int64_t strongest = -1;
	EACH (partition, peers->branch->partitions) {
		int64_t known = known_input(tasks, partition, figure);
		int64_t evidence = known > peers->figures[figure].max ? count_sum(known, 1)
		                                                      : partition->failed;
		if (!partition->task->succeeded && evidence > strongest) {
			strongest = evidence;
			likeliest = partition;
		}
	}
	return likeliest;
}

/*
 * The least that the largest unfinished task must have had of what is still unread: their mean. If
 * over half would be left when the others got as much as any finished task, it had all of that.
 */
static int64_t most_unread(const struct unfinished *tasks, enum figure figure)
{
	/* If only empty tasks finished, nothing says that the rest are uneven among themselves. */
	if (!tasks->peers->all.count || (!tasks->peers->busy && tasks->count > 1))
		return 0;
	const struct spread *read = &tasks->peers->figures[figure];
	double unread = (double)tasks->whole[figure] - read->total;
	double beyond_usual = unread - (tasks->count - 1) * (double)read->max;
	return to_count(fmax(unread / tasks->count, beyond_usual >= unread / 2 ? beyond_usual : 0));
}

/* The figure as it would have been had they all finished, as far as the log tells. */
static struct spread estimate(const struct unfinished *tasks, enum figure figure)
{
	const struct peers *peers = tasks->peers;
	const struct partition *likeliest = likeliest_hot(tasks, figure);
	struct spread spread = peers->figures[figure];
	int64_t most = count_max(most_unread(tasks, figure),
	                         likeliest ? known_input(tasks, likeliest, figure) : 0);
	spread.max = count_max(spread.max, most);
	spread.total = fmax((double)tasks->whole[figure], spread.total + (double)most);
	if (is_planned(tasks, figure))
		spread.median = spread_of(tasks->planned, (size_t)peers->branch->size).median;
	else if (!peers->busy)
		spread.median = to_count(spread.total - (double)most) / (peers->branch->size - 1);
	return spread;
}

static bool is_skewed(const struct unfinished *tasks, enum figure figure)
{
	const struct peers *peers = tasks->peers;
	const struct spread *finished = &peers->figures[figure];
	/* Small tasks finish first, so with no total their median counts only if most did. */
	if (!tasks->whole[figure] && (peers->busy <= tasks->started || !finished->median))
		return false;
	struct spread all = estimate(tasks, figure);
	/* With no other task's size known, only one with most of the data is sure to be hot. */
	if (!peers->busy && !is_planned(tasks, figure) && (double)all.max <= all.total / 2)
		return false;
	return all.max > finished->max &&
	       as_records(figure, all.max) >= peers->analysis->min_records &&
	       (double)all.max >= peers->analysis->hot_ratio * (double)all.median;
}

static void add_skew(const struct unfinished *tasks, enum figure figure)
{
	struct peers *peers = tasks->peers;
	const struct partition *likeliest = likeliest_hot(tasks, figure);
	assert(likeliest || peers->all.count);
	struct problem *problem = peers_add_problem(
		peers, figure <= FIGURE_SHUFFLE_BYTES ? PROBLEM_SHUFFLE_SKEW : PROBLEM_SCAN_SKEW,
		figure, likeliest ? likeliest : peers->all.items[0]);
	problem->figures[figure] = estimate(tasks, figure);
	problem->tasks = 1;
	problem->inferred = true;
	problem->hot_task_failed = likeliest && likeliest->failed;
	/* If the log has no end for any unfinished task, the hot one ran until the log stopped. */
	problem->cost = likeliest ? likeliest->task->milliseconds
	                          : count_max(0, peers->analysis->app->last_task -
	                                                 peers->all.items[0]->task->launched);

	/* The remedies need its bytes, which a reader of files counts only now and then. */
	struct spread *bytes = &problem->figures[figure_bytes(figure)];
	*bytes = estimate(tasks, figure_bytes(figure));
	if (!tasks->whole[figure])
		bytes->max =
			count_max(bytes->max, to_count((double)bytes->median *
		                                       explain_ratio(&problem->figures[figure])));
}

bool find_unfinished_skew(struct peers *peers)
{
	struct unfinished tasks = {peers, peers->branch->size};
	EACH (partition, peers->branch->partitions) {
		tasks.count -= partition->task->succeeded;
		tasks.started += !partition->task->succeeded;
	}
	if (tasks.count < 1 || peers->branch->size < 2 || !peers->branch->partitions.count)
		return false;
	/* What is unread of a partition that AQE split is shared among its pieces. */
	const struct work *work = peers_work(peers, FIGURE_SHUFFLE_BYTES);
	if (work->kind == WORK_JOIN && work->join.split.verdict == SPLIT_DONE)
		return false;
	branch_shuffled(peers->analysis->app, peers->stage, peers->branch,
	                &tasks.whole[FIGURE_SHUFFLE_RECORDS], &tasks.whole[FIGURE_SHUFFLE_BYTES]);
	tasks.planned = planned_bytes(peers);
	/* A task that AQE filled to its size is not hot, however small the leftover is. */
	struct spread bytes = estimate(&tasks, FIGURE_SHUFFLE_BYTES);
	double packed = peers_packed_size(peers, FIGURE_SHUFFLE_BYTES, bytes.total);
	if (packed > 0 && (double)bytes.max <= packed)
		return false;
	for (enum figure figure = 0; figure <= FIGURE_INPUT_BYTES; figure++)
		if (is_skewed(&tasks, figure)) {
			add_skew(&tasks, figure);
			return true;
		}
	return false;
}
