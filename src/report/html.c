#include "report/html.h"

#include "result/messages/html.def"

extern const struct piece page_html[], page_js_hash[], result_html[], error_html[];

void html_page(struct buffer *out, const struct html_page *page, struct view *view)
{
	view_text(view, "lang", lang_names[view->lang]);
	view_template(view, "body", page->body);
	view_template(view, "style", page->style);
	view_template(view, "script_hash", page->script ? page_js_hash : NULL);
	view_render(out, page_html, view);
}

static void write_page(struct buffer *out, const struct piece *body, struct view *view,
                       const struct report_style *style)
{
	view_text(view, "student", style->student);
	view_text(view, "refresh", style->refresh_seconds ? PLAIN(style->refresh_seconds) : NULL);
	html_page(out, &(struct html_page){body}, view);
}

void html_write_error(struct buffer *out, const struct message *error,
                      const struct report_style *style)
{
	struct arena arena = {0};
	struct view *view = view_new(&arena, style->lang);
	VIEW_SAY(view, "title", PAGE_NOT_GRADED);
	view_fault(view, error);
	write_page(out, error_html, view, style);
	arena_free(&arena);
}

static void html_write(struct buffer *out, const struct result *result,
                       const struct report_style *style)
{
	struct arena arena = {0};
	struct view *view = view_new(&arena, style->lang);
	html_result(view, result);
	write_page(out, result_html, view, style);
	arena_free(&arena);
}

const struct report_format html_format = {"html", html_write, html_write_error};
