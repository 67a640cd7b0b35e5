#include "explain/peers.h"

#include <math.h>

#define SQL "spark.sql."
#define MERGING SQL "adaptive.coalescePartitions."

static void measure(struct peers *peers, enum figure figure)
{
	for (size_t i = 0; i < peers->all.count; i++)
		peers->values[i] = partition_figure(peers->all.items[i], figure);
	peers->figures[figure] = spread_of(peers->values, peers->all.count);
}

/* An empty partition is a peer only where it left a slot idle that the others could have used. */
void peers_choose(struct peers *peers)
{
	size_t slots = (size_t)peers->analysis->slots, idle = 0;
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

void peers_measure_node(struct peers *peers, const struct node *node)
{
	struct arena scratch = {0};
	struct ids rows = {0};
	shares all =
		node ? plan_shares(&scratch, peers->analysis->app, node, METRIC_ROWS) : (shares){0};
	EACH (share, all)
		if (share->stage == peers->stage->id && share->value > 0)
			ids_put(&scratch, &rows, share->partition, (size_t)share->value);
	EACH (peer, peers->all)
		(*peer)->operator_rows = (int64_t)ids_find(&rows, (*peer)->task->partition);
	measure(peers, FIGURE_OPERATOR_ROWS);
	arena_free(&scratch);
}

struct partition *peers_largest(const struct peers *peers, enum figure figure)
{
	EACH (peer, peers->all)
		if (partition_figure(*peer, figure) == peers->figures[figure].max)
			return *peer;
	return NULL;
}

const struct work *peers_work(const struct peers *peers, enum figure figure)
{
	const struct partition *largest = peers_largest(peers, figure);
	return work_of_stage(peers->scratch, &peers->analysis->index, peers->stage,
	                     largest ? largest->task->partition : ANY_PARTITION);
}

double peers_input_scale(const struct peers *peers, const struct partition *partition)
{
	double scale = 1;
	for (enum figure figure = 0; figure <= FIGURE_INPUT_BYTES; figure++) {
		int64_t value = partition_figure(partition, figure),
			median = peers->figures[figure].median;
		if (as_records(figure, value) >= peers->analysis->min_records &&
		    value >= partition_read(partition, figure) / 10)
			scale = fmax(scale, (double)value / (double)(median ? median : 1));
	}
	return scale;
}

struct spread peers_usual_time(struct peers *peers, bool cold, const struct partition *except)
{
	size_t count = 0;
	EACH (peer, peers->all)
		if (!(*peer)->hot && (*peer)->cold == cold && *peer != except)
			peers->values[count++] = (*peer)->task->milliseconds;
	return spread_of(peers->values, count);
}

/* How many tasks Spark aims at, which `key` may set. */
static double parallelism(const struct peers *peers, const struct settings *settings,
                          const char *key)
{
	const char *set = settings_explicit(settings, key);
	set = set ? set : settings_explicit(settings, "spark.default.parallelism");
	int64_t tasks = 0;
	return set && number_integer(span_of(set), &tasks) && tasks > 0 ? (double)tasks
	                                                                : peers->analysis->slots;
}

double peers_packed_size(const struct peers *peers, enum figure bytes, double total)
{
	assert(bytes == FIGURE_SHUFFLE_BYTES || bytes == FIGURE_INPUT_BYTES);
	const struct query *query = app_query(peers->analysis->app, peers->stage->query);
	if (!query || total <= 0)
		return 0;
	const double slack = 1.2; /* for a reader that goes past its split, or AQE's last merge */
	const struct settings *settings = &query->settings;
	const struct work *work = peers_work(peers, bytes);
	double share = total / parallelism(peers, settings,
	                                   bytes == FIGURE_INPUT_BYTES ? SQL "files.minPartitionNum"
	                                                               : MERGING "minPartitionNum");
	if (bytes == FIGURE_INPUT_BYTES) {
		if (work->kind == WORK_CACHE)
			return 0;
		return slack *
		       fmin(settings_number(settings, SQL "files.maxPartitionBytes"),
		            fmax(settings_number(settings, SQL "files.openCostInBytes"), share));
	}
	if (!work->merged || !settings_since(settings, 300))
		return 0;
	double advisory = settings_number(settings, SQL "adaptive.advisoryPartitionSizeInBytes");
	if (!settings_since(settings, 302))
		return slack * fmin(advisory, share);
	if (settings_flag(settings, MERGING "parallelismFirst"))
		advisory = fmin(advisory, share);
	return slack * fmax(advisory, peers_least_merged_size(peers));
}

double peers_least_merged_size(const struct peers *peers)
{
	const struct query *query = app_query(peers->analysis->app, peers->stage->query);
	return query ? settings_number(&query->settings, MERGING "minPartitionSize") : 0;
}

struct problem *peers_add_problem(struct peers *peers, enum problem_kind kind, enum figure figure,
                                  const struct partition *worst)
{
	struct analysis *analysis = peers->analysis;
	int64_t *chart = arena_array(analysis->arena, peers->all.count + 1, sizeof(*chart));
	for (size_t i = 0; i < peers->all.count; i++)
		chart[i] = partition_figure(peers->all.items[i], figure);
	struct problem *problem = VEC_PUSH(analysis->arena, analysis->found);
	*problem = (struct problem){
		.kind = kind,
		.stage = worst->stage->id,
		.attempt = worst->stage->attempt,
		.work = work_of_stage(analysis->arena, &analysis->index, worst->stage,
	                              worst->task->partition),
		.figure = figure,
		.chart = chart,
		.branch_tasks = peers->branch->size,
		.empty_tasks = peers->busy < (size_t)peers->branch->size,
	};
	memcpy(problem->figures, peers->figures, sizeof(problem->figures));
	return problem;
}

void peers_set_cost(struct peers *peers, struct problem *problem)
{
	struct spread warm = peers_usual_time(peers, false, NULL);
	struct spread cold = peers_usual_time(peers, true, NULL);
	int64_t usual_warm = warm.count ? warm.median : cold.median;
	int64_t usual_cold = count_max(cold.median, warm.median);
	int64_t needless = 0, hot_end = 0, others_end = peers->others_end;
	EACH (peer, peers->all) {
		const struct task *task = (*peer)->task;
		if (!(*peer)->hot) {
			others_end = count_max(others_end, task_end(task));
			continue;
		}
		int64_t delay = task->milliseconds - ((*peer)->cold ? usual_cold : usual_warm);
		hot_end = count_max(hot_end, task_end(task));
		needless = count_sum(needless, delay);
		problem->delay = count_max(problem->delay, delay);
		problem->tasks++;
		problem->hot_task_failed |= (*peer)->failed;
	}
	problem->cost = count_min(wall_cost(peers->analysis, needless, hot_end - others_end),
	                          problem->delay);
}
