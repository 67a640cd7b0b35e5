/* skewgrade explain: diagnoses a slow or failed job from its event log. */

#include "cli/command.h"
#include "explain/report.h"

#include "result/messages/explain.def"

enum { USUAL_MIN_RECORDS = 1000 };

enum { AS_TEXT, AS_JSON, AS_HTML };

static bool read_limits(const struct call *call, struct explanation *explanation,
                        struct message *why)
{
	const char *ratio = call_option(call, "max-skew");
	if (ratio &&
	    !(number_real(span_of(ratio), &explanation->max_skew) && explanation->max_skew >= 1))
		return FAIL(why, EXPLAIN_BAD_RATIO, ratio);
	return call_number(call, "min-records", 1, INT64_MAX, &explanation->min_records, why);
}

/* The exit status for --max-skew. A log that was read only in part can fail it, but not pass. */
static enum status skew_status(const struct call *call, const struct explanation *explanation)
{
	EACH (app, explanation->apps)
		EACH (problem, app->problems)
			if (explain_fails_gate(explanation, problem))
				return STATUS_NOT_PASSED;
	EACH (app, explanation->apps)
		if (explanation->max_skew > 0 && (app->incomplete || app->cut_short))
			return call_error(call, MESSAGE(EXPLAIN_GATE_BLIND, app->log));
	return STATUS_OK;
}

static enum status run(struct call *call)
{
	static const char *const formats[] = {
		[AS_TEXT] = "text", [AS_JSON] = "json", [AS_HTML] = "html"};
	static explain_writer *const writers[] = {explain_write_text, explain_write_json,
	                                          explain_write_html};
	static const struct report_format *const error_formats[] = {&text_format, &json_format,
	                                                            &html_format};
	const struct report_style style = call_style(call);
	struct explanation explanation = {.min_records = USUAL_MIN_RECORDS};
	size_t format = AS_TEXT;
	struct message why;
	struct buffer out = {0};
	if (!call_choice(call, "format", formats, COUNT_OF(formats), &format, &why) ||
	    !read_limits(call, &explanation, &why) ||
	    !explain_logs(&call->arena, &call->operands, &explanation, &why))
		return call_error_in(call, error_formats[format], why);
	writers[format](&out, &explanation, &style);
	enum status status = call_print(call, &out, STATUS_OK);
	return status == STATUS_OK ? skew_status(call, &explanation) : status;
}

const struct command explain_command = {
	.name = "explain",
	.synopsis = "LOG...",
	.summary = &M_HELP_EXPLAIN,
	.fewest_operands = 1,
	.most_operands = ANY_NUMBER,
	.options = {{"format", "FORMAT", &M_HELP_EXPLAIN_FORMAT},
                    {"max-skew", "RATIO", &M_HELP_EXPLAIN_MAX_SKEW},
                    {"min-records", "N", &M_HELP_EXPLAIN_MIN_RECORDS}},
	.run = run,
};
