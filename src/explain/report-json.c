/* The facts and the verdict of every stage. */
#include <math.h>

#include "base/json.h"
#include "explain/report.h"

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

static void add_join(cJSON *object, const struct join_facts *join)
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

static void add_stage(cJSON *object, struct voice *voice, const struct stage_facts *stage)
{
	json_add_integer(object, "stage", stage->id);
	json_add_integer(object, "attempt", stage->attempt);
	json_add_integer(object, "tasks", (int64_t)stage->records.count);
	add_spread(object, &stage->records);
	add_spread(cJSON_AddObjectToObject(object, "bytes"), &stage->bytes);
	add_spread(cJSON_AddObjectToObject(object, "milliseconds"), &stage->milliseconds);
	cJSON_AddBoolToObject(object, "complete", stage->finished && !stage->lacks_tasks);
	cJSON_AddStringToObject(object, "balance", balance_names[stage->balance]);
	cJSON_AddStringToObject(object, "work", work_names[stage->work]);
	cJSON_AddStringToObject(object, "operator", voice_visible(voice, stage->operation));
	cJSON_AddStringToObject(object, "key", voice_visible(voice, stage->key));
	if (stage->query != NO_QUERY)
		json_add_integer(object, "query", stage->query);
	if (stage->work == WORK_JOIN)
		add_join(cJSON_AddObjectToObject(object, "join"), &stage->join);
	if (stage->partly_aggregated) {
		cJSON *partial = cJSON_AddObjectToObject(object, "partial_aggregate");
		add_known(partial, "rows_in", stage->partial_in);
		add_known(partial, "rows_out", stage->partial_out);
	}
	add_lines(object, "verdict", explain_verdict(voice, stage));
	add_lines(object, "remedies", explain_remedies(voice, stage));
}

static void add_app(cJSON *object, struct voice *voice, const struct explanation *explanation,
                    const struct app_facts *app)
{
	cJSON_AddStringToObject(object, "name", voice_visible(voice, app->name));
	cJSON_AddStringToObject(object, "id", voice_visible(voice, app->id));
	if (*app->attempt)
		cJSON_AddStringToObject(object, "attempt", voice_visible(voice, app->attempt));
	cJSON_AddStringToObject(object, "log", voice_visible(voice, app->log));
	cJSON_AddBoolToObject(object, "ended", app->ended);
	cJSON_AddBoolToObject(object, "complete", !app->incomplete);
	if (app->damage) {
		cJSON *damage = cJSON_AddObjectToObject(object, "damage");
		cJSON_AddStringToObject(damage, "code", app->damage->wording->code);
		cJSON_AddStringToObject(damage, "message", voice_say(voice, *app->damage));
	}
	cJSON *stages = cJSON_AddArrayToObject(object, "stages");
	EACH (stage, app->stages) {
		cJSON *own = json_push_object(stages);
		add_stage(own, voice, stage);
		if (explanation->max_skew > 0)
			cJSON_AddBoolToObject(own, "over_max_skew",
			                      explain_exceeds(explanation, stage));
	}
}

void explain_write_json(struct buffer *out, const struct explanation *explanation,
                        const struct report_style *style)
{
	struct voice voice = {style->lang};
	cJSON *document = allocated(cJSON_CreateObject());
	json_add_integer(document, "format", 1);
	cJSON *apps = cJSON_AddArrayToObject(document, "apps");
	EACH (app, explanation->apps)
		add_app(json_push_object(apps), &voice, explanation, app);
	json_finish(out, document);
	arena_free(&voice.arena);
}
