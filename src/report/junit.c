/* JUnit XML, in the subset that both Jenkins and GitLab take: a suite for each step. */
#include "report/describe.h"
#include "report/report.h"
#include "report/view.h"

#include "result/messages/html.def"

#define PROLOGUE "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

static void attribute(struct buffer *out, const char *name, const char *value)
{
	buffer_printf(out, " %s=\"", name);
	view_escape(out, span_of(value));
	buffer_putc(out, '"');
}

static void begin_case(struct buffer *out, const char *class, const char *name)
{
	buffer_puts(out, "    <testcase");
	attribute(out, "classname", class);
	attribute(out, "name", name);
	buffer_putc(out, '>');
}

/* Some consumers show only the attribute, and others only the body. */
static void write_outcome(struct buffer *out, struct describer *describer, const char *tag,
                          const struct message *reason, const char *body)
{
	buffer_printf(out, "<%s", tag);
	if (reason) {
		attribute(out, "type", reason->wording->code);
		attribute(out, "message", describe_message(describer, reason));
	}
	buffer_putc(out, '>');
	view_escape(out, span_of(body));
	buffer_printf(out, "</%s>", tag);
}

/* The name starts with the id because GitLab drops a case whose name it has seen. */
static void write_case(struct buffer *out, struct describer *describer, const char *suite,
                       const struct step_result *step, const struct check_result *check)
{
	const struct finding *reason = describe_main_finding(check);
	const char *body = describe_check(describer, check);
	begin_case(out, suite,
	           arena_printf(&describer->arena, "%s: %s", check->id,
	                        describe_phrase(describer, &check->title)));
	if (check->status != CHECK_PASS)
		write_outcome(out, describer,
		              describe_as_failure(step, check) ? "failure" : "skipped",
		              reason ? &reason->message : NULL, body);
	else if (*body)
		write_outcome(out, describer, "system-out", NULL, body);
	buffer_puts(out, "</testcase>\n");
}

static void write_suite(struct buffer *out, struct describer *describer,
                        const struct step_result *step)
{
	size_t failures = 0, passes = 0;
	EACH (check, step->checks) {
		failures += describe_as_failure(step, check);
		passes += check->status == CHECK_PASS;
	}
	const char *name = arena_printf(&describer->arena, "%d. %s", step->number,
	                                describe_phrase(describer, &step->title));
	buffer_puts(out, "  <testsuite");
	attribute(out, "name", name);
	buffer_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
	              step->checks.count, failures, step->checks.count - failures - passes);
	buffer_printf(out,
	              "    <properties><property name=\"score\" value=\"%s\"/>"
	              "<property name=\"max_score\" value=\"%s\"/></properties>\n",
	              POINTS(step->score), POINTS(step->max_score));
	EACH (check, step->checks)
		write_case(out, describer, name, step, check);
	buffer_puts(out, "  </testsuite>\n");
}

static void junit_write(struct buffer *out, const struct result *result,
                        const struct report_style *style)
{
	struct describer describer = {style->lang};
	buffer_puts(out, PROLOGUE "<testsuites");
	attribute(out, "name", describe_total(&describer, result));
	buffer_puts(out, ">\n");
	EACH (step, result->steps)
		write_suite(out, &describer, step);
	buffer_puts(out, "</testsuites>\n");
	arena_free(&describer.arena);
}

static void junit_write_error(struct buffer *out, const struct message *error,
                              const struct report_style *style)
{
	struct describer describer = {style->lang};
	buffer_puts(out, PROLOGUE "<testsuites>\n  <testsuite name=\"skewgrade\" tests=\"1\" "
	                          "failures=\"0\" errors=\"1\">\n");
	begin_case(out, "skewgrade", M_PAGE_NOT_GRADED.text.in[style->lang]);
	write_outcome(out, &describer, "error", error, describe_fault(&describer, error));
	buffer_puts(out, "</testcase>\n  </testsuite>\n</testsuites>\n");
	arena_free(&describer.arena);
}

const struct report_format junit_format = {"junit", junit_write, junit_write_error};
