/*
 * The pieces of a self-contained HTML page: no script, no network, and one stylesheet (style.c)
 * for phones, dark mode and print. Only page_markup and the names of tags are taken as HTML.
 *
 *	struct page page = page_begin(out, style, title);
 *	page_element(&page, "h1", title);
 *	page_markup(&page, "<p class=\"quiet\">");
 *	PAGE_SAY(&page, SOME_WORDS, name);
 *	page_markup(&page, "</p>\n");
 *	page_end(&page);
 *
 * Classes to use: card (a box), quiet (lesser text), number (a cell or figure), scroll (around a
 * wide table), charts (around page_chart's figures), and badge with a step's status name.
 */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "report/report.h"

struct page {
	struct buffer *out;
	enum lang lang;
	struct buffer scratch;
};

/* Writes all up to the page's content. page_end closes it, and frees the scratch. */
struct page page_begin(struct buffer *out, const struct report_style *style, const char *title);
void page_end(struct page *page);

static inline void page_markup(struct page *page, const char *html)
{
	buffer_puts(page->out, html);
}

/* Appends text that stays text in an element or a quoted attribute, of HTML or XML. */
void page_escape(struct buffer *out, struct span text);

void page_text(struct page *page, const char *text);
void page_number(struct page *page, int64_t number); /* with commas */

/* Text in an element. `tag` may carry attributes, as in "td class=\"number\"". */
void page_element(struct page *page, const char *tag, const char *text);

/* Text whose backquoted parts become <code>. */
void page_prose(struct page *page, const char *text);

/* Words from the catalogue, as prose. */
#define PAGE_SAY(page, ...) page_say(page, MESSAGE(__VA_ARGS__))
void page_say(struct page *page, struct message message);

/* A paragraph for the message, and one for its hint if it has one. */
void page_fault(struct page *page, const struct message *message);

/* A whole page for what could not be done; it fits report_format's write_error. */
void page_write_error(struct buffer *out, const struct message *error,
                      const struct report_style *style);

/* style.c */
extern const char page_stylesheet[];

/* bars.c */
struct page_bars {
	const char *label;      /* above the bars */
	struct message caption; /* below them, unless it is zeroed */
	const int64_t *values;
	size_t count;  /* of very many, each bar shows the largest of some neighbours */
	int64_t scale; /* the value that reaches the top */
	int64_t line;  /* a dashed line at this value, unless it is 0 */
};

/* A <figure> with a bar chart in SVG. */
void page_chart(struct page *page, const struct page_bars *bars);

#endif
