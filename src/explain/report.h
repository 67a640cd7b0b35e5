/* What explain found, in its three formats, and the words and tables that they share. */
#ifndef EXPLAIN_REPORT_H
#define EXPLAIN_REPORT_H

#include "explain/explain.h"
#include "report/columns.h"
#include "report/report.h"

typedef void explain_writer(struct buffer *out, const struct explanation *explanation,
                            const struct report_style *style);

explain_writer explain_write_text, explain_write_json, explain_write_html;

/* Set `lang`, zero the rest, and free the arena. Strings made with it are safe to show. */
struct words {
	enum lang lang;
	struct arena arena;
};

/* words.c */
#define WORDS_SAY(words, ...) words_say(words, MESSAGE(__VA_ARGS__))
const char *words_say(struct words *words, struct message message);
const char *words_visible(struct words *words, const char *text, size_t limit);
const char *words_count(struct words *words, int64_t count);
const char *words_bytes(struct words *words, int64_t bytes);
const char *words_time(struct words *words, int64_t milliseconds);
const char *words_figure(struct words *words, enum figure figure, int64_t value);
const char *words_ratio(struct words *words, const struct spread *spread);
const char *words_percent(struct words *words, double part, double whole);

/* "2. nightly"; "Spark 4.1, logs/local-17"; "7", or "7.1" for a retry. */
const char *words_app(struct words *words, const struct diagnosis *app, size_t limit);
const char *words_source(struct words *words, const struct diagnosis *app);
const char *words_stage(struct words *words, int stage, int attempt);

/* "SortMergeJoin Inner by user_id", or a call site; perhaps "". */
const char *words_work(struct words *words, const struct work *work);

/* "Shuffle skew"; "Shuffle skew in stage 7: cost about 3.1s". */
const char *words_problem(struct words *words, const struct problem *problem);
const char *words_headline(struct words *words, const struct problem *problem);

/* As in "shuffle-skew". */
const char *problem_code(const struct problem *problem);

/* The first cell is a label and the rest are figures. The first row holds the headings. */
struct grid_row {
	const char *cells[MOST_COLUMNS];
	const char *note;     /* text after the cells; or NULL */
	const int64_t *chart; /* or bars: one for each task of `charted` */
	const struct spread *charted;
};

typedef VEC(struct grid_row) grid;

/* tables.c. Each is empty if there is nothing to show. */
grid table_of_problem(struct words *words, const struct problem *problem);
grid table_of_shuffle(struct words *words, const struct stage_summary *stage);
grid table_of_runs(struct words *words, const struct explanation *explanation);

/* A row for each set of like problems, from `first` on. */
grid table_of_problems(struct words *words, const struct diagnosis *app,
                       const struct problem *first);

typedef VEC(const struct stage_summary *) stage_list;
stage_list longest_stages(struct words *words, const struct diagnosis *app, size_t most);
grid table_of_stages(struct words *words, const struct diagnosis *app, stage_list stages);

/* The value that fills a bar of the grid's charts. */
int64_t grid_scale(const grid *rows);

/* The stage whose figures show how a job without problems fared; or NULL. */
const struct stage_summary *stage_to_show(const struct diagnosis *app);

/* sentences.c */
strings say_summary(struct words *words, const struct diagnosis *app);
strings say_problem(struct words *words, const struct problem *problem);
strings say_stage(struct words *words, const struct stage_summary *stage);
const char *say_time_spent(struct words *words, const struct diagnosis *app);

/* Why the app fails the gate; or NULL. */
const char *say_gate(struct words *words, const struct explanation *explanation,
                     const struct diagnosis *app);

/* remedies.c: in the order to try them. */
struct remedy {
	const char *code, *text;
};

typedef VEC(struct remedy) remedies;
remedies remedies_for(struct words *words, const struct diagnosis *app,
                      const struct problem *problem);

#endif
