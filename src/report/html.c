/* One submission's page: the score, what to do next, the steps and the charts. */
#include "report/page.h"
#include "report/plain.h"

#include "result/messages/html.def"

static void write_score(struct page *page, const struct result *result)
{
	page_markup(page, "<header>");
	page_element(page, "h1", result->title.in[page->lang]);
	page_markup(page, "<span class=\"number\">");
	page_element(page, "b", POINTS(result->score));
	page_markup(page, " / ");
	page_text(page, POINTS(result->max_score));
	page_markup(page, "</span></header>\n");
}

static void begin_link(struct page *page, const struct step_result *step)
{
	page_markup(page, "<a href=\"#step-");
	page_markup(page, PLAIN(step->number));
	page_markup(page, "\"");
}

/* A segment for each step, as wide as its points and filled as far as they were earned. */
static void write_track(struct page *page, const struct result *result)
{
	page_markup(page, "<nav class=\"track\">");
	EACH (step, result->steps) {
		begin_link(page, step);
		page_markup(page, " class=\"");
		page_markup(page, step_status_names[step->status]);
		page_markup(page, "\" title=\"");
		page_text(page, step->title.in[page->lang]);
		page_markup(page, "\" style=\"flex-grow:");
		page_markup(page, POINTS(step->max_score));
		page_markup(page, ";--earned:");
		page_number(page, step->max_score ? 100LL * step->score / step->max_score : 0);
		page_markup(page, "%\"></a>");
	}
	page_markup(page, "</nav>\n");
}

static void write_next(struct page *page, const struct result *result)
{
	const struct step_result *next = result_next_step(result);
	if (!next) {
		page_element(page, "p", plain_all_passed(result, page->lang));
		return;
	}
	page_markup(page, "<p>");
	begin_link(page, next);
	page_markup(page, ">");
	PAGE_SAY(page, PAGE_NEXT, PLAIN(next->number), next->title.in[page->lang]);
	page_markup(page, "</a></p>");
}

/* What a step lacks is not worth saying until the student gets to it. */
static void write_steps(struct page *page, const struct result *result)
{
	const struct step_result *next = result_next_step(result);
	page_markup(page, "\n<div class=\"card steps\">\n");
	EACH (step, result->steps)
		if (step->status == STEP_TODO && step != next)
			page_step_heading(page, step);
		else
			page_step(page, step);
	page_markup(page, "</div>\n");
}

static void write_adjustments(struct page *page, const struct result *result)
{
	page_markup(page, "\n<div class=\"card\">");
	page_element(page, "h3", M_PAGE_ADJUSTMENTS.text.in[page->lang]);
	EACH (each, result->adjustments) {
		page_markup(page, "<p><b>");
		if (each->step)
			PAGE_SAY(page, PAGE_STEP_ADJUSTED, PLAIN(each->step), POINTS(each->before),
			         POINTS(each->after));
		else
			PAGE_SAY(page, PAGE_TOTAL_ADJUSTED, POINTS(each->before),
			         POINTS(each->after));
		page_markup(page, "</b> · ");
		page_text(page, each->reason);
		page_markup(page, "</p>");
	}
	page_markup(page, "</div>");
}

static void write_chart(struct page *page, const struct result *result, const struct chart *chart)
{
	struct page_bars bars = {.label = chart->label.in[page->lang],
	                         .values = chart->tasks.items,
	                         .count = chart->tasks.count,
	                         .scale = result_chart_scale(result)};
	if (!result->charts_rounded) {
		bars.line = chart->median;
		bars.caption =
			MESSAGE(PAGE_CHART_FIGURES, GROUPED(chart->max), GROUPED(chart->median));
	}
	page_chart(page, &bars);
}

static void write_charts(struct page *page, const struct result *result)
{
	const struct wording *about =
		result->charts_rounded ? &M_PAGE_CHARTS_ROUNDED : &M_PAGE_CHARTS_EXACT;
	page_markup(page, "<section class=\"whole\">");
	page_element(page, "h2", M_PAGE_CHARTS.text.in[page->lang]);
	page_element(page, "p class=\"quiet\"", about->text.in[page->lang]);
	page_markup(page, "\n<div class=\"charts\">\n");
	EACH (chart, result->charts)
		write_chart(page, result, chart);
	page_markup(page, "</div></section>\n");
}

void page_result(struct page *page, const struct result *result)
{
	write_score(page, result);
	write_track(page, result);
	write_next(page, result);
	if (result_pending_score(result))
		page_fault(page, (struct message[]){MESSAGE(PAGE_PENDING_SCORE,
		                                            POINTS(result_pending_score(result)))});
	if (result->adjustments.count)
		write_adjustments(page, result);
	write_steps(page, result);
	if (result->charts.count)
		write_charts(page, result);
}

static void html_write(struct buffer *out, const struct result *result,
                       const struct report_style *style)
{
	struct page page = page_begin(out, style, result->title.in[style->lang]);
	page_result(&page, result);
	page_end(&page);
}

const struct report_format html_format = {"html", html_write, page_write_error};
