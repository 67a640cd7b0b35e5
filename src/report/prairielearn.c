/* The results.json of a PrairieLearn external grader, a test for each step. */
#include "base/json.h"
#include "report/describe.h"
#include "report/report.h"

#include "result/messages/html.def"

static void add_test(cJSON *tests, struct describer *describer, const struct step_result *step)
{
	cJSON *test = json_push_object(tests);
	const char *title = describe_phrase(describer, &step->title);
	cJSON_AddStringToObject(test, "name",
	                        arena_printf(&describer->arena, "%d. %s", step->number, title));
	json_add_points(test, "points", step->score);
	json_add_points(test, "max_points", step->max_score - step_pending_score(step));
	cJSON_AddStringToObject(test, "message", describe_step_status(step, describer->lang));
	cJSON_AddStringToObject(test, "output", describe_step(describer, step));
}

/* The grade, from 0 to 1. The tests' points are only shown. */
static double share_earned(const struct result *result)
{
	int graded = result->max_score - result_pending_score(result);
	return graded ? (double)result->score / graded : result_passed(result);
}

static void prairielearn_write(struct buffer *out, const struct result *result,
                               const struct report_style *style)
{
	struct describer describer = {style->lang};
	cJSON *document = allocated(cJSON_CreateObject());
	cJSON_AddTrueToObject(document, "gradable");
	cJSON_AddNumberToObject(document, "score", share_earned(result));
	cJSON_AddStringToObject(document, "message", describe_total(&describer, result));
	cJSON *tests = cJSON_AddArrayToObject(document, "tests");
	EACH (step, result->steps)
		add_test(tests, &describer, step);
	json_finish(out, document);
	arena_free(&describer.arena);
}

/* What is not gradable gets no score, and does not use up an attempt. */
static void prairielearn_write_error(struct buffer *out, const struct message *error,
                                     const struct report_style *style)
{
	struct describer describer = {style->lang};
	cJSON *document = allocated(cJSON_CreateObject());
	cJSON_AddFalseToObject(document, "gradable");
	cJSON_AddStringToObject(document, "message", M_PAGE_NO_SCORE.text.in[style->lang]);
	cJSON_AddStringToObject(document, "format_errors", describe_fault(&describer, error));
	json_finish(out, document);
	arena_free(&describer.arena);
}

const struct report_format prairielearn_format = {"prairielearn", prairielearn_write,
                                                  prairielearn_write_error};
