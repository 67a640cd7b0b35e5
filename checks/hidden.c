/* What the students' copy of a rubric has in place of a hidden check. */
#include "checks/kinds.h"

#include "result/messages/rubric.def"

static void grade_hidden(struct grading *grading, const void *parameters)
{
	(void)parameters;
	grading_defer(grading, MESSAGE(CHECKED_LATER));
}

static bool read_needs_run(struct loader *loader, const struct yaml *node, void *target)
{
	(void)target;
	return read_flag(loader, node, &loader->check->stands_for_run);
}

const struct kind hidden_kind = {
	.name = "hidden",
	.title = &M_TITLE_HIDDEN,
	.fields = (const struct field[]){{"needs_run", read_needs_run}, {"paths", read_paths}, {0}},
	.size = sizeof(strings),
	.grade = grade_hidden,
};
