/* Fills in explain.html: the runs side by side, then each one's findings and timeline. */
#include <stdlib.h>
#include <sys/param.h>

#include "explain/report.h"
#include "report/html.h"

#include "result/messages/explain.def"

extern const struct piece explain_html[], explain_css[];

enum { LONGEST_NAME = 200, MOST_IN_FULL = 20, MOST_IN_TIMELINE = 60 };

static void add_lines(struct view *view, const char *list, strings lines)
{
	EACH (line, lines)
		view_text(view_add(view, list), "text", *line);
}

/* What grid.html shows. */
static void add_grid(struct view *view, grid rows)
{
	EACH (row, rows) {
		struct view *own = view_add(view, row == rows.items ? "head" : "rows");
		view_text(own, "label", row->cells[0]);
		for (size_t i = 1; i < MOST_COLUMNS && row->cells[i]; i++)
			view_text(view_add(own, "figures"), "text", row->cells[i]);
		view_text(own, "note", row->note);
	}
}

static void add_charts(struct words *words, struct view *view, grid rows, bool of_figures)
{
	int64_t scale = grid_scale(&rows);
	EACH (row, rows)
		if (row->chart)
			html_chart(view_add(view, "charts"),
			           &(struct html_chart){
					   .label = of_figures ? WORDS_SAY(words, EXPLAIN_CHART,
			                                                   row->cells[0])
			                                       : row->cells[0],
					   .values = row->chart,
					   .count = row->charted->count,
					   .scale = scale,
					   .line = row->charted->median});
}

static struct view *add_card(struct words *words, struct view *view, const char *heading,
                             const struct work *work, grid figures)
{
	struct view *card = view_add(view, "cards");
	view_text(card, "heading", heading);
	view_text(card, "work", words_work(words, work));
	add_grid(card, figures);
	add_charts(words, card, figures, true);
	return card;
}

static void add_problems(struct words *words, struct view *view, const struct diagnosis *app)
{
	size_t shown = 0;
	EACH (problem, app->problems) {
		if (!problem->alike)
			continue;
		if (++shown > MOST_IN_FULL) {
			add_grid(view_add(view, "others"), table_of_problems(words, app, problem));
			return;
		}
		struct view *card = add_card(words, view, words_headline(words, problem),
		                             problem->work, table_of_problem(words, problem));
		view_flag(card, "problem", true);
		add_lines(card, "sentences", say_problem(words, problem));
		remedies all = remedies_for(words, app, problem);
		EACH (remedy, all)
			view_text(view_add(card, "remedies"), "text", remedy->text);
	}
}

static int compare_starts(const void *left, const void *right)
{
	const struct stage_summary *a = *(const struct stage_summary *const *)left,
				   *b = *(const struct stage_summary *const *)right;
	return a->period.start != b->period.start ? ORDER(a->period.start, b->period.start)
	                                          : ORDER(a, b);
}

static void add_bar(struct view *row, const char *name, struct period bar, struct period whole)
{
	double scale = 100 / (double)(whole.length ? whole.length : 1);
	struct view *view = view_add(row, name);
	view_text(view, "x",
	          arena_printf(row->arena, "%.2f", scale * (double)(bar.start - whole.start)));
	view_text(view, "width",
	          arena_printf(row->arena, "%.2f", 0.3 + scale * (double)bar.length));
}

static void add_timeline(struct words *words, struct view *view, const struct diagnosis *app)
{
	stage_list stages = longest_stages(words, app, MOST_IN_TIMELINE);
	if (!stages.count)
		return;
	VEC_SORT(&stages, compare_starts);
	struct period whole = {stages.items[0]->period.start};
	EACH (stage, stages) {
		int64_t length = (*stage)->period.start - whole.start + (*stage)->period.length;
		whole.length = MAX(length, whole.length);
	}
	view_text(view, "time_spent", say_time_spent(words, app));
	view_text(view, "from", words_time(words, whole.start));
	view_text(view, "to", words_time(words, whole.start + whole.length));
	if (stages.count < app->stages.count)
		VIEW_SAY(view, "cut", EXPLAIN_TIMELINE_CUT, GROUPED(stages.count));
	EACH (entry, stages) {
		const struct stage_summary *stage = *entry;
		struct view *row = view_add(view, "timeline");
		VIEW_SAY(row, "stage", EXPLAIN_STAGE,
		         words_stage(words, stage->id, stage->attempt));
		VIEW_SAY(row, "times", EXPLAIN_TIMELINE_ROW,
		         words_time(words, stage->period.length),
		         words_time(words, stage->slowest_task.length));
		view_text(row, "work", words_work(words, stage->work));
		view_text(row, "problem",
		          stage->problem ? words_problem(words, stage->problem) : NULL);
		add_bar(row, "whole", stage->period, whole);
		if (stage->slowest_task.length)
			add_bar(row, "slowest", stage->slowest_task, whole);
	}
}

static void add_app(struct words *words, struct view *view, const struct explanation *explanation,
                    const struct diagnosis *app)
{
	view_text(view, "name", words_app(words, app, LONGEST_NAME));
	view_text(view, "source", words_source(words, app));
	view_text(view, "gate", say_gate(words, explanation, app));
	add_lines(view, "summary", say_summary(words, app));
	add_problems(words, view, app);
	const struct stage_summary *stage = stage_to_show(app);
	if (stage) {
		const char *heading = WORDS_SAY(words, EXPLAIN_STAGE,
		                                words_stage(words, stage->id, stage->attempt));
		add_lines(
			add_card(words, view, heading, stage->work, table_of_shuffle(words, stage)),
			"sentences", say_stage(words, stage));
	}
	add_timeline(words, view, app);
}

void explain_write_html(struct buffer *out, const struct explanation *explanation,
                        const struct report_style *style)
{
	struct words words = {style->lang};
	struct view *view = view_new(&words.arena, style->lang);
	VIEW_SAY(view, "title", EXPLAIN_TITLE);
	grid runs = table_of_runs(&words, explanation);
	if (runs.count) {
		struct view *comparison = view_add(view, "comparison");
		add_grid(comparison, runs);
		add_charts(&words, comparison, runs, false);
	}
	EACH (app, explanation->apps)
		add_app(&words, view_add(view, "apps"), explanation, app);
	html_page(out, &(struct html_page){explain_html, explain_css}, view);
	arena_free(&words.arena);
}
