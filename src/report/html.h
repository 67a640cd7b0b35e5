/*
 * Pages: single files that need no network and read without JavaScript, on a phone, in dark mode
 * and in print. page.html is the frame of them all, and page.css lists the classes that they share.
 *
 *	struct view *view = view_new(&arena, lang);
 *	view_text(view, "title", title);
 *	html_page(out, &(struct html_page){.body = my_html, .style = my_css}, view);
 */
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include "report/report.h"
#include "report/view.h"

struct html_page {
	const struct piece *body;
	const struct piece *style; /* rules besides page.css, or NULL */
	bool script; /* with page.js, which sorts and searches a <table class="sortable"> */
};

/* The view must have a `title`. */
void html_page(struct buffer *out, const struct html_page *page, struct view *view);

/* html-result.c: fills in what result.html shows. */
void html_result(struct view *view, const struct result *result);

/* html-chart.c: fills in what chart.html shows, a <figure> with bars. */
struct html_chart {
	const char *label;      /* above the bars */
	struct message caption; /* below them, unless it is zeroed */
	const int64_t *values;
	size_t count;  /* of very many, each bar shows the largest of some neighbours */
	int64_t scale; /* the value that reaches the top */
	int64_t line;  /* a dashed line at this value, unless it is 0 */
};

void html_chart(struct view *view, const struct html_chart *chart);

#endif
