/* The tables that the text and the page share. */
#include <stdlib.h>
#include <sys/param.h>

#include "explain/report.h"

#include "result/messages/explain.def"

enum { LONGEST_LABEL = 24 };

#define ADD_ROW(words, rows, ...) \
	(*VEC_PUSH(&(words)->arena, rows) = (struct grid_row){__VA_ARGS__})
#define COLUMN(words, id) (M_EXPLAIN_COLUMN_##id.text.in[(words)->lang])

static const struct wording *const figure_names[] = {
	[FIGURE_SHUFFLE_RECORDS] = &M_EXPLAIN_SHUFFLE_RECORDS,
	[FIGURE_SHUFFLE_BYTES] = &M_EXPLAIN_SHUFFLE_BYTES,
	[FIGURE_INPUT_RECORDS] = &M_EXPLAIN_INPUT_RECORDS,
	[FIGURE_INPUT_BYTES] = &M_EXPLAIN_INPUT_BYTES,
	[FIGURE_WRITTEN_RECORDS] = &M_EXPLAIN_WRITTEN_RECORDS,
	[FIGURE_WRITTEN_BYTES] = &M_EXPLAIN_WRITTEN_BYTES,
	[FIGURE_OPERATOR_ROWS] = &M_EXPLAIN_OPERATOR_ROWS,
	[FIGURE_SPILLED_BYTES] = &M_EXPLAIN_SPILLED_BYTES,
	[FIGURE_MILLISECONDS] = &M_EXPLAIN_COLUMN_TIME,
};

static grid start_figures(struct words *words, size_t tasks)
{
	grid rows = {0};
	ADD_ROW(words, &rows,
	        {WORDS_SAY(words, EXPLAIN_TASKS, GROUPED(tasks)), COLUMN(words, MAX),
	         COLUMN(words, MEDIAN), COLUMN(words, RATIO)});
	return rows;
}

static void add_figure(struct words *words, grid *rows, enum figure figure,
                       const struct spread *spread, const int64_t *chart)
{
	ADD_ROW(words, rows,
	        {figure_names[figure]->text.in[words->lang],
	         words_figure(words, figure, spread->max),
	         words_figure(words, figure, spread->median), words_ratio(words, spread)},
	        .chart = spread->count > 1 ? chart : NULL, .charted = spread);
}

grid table_of_problem(struct words *words, const struct problem *problem)
{
	const struct spread *figures = problem->figures;
	/* What the unfinished tasks had is known in one figure only, and one task has no spread. */
	if (problem->inferred || figures[problem->figure].count < 2)
		return (grid){0};
	grid rows = start_figures(words, figures[problem->figure].count);
	for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
		bool written = figure == FIGURE_WRITTEN_RECORDS || figure == FIGURE_WRITTEN_BYTES;
		if (figure == problem->figure)
			add_figure(words, &rows, figure, &figures[figure], problem->chart);
		else if (figures[figure].max && !written)
			add_figure(words, &rows, figure, &figures[figure], NULL);
	}
	return rows;
}

grid table_of_shuffle(struct words *words, const struct stage_summary *stage)
{
	grid rows = start_figures(words, stage->records.count);
	add_figure(words, &rows, FIGURE_SHUFFLE_RECORDS, &stage->records, stage->chart);
	add_figure(words, &rows, FIGURE_SHUFFLE_BYTES, &stage->bytes, NULL);
	add_figure(words, &rows, FIGURE_MILLISECONDS, &stage->milliseconds, NULL);
	return rows;
}

const struct stage_summary *stage_to_show(const struct diagnosis *app)
{
	const struct stage_summary *stage = app->busiest;
	return !app->problems.count && stage && stage->records.count > 1 ? stage : NULL;
}

grid table_of_problems(struct words *words, const struct diagnosis *app,
                       const struct problem *first)
{
	grid rows = {0};
	ADD_ROW(words, &rows, {COLUMN(words, FINDING), COLUMN(words, STAGE), COLUMN(words, COST)});
	EACH (problem, app->problems) {
		if (problem < first || !problem->alike)
			continue;
		const char *stage = words_stage(words, problem->stage, problem->attempt);
		if (problem->alike > 1)
			stage = arena_printf(&words->arena, "%s (+%zu)", stage, problem->alike - 1);
		const char *cost =
			arena_printf(&words->arena, "%s%s", words_time(words, problem->alike_cost),
		                     problem->kind == PROBLEM_SPILL ? "?" : "");
		ADD_ROW(words, &rows, {words_problem(words, problem), stage, cost},
		        words_work(words, problem->work));
	}
	return rows.count > 1 ? rows : (grid){0};
}

static int compare_longest_first(const void *left, const void *right)
{
	const struct stage_summary *a = *(const struct stage_summary *const *)left,
				   *b = *(const struct stage_summary *const *)right;
	return a->period.length != b->period.length ? ORDER(b->period.length, a->period.length)
	                                            : ORDER(a, b);
}

stage_list longest_stages(struct words *words, const struct diagnosis *app, size_t most)
{
	stage_list stages = {0};
	EACH (stage, app->stages)
		*VEC_PUSH(&words->arena, &stages) = stage;
	VEC_SORT(&stages, compare_longest_first);
	stages.count = MIN(stages.count, most);
	return stages;
}

grid table_of_stages(struct words *words, const struct diagnosis *app, stage_list stages)
{
	grid rows = {0};
	ADD_ROW(words, &rows,
	        {COLUMN(words, STAGE), COLUMN(words, TIME), COLUMN(words, SHARE),
	         COLUMN(words, TASKS), COLUMN(words, SLOWEST)});
	EACH (entry, stages) {
		const struct stage_summary *stage = *entry;
		ADD_ROW(words, &rows,
		        {words_stage(words, stage->id, stage->attempt),
		         words_time(words, stage->period.length),
		         words_percent(words, (double)stage->period.length, (double)app->wall_time),
		         words_count(words, (int64_t)stage->milliseconds.count),
		         words_time(words, stage->slowest_task.length)},
		        words_work(words, stage->work));
	}
	return rows.count > 1 ? rows : (grid){0};
}

/* The shuffle whose fullest task had the most records, as the runs are compared by it. */
struct busiest {
	int stage, attempt;
	const struct spread *records;
	const int64_t *chart; /* or NULL */
	int64_t slowest;
};

/* A skew's figures are preferred, as the stage's own lack the tasks that did not finish. */
static struct busiest busiest_of(const struct diagnosis *app)
{
	const struct stage_summary *stage = app->busiest;
	struct busiest busiest = {stage->id, stage->attempt, &stage->records, stage->chart,
	                          stage->milliseconds.max};
	EACH (problem, app->problems) {
		const struct spread *records = &problem->figures[FIGURE_SHUFFLE_RECORDS];
		if (problem->kind != PROBLEM_SHUFFLE_SKEW ||
		    problem->figure != FIGURE_SHUFFLE_RECORDS ||
		    records->max < busiest.records->max)
			continue;
		busiest = (struct busiest){problem->stage, problem->attempt, records,
		                           problem->inferred ? NULL : problem->chart,
		                           problem->inferred
		                                   ? problem->cost
		                                   : problem->figures[FIGURE_MILLISECONDS].max};
	}
	return busiest;
}

static const char *change(struct words *words, const struct diagnosis *app)
{
	if (!app->before)
		return "";
	double factor =
		(double)busiest_of(app).records->max / (double)busiest_of(app->before).records->max;
	return arena_printf(&words->arena, "%+.0f%%", 100 * (factor - 1));
}

grid table_of_runs(struct words *words, const struct explanation *explanation)
{
	bool paired = false;
	EACH (app, explanation->apps)
		paired |= app->before != NULL;
	grid rows = {0};
	ADD_ROW(words, &rows,
	        {COLUMN(words, APP), COLUMN(words, STAGE), COLUMN(words, MAX),
	         COLUMN(words, MEDIAN), COLUMN(words, RATIO), COLUMN(words, TIME),
	         paired ? COLUMN(words, CHANGE) : NULL});
	EACH (app, explanation->apps) {
		if (!app->busiest)
			continue;
		struct busiest busiest = busiest_of(app);
		ADD_ROW(words, &rows,
		        {words_app(words, app, LONGEST_LABEL),
		         words_stage(words, busiest.stage, busiest.attempt),
		         words_count(words, busiest.records->max),
		         words_count(words, busiest.records->median),
		         words_ratio(words, busiest.records), words_time(words, busiest.slowest),
		         paired ? change(words, app) : NULL},
		        .chart = busiest.chart, .charted = busiest.records);
	}
	return rows.count > 2 ? rows : (grid){0};
}

int64_t grid_scale(const grid *rows)
{
	int64_t scale = 1;
	EACH (row, *rows)
		if (row->chart && row->charted->max > scale)
			scale = row->charted->max;
	return scale;
}
