/* The result format: one JSON document on one line. skewgrade(1) describes it. */
#include "base/json.h"
#include "report/report.h"

static void add_message(cJSON *object, const struct message *message, enum lang lang)
{
	struct buffer text = {0};
	cJSON_AddStringToObject(object, "code", message->wording->code);
	message_text(&text, message, lang);
	cJSON_AddStringToObject(object, "message", buffer_text(&text));
	text.size = 0;
	message_hint(&text, message, lang);
	if (text.size)
		cJSON_AddStringToObject(object, "hint", buffer_text(&text));
	buffer_free(&text);
}

static void add_finding(cJSON *findings, const struct finding *finding, enum lang lang)
{
	cJSON *object = json_push_object(findings);
	add_message(object, &finding->message, lang);
	cJSON_AddStringToObject(object, "level", level_names[finding->level]);
	if (finding->file)
		cJSON_AddStringToObject(object, "file", finding->file);
	cJSON *contrasts =
		finding->contrasts.count ? cJSON_AddArrayToObject(object, "contrasts") : NULL;
	EACH (contrast, finding->contrasts) {
		cJSON *row = json_push_object(contrasts);
		cJSON_AddStringToObject(row, "subject", contrast->subject);
		cJSON_AddStringToObject(row, "expected", contrast->expected);
		cJSON_AddStringToObject(row, "found", contrast->found);
	}
}

static void add_points(cJSON *object, int score, int max_score)
{
	json_add_points(object, "score", score);
	json_add_points(object, "max_score", max_score);
}

static void add_check(cJSON *checks, const struct check_result *check, enum lang lang)
{
	cJSON *object = json_push_object(checks);
	cJSON_AddStringToObject(object, "id", check->id);
	cJSON_AddStringToObject(object, "title", check->title.in[lang]);
	cJSON_AddStringToObject(object, "status", check_status_names[check->status]);
	add_points(object, check->score, check->max_score);
	cJSON *findings = cJSON_AddArrayToObject(object, "findings");
	EACH (finding, check->findings)
		add_finding(findings, finding, lang);
}

static void add_step(cJSON *steps, const struct step_result *step, enum lang lang)
{
	cJSON *object = json_push_object(steps);
	json_add_integer(object, "number", step->number);
	cJSON_AddStringToObject(object, "id", step->id);
	cJSON_AddStringToObject(object, "title", step->title.in[lang]);
	cJSON_AddStringToObject(object, "status", step_status_names[step->status]);
	add_points(object, step->score, step->max_score);
	cJSON *checks = cJSON_AddArrayToObject(object, "checks");
	EACH (check, step->checks)
		add_check(checks, check, lang);
}

static void add_chart(cJSON *charts, const struct chart *chart, bool rounded, enum lang lang)
{
	cJSON *object = json_push_object(charts);
	json_add_integer(object, "step", chart->step);
	cJSON_AddStringToObject(object, "label", chart->label.in[lang]);
	cJSON *tasks = cJSON_AddArrayToObject(object, rounded ? "levels" : "records");
	EACH (task, chart->tasks)
		cJSON_AddItemToArray(tasks, json_integer(*task));
	if (!rounded) {
		json_add_integer(object, "max", chart->max);
		json_add_integer(object, "median", chart->median);
	}
}

static void add_adjustments(cJSON *document, const struct result *result)
{
	/* The others are told by their `step` and `check`. */
	static const char *const kinds[ADJUSTMENT_TOTAL + 1] = {[ADJUSTMENT_LATE] = "late",
	                                                        [ADJUSTMENT_ADJUST] = "adjust",
	                                                        [ADJUSTMENT_FLOOR] = "floor"};
	cJSON *adjustments = cJSON_AddArrayToObject(document, "adjustments");
	EACH (adjustment, result->adjustments) {
		cJSON *object = json_push_object(adjustments);
		if (adjustment->step)
			json_add_integer(object, "step", adjustment->step);
		if (adjustment->check)
			cJSON_AddStringToObject(object, "check", adjustment->check->id);
		if (kinds[adjustment->kind])
			cJSON_AddStringToObject(object, "kind", kinds[adjustment->kind]);
		json_add_points(object, "before", adjustment->before);
		json_add_points(object, "after", adjustment->after);
		cJSON_AddStringToObject(object, "reason", adjustment->reason);
	}
}

static cJSON *new_document(void)
{
	cJSON *document = allocated(cJSON_CreateObject());
	json_add_integer(document, "format", RESULT_FORMAT);
	return document;
}

static void json_write(struct buffer *out, const struct result *result,
                       const struct report_style *style)
{
	cJSON *document = new_document();
	cJSON_AddStringToObject(document, "rubric", result->rubric);
	cJSON_AddStringToObject(document, "rubric_hash", HASH(result->rubric_hash));
	cJSON_AddStringToObject(document, "data_hash", HASH(result->data_hash));
	add_points(document, result->score, result->max_score);
	json_add_points(document, "pending_score", result_pending_score(result));
	if (result->adjustments.count)
		add_adjustments(document, result);
	cJSON *steps = cJSON_AddArrayToObject(document, "steps");
	EACH (step, result->steps)
		add_step(steps, step, style->lang);
	cJSON *charts = cJSON_AddArrayToObject(document, "charts");
	EACH (chart, result->charts)
		add_chart(charts, chart, result->charts_rounded, style->lang);
	json_finish(out, document);
}

static void json_write_error(struct buffer *out, const struct message *error,
                             const struct report_style *style)
{
	cJSON *document = new_document();
	add_message(cJSON_AddObjectToObject(document, "error"), error, style->lang);
	json_finish(out, document);
}

const struct report_format json_format = {"json", json_write, json_write_error};
