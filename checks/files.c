/* Some files exist, and are not empty. */
#include "checks/kinds.h"

#include "result/messages/checks.def"

struct parameters {
	strings paths;
};

static void grade_files(struct grading *grading, const void *parameters)
{
	EACH (path, ((const struct parameters *)parameters)->paths) {
		struct message why;
		const struct file *file = evidence_file(grading->evidence, *path, &why);
		if (!file)
			grading_error(grading, *path, why);
		else if (file->size == 0)
			grading_error(grading, *path, MESSAGE(EMPTY_FILE, *path));
	}
}

static const struct field fields[] = {
	{"paths", read_paths, offsetof(struct parameters, paths), REQUIRED},
	{0},
};

const struct kind files_kind = {
	.name = "files",
	.title = &M_TITLE_FILES,
	.fields = fields,
	.size = sizeof(struct parameters),
	.grade = grade_files,
};
