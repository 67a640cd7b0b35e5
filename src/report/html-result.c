/* A result as a page shows it: the score, what to do next, the steps and the charts. */
#include "report/describe.h"
#include "report/html.h"

#include "result/messages/html.def"

static void add_finding(struct view *parent, const struct finding *finding)
{
	struct view *view = view_add(parent, "findings");
	view_fault(view, &finding->message);
	view_text(view, "level", finding->level == LEVEL_ERROR ? "" : level_names[finding->level]);
	view_text(view, "file", finding->file);
	EACH (contrast, finding->contrasts) {
		struct view *row = view_add(view, "contrasts");
		view_text(row, "subject", contrast->subject);
		view_text(row, "expected", contrast->expected);
		view_text(row, "found", contrast->found);
	}
}

/* Adds the check's findings, but for the step's cause and repeats. Returns how many it added. */
static size_t add_further_findings(struct view *view, const struct step_result *step,
                                   const struct check_result *check)
{
	size_t count = 0;
	EACH (finding, check->findings) {
		if (describe_after_cause(step, finding)) {
			add_finding(view, finding);
			count++;
		}
	}
	return count;
}

static void set_points(struct view *view, int score, int max_score)
{
	view_text(view, "score", POINTS(score));
	view_text(view, "max_score", POINTS(max_score));
	view_flag(view, "counts", max_score);
}

/* Every check of the step, folded under its cause. */
static void add_checks(struct view *view, const struct step_result *step)
{
	size_t passed = 0, further = 0;
	EACH (check, step->checks) {
		struct view *item = view_add(view, "checks");
		view_text(item, "title", check->title.in[view->lang]);
		view_text(item, "status", check_status_names[check->status]);
		view_text(item, "badge", describe_check_status(check, view->lang));
		set_points(item, check->score, check->max_score);
		passed += check->status == CHECK_PASS;
		further += add_further_findings(item, step, check);
	}
	if (step->checks.count > 1 || further)
		VIEW_SAY(view, "fold", PAGE_CHECKS, PLAIN(passed), PLAIN(step->checks.count));
	if (further)
		VIEW_SAY(view, "further", PAGE_MORE_FINDINGS, PLAIN(further));
}

static void add_step(struct view *parent, const struct step_result *step, bool is_next)
{
	struct view *view = view_add(parent, "steps");
	view_text(view, "number", PLAIN(step->number));
	view_text(view, "title", step->title.in[view->lang]);
	view_text(view, "status", step_status_names[step->status]);
	view_text(view, "badge", describe_step_status(step, view->lang));
	view_text(view, "earned",
	          PLAIN(step->max_score ? 100LL * step->score / step->max_score : 0));
	view_flag(view, "running", step->status == STEP_RUNNING);
	set_points(view, step->score, step->max_score);
	/* What a step lacks is not worth saying until the student gets to it. */
	if (step->status == STEP_RUNNING || (step->status == STEP_TODO && !is_next))
		return;
	const struct finding *cause = result_cause(step);
	if (cause)
		add_finding(view, cause);
	if (cause || step->status == STEP_PENDING)
		add_checks(view, step);
	else
		EACH (check, step->checks)
			add_further_findings(view, step, check);
}

static struct message describe_change(const struct adjustment *change, enum lang lang)
{
	const char *before = POINTS(change->before), *after = POINTS(change->after);
	switch (change->kind) {
	case ADJUSTMENT_CHECK:
		return MESSAGE(PAGE_CHECK_ADJUSTED, PLAIN(change->step),
		               change->check->title.in[lang], before, after);
	case ADJUSTMENT_STEP:
		return MESSAGE(PAGE_STEP_ADJUSTED, PLAIN(change->step), before, after);
	case ADJUSTMENT_LATE:
		return MESSAGE(PAGE_LATE_PENALTY, before, after);
	case ADJUSTMENT_ADJUST:
		return change->after < change->before ? MESSAGE(PAGE_DEDUCTION, before, after)
		                                      : MESSAGE(PAGE_BONUS, before, after);
	case ADJUSTMENT_FLOOR:
		return MESSAGE(PAGE_FLOOR, before, after);
	default:
		return MESSAGE(PAGE_TOTAL_ADJUSTED, before, after);
	}
}

/* A result with no steps is a score given by hand, so there is no earlier score to show. */
static void add_adjustment(struct view *parent, const struct result *result,
                           const struct adjustment *change)
{
	struct view *view = view_add(parent, "adjustments");
	struct message words = result->steps.count
	                               ? describe_change(change, view->lang)
	                               : MESSAGE(PAGE_SET_BY_HAND, POINTS(change->after));
	view_message(view, "change", &words);
	view_text(view, "reason", change->reason);
}

static void add_chart(struct view *view, const struct result *result, const struct chart *chart)
{
	struct html_chart bars = {.label = chart->label.in[view->lang],
	                          .values = chart->tasks.items,
	                          .count = chart->tasks.count,
	                          .scale = result_chart_scale(result)};
	if (!result->charts_rounded) {
		bars.line = chart->median;
		bars.caption =
			MESSAGE(PAGE_CHART_FIGURES, GROUPED(chart->max), GROUPED(chart->median));
	}
	html_chart(view_add(view, "charts"), &bars);
}

void html_result(struct view *view, const struct result *result)
{
	const struct step_result *next = result_next_step(result);
	view_text(view, "title", result->title.in[view->lang]);
	set_points(view, result->score, result->max_score);
	if (next) {
		view_text(view, "next_number", PLAIN(next->number));
		VIEW_SAY(view, "next", PAGE_NEXT, PLAIN(next->number), next->title.in[view->lang]);
	} else if (result->steps.count) {
		view_text(view, "all_passed", describe_all_passed(result, view->lang));
	}
	if (result_pending_score(result))
		VIEW_SAY(view, "pending", PAGE_PENDING_SCORE, POINTS(result_pending_score(result)));
	EACH (adjustment, result->adjustments)
		add_adjustment(view, result, adjustment);
	EACH (step, result->steps)
		add_step(view, step, step == next);
	view_flag(view, "charts_rounded", result->charts_rounded);
	EACH (chart, result->charts)
		add_chart(view, result, chart);
}
