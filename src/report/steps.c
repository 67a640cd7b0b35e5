/* A step on a page: its points, its root cause, and all its checks folded under that. */
#include "report/page.h"
#include "report/plain.h"

#include "result/messages/html.def"

static void write_contrasts(struct page *page, const struct finding *finding)
{
	page_markup(page, "<div class=\"scroll\"><table><tr><th></th>");
	page_element(page, "th", M_PAGE_EXPECTED.text.in[page->lang]);
	page_element(page, "th", M_PAGE_FOUND.text.in[page->lang]);
	page_markup(page, "</tr>");
	EACH (contrast, finding->contrasts) {
		page_markup(page, "<tr>");
		page_element(page, "td", contrast->subject);
		page_element(page, "td", contrast->expected);
		page_element(page, "td", contrast->found);
		page_markup(page, "</tr>");
	}
	page_markup(page, "</table></div>");
}

static void write_finding(struct page *page, const struct finding *finding)
{
	page_markup(page, finding->level == LEVEL_ERROR ? "<div class=\"finding\">"
	                                                : "<div class=\"finding note\">");
	page_fault(page, &finding->message);
	if (finding->contrasts.count)
		write_contrasts(page, finding);
	page_markup(page, "<p class=\"source\">");
	if (finding->file) {
		page_text(page, finding->file);
		page_markup(page, " · ");
	}
	page_text(page, finding->message.wording->code);
	page_markup(page, "</p></div>\n");
}

static void write_points(struct page *page, int score, int max_score)
{
	page_markup(page, "<span class=\"number\">");
	if (max_score) {
		page_text(page, POINTS(score));
		page_markup(page, "<span class=\"quiet\"> / ");
		page_text(page, POINTS(max_score));
		page_markup(page, "</span>");
	}
	page_markup(page, "</span>");
}

/* All but the step's cause, and what has been said already. */
static void write_findings(struct page *page, const struct step_result *step,
                           const struct check_result *check)
{
	EACH (finding, check->findings)
		if (plain_adds_to_cause(step, finding))
			write_finding(page, finding);
}

static void write_check(struct page *page, const struct step_result *step,
                        const struct check_result *check)
{
	page_markup(page, "<li class=\"");
	page_markup(page, check_status_names[check->status]);
	page_markup(page, "\"><div class=\"head\"><span class=\"title\">");
	page_prose(page, check->title.in[page->lang]);
	page_markup(page, "</span>");
	page_element(page, "span class=\"badge\"", plain_check_status(check, page->lang));
	write_points(page, check->score, check->max_score);
	page_markup(page, "</div>");
	write_findings(page, step, check);
	page_markup(page, "</li>\n");
}

static void write_fold(struct page *page, const struct step_result *step)
{
	size_t passed = 0, others = 0;
	EACH (check, step->checks) {
		passed += check->status == CHECK_PASS;
		EACH (finding, check->findings)
			others += plain_adds_to_cause(step, finding);
	}
	if (step->checks.count == 1 && !others)
		return;
	page_markup(page, "<details><summary>");
	PAGE_SAY(page, PAGE_CHECKS, PLAIN(passed), PLAIN(step->checks.count));
	if (others) {
		page_markup(page, " · ");
		PAGE_SAY(page, PAGE_MORE_FINDINGS, PLAIN(others));
	}
	page_markup(page, "</summary><ul>\n");
	EACH (check, step->checks)
		write_check(page, step, check);
	page_markup(page, "</ul></details>");
}

static void write_body(struct page *page, const struct step_result *step)
{
	const struct finding *cause = result_cause(step);
	if (step->status == STEP_RUNNING) {
		page_element(page, "p class=\"quiet\"", M_PAGE_STILL_RUNNING.text.in[page->lang]);
	} else if (cause || step->status == STEP_PENDING) {
		if (cause)
			write_finding(page, cause);
		write_fold(page, step);
	} else {
		EACH (check, step->checks)
			write_findings(page, step, check);
	}
}

static void begin_step(struct page *page, const struct step_result *step)
{
	page_markup(page, "<section class=\"step ");
	page_markup(page, step_status_names[step->status]);
	page_markup(page, "\" id=\"step-");
	page_markup(page, PLAIN(step->number));
	page_markup(page, "\"><div class=\"head\">");
	page_element(page, "span class=\"disc\"", PLAIN(step->number));
	page_markup(page, "<h3>");
	page_prose(page, step->title.in[page->lang]);
	page_markup(page, "</h3>");
	page_element(page, "span class=\"badge\"", plain_step_status(step, page->lang));
	write_points(page, step->score, step->max_score);
	page_markup(page, "</div>\n");
}

void page_step(struct page *page, const struct step_result *step)
{
	begin_step(page, step);
	write_body(page, step);
	page_markup(page, "</section>\n");
}

void page_step_heading(struct page *page, const struct step_result *step)
{
	begin_step(page, step);
	page_markup(page, "</section>\n");
}
