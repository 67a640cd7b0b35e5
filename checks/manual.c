/* A person marks this check, looking at some of the student's files. */
#include "checks/kinds.h"

#include "result/messages/rubric.def"

struct parameters {
	strings show;
};

static void grade_manual(struct grading *grading, const void *parameters)
{
	EACH (path, ((const struct parameters *)parameters)->show) {
		struct message why;
		if (!submission_find(grading->evidence->submission, *path) &&
		    !evidence_file(grading->evidence, *path, &why))
			grading_error(grading, *path, why);
	}
	if (grading->verdict->status == CHECK_PASS)
		grading_defer(grading, MESSAGE(MARKED_BY_HAND));
}

const strings *manual_files(const struct check *check)
{
	const struct parameters *parameters = check->parameters;
	return check->kind == &manual_kind ? &parameters->show : NULL;
}

static const struct field fields[] = {
	{"show", read_paths, offsetof(struct parameters, show)},
	{0},
};

const struct kind manual_kind = {
	.name = "manual",
	.title = &M_TITLE_MANUAL,
	.fields = fields,
	.size = sizeof(struct parameters),
	.grade = grade_manual,
};
