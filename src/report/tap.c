/* TAP, a test for each check. It says version 13, which prove takes and 14's readers do too. */
#include "report/describe.h"
#include "report/report.h"

#define VERSION_LINE "TAP version 13\n"

/* In a description `#` would start a directive, and in a YAML string `"` would end it. */
static void write_escaped(struct buffer *out, const char *text, char special)
{
	for (; *text; text++) {
		if (*text == special || *text == '\\' || *text == '\n')
			buffer_putc(out, '\\');
		buffer_putc(out, *text == '\n' ? 'n' : *text);
	}
}

static void write_details(struct buffer *out, struct describer *describer,
                          const struct check_result *check)
{
	buffer_printf(out, "  ---\n  status: %s\n  score: %s\n  max_score: %s\n",
	              check_status_names[check->status], POINTS(check->score),
	              POINTS(check->max_score));
	if (check->findings.count) {
		buffer_puts(out, "  message: \"");
		write_escaped(out, describe_check(describer, check), '"');
		buffer_puts(out, "\"\n");
	}
	buffer_puts(out, "  ...\n");
}

static void write_test(struct buffer *out, struct describer *describer, size_t number,
                       const struct step_result *step, const struct check_result *check)
{
	bool fails = describe_as_failure(step, check);
	buffer_printf(out, "%s %zu - %d. ", fails ? "not ok" : "ok", number, step->number);
	write_escaped(out, describe_phrase(describer, &step->title), '#');
	buffer_puts(out, ": ");
	write_escaped(out, describe_phrase(describer, &check->title), '#');
	buffer_puts(out, check->status != CHECK_PASS && !fails ? " # SKIP\n" : "\n");
	write_details(out, describer, check);
}

static void tap_write(struct buffer *out, const struct result *result,
                      const struct report_style *style)
{
	struct describer describer = {style->lang};
	size_t count = 0;
	buffer_puts(out, VERSION_LINE);
	EACH (step, result->steps)
		EACH (check, step->checks)
			write_test(out, &describer, ++count, step, check);
	buffer_printf(out, "1..%zu\n# %s\n", count, describe_total(&describer, result));
	arena_free(&describer.arena);
}

static void tap_write_error(struct buffer *out, const struct message *error,
                            const struct report_style *style)
{
	struct describer describer = {style->lang};
	buffer_printf(out, VERSION_LINE "Bail out! %s\n", describe_message(&describer, error));
	arena_free(&describer.arena);
}

const struct report_format tap_format = {"tap", tap_write, tap_write_error};
