#include "submission/nearby.h"

#include "base/text.h"

#include "result/messages/grade.def"

enum likeness { UNLIKE, MISSPELT, OTHER_SUFFIX, MISPLACED, OTHER_SPELLING };

/* Whether `name` is `stem` and a suffix: an editor adds .txt, and people add .csv. */
static bool adds_suffix(const char *name, const char *stem)
{
	return starts_with(name, stem) && name[strlen(stem)] == '.';
}

/* Whether the name is the wanted one with more before its suffix, as in report_final.md. */
static bool lengthens_stem(const char *name, const char *wanted)
{
	const char *suffix = strrchr(wanted, '.');
	return suffix && strncmp(name, wanted, (size_t)(suffix - wanted)) == 0 &&
	       ends_with(name, suffix);
}

static bool folds_alike(const char *a, const char *b)
{
	struct arena arena = {0};
	bool alike = strcmp(text_fold(&arena, span_of(a)), text_fold(&arena, span_of(b))) == 0;
	arena_free(&arena);
	return alike;
}

static enum likeness likeness(const char *given, const char *wanted)
{
	const char *name = file_name(given);
	const char *wanted_name = file_name(wanted);
	if (strlen(name) > strlen(wanted_name) + strlen(".parquet"))
		return UNLIKE;
	if (folds_alike(name, wanted_name))
		return folds_alike(given, wanted) ? OTHER_SPELLING : MISPLACED;
	if (adds_suffix(given, wanted) || adds_suffix(wanted, given))
		return OTHER_SUFFIX;
	bool same_folder = span_equal(span_between(given, name), span_between(wanted, wanted_name));
	return same_folder && (text_resembles(name, wanted_name) ||
	                       lengthens_stem(name, wanted_name))
	               ? MISSPELT
	               : UNLIKE;
}

bool nearby_explain(const struct rubric *rubric, const struct submission *submission,
                    const char *path, struct message *why)
{
	const char *nearest = NULL;
	enum likeness best = UNLIKE;
	EACH (file, submission->tree->files) {
		const char *given = submission_path(submission, file);
		if (file->type == FILE_REFUSED && span_is_below(span_of(path), span_of(given))) {
			*why = *file->refusal;
			return true;
		}
		enum likeness found = likeness(given, path);
		bool in_workspace = starts_with(file->path, submission->root);
		if (found > best && !(in_workspace && rubric_names_path(rubric, given))) {
			best = found;
			nearest = given;
		}
	}
	if (nearest)
		*why = strcmp(nearest, path) == 0 ? MESSAGE(FILE_OUTSIDE, path, submission->root)
		                                  : MESSAGE(MISNAMED_FILE, path, nearest);
	return nearest != NULL;
}
