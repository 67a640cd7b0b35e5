/* One page: the runs side by side, then each application's stages. */
#include "explain/report.h"
#include "report/page.h"

#include "result/messages/explain.def"

static void write_lines(struct page *page, const char *tag, strings lines)
{
	EACH (line, lines) {
		buffer_printf(page->out, "<%s>", tag);
		page_prose(page, *line);
		buffer_printf(page->out, "</%s>\n", tag);
	}
}

static void write_table(struct page *page, const grid *rows)
{
	page_markup(page, "<div class=\"scroll\"><table>");
	EACH (row, *rows) {
		const char *label = row == rows->items ? "th" : "td";
		const char *figure =
			row == rows->items ? "th class=\"number\"" : "td class=\"number\"";
		page_markup(page, "<tr>");
		for (size_t i = 0; i < GRID_COLUMNS && row->cells[i]; i++)
			page_element(page, i ? figure : label, row->cells[i]);
		if (rows->items[rows->count - 1].note)
			page_element(page, label, row->note ? row->note : "");
		page_markup(page, "</tr>\n");
	}
	page_markup(page, "</table></div>\n");
}

static void write_chart(struct page *page, const char *label, const struct stage_facts *stage,
                        int64_t scale)
{
	page_chart(page, &(struct page_bars){.label = label,
	                                     .values = stage->chart,
	                                     .count = stage->records.count,
	                                     .scale = scale,
	                                     .line = stage->records.median});
}

static void write_stage(struct page *page, struct voice *voice, const struct stage_facts *stage)
{
	grid figures = explain_figures(voice, stage);
	strings remedies = explain_remedies(voice, stage);
	page_markup(page, "<section class=\"card whole\">");
	page_element(page, "h3", explain_stage_name(voice, stage));
	page_element(page, "p class=\"quiet\"", explain_stage_work(voice, stage));
	if (stage->records.count > 1)
		write_chart(page, VOICE(voice, EXPLAIN_CHART), stage, stage->records.max);
	write_table(page, &figures);
	write_lines(page, "p", explain_verdict(voice, stage));
	if (remedies.count) {
		page_element(page, "p", VOICE(voice, EXPLAIN_REMEDIES));
		page_markup(page, "<ol>");
		write_lines(page, "li", remedies);
		page_markup(page, "</ol>");
	}
	page_markup(page, "</section>\n");
}

/* A table, and a chart for each of its rows: on one scale, or each on its own if that is 0. */
static void write_overview(struct page *page, const grid *rows, int64_t scale)
{
	page_markup(page, "<div class=\"card\">");
	write_table(page, rows);
	page_markup(page, "</div><div class=\"charts\">\n");
	EACH (row, *rows) {
		if (!row->chart)
			continue;
		struct voice voice = {page->lang};
		write_chart(page, scale ? row->cells[0] : explain_stage_name(&voice, row->chart),
		            row->chart, scale ? scale : row->chart->records.max);
		arena_free(&voice.arena);
	}
	page_markup(page, "</div>\n");
}

static void write_app(struct page *page, struct voice *voice, const struct app_facts *app)
{
	page_element(page, "h2", explain_app_name(voice, app));
	page_element(page, "p class=\"source\"", explain_app_source(voice, app));
	write_lines(page, "p", explain_summary(voice, app));
	EACH (stage, app->stages)
		if (stage->leading)
			write_stage(page, voice, stage);
	strings footnote = {0};
	grid others = explain_others(voice, app, &footnote);
	if (others.count) {
		page_markup(page, "<details>");
		page_element(page, "summary", VOICE(voice, EXPLAIN_OTHERS));
		write_overview(page, &others, 0);
		write_lines(page, "p", footnote);
		page_markup(page, "</details>\n");
	}
}

void explain_write_html(struct buffer *out, const struct explanation *explanation,
                        const struct report_style *style)
{
	struct voice voice = {style->lang};
	const char *title = VOICE(&voice, EXPLAIN_TITLE);
	struct page page = page_begin(out, style, title);
	page_element(&page, "h1", title);
	write_lines(&page, "p", explain_gate(&voice, explanation));
	grid comparison = explain_comparison(&voice, explanation);
	if (comparison.count) {
		page_element(&page, "h2", VOICE(&voice, EXPLAIN_COMPARISON));
		write_overview(&page, &comparison, explain_grid_scale(&comparison));
	}
	EACH (app, explanation->apps)
		write_app(&page, &voice, app);
	page_end(&page);
	arena_free(&voice.arena);
}
