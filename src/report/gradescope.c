/* Gradescope's results.json, a test for each step. */
#include "base/json.h"
#include "report/describe.h"
#include "report/report.h"

#include "result/messages/html.def"

/* Unless told otherwise, Gradescope reads the output as markup. */
static cJSON *begin_document(const char *output)
{
	cJSON *document = allocated(cJSON_CreateObject());
	cJSON_AddStringToObject(document, "output", output);
	cJSON_AddStringToObject(document, "output_format", "text");
	cJSON_AddStringToObject(document, "test_output_format", "text");
	cJSON_AddStringToObject(document, "test_name_format", "text");
	return document;
}

static cJSON *add_test(cJSON *tests, const char *name, bool passed, const char *output)
{
	cJSON *test = json_push_object(tests);
	cJSON_AddStringToObject(test, "name", name);
	cJSON_AddStringToObject(test, "status", passed ? "passed" : "failed");
	cJSON_AddStringToObject(test, "output", output);
	return test;
}

static void gradescope_write(struct buffer *out, const struct result *result,
                             const struct report_style *style)
{
	struct describer describer = {style->lang};
	cJSON *document = begin_document(describe_total(&describer, result));
	json_add_points(document, "score", result->score);
	cJSON *tests = cJSON_AddArrayToObject(document, "tests");
	EACH (step, result->steps) {
		cJSON *test = add_test(tests, describe_phrase(&describer, &step->title),
		                       step_passed(step), describe_step(&describer, step));
		cJSON_AddStringToObject(test, "number", PLAIN(step->number));
		json_add_points(test, "score", step->score);
		json_add_points(test, "max_score", step->max_score - step_pending_score(step));
	}
	json_finish(out, document);
	arena_free(&describer.arena);
}

/* A test that has only a status is the one thing that the format allows without a score. */
static void gradescope_write_error(struct buffer *out, const struct message *error,
                                   const struct report_style *style)
{
	struct describer describer = {style->lang};
	cJSON *document = begin_document(M_PAGE_NO_SCORE.text.in[style->lang]);
	add_test(cJSON_AddArrayToObject(document, "tests"), M_PAGE_NOT_GRADED.text.in[style->lang],
	         false, describe_fault(&describer, error));
	json_finish(out, document);
	arena_free(&describer.arena);
}

const struct report_format gradescope_format = {"gradescope", gradescope_write,
                                                gradescope_write_error};
