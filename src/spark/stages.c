/* The events of stages. */
#include <stdlib.h>

#include "base/limits.h"
#include "spark/reader.h"

static int64_t stage_key(int id, int attempt)
{
	return (int64_t)id << 32 | attempt;
}

struct stage *stages_find(struct reader *reader, struct span event)
{
	struct app *app = reader->app;
	int id = 0, attempt = 0;
	if (!event_natural(event, "Stage ID", &id))
		return NULL;
	event_natural(event, "Stage Attempt ID", &attempt);
	size_t place = ids_find(&reader->stages, stage_key(id, attempt));
	if (place)
		return &app->stages.items[place - 1];
	const struct stage_info *info = stage_info_read(reader, id, event);
	const struct job *job = app_job(app, info->job);
	if (!job && app->jobs.count)
		job = &app->jobs.items[app->jobs.count - 1];
	struct stage *stage = VEC_PUSH(&app->arena, &app->stages);
	*stage = (struct stage){.id = id,
	                        .attempt = attempt,
	                        .job = info->job,
	                        .query = job ? job->query : NO_QUERY,
	                        .info = info,
	                        .error = ""};
	ids_put(&reader->arena, &reader->stages, stage_key(id, attempt), app->stages.count);
	return stage;
}

const struct stage *stages_first_attempt(const struct reader *reader, int id)
{
	size_t place = ids_find(&reader->stages, stage_key(id, 0));
	return place ? &reader->app->stages.items[place - 1] : NULL;
}

bool stages_submitted(struct reader *reader, struct span event)
{
	struct stage *stage = stages_find(reader, event);
	if (!stage)
		return false;
	stage->query = NO_QUERY;
	event_integer(event, "spark.sql.execution.id", &stage->query);
	event_integer(event, "Submission Time", &stage->started);
	return event_natural(event, "Number of Tasks", &stage->planned_tasks);
}

static int compare_metrics(const void *left, const void *right)
{
	const struct node_metric *a = left, *b = right;
	return ORDER(a->accumulator, b->accumulator);
}

/* Spark quotes the values of operators' metrics, and not those of its own. */
static void take_metrics(struct reader *reader, struct stage *stage, struct span event)
{
	struct scan scan = event_field(event, "Accumulables");
	stage->metrics.count = 0;
	for (scan_array(&scan); scan_item(&scan) && stage->metrics.count < LIMIT_PLAN_NODES;) {
		struct span object = scan_skip(&scan);
		int64_t id = 0;
		struct scan value = event_field(object, "Value");
		if (scan_peek(&value) == SCAN_STRING && event_integer(object, "ID", &id))
			*VEC_PUSH(&reader->app->arena, &stage->metrics) =
				(struct node_metric){texts_field(reader, object, "Name"), id};
	}
	VEC_SORT(&stage->metrics, compare_metrics);
}

bool stages_completed(struct reader *reader, struct span event)
{
	struct stage *stage = stages_find(reader, event);
	if (!stage)
		return false;
	stage_info_read(reader, stage->id, event);
	const struct job *job = app_job(reader->app, stage->job);
	if (job && job->needs_metrics)
		take_metrics(reader, stage, event);
	struct scan failure = event_field(event, "Failure Reason");
	stage->failed = scan_peek(&failure) == SCAN_STRING;
	stage->succeeded = !stage->failed;
	if (stage->failed)
		stage->error = texts_first_line(reader, event, "Failure Reason");
	event_integer(event, "Submission Time", &stage->started);
	event_integer(event, "Completion Time", &stage->ended);
	return event_natural(event, "Number of Tasks", &stage->planned_tasks);
}

static int compare_tasks(const void *left, const void *right)
{
	const struct task *a = left, *b = right;
	return a->index != b->index ? ORDER(a->index, b->index) : ORDER(a->order, b->order);
}

static int compare_stages(const void *left, const void *right)
{
	const struct stage *a = left, *b = right;
	return ORDER(stage_key(a->id, a->attempt), stage_key(b->id, b->attempt));
}

/* How many of its indexes have a success with metrics. */
static int64_t tasks_done(const struct stage *stage)
{
	int64_t done = 0;
	int latest = -1;
	EACH (task, stage->tasks) {
		if (task->succeeded && task->measured && task->index != latest) {
			latest = task->index;
			done++;
		}
	}
	return done;
}

void stages_finish(struct reader *reader)
{
	struct app *app = reader->app;
	VEC_SORT(&app->stages, compare_stages);
	const struct stage *first = NULL;
	int64_t done_by_all = 0;
	EACH (stage, app->stages) {
		if (!first || first->id != stage->id) {
			first = stage;
			done_by_all = 0;
		}
		VEC_SORT(&stage->tasks, compare_tasks);
		int64_t done = tasks_done(stage);
		done_by_all += done;
		/*
		 * A stage's end is inferred from its tasks: StageCompleted may be missing, and a
		 * task of an earlier attempt may finish the last partition.
		 */
		if (!stage->failed && stage->planned_tasks && done >= stage->planned_tasks)
			stage->succeeded = true;
		stage->lacks_tasks = stage->succeeded && done < stage->planned_tasks &&
		                     !(first->failed && done_by_all >= first->planned_tasks);
		if (stage->lacks_tasks)
			*VEC_PUSH(&app->arena, &app->lacking) = stage;
		stage->overlaps = stage != first && done_by_all > first->planned_tasks;
	}
}

const struct stage *app_stage(const struct app *app, int id)
{
	size_t low = 0, high = app->stages.count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (app->stages.items[middle].id <= id)
			low = middle + 1;
		else
			high = middle;
	}
	return low && app->stages.items[low - 1].id == id ? &app->stages.items[low - 1] : NULL;
}

static int compare_partitions(const void *left, const void *right)
{
	const struct task *const *a = left, *const *b = right;
	return ORDER((*a)->partition, (*b)->partition);
}

task_list stage_tasks(struct arena *arena, const struct app *app, const struct stage *stage)
{
	task_list tasks = {0};
	struct ids counted = {0};
	for (size_t i = (size_t)(stage - app->stages.items) + 1;
	     i > 0 && app->stages.items[i - 1].id == stage->id; i--) {
		const struct stage *attempt = &app->stages.items[i - 1];
		EACH (task, attempt->tasks) {
			int64_t key = task->partition == NOT_LOGGED
			                      ? stage_key(attempt->attempt, task->index)
			                      : task->partition;
			if (task->succeeded && !ids_put(arena, &counted, key, 1))
				*VEC_PUSH(arena, &tasks) = task;
		}
	}
	if (stage->attempt)
		VEC_SORT(&tasks, compare_partitions);
	return tasks;
}

struct stage_totals stage_totals(const struct app *app, const struct stage *stage)
{
	struct stage_totals totals = {0};
	struct arena scratch = {0};
	task_list tasks = stage_tasks(&scratch, app, stage);
	EACH (item, tasks) {
		const struct task *task = *item;
		totals.input_records = count_sum(totals.input_records, task->input_records);
		totals.shuffle_records_written =
			count_sum(totals.shuffle_records_written, task->shuffle_records_written);
		totals.output_records = count_sum(totals.output_records, task->output_records);
		totals.output_bytes = count_sum(totals.output_bytes, task->output_bytes);
	}
	arena_free(&scratch);
	return totals;
}
