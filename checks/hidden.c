/* What the students' copy of a rubric has in place of a hidden check. */
#include "checks/kinds.h"

#include "result/messages/rubric.def"

static void grade_hidden(struct grading *grading, const void *parameters)
{
	(void)parameters;
	grading_defer(grading, MESSAGE(CHECKED_LATER));
}

const struct kind hidden_kind = {
	.name = "hidden",
	.title = &M_TITLE_HIDDEN,
	.fields = (const struct field[]){{0}},
	.grade = grade_hidden,
};
