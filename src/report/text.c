/* The report for a terminal: the steps, the charts, what is wrong, and last what to do next. */
#include "report/text.h"

#include <stdio.h>
#include <sys/param.h>

#include "base/text.h"
#include "report/describe.h"
#include "report/sparkline.h"

#include "result/messages/html.def"
#include "result/messages/report.def"

enum { INDENT = 4, BARS_WIDTH = 30, FIGURES_WIDTH = 34, FEWEST_BARS = 8 };

static const char bold[] = "1";
static const char faint[] = "2";
static const char cyan[] = "36";

static const char *const status_colours[] = {
	[STEP_PASS] = "32",  [STEP_FAIL] = "1;31",  [STEP_BLOCKED] = "33",
	[STEP_TODO] = faint, [STEP_RUNNING] = cyan, [STEP_PENDING] = cyan,
};

/* NULL goes back to plain. */
static void paint(struct buffer *out, const struct report_style *style, const char *colour)
{
	if (style->colour)
		buffer_printf(out, "\033[%sm", colour ? colour : "");
}

static void painted(struct buffer *out, const struct report_style *style, const char *colour,
                    const char *text)
{
	paint(out, style, colour);
	buffer_puts(out, text);
	paint(out, style, NULL);
}

/* Wraps the text, which it empties, under a two-column marker. Each line is painted on its own. */
static void write_item(struct buffer *out, const struct report_style *style, const char *marker,
                       const char *colour, struct buffer *text)
{
	struct buffer lines = {0};
	text_wrap(&lines, buffer_span(text), 0, style->width - INDENT);
	for (struct span rest = buffer_span(&lines); rest.size; marker = "  ") {
		buffer_puts(out, "  ");
		paint(out, style, colour);
		buffer_puts(out, marker);
		buffer_add(out, span_cut(&rest, '\n'));
		paint(out, style, NULL);
		buffer_putc(out, '\n');
	}
	text->size = 0;
	buffer_free(&lines);
}

/* A column's width, once it must hold this text too. */
static size_t widened(size_t width, const char *text)
{
	size_t needed = text_width(span_of(text));
	return MAX(needed, width);
}

static size_t title_width(const struct result *result, enum lang lang)
{
	size_t widest = text_width(span_of(result->title.in[lang]));
	widest = widest > INDENT ? widest - INDENT : 0;
	EACH (step, result->steps)
		widest = widened(widest, step->title.in[lang]);
	return widest;
}

/* Room for three digits, and for two decimals if any step needs them. */
static int points_width(const struct result *result)
{
	EACH (step, result->steps)
		if (step->score % ONE_POINT || step->max_score % ONE_POINT)
			return (int)strlen("100.00");
	return (int)strlen("100");
}

void text_write_heading(struct buffer *out, const struct result *result,
                        const struct report_style *style)
{
	paint(out, style, bold);
	text_pad(out, result->title.in[style->lang], INDENT + title_width(result, style->lang));
	buffer_printf(out, " %*s/%s", points_width(result), POINTS(result->score),
	              POINTS(result->max_score));
	paint(out, style, NULL);
	buffer_putc(out, '\n');
	if (result_pending_score(result))
		SAY_LINE(out, style->lang, PAGE_PENDING_SCORE,
		         POINTS(result_pending_score(result)));
}

void text_write_row(struct buffer *out, const struct result *result, const struct step_result *step,
                    const struct report_style *style)
{
	buffer_printf(out, "%2d  ", step->number);
	text_pad(out, step->title.in[style->lang], title_width(result, style->lang));
	int width = points_width(result);
	buffer_printf(out, " %*s/%-*s  ", width, POINTS(step->score), width,
	              POINTS(step->max_score));
	painted(out, style, status_colours[step->status], describe_step_status(step, style->lang));
	buffer_putc(out, '\n');
}

/* Each task gets a bar of its own, unless even these lines are too few for that. */
static void write_bars_below(struct buffer *out, const struct result *result,
                             const struct chart *chart, const struct report_style *style)
{
	enum { MOST_LINES = 4 };
	size_t width = style->width > INDENT + FEWEST_BARS ? style->width - INDENT : FEWEST_BARS;
	size_t count = chart->tasks.count;
	size_t per_line = count > MOST_LINES * width ? count : width;
	for (size_t first = 0; first < count; first += per_line) {
		size_t tasks = count - first < per_line ? count - first : per_line;
		buffer_repeat(out, " ", INDENT);
		paint(out, style, cyan);
		sparkline(out, chart->tasks.items + first, tasks, result_chart_scale(result),
		          tasks < width ? tasks : width);
		paint(out, style, NULL);
		buffer_putc(out, '\n');
	}
	if (per_line > width) {
		buffer_repeat(out, " ", INDENT);
		SAY_LINE(out, style->lang, PAGE_CHART_MERGED, GROUPED(count));
	}
}

static void write_chart(struct buffer *out, const struct result *result, const struct chart *chart,
                        size_t label_width, const struct report_style *style)
{
	size_t taken = INDENT + label_width + FIGURES_WIDTH;
	size_t room = style->width > taken + FEWEST_BARS ? style->width - taken : FEWEST_BARS;
	size_t width = MIN(room, BARS_WIDTH);
	bool fits = chart->tasks.count <= width;
	buffer_printf(out, "%2d  ", chart->step);
	text_pad(out, chart->label.in[style->lang], label_width + 2);
	paint(out, style, cyan);
	sparkline(out, chart->tasks.items, fits ? chart->tasks.count : 0,
	          result_chart_scale(result), width);
	while (result->charts_rounded && out->data[out->size - 1] == ' ')
		out->size--;
	paint(out, style, NULL);
	if (!result->charts_rounded) {
		char max[NUMBER_SIZE + 1];
		snprintf(max, sizeof(max), "%*s", (int)strlen(GROUPED(result_chart_scale(result))),
		         GROUPED(chart->max));
		buffer_putc(out, ' ');
		SAY(out, style->lang, REPORT_FIGURES, max, GROUPED(chart->median));
	}
	buffer_putc(out, '\n');
	if (!fits)
		write_bars_below(out, result, chart, style);
}

void text_write_charts(struct buffer *out, const struct result *result,
                       const struct report_style *style)
{
	if (result->charts.count == 0)
		return;
	size_t label_width = 0;
	EACH (chart, result->charts)
		label_width = widened(label_width, chart->label.in[style->lang]);
	painted(out, style, bold, M_PAGE_CHARTS.text.in[style->lang]);
	if (result->charts_rounded)
		buffer_printf(out, " (%s)", M_REPORT_ROUNDED.text.in[style->lang]);
	buffer_putc(out, '\n');
	EACH (chart, result->charts)
		write_chart(out, result, chart, label_width, style);
}

static void write_contrast(struct buffer *out, const struct contrast *row, size_t subject_width,
                           size_t expected_width)
{
	buffer_repeat(out, " ", INDENT + 2);
	text_pad(out, row->subject, subject_width + 2);
	text_pad(out, row->expected, expected_width + 2);
	buffer_printf(out, "%s\n", row->found);
}

static void write_contrasts(struct buffer *out, const struct finding *finding, enum lang lang)
{
	if (finding->contrasts.count == 0)
		return;
	struct contrast heading = {"", M_PAGE_EXPECTED.text.in[lang], M_PAGE_FOUND.text.in[lang]};
	size_t subject_width = 0;
	size_t expected_width = widened(0, heading.expected);
	EACH (row, finding->contrasts) {
		subject_width = widened(subject_width, row->subject);
		expected_width = widened(expected_width, row->expected);
	}
	write_contrast(out, &heading, subject_width, expected_width);
	EACH (row, finding->contrasts)
		write_contrast(out, row, subject_width, expected_width);
}

/* `hint` holds the hint last written, so as not to repeat it. NULL gives a brief, faint line. */
static void write_finding(struct buffer *out, const struct finding *finding, struct buffer *hint,
                          const struct report_style *style)
{
	struct buffer text = {0};
	message_text(&text, &finding->message, style->lang);
	write_item(out, style, hint ? "* " : "- ", hint ? "" : faint, &text);
	write_contrasts(out, finding, style->lang);
	message_hint(&text, &finding->message, style->lang);
	if (hint && !span_equal(buffer_span(&text), buffer_span(hint))) {
		hint->size = 0;
		buffer_add(hint, buffer_span(&text));
		write_item(out, style, "> ", cyan, &text);
	}
	buffer_free(&text);
}

/* An error with the root cause's code, such as a second wrong setting, is shown in full too. */
static bool is_cause(const struct finding *finding, const struct finding *cause)
{
	return finding->level == cause->level &&
	       strcmp(finding->message.wording->code, cause->message.wording->code) == 0;
}

void text_write_findings(struct buffer *out, const struct step_result *step,
                         const struct report_style *style)
{
	const struct finding *cause = result_cause(step);
	struct buffer hint = {0};
	if (cause)
		write_finding(out, cause, &hint, style);
	EACH (check, step->checks) {
		/* Why a check was skipped is shown only if nothing else is wrong. */
		if (check->status == CHECK_SKIP && step->status != STEP_BLOCKED)
			continue;
		bool has_cause = false;
		EACH (finding, check->findings) {
			has_cause |= finding == cause;
			bool leads = has_cause && is_cause(finding, cause);
			if (describe_after_cause(step, finding))
				write_finding(out, finding, leads ? &hint : NULL, style);
		}
	}
	buffer_free(&hint);
}

static bool has_findings(const struct step_result *step)
{
	EACH (check, step->checks)
		if (check->findings.count)
			return true;
	return false;
}

static size_t count_errors(const struct step_result *step)
{
	size_t count = 0;
	EACH (check, step->checks)
		EACH (finding, check->findings)
			count += finding->level == LEVEL_ERROR;
	return count;
}

static void write_details(struct buffer *out, const struct step_result *step,
                          const struct wording *heading, const struct report_style *style)
{
	buffer_putc(out, '\n');
	paint(out, style, bold);
	const char *arguments[] = {PLAIN(step->number), step->title.in[style->lang]};
	message_say(out, style->lang, message_make(heading, arguments, COUNT_OF(arguments)));
	paint(out, style, NULL);
	buffer_putc(out, '\n');
	text_write_findings(out, step, style);
}

/* Whether two steps went wrong in the same way, so that one account and one hint serve both. */
static bool fails_alike(const struct step_result *a, const struct step_result *b, enum lang lang)
{
	const struct finding *ours = result_cause(a);
	const struct finding *theirs = result_cause(b);
	if (!ours || !theirs || ours->message.wording != theirs->message.wording ||
	    count_errors(a) != count_errors(b))
		return false;
	struct buffer hints[2] = {0};
	message_hint(&hints[0], &ours->message, lang);
	message_hint(&hints[1], &theirs->message, lang);
	bool alike = hints[0].size && span_equal(buffer_span(&hints[0]), buffer_span(&hints[1]));
	buffer_free(&hints[0]);
	buffer_free(&hints[1]);
	return alike;
}

static void write_problems(struct buffer *out, const struct result *result,
                           const struct step_result *next, const struct report_style *style)
{
	struct buffer alike = {0};
	EACH (step, result->steps) {
		if (step == next || step->status == STEP_TODO || !has_findings(step))
			continue;
		if (next && fails_alike(step, next, style->lang))
			buffer_printf(&alike, "%s%d", alike.size ? ", " : "", step->number);
		else
			write_details(out, step, &M_REPORT_STEP, style);
	}
	if (next && alike.size) {
		buffer_putc(out, '\n');
		SAY_LINE(out, style->lang, REPORT_ALIKE, PLAIN(next->number), buffer_text(&alike));
	}
	buffer_free(&alike);
}

static void text_write(struct buffer *out, const struct result *result,
                       const struct report_style *style)
{
	const struct step_result *next = result_next_step(result);
	text_write_heading(out, result, style);
	EACH (step, result->steps)
		text_write_row(out, result, step, style);
	buffer_puts(out, result->charts.count ? "\n" : "");
	text_write_charts(out, result, style);
	write_problems(out, result, next, style);
	if (next) {
		write_details(out, next, &M_PAGE_NEXT, style);
		return;
	}
	buffer_putc(out, '\n');
	painted(out, style, status_colours[STEP_PASS], describe_all_passed(result, style->lang));
	buffer_putc(out, '\n');
}

const struct report_format text_format = {"text", text_write, NULL};
