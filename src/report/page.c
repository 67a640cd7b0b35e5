#include "report/page.h"

#include <limits.h>

#include "result/messages/html.def"

void page_escape(struct buffer *out, struct span text)
{
	static const char *const entities[UCHAR_MAX + 1] = {['&'] = "&amp;",
	                                                    ['<'] = "&lt;",
	                                                    ['>'] = "&gt;",
	                                                    ['"'] = "&quot;",
	                                                    ['\''] = "&#39;"};
	const char *start = text.data;
	const char *end = text.data + text.size;
	for (const char *at = start; at < end; at++) {
		const char *entity = entities[(unsigned char)*at];
		if (entity) {
			buffer_add(out, span_between(start, at));
			buffer_puts(out, entity);
			start = at + 1;
		}
	}
	buffer_add(out, span_between(start, end));
}

void page_text(struct page *page, const char *text)
{
	page_escape(page->out, span_of(text));
}

void page_number(struct page *page, int64_t number)
{
	page_markup(page, GROUPED(number));
}

void page_element(struct page *page, const char *tag, const char *text)
{
	page_markup(page, "<");
	page_markup(page, tag);
	page_markup(page, ">");
	page_text(page, text);
	page_markup(page, "</");
	buffer_add(page->out, (struct span){tag, strcspn(tag, " ")});
	page_markup(page, ">");
}

void page_prose(struct page *page, const char *text)
{
	for (const char *open, *close;
	     (open = strchr(text, '`')) && (close = strchr(open + 1, '`')); text = close + 1) {
		page_escape(page->out, span_between(text, open));
		page_markup(page, "<code>");
		page_escape(page->out, span_between(open + 1, close));
		page_markup(page, "</code>");
	}
	page_text(page, text);
}

void page_say(struct page *page, struct message message)
{
	page->scratch.size = 0;
	message_text(&page->scratch, &message, page->lang);
	page_prose(page, buffer_text(&page->scratch));
}

void page_fault(struct page *page, const struct message *message)
{
	page_markup(page, "<p>");
	page_say(page, *message);
	page_markup(page, "</p>");
	page->scratch.size = 0;
	message_hint(&page->scratch, message, page->lang);
	if (page->scratch.size) {
		page_markup(page, "<p class=\"hint\">");
		page_prose(page, buffer_text(&page->scratch));
		page_markup(page, "</p>");
	}
}

struct page page_begin(struct buffer *out, const struct report_style *style, const char *title)
{
	struct page page = {.out = out, .lang = style->lang};
	page_markup(&page, "<!DOCTYPE html>\n<html lang=\"");
	page_markup(&page, lang_names[style->lang]);
	page_markup(&page,
	            "\">\n<head>\n<meta charset=\"utf-8\"/>\n"
	            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
	            "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\"/>\n"
	            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n");
	page_element(&page, "title", title);
	page_markup(&page, "\n<style>");
	page_markup(&page, page_stylesheet);
	page_markup(&page, "</style>\n</head>\n<body><main>\n");
	return page;
}

void page_end(struct page *page)
{
	page_markup(page, "</main></body>\n</html>\n");
	buffer_free(&page->scratch);
}

void page_write_error(struct buffer *out, const struct message *error,
                      const struct report_style *style)
{
	const char *title = M_PAGE_NOT_GRADED.text.in[style->lang];
	struct page page = page_begin(out, style, title);
	page_element(&page, "h1", title);
	page_markup(&page, "\n<div class=\"card\">");
	page_fault(&page, error);
	page_element(&page, "p class=\"source\"", error->wording->code);
	page_markup(&page, "</div>\n");
	page_end(&page);
}
