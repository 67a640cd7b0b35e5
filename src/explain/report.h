/* What explain found, in its three formats, and the words and tables that they share. */
#ifndef EXPLAIN_REPORT_H
#define EXPLAIN_REPORT_H

#include "explain/explain.h"
#include "report/report.h"

typedef void explain_writer(struct buffer *out, const struct explanation *explanation,
                            const struct report_style *style);

explain_writer explain_write_text, explain_write_json, explain_write_html;

/* Zero-initialise, set `lang`, and free the arena. Strings made with it are safe to show. */
struct voice {
	enum lang lang;
	struct arena arena;
};

/* report-figures.c */
#define VOICE(voice, ...) voice_say(voice, MESSAGE(__VA_ARGS__))
const char *voice_say(struct voice *voice, struct message message);
const char *voice_visible(struct voice *voice, const char *text);
const char *voice_bytes(struct voice *voice, int64_t bytes);
const char *voice_time(struct voice *voice, int64_t milliseconds);
const char *voice_ratio(struct voice *voice, const struct spread *spread);

/* "2. nightly"; "Spark 4.1, logs/local-17"; "Stage 2"; "SortMergeJoin Inner by user_id", which may
 * be empty. */
const char *explain_app_name(struct voice *voice, const struct app_facts *app);
const char *explain_app_source(struct voice *voice, const struct app_facts *app);
const char *explain_stage_name(struct voice *voice, const struct stage_facts *stage);
const char *explain_stage_work(struct voice *voice, const struct stage_facts *stage);

enum { GRID_COLUMNS = 7 };

/* The first cell is a label and the rest are figures. The first row holds the headings. */
struct grid_row {
	const char *cells[GRID_COLUMNS]; /* NULL after the last */
	const struct stage_facts *chart; /* drawn after the cells; or NULL */
	const char *note;                /* after that; or NULL */
};

typedef VEC(struct grid_row) grid;

/* One stage's figures; the stages that are not leading; the runs side by side. */
grid explain_figures(struct voice *voice, const struct stage_facts *stage);
grid explain_others(struct voice *voice, const struct app_facts *app, strings *footnote);
grid explain_comparison(struct voice *voice, const struct explanation *explanation);

/* The most records that a charted task of the grid read. */
int64_t explain_grid_scale(const grid *rows);

/* report-verdict.c: sentences. */
strings explain_summary(struct voice *voice, const struct app_facts *app);
strings explain_verdict(struct voice *voice, const struct stage_facts *stage);
strings explain_remedies(struct voice *voice, const struct stage_facts *stage);
strings explain_gate(struct voice *voice, const struct explanation *explanation);

#endif
