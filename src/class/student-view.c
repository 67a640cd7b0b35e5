#include "class/student-view.h"

#include <ctype.h>

#include "result/messages/class-page.def"

const struct flag_words flag_words[FLAG_COUNT] = {
	[FLAG_SHARED_RUN] = {&M_NOTE_RUN, &M_REVIEW_ABOUT_RUN},
	[FLAG_SHARED_PARTS] = {&M_NOTE_PARTS, &M_REVIEW_ABOUT_PARTS},
	[FLAG_SIMILAR_TEXT] = {&M_NOTE_TEXT, &M_REVIEW_ABOUT_TEXT},
	[FLAG_SHARED_ID] = {&M_NOTE_ID, &M_REVIEW_ABOUT_ID},
	[FLAG_SIZE_MISMATCH] = {&M_NOTE_SIZE, &M_REVIEW_ABOUT_SIZE},
	[FLAG_FOREIGN_LOG] = {&M_NOTE_FOREIGN, &M_REVIEW_ABOUT_FOREIGN},
	[FLAG_RESUBMITTED] = {&M_NOTE_RESUBMITTED},
	[FLAG_OVERRIDDEN] = {&M_NOTE_OVERRIDDEN},
	[FLAG_DRAFT] = {&M_NOTE_DRAFT},
};

void student_view_link(struct view *view, const struct student *student)
{
	const char *name = student->name, *key = student->key;
	view_text(view, "student",
	          strstr(key, name) ? key : arena_printf(view->arena, "%s (%s)", name, key));
	struct buffer href = {0};
	for (const unsigned char *at = (const unsigned char *)key; *at; at++)
		if (*at > 0x7F || isalnum(*at) || strchr("-_.", *at))
			buffer_putc(&href, (char)*at);
		else
			buffer_printf(&href, "%%%02X", *at);
	view_span(view, "href", buffer_span(&href));
	buffer_free(&href);
}
