/* For a terminal: as many of an application's findings in full as fit, and the rest as rows. */
#include <sys/param.h>

#include "base/text.h"
#include "explain/report.h"
#include "report/sparkline.h"

#include "result/messages/explain.def"

enum { INDENT = 2, NARROWEST_CHART = 8, WIDEST_CHART = 40, LONGEST_NAME = 200 };

enum {
	MOST_LINES = 80,    /* for one application */
	LINES_FOR_ROWS = 8, /* kept for the findings that are not given in full */
	LONGEST_STAGES = 5,
};

struct sheet {
	struct buffer *out;
	const struct report_style *style;
	struct words *words;
};

static size_t count_lines(const struct buffer *text)
{
	return text_line_at(buffer_span(text), text->size) - 1;
}

static void heading(const struct sheet *sheet, const char *title)
{
	bool colour = sheet->style->colour;
	buffer_printf(sheet->out, "%s%s%s\n", colour ? "\033[1m" : "", title,
	              colour ? "\033[0m" : "");
}

static void section(const struct sheet *sheet, const char *title)
{
	buffer_putc(sheet->out, '\n');
	heading(sheet, title);
}

static void paragraph(const struct sheet *sheet, const char *text, size_t indent)
{
	if (*text)
		text_wrap(sheet->out, span_of(text), indent, sheet->style->width);
}

static void sentences(const struct sheet *sheet, strings lines, size_t indent)
{
	paragraph(sheet, arena_join(&sheet->words->arena, &lines, " "), indent);
}

static void write_note(const struct sheet *sheet, const char *note, size_t room)
{
	bool fits = text_width(span_of(note)) <= room;
	buffer_add(sheet->out, text_fit(span_of(note), room - !fits));
	buffer_puts(sheet->out, fits ? "" : "…");
}

/* The charts are on one scale. */
static void write_grid(const struct sheet *sheet, grid rows)
{
	struct buffer *out = sheet->out;
	struct columns columns = {0};
	EACH (row, rows)
		columns_fit(&columns, row->cells);
	size_t used = columns.width + COLUMN_GAP, width = sheet->style->width;
	size_t room = width > used + NARROWEST_CHART ? width - used : NARROWEST_CHART;
	int64_t scale = grid_scale(&rows);
	EACH (row, rows) {
		columns_write(out, &columns, row->cells);
		buffer_repeat(out, " ", COLUMN_GAP);
		if (row->chart)
			sparkline(out, row->chart, row->charted->count, scale,
			          room < WIDEST_CHART ? room : WIDEST_CHART);
		else if (row->note)
			write_note(sheet, row->note, room);
		while (out->data[out->size - 1] == ' ')
			out->size--;
		buffer_putc(out, '\n');
	}
}

static void write_problem(const struct sheet *sheet, const struct diagnosis *app,
                          const struct problem *problem)
{
	struct words *words = sheet->words;
	section(sheet, words_headline(words, problem));
	paragraph(sheet, words_work(words, problem->work), INDENT);
	if (!problem->by_skew)
		write_grid(sheet, table_of_problem(words, problem));
	sentences(sheet, say_problem(words, problem), INDENT);
	remedies all = remedies_for(words, app, problem);
	EACH (remedy, all) {
		/* The number goes into the margin that its lines are wrapped with. */
		size_t start = sheet->out->size;
		paragraph(sheet, remedy->text, INDENT + strlen("1. "));
		sheet->out->data[start + INDENT] = (char)('1' + (remedy - all.items));
		sheet->out->data[start + INDENT + 1] = '.';
	}
}

static void write_rows(const struct sheet *sheet, grid rows, size_t lines)
{
	/* For the heading and the space above it, the columns' names, and a last sentence. */
	const size_t frame = 5;
	size_t count = rows.count - 1, shown = lines > frame ? lines - frame : 0;
	if (shown) {
		rows.count = 1 + MIN(shown, count);
		section(sheet, WORDS_SAY(sheet->words, EXPLAIN_OTHER_FINDINGS));
		write_grid(sheet, rows);
	}
	if (shown < count)
		paragraph(sheet,
		          WORDS_SAY(sheet->words, EXPLAIN_MORE_FINDINGS, GROUPED(count - shown)),
		          INDENT);
}

static void write_problems(const struct sheet *sheet, const struct diagnosis *app, size_t lines)
{
	size_t left = 0;
	EACH (problem, app->problems)
		left += problem->alike > 0;
	EACH (problem, app->problems) {
		if (!problem->alike)
			continue;
		struct buffer text = {0};
		write_problem(&(struct sheet){&text, sheet->style, sheet->words}, app, problem);
		size_t needed = count_lines(&text);
		bool fits = needed + (--left ? LINES_FOR_ROWS : 0) <= lines;
		if (fits)
			buffer_add(sheet->out, buffer_span(&text));
		buffer_free(&text);
		if (!fits) {
			write_rows(sheet, table_of_problems(sheet->words, app, problem), lines);
			return;
		}
		lines -= needed;
	}
}

static void write_opening(const struct sheet *sheet, const struct diagnosis *app)
{
	struct words *words = sheet->words;
	heading(sheet, arena_printf(&words->arena, "== %s", words_app(words, app, LONGEST_NAME)));
	buffer_printf(sheet->out, "%s\n", words_source(words, app));
	sentences(sheet, say_summary(words, app), 0);
	const struct stage_summary *stage = stage_to_show(app);
	if (stage) {
		section(sheet, WORDS_SAY(words, EXPLAIN_STAGE,
		                         words_stage(words, stage->id, stage->attempt)));
		paragraph(sheet, words_work(words, stage->work), INDENT);
		write_grid(sheet, table_of_shuffle(words, stage));
		sentences(sheet, say_stage(words, stage), INDENT);
	}
}

static void write_closing(const struct sheet *sheet, const struct explanation *explanation,
                          const struct diagnosis *app)
{
	struct words *words = sheet->words;
	if (app->stages.count) {
		section(sheet, WORDS_SAY(words, EXPLAIN_TIME));
		paragraph(sheet, say_time_spent(words, app), INDENT);
		write_grid(sheet,
		           table_of_stages(words, app, longest_stages(words, app, LONGEST_STAGES)));
	}
	const char *gate = say_gate(words, explanation, app);
	if (gate) {
		buffer_putc(sheet->out, '\n');
		paragraph(sheet, gate, 0);
	}
}

void explain_write_text(struct buffer *out, const struct explanation *explanation,
                        const struct report_style *style)
{
	struct words words = {style->lang};
	struct sheet sheet = {out, style, &words};
	EACH (app, explanation->apps) {
		struct buffer opening = {0}, closing = {0};
		write_opening(&(struct sheet){&opening, style, &words}, app);
		write_closing(&(struct sheet){&closing, style, &words}, explanation, app);
		size_t used = count_lines(&opening) + count_lines(&closing);
		buffer_puts(out, app > explanation->apps.items ? "\n" : "");
		buffer_add(out, buffer_span(&opening));
		write_problems(&sheet, app, used < MOST_LINES ? MOST_LINES - used : 0);
		buffer_add(out, buffer_span(&closing));
		buffer_free(&opening);
		buffer_free(&closing);
	}
	grid runs = table_of_runs(&words, explanation);
	if (runs.count) {
		section(&sheet, WORDS_SAY(&words, EXPLAIN_COMPARISON));
		write_grid(&sheet, runs);
	}
	arena_free(&words.arena);
}
