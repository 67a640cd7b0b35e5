/* Every finding, and the figures of every stage. */
#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "explain/report.h"

static const char *const balance_names[] = {
	[BALANCE_SMALL] = "small",         [BALANCE_EVEN] = "even",
	[BALANCE_ONE_TASK] = "one-task",   [BALANCE_UNKNOWN] = "unknown",
	[BALANCE_STRAGGLER] = "straggler", [BALANCE_SKEWED] = "skewed",
	[BALANCE_COSTLY] = "costly",
};

static const char *const work_names[] = {
	[WORK_UNKNOWN] = "unknown",
	[WORK_RDD] = "rdd",
	[WORK_CACHE] = "cache",
	[WORK_SCAN] = "scan",
	[WORK_REPARTITION] = "repartition",
	[WORK_SORT] = "sort",
	[WORK_AGGREGATE] = "aggregate",
	[WORK_GROUP_FUNCTION] = "group-function",
	[WORK_WINDOW] = "window",
	[WORK_JOIN] = "join",
	[WORK_EXPANSION] = "expansion",
	[WORK_FILTER] = "filter",
};

static const char *const figure_names[] = {
	[FIGURE_SHUFFLE_RECORDS] = "shuffle_records", [FIGURE_SHUFFLE_BYTES] = "shuffle_bytes",
	[FIGURE_INPUT_RECORDS] = "input_records",     [FIGURE_INPUT_BYTES] = "input_bytes",
	[FIGURE_WRITTEN_RECORDS] = "written_records", [FIGURE_WRITTEN_BYTES] = "written_bytes",
	[FIGURE_OPERATOR_ROWS] = "operator_rows",     [FIGURE_SPILLED_BYTES] = "spilled_bytes",
	[FIGURE_MILLISECONDS] = "milliseconds",
};

/* What writing one app needs. */
struct writer {
	struct words words;
	const struct explanation *explanation;
	const struct diagnosis *app;
};

static void add_text(struct writer *writer, cJSON *object, const char *key, const char *text)
{
	cJSON_AddStringToObject(object, key, words_visible(&writer->words, text, SIZE_MAX));
}

static void add_lines(cJSON *object, const char *key, strings lines)
{
	cJSON *array = cJSON_AddArrayToObject(object, key);
	EACH (line, lines)
		cJSON_AddItemToArray(array, cJSON_CreateString(*line));
}

static void add_spread(cJSON *object, const struct spread *spread)
{
	json_add_integer(object, "max", spread->max);
	json_add_integer(object, "median", spread->median);
	if (spread->median)
		cJSON_AddNumberToObject(object, "ratio", round(explain_ratio(spread) * 100) / 100);
	else
		cJSON_AddNullToObject(object, "ratio");
}

/* A figure that the log does not give is left out. */
static void add_known(cJSON *object, const char *key, int64_t figure)
{
	if (figure)
		json_add_integer(object, key, figure);
}

static void add_join(cJSON *object, const struct join_work *join)
{
	const struct split *split = &join->split;
	cJSON_AddStringToObject(object, "type", join->type);
	cJSON_AddStringToObject(object, "aqe", split_verdict_names[split->verdict]);
	cJSON_AddStringToObject(object, "side", split->side ? "right" : "left");
	add_known(object, "map_tasks", split->map_tasks);
	add_known(object, "largest_bytes", split->largest_bytes);
	add_known(object, "median_bytes", split->median_bytes);
	cJSON_AddBoolToObject(object, "coalesced", split->merged);
	add_known(object, "threshold_bytes", split->threshold_bytes);
	add_known(object, "advisory_bytes", split->advisory_bytes);
	cJSON_AddNumberToObject(object, "factor", split->factor);
	add_known(object, "skewed_partitions", join->skewed_partitions);
	add_known(object, "pieces", join->pieces);
	add_known(object, "other_side_bytes", join->other_bytes);
}

static void add_work(struct writer *writer, cJSON *object, const struct work *work)
{
	cJSON_AddStringToObject(object, "work", work_names[work->kind]);
	add_text(writer, object, "operator", work->operation);
	add_text(writer, object, "key", work->key);
}

static void add_finding(struct writer *writer, cJSON *object, const struct problem *problem)
{
	cJSON_AddStringToObject(object, "code", problem_code(problem));
	if (problem->stage == NO_STAGE) {
		cJSON_AddNullToObject(object, "stage");
	} else {
		json_add_integer(object, "stage", problem->stage);
		json_add_integer(object, "attempt", problem->attempt);
		add_work(writer, object, problem->work);
	}
	json_add_integer(object, "cost_ms", problem->cost);
	add_known(object, "tasks", problem->tasks);
	if (problem->error) {
		add_text(writer, object, "error", problem->error);
	} else {
		cJSON_AddStringToObject(object, "measure", figure_names[problem->figure]);
		add_spread(object, &problem->figures[problem->figure]);
		cJSON_AddBoolToObject(object, "inferred", problem->inferred);
	}
	if (writer->explanation->max_skew > 0)
		cJSON_AddBoolToObject(object, "over_max_skew",
		                      explain_fails_gate(writer->explanation, problem));
	add_lines(object, "verdict", say_problem(&writer->words, problem));
	cJSON *array = cJSON_AddArrayToObject(object, "remedies");
	remedies all = remedies_for(&writer->words, writer->app, problem);
	EACH (remedy, all) {
		cJSON *own = json_push_object(array);
		cJSON_AddStringToObject(own, "code", remedy->code);
		cJSON_AddStringToObject(own, "message", remedy->text);
	}
}

static void add_stage(struct writer *writer, cJSON *object, const struct stage_summary *stage)
{
	const struct work *work = stage->work;
	json_add_integer(object, "stage", stage->id);
	json_add_integer(object, "attempt", stage->attempt);
	json_add_integer(object, "tasks", (int64_t)stage->records.count);
	add_spread(object, &stage->records);
	add_spread(cJSON_AddObjectToObject(object, "bytes"), &stage->bytes);
	add_spread(cJSON_AddObjectToObject(object, "milliseconds"), &stage->milliseconds);
	cJSON_AddBoolToObject(object, "complete", stage->finished && !stage->lacks_tasks);
	cJSON_AddStringToObject(object, "balance", balance_names[stage->balance]);
	add_work(writer, object, work);
	if (stage->query != NO_QUERY)
		json_add_integer(object, "query", stage->query);
	if (work->kind == WORK_JOIN)
		add_join(cJSON_AddObjectToObject(object, "join"), &work->join);
	if (work->partly_aggregated) {
		cJSON *partial = cJSON_AddObjectToObject(object, "partial_aggregate");
		add_known(partial, "rows_in", work->partial_in);
		add_known(partial, "rows_out", work->partial_out);
	}
	add_lines(object, "verdict", say_stage(&writer->words, stage));
	cJSON *array = cJSON_AddArrayToObject(object, "remedies");
	remedies all = stage->problem ? remedies_for(&writer->words, writer->app, stage->problem)
	                              : (remedies){0};
	EACH (remedy, all)
		cJSON_AddItemToArray(array, cJSON_CreateString(remedy->text));
	if (writer->explanation->max_skew > 0)
		cJSON_AddBoolToObject(object, "over_max_skew", stage->fails_gate);
}

/* A stage that could not be judged, or has one task, is no more uneven than an even one. */
static enum balance rank(const struct stage_summary *stage)
{
	bool plain = stage->balance == BALANCE_ONE_TASK || stage->balance == BALANCE_UNKNOWN;
	return plain ? BALANCE_EVEN : stage->balance;
}

static int compare_most_uneven_first(const void *left, const void *right)
{
	const struct stage_summary *a = *(const struct stage_summary *const *)left,
				   *b = *(const struct stage_summary *const *)right;
	if (rank(a) != rank(b))
		return ORDER(rank(b), rank(a));
	if (a->imbalance != b->imbalance)
		return ORDER(b->imbalance, a->imbalance);
	return a->records.max != b->records.max ? ORDER(b->records.max, a->records.max)
	                                        : ORDER(a, b);
}

static void add_stages(struct writer *writer, cJSON *object)
{
	cJSON *shuffles = cJSON_AddArrayToObject(object, "stages");
	cJSON *timeline = cJSON_AddArrayToObject(object, "timeline");
	stage_list readers = {0};
	EACH (stage, writer->app->stages) {
		cJSON *own = json_push_object(timeline);
		json_add_integer(own, "stage", stage->id);
		json_add_integer(own, "attempt", stage->attempt);
		json_add_integer(own, "start_ms", stage->period.start);
		json_add_integer(own, "ms", stage->period.length);
		json_add_integer(own, "slowest_task_ms", stage->slowest_task.length);
		if (stage->records.max)
			*VEC_PUSH(&writer->words.arena, &readers) = stage;
	}
	VEC_SORT(&readers, compare_most_uneven_first);
	EACH (stage, readers)
		add_stage(writer, json_push_object(shuffles), *stage);
}

static void add_app(struct writer *writer, cJSON *object)
{
	const struct diagnosis *app = writer->app;
	add_text(writer, object, "name", app->name);
	add_text(writer, object, "id", app->id);
	if (*app->attempt)
		add_text(writer, object, "attempt", app->attempt);
	add_text(writer, object, "log", app->log);
	cJSON_AddBoolToObject(object, "ended", app->ended);
	cJSON_AddBoolToObject(object, "complete", !app->incomplete);
	if (app->damage) {
		cJSON *damage = cJSON_AddObjectToObject(object, "damage");
		cJSON_AddStringToObject(damage, "code", app->damage->wording->code);
		cJSON_AddStringToObject(damage, "message", words_say(&writer->words, *app->damage));
	}
	json_add_integer(object, "wall_ms", app->wall_time);
	json_add_integer(object, "stage_ms", app->stage_time);
	cJSON *findings = cJSON_AddArrayToObject(object, "findings");
	EACH (problem, app->problems)
		add_finding(writer, json_push_object(findings), problem);
	add_stages(writer, object);
}

void explain_write_json(struct buffer *out, const struct explanation *explanation,
                        const struct report_style *style)
{
	cJSON *document = allocated(cJSON_CreateObject());
	json_add_integer(document, "format", 1);
	cJSON *apps = cJSON_AddArrayToObject(document, "apps");
	EACH (app, explanation->apps) {
		struct writer writer = {{style->lang}, explanation, app};
		add_app(&writer, json_push_object(apps));
		arena_free(&writer.words.arena);
	}
	json_finish(out, document);
}
