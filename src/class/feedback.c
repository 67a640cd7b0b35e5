/* What is written for each student: two files to hand back, and a page for the instructor. */
#include "base/limits.h"
#include "base/text.h"
#include "class/batch.h"
#include "class/outputs.h"
#include "report/html.h"
#include "report/page.h"

#include "result/messages/batch.def"

extern const struct piece result_html[];

static bool save(const struct batch *batch, const char *folder, const struct student *student,
                 const char *suffix, struct buffer *contents, struct message *why)
{
	struct buffer name = {0};
	buffer_printf(&name, "%s/%s.%s", folder, student->key, suffix);
	bool fine = outputs_write(batch->out, buffer_text(&name), contents, why);
	buffer_free(&name);
	return fine;
}

/* The result, or else the error. */
static bool hand_back(const struct batch *batch, const struct student *student,
                      const struct result *result, const struct message *error, struct message *why)
{
	static const struct report_format *const formats[] = {&json_format, &html_format};
	struct report_style style = {batch->lang, .student = student->name};
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		struct buffer out = {0};
		if (result)
			formats[i]->write(&out, result, &style);
		else
			formats[i]->write_error(&out, error, &style);
		if (!save(batch, OUTPUT_STUDENTS, student, formats[i]->name, &out, why))
			return false;
	}
	return true;
}

static struct page begin_review(struct buffer *out, const struct batch *batch,
                                const struct student *student)
{
	struct page page = page_begin(out, &(struct report_style){batch->lang}, student->key);
	page_markup(&page, "<p class=\"card\"><a href=\"../" OUTPUT_PAGE "\">");
	PAGE_SAY(&page, CLASS_TITLE);
	page_markup(&page, "</a> › ");
	page_element(&page, "b", student->key);
	page_markup(&page, "<br/><span class=\"quiet\">");
	PAGE_SAY(&page, REVIEW_WARNING);
	page_markup(&page, "</span></p>\n");
	return page;
}

/* As it was typed: nothing in it is taken as markup, and one in another encoding still shows. */
static void write_report(struct page *page, const struct file *file, const char *path)
{
	struct buffer raw = {0}, line = {0};
	struct message why;
	page_element(page, "h2", path);
	page_markup(page, "<div class=\"card\" style=\"white-space:pre-wrap\">");
	if (!file_read(file, LIMIT_DOCUMENT_BYTES, &raw, &why))
		page_fault(page, &why);
	for (struct span rest = text_without_bom(buffer_span(&raw)); rest.size; line.size = 0) {
		struct span typed = span_cut(&rest, '\n');
		typed.size -= span_ends(typed, "\r");
		text_visible(&line, typed, SIZE_MAX);
		page_escape(page->out, buffer_span(&line));
		page_markup(page, "\n");
	}
	page_markup(page, "</div>\n");
	buffer_free(&raw);
	buffer_free(&line);
}

static void write_sources(struct page *page, const struct handin *handin)
{
	page_markup(page, "<h2>");
	PAGE_SAY(page, REVIEW_SOURCES);
	page_markup(page, "</h2><div class=\"card quiet\">");
	EACH (name, handin->used)
		page_element(page, "p", *name);
	page_markup(page, "<p>");
	PAGE_SAY(page, REVIEW_LOGS, GROUPED(handin->submission->apps.count));
	page_markup(page, "</p></div>\n");
}

static bool write_review(const struct batch *batch, const struct student *student,
                         const struct handin *handin, const struct result *result,
                         struct message *why)
{
	struct buffer out = {0};
	struct arena arena = {0};
	struct page page = begin_review(&out, batch, student);
	struct view *view = view_new(&arena, batch->lang);
	html_result(view, result);
	view_render(&out, result_html, view);
	strings reports = clues_reports(&arena, batch->lab->rubric);
	EACH (path, reports) {
		const struct file *file = submission_find(handin->submission, *path);
		if (file)
			write_report(&page, file, *path);
	}
	write_sources(&page, handin);
	page_end(&page);
	arena_free(&arena);
	return save(batch, OUTPUT_REVIEWS, student, "html", &out, why);
}

bool feedback_write(const struct batch *batch, const struct student *student,
                    const struct handin *handin, struct result *result, struct message *why)
{
	bool reviewed = write_review(batch, student, handin, result, why);
	result_conceal(result);
	return reviewed && hand_back(batch, student, result, NULL, why);
}

bool feedback_write_error(const struct batch *batch, const struct student *student,
                          const struct message *error, struct message *why)
{
	struct buffer out = {0};
	struct page page = begin_review(&out, batch, student);
	page_fault(&page, error);
	const struct adjustment *total = overrides_total(batch->overrides, student->key);
	struct message told = *error;
	if (total) {
		told = MESSAGE(SCORED_BY_INSTRUCTOR, POINTS(total->after),
		               POINTS(batch->lab->rubric->max_score), total->reason);
		page_fault(&page, &told);
	}
	page_end(&page);
	return save(batch, OUTPUT_REVIEWS, student, "html", &out, why) &&
	       hand_back(batch, student, NULL, &told, why);
}
