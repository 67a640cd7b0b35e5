/* For a terminal: each application's worst stages in full, the others in a table. */
#include "base/text.h"
#include "explain/report.h"
#include "report/sparkline.h"

#include "result/messages/explain.def"

enum { INDENT = 2, GAP = 2, NARROWEST_CHART = 8, WIDEST_CHART = 40 };

struct sheet {
	struct buffer *out;
	const struct report_style *style;
	struct voice voice;
};

static void heading(struct sheet *sheet, const char *title, const char *rest)
{
	bool colour = sheet->style->colour;
	buffer_printf(sheet->out, "%s%s%s%s%s%s\n", sheet->out->size ? "\n" : "",
	              colour ? "\033[1m" : "", title, colour ? "\033[0m" : "", *rest ? "  " : "",
	              rest);
}

static void paragraphs(struct sheet *sheet, strings lines, size_t indent)
{
	EACH (line, lines)
		text_wrap(sheet->out, span_of(*line), indent, sheet->style->width);
}

/* Each number goes into the margin that its lines are wrapped with. */
static void numbered(struct sheet *sheet, strings lines)
{
	EACH (line, lines) {
		size_t start = sheet->out->size;
		text_wrap(sheet->out, span_of(*line), INDENT + strlen("1. "), sheet->style->width);
		sheet->out->data[start + INDENT] = (char)('1' + (line - lines.items));
		sheet->out->data[start + INDENT + 1] = '.';
	}
}

/* Fills in each column's width, and returns the width of them all. */
static size_t measure(const grid *rows, size_t widths[static GRID_COLUMNS])
{
	size_t total = 0;
	for (size_t i = 0; i < GRID_COLUMNS && rows->items->cells[i]; i++) {
		EACH (row, *rows) {
			size_t width = text_width(span_of(row->cells[i]));
			widths[i] = width > widths[i] ? width : widths[i];
		}
		total += GAP + widths[i];
	}
	return total;
}

static void write_cells(struct buffer *out, const struct grid_row *row, const size_t *widths)
{
	buffer_repeat(out, " ", INDENT);
	text_pad(out, row->cells[0], widths[0]);
	for (size_t i = 1; i < GRID_COLUMNS && row->cells[i]; i++) {
		buffer_repeat(out, " ", GAP + widths[i] - text_width(span_of(row->cells[i])));
		buffer_puts(out, row->cells[i]);
	}
}

static void end_line(struct buffer *out)
{
	while (out->data[out->size - 1] == ' ')
		out->size--;
	buffer_putc(out, '\n');
}

static void write_chart(struct sheet *sheet, const struct stage_facts *stage, int64_t scale,
                        size_t room)
{
	sparkline(sheet->out, stage->chart, stage->records.count, scale, room);
}

/* The charts follow the figures, on one scale. */
static void write_grid(struct sheet *sheet, grid rows)
{
	size_t widths[GRID_COLUMNS] = {0}, used = measure(&rows, widths) + GAP;
	size_t width = sheet->style->width;
	size_t room = width > used + NARROWEST_CHART ? width - used : NARROWEST_CHART;
	int64_t scale = explain_grid_scale(&rows);
	EACH (row, rows) {
		write_cells(sheet->out, row, widths);
		buffer_repeat(sheet->out, " ", GAP);
		if (row->chart)
			write_chart(sheet, row->chart, scale,
			            room < WIDEST_CHART ? room : WIDEST_CHART);
		end_line(sheet->out);
	}
}

/* These rows are too wide for more, so the chart and the note take a line of their own. */
static void write_others(struct sheet *sheet, grid rows)
{
	struct buffer *out = sheet->out;
	size_t widths[GRID_COLUMNS] = {0};
	measure(&rows, widths);
	EACH (row, rows) {
		write_cells(out, row, widths);
		end_line(out);
		if (!row->chart)
			continue;
		buffer_repeat(out, " ", INDENT + widths[0] + GAP);
		write_chart(sheet, row->chart, row->chart->records.max, NARROWEST_CHART);
		buffer_repeat(out, " ", GAP);
		buffer_puts(out, row->note);
		end_line(out);
	}
}

static void write_stage(struct sheet *sheet, const struct stage_facts *stage)
{
	struct voice *voice = &sheet->voice;
	heading(sheet, explain_stage_name(voice, stage), explain_stage_work(voice, stage));
	write_grid(sheet, explain_figures(voice, stage));
	paragraphs(sheet, explain_verdict(voice, stage), INDENT);
	strings remedies = explain_remedies(voice, stage);
	if (remedies.count)
		text_wrap(sheet->out, span_of(VOICE(voice, EXPLAIN_REMEDIES)), INDENT,
		          sheet->style->width);
	numbered(sheet, remedies);
}

static void write_app(struct sheet *sheet, const struct app_facts *app)
{
	struct voice *voice = &sheet->voice;
	heading(sheet, arena_printf(&voice->arena, "== %s", explain_app_name(voice, app)), "");
	buffer_printf(sheet->out, "%s\n", explain_app_source(voice, app));
	paragraphs(sheet, explain_summary(voice, app), 0);
	EACH (stage, app->stages)
		if (stage->leading)
			write_stage(sheet, stage);
	strings footnote = {0};
	grid others = explain_others(voice, app, &footnote);
	if (others.count) {
		heading(sheet, VOICE(voice, EXPLAIN_OTHERS), "");
		write_others(sheet, others);
		paragraphs(sheet, footnote, INDENT);
	}
}

void explain_write_text(struct buffer *out, const struct explanation *explanation,
                        const struct report_style *style)
{
	struct sheet sheet = {out, style, {style->lang}};
	EACH (app, explanation->apps)
		write_app(&sheet, app);
	grid comparison = explain_comparison(&sheet.voice, explanation);
	if (comparison.count) {
		heading(&sheet, VOICE(&sheet.voice, EXPLAIN_COMPARISON), "");
		write_grid(&sheet, comparison);
	}
	strings failures = explain_gate(&sheet.voice, explanation);
	buffer_puts(out, failures.count ? "\n" : "");
	paragraphs(&sheet, failures, 0);
	arena_free(&sheet.voice.arena);
}
