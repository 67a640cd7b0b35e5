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

struct printer {
	struct buffer *out;
	const struct report_style *style;
	struct words *words;
};

static size_t count_lines(const struct buffer *text)
{
	return text_line_at(buffer_span(text), text->size) - 1;
}

static void heading(const struct printer *printer, const char *title)
{
	bool colour = printer->style->colour;
	buffer_printf(printer->out, "%s%s%s\n", colour ? "\033[1m" : "", title,
	              colour ? "\033[0m" : "");
}

static void section(const struct printer *printer, const char *title)
{
	buffer_putc(printer->out, '\n');
	heading(printer, title);
}

static void paragraph(const struct printer *printer, const char *text, size_t indent)
{
	if (*text)
		text_wrap(printer->out, span_of(text), indent, printer->style->width);
}

static void sentences(const struct printer *printer, strings lines, size_t indent)
{
	paragraph(printer, arena_join(&printer->words->arena, &lines, " "), indent);
}

static void write_note(const struct printer *printer, const char *note, size_t room)
{
	bool fits = text_width(span_of(note)) <= room;
	buffer_add(printer->out, text_fit(span_of(note), room - !fits));
	buffer_puts(printer->out, fits ? "" : "…");
}

/* The charts are on one scale. */
static void write_grid(const struct printer *printer, grid rows)
{
	struct buffer *out = printer->out;
	struct columns columns = {0};
	EACH (row, rows)
		columns_fit(&columns, row->cells);
	size_t used = columns.width + COLUMN_GAP, width = printer->style->width;
	size_t room = width > used + NARROWEST_CHART ? width - used : NARROWEST_CHART;
	int64_t scale = grid_scale(&rows);
	EACH (row, rows) {
		columns_write(out, &columns, row->cells);
		buffer_repeat(out, " ", COLUMN_GAP);
		if (row->chart)
			sparkline(out, row->chart, row->charted->count, scale,
			          room < WIDEST_CHART ? room : WIDEST_CHART);
		else if (row->note)
			write_note(printer, row->note, room);
		while (out->data[out->size - 1] == ' ')
			out->size--;
		buffer_putc(out, '\n');
	}
}

static void write_problem(const struct printer *printer, const struct diagnosis *app,
                          const struct problem *problem)
{
	struct words *words = printer->words;
	section(printer, words_headline(words, problem));
	paragraph(printer, words_work(words, problem->work), INDENT);
	if (!problem->by_skew)
		write_grid(printer, table_of_problem(words, problem));
	sentences(printer, say_problem(words, problem), INDENT);
	remedies all = remedies_for(words, app, problem);
	EACH (remedy, all) {
		/* The text is wrapped with a wider margin, and its number is written over that. */
		size_t start = printer->out->size;
		assert(*remedy->text && all.count <= 9);
		paragraph(printer, remedy->text, INDENT + strlen("1. "));
		printer->out->data[start + INDENT] = (char)('1' + (remedy - all.items));
		printer->out->data[start + INDENT + 1] = '.';
	}
}

static void write_rows(const struct printer *printer, grid rows, size_t lines)
{
	/* For the heading and the space above it, the columns' names, and a last sentence. */
	const size_t frame = 5;
	size_t count = rows.count - 1, shown = lines > frame ? lines - frame : 0;
	if (shown) {
		rows.count = 1 + MIN(shown, count);
		section(printer, WORDS_SAY(printer->words, EXPLAIN_OTHER_FINDINGS));
		write_grid(printer, rows);
	}
	if (shown < count)
		paragraph(printer,
		          WORDS_SAY(printer->words, EXPLAIN_MORE_FINDINGS, GROUPED(count - shown)),
		          INDENT);
}

static void write_problems(const struct printer *printer, const struct diagnosis *app, size_t lines)
{
	size_t left = 0;
	EACH (problem, app->problems)
		left += problem->alike > 0;
	EACH (problem, app->problems) {
		if (!problem->alike)
			continue;
		struct buffer text = {0};
		write_problem(&(struct printer){&text, printer->style, printer->words}, app,
		              problem);
		size_t needed = count_lines(&text);
		bool fits = needed + (--left ? LINES_FOR_ROWS : 0) <= lines;
		if (fits)
			buffer_add(printer->out, buffer_span(&text));
		buffer_free(&text);
		if (!fits) {
			write_rows(printer, table_of_problems(printer->words, app, problem), lines);
			return;
		}
		lines -= needed;
	}
}

static void write_opening(const struct printer *printer, const struct diagnosis *app)
{
	struct words *words = printer->words;
	heading(printer, arena_printf(&words->arena, "== %s", words_app(words, app, LONGEST_NAME)));
	buffer_printf(printer->out, "%s\n", words_source(words, app));
	sentences(printer, say_summary(words, app), 0);
	const struct stage_summary *stage = stage_to_show(app);
	if (stage) {
		section(printer, WORDS_SAY(words, EXPLAIN_STAGE,
		                           words_stage(words, stage->id, stage->attempt)));
		paragraph(printer, words_work(words, stage->work), INDENT);
		write_grid(printer, table_of_shuffle(words, stage));
		sentences(printer, say_stage(words, stage), INDENT);
	}
}

static void write_closing(const struct printer *printer, const struct explanation *explanation,
                          const struct diagnosis *app)
{
	struct words *words = printer->words;
	if (app->stages.count) {
		section(printer, WORDS_SAY(words, EXPLAIN_TIME));
		paragraph(printer, say_time_spent(words, app), INDENT);
		write_grid(printer,
		           table_of_stages(words, app, longest_stages(words, app, LONGEST_STAGES)));
	}
	const char *gate = say_gate(words, explanation, app);
	if (gate) {
		buffer_putc(printer->out, '\n');
		paragraph(printer, gate, 0);
	}
}

void explain_write_text(struct buffer *out, const struct explanation *explanation,
                        const struct report_style *style)
{
	struct words words = {style->lang};
	struct printer printer = {out, style, &words};
	EACH (app, explanation->apps) {
		struct buffer opening = {0}, closing = {0};
		write_opening(&(struct printer){&opening, style, &words}, app);
		write_closing(&(struct printer){&closing, style, &words}, explanation, app);
		size_t used = count_lines(&opening) + count_lines(&closing);
		buffer_puts(out, app > explanation->apps.items ? "\n" : "");
		buffer_add(out, buffer_span(&opening));
		write_problems(&printer, app, used < MOST_LINES ? MOST_LINES - used : 0);
		buffer_add(out, buffer_span(&closing));
		buffer_free(&opening);
		buffer_free(&closing);
	}
	grid runs = table_of_runs(&words, explanation);
	if (runs.count) {
		section(&printer, WORDS_SAY(&words, EXPLAIN_COMPARISON));
		write_grid(&printer, runs);
	}
	arena_free(&words.arena);
}
