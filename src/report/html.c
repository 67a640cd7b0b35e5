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

static void add_live_status(struct view *parent, const struct live_status *live)
{
	struct view *view = view_add(parent, "live");
	char when[64] = "";
	struct tm parts;
	if (localtime_r(&live->written, &parts))
		strftime(when, sizeof(when), "%Y-%m-%d %H:%M:%S %Z", &parts);
	VIEW_SAY(view, "written", PAGE_LIVE, when);
	VIEW_SAY(view, "silent", PAGE_SILENT, when);
	VIEW_SAY(view, "ended", PAGE_STOPPED, when);
	view_text(view, "expires", PLAIN(live->written + (time_t)3 * LIVE_REWRITE_SECONDS));
	view_flag(view, "stopped", live->stopped);
}

static void write_page(struct buffer *out, const struct piece *body, struct view *view,
                       const struct report_style *style)
{
	view_text(view, "student", style->student);
	if (style->live)
		add_live_status(view, style->live);
	html_page(out, &(struct html_page){body, .script = style->live}, view);
}

static void html_write_error(struct buffer *out, const struct message *error,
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
