/* How class.html and the reviews name a student and their flags. */
#ifndef CLASS_STUDENT_VIEW_H
#define CLASS_STUDENT_VIEW_H

#include "report/view.h"
#include "result/student.h"

/* Sets `student`, a name that tells namesakes apart, and `href`, their key as part of a URL. */
void student_view_link(struct view *view, const struct student *student);

/* What a flag is called, and for a sign of copying what it means; else `about` is NULL. */
struct flag_words {
	const struct wording *name, *about;
};

extern const struct flag_words flag_words[FLAG_COUNT];

#endif
