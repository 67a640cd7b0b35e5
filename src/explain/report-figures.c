/* Figures as people read them, and the tables that hold them. */
#include "base/text.h"
#include "explain/report.h"
#include "files/file.h"

#include "result/messages/explain.def"

enum { MOST_SMALL = 10, LONGEST_NAME = 200, LONGEST_KEY = 48, LONGEST_LABEL = 24 };

const char *voice_say(struct voice *voice, struct message message)
{
	struct buffer text = {0};
	message_say(&text, voice->lang, message);
	const char *said = arena_span(&voice->arena, buffer_span(&text));
	buffer_free(&text);
	return said;
}

static const char *shortened(struct voice *voice, const char *text, size_t limit)
{
	struct buffer visible = {0};
	text_visible(&visible, span_of(text), limit);
	const char *shown = arena_span(&voice->arena, buffer_span(&visible));
	buffer_free(&visible);
	return shown;
}

const char *voice_visible(struct voice *voice, const char *text)
{
	return shortened(voice, text, SIZE_MAX);
}

/* With a decimal only where it tells something. */
static const char *rounded(struct voice *voice, double number, const char *unit)
{
	return arena_printf(&voice->arena, "%.*f%s", number < 9.95, number, unit);
}

const char *voice_bytes(struct voice *voice, int64_t bytes)
{
	static const char *const units[] = {" KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
	if (bytes < 1024)
		return arena_printf(&voice->arena, "%s B", PLAIN(bytes));
	size_t unit = 0;
	double size = (double)bytes / 1024;
	for (; unit + 1 < COUNT_OF(units) && size >= 1000; unit++)
		size /= 1024;
	return rounded(voice, size, units[unit]);
}

const char *voice_time(struct voice *voice, int64_t milliseconds)
{
	double seconds = (double)milliseconds / 1000;
	if (seconds < 1)
		return arena_printf(&voice->arena, "%sms", PLAIN(milliseconds));
	if (seconds < 120)
		return rounded(voice, seconds, "s");
	return seconds < 7200 ? rounded(voice, seconds / 60, "min")
	                      : rounded(voice, seconds / 3600, "h");
}

const char *voice_ratio(struct voice *voice, const struct spread *spread)
{
	return spread->median ? rounded(voice, explain_ratio(spread), "×") : "-";
}

static const char *count(struct voice *voice, int64_t number)
{
	return arena_text(&voice->arena, GROUPED(number));
}

static const char *word(const struct voice *voice, const struct wording *wording)
{
	return wording->text.in[voice->lang];
}

static const char *app_name(struct voice *voice, const struct app_facts *app, size_t limit)
{
	const char *name = shortened(voice, *app->name ? app->name : file_name(app->log), limit);
	return app->number ? arena_printf(&voice->arena, "%d. %s", app->number, name) : name;
}

const char *explain_app_name(struct voice *voice, const struct app_facts *app)
{
	return app_name(voice, app, LONGEST_NAME);
}

const char *explain_app_source(struct voice *voice, const struct app_facts *app)
{
	const char *log = voice_visible(voice, app->log);
	if (!app->version)
		return log;
	return arena_printf(&voice->arena, "Spark %d.%d, %s", app->version / 100,
	                    app->version % 100, log);
}

const char *explain_stage_name(struct voice *voice, const struct stage_facts *stage)
{
	if (stage->attempt)
		return VOICE(voice, EXPLAIN_ATTEMPT, PLAIN(stage->id), PLAIN(stage->attempt));
	return VOICE(voice, EXPLAIN_STAGE, PLAIN(stage->id));
}

const char *explain_stage_work(struct voice *voice, const struct stage_facts *stage)
{
	const char *operation = shortened(voice, stage->operation, LONGEST_KEY);
	if (stage->work == WORK_JOIN && *stage->join.type)
		operation = arena_printf(&voice->arena, "%s %s", operation, stage->join.type);
	if (!*stage->key)
		return operation;
	return VOICE(voice, EXPLAIN_BY_KEY, operation, shortened(voice, stage->key, LONGEST_KEY));
}

static bool was_split(const struct stage_facts *stage)
{
	return stage->work == WORK_JOIN && stage->join.split.verdict == SPLIT_DONE;
}

static void add_row(struct voice *voice, grid *rows, struct grid_row row)
{
	*VEC_PUSH(&voice->arena, rows) = row;
}

typedef const char *unit_of_figure(struct voice *voice, int64_t figure);

static struct grid_row spread_row(struct voice *voice, const struct wording *label,
                                  const struct spread *spread, unit_of_figure *unit)
{
	return (struct grid_row){{word(voice, label), unit(voice, spread->max),
	                          unit(voice, spread->median), voice_ratio(voice, spread)}};
}

grid explain_figures(struct voice *voice, const struct stage_facts *stage)
{
	grid rows = {0};
	add_row(voice, &rows,
	        (struct grid_row){{VOICE(voice, EXPLAIN_TASKS, GROUPED(stage->records.count)),
	                           word(voice, &M_EXPLAIN_COLUMN_MAX),
	                           word(voice, &M_EXPLAIN_COLUMN_MEDIAN),
	                           word(voice, &M_EXPLAIN_COLUMN_RATIO)}});
	add_row(voice, &rows, spread_row(voice, &M_EXPLAIN_COLUMN_RECORDS, &stage->records, count));
	rows.items[1].chart = stage;
	add_row(voice, &rows,
	        spread_row(voice, &M_EXPLAIN_COLUMN_BYTES, &stage->bytes, voice_bytes));
	add_row(voice, &rows,
	        spread_row(voice, &M_EXPLAIN_COLUMN_TIME, &stage->milliseconds, voice_time));
	return rows;
}

static const char *pair(struct voice *voice, const struct spread *spread, unit_of_figure *unit)
{
	return arena_printf(&voice->arena, "%s / %s", unit(voice, spread->max),
	                    unit(voice, spread->median));
}

static const char *stage_number(struct voice *voice, const struct stage_facts *stage)
{
	if (stage->attempt)
		return arena_printf(&voice->arena, "%d.%d", stage->id, stage->attempt);
	return arena_text(&voice->arena, PLAIN(stage->id));
}

/* What it ran, and its verdict in a word, unless that is the usual one. */
static const char *brief(struct voice *voice, const struct stage_facts *stage)
{
	const struct wording *mark = NULL;
	if (explain_is_skewed(stage))
		mark = &M_EXPLAIN_MARK_SKEWED;
	else if (stage->balance == BALANCE_STRAGGLER)
		mark = &M_EXPLAIN_MARK_STRAGGLER;
	else if (stage->lacks_tasks || !stage->finished)
		mark = &M_EXPLAIN_MARK_UNKNOWN;
	else if (was_split(stage))
		mark = &M_EXPLAIN_MARK_SPLIT;
	else if (stage->partly_aggregated)
		mark = &M_EXPLAIN_MARK_PARTIAL;
	const char *work = explain_stage_work(voice, stage);
	if (!mark)
		return work;
	return arena_printf(&voice->arena, "%s%s(%s)", work, *work ? " " : "", word(voice, mark));
}

grid explain_others(struct voice *voice, const struct app_facts *app, strings *footnote)
{
	grid rows = {0};
	size_t small = 0;
	add_row(voice, &rows,
	        (struct grid_row){
			{word(voice, &M_EXPLAIN_COLUMN_STAGE), word(voice, &M_EXPLAIN_COLUMN_TASKS),
	                 word(voice, &M_EXPLAIN_COLUMN_RECORDS),
	                 word(voice, &M_EXPLAIN_COLUMN_RATIO), word(voice, &M_EXPLAIN_COLUMN_BYTES),
	                 word(voice, &M_EXPLAIN_COLUMN_TIME)}});
	EACH (stage, app->stages) {
		if (stage->leading || (stage->balance == BALANCE_SMALL && ++small > MOST_SMALL))
			continue;
		struct grid_row row = {
			{stage_number(voice, stage), count(voice, (int64_t)stage->records.count),
		         pair(voice, &stage->records, count), voice_ratio(voice, &stage->records),
		         pair(voice, &stage->bytes, voice_bytes),
		         pair(voice, &stage->milliseconds, voice_time)},
			stage,
			brief(voice, stage)};
		add_row(voice, &rows, row);
	}
	if (small > MOST_SMALL)
		*VEC_PUSH(&voice->arena, footnote) =
			VOICE(voice, EXPLAIN_MORE_SMALL, GROUPED(small - MOST_SMALL));
	return rows.count > 1 ? rows : (grid){0};
}

static const char *change(struct voice *voice, const struct app_facts *app)
{
	if (!app->before)
		return "";
	double factor =
		(double)app->busiest->records.max / (double)app->before->busiest->records.max;
	return arena_printf(&voice->arena, "%+.0f%%", 100 * (factor - 1));
}

grid explain_comparison(struct voice *voice, const struct explanation *explanation)
{
	grid rows = {0};
	add_row(voice, &rows,
	        (struct grid_row){
			{word(voice, &M_EXPLAIN_COLUMN_APP), word(voice, &M_EXPLAIN_COLUMN_STAGE),
	                 word(voice, &M_EXPLAIN_COLUMN_MAX), word(voice, &M_EXPLAIN_COLUMN_MEDIAN),
	                 word(voice, &M_EXPLAIN_COLUMN_RATIO),
	                 word(voice, &M_EXPLAIN_COLUMN_TIME)}});
	EACH (app, explanation->apps) {
		const struct stage_facts *stage = app->busiest;
		if (!stage)
			continue;
		if (app->before)
			rows.items[0].cells[GRID_COLUMNS - 1] =
				word(voice, &M_EXPLAIN_COLUMN_CHANGE);
		struct grid_row row = {
			{app_name(voice, app, LONGEST_LABEL), stage_number(voice, stage),
		         count(voice, stage->records.max), count(voice, stage->records.median),
		         voice_ratio(voice, &stage->records),
		         voice_time(voice, stage->milliseconds.max), change(voice, app)},
			stage};
		add_row(voice, &rows, row);
	}
	EACH (row, rows)
		if (!rows.items[0].cells[GRID_COLUMNS - 1])
			row->cells[GRID_COLUMNS - 1] = NULL;
	return rows.count > 2 ? rows : (grid){0};
}

int64_t explain_grid_scale(const grid *rows)
{
	int64_t scale = 1;
	EACH (row, *rows)
		if (row->chart && row->chart->records.max > scale)
			scale = row->chart->records.max;
	return scale;
}
