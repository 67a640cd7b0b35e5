#include "evidence/evidence.h"

#include <stdlib.h>

#include "base/text.h"
#include "submission/nearby.h"

#include "result/messages/grade.def"

struct memo {
	evidence_maker *make;
	const void *subject, *made;
};

struct evidence *evidence_gather(const struct rubric *rubric, const struct submission *submission)
{
	struct evidence *evidence = xcalloc(1, sizeof(*evidence));
	struct arena *arena = &evidence->arena;
	evidence->rubric = rubric;
	evidence->submission = submission;
	evidence->outputs = arena_array(arena, rubric->outputs.count, sizeof(*evidence->outputs));
	EACH (target, rubric->outputs)
		evidence->outputs[target->index] = output_find(arena, submission, target->path);
	evidence->origins = origins_find(arena, rubric, submission, evidence->outputs);
	return evidence;
}

void evidence_free(struct evidence *evidence)
{
	if (evidence)
		arena_free(&evidence->arena);
	free(evidence);
}

struct run evidence_newest_run(const struct evidence *evidence, const char *app)
{
	struct run run = {0};
	struct arena scratch = {0};
	const char *wanted = text_fold(&scratch, span_of(app));
	EACH (each, evidence->submission->apps)
		if (strcmp(text_fold(&scratch, span_of((*each)->name)), wanted) == 0)
			run.app = *each;
	arena_free(&scratch);
	if (run.app)
		EACH (query, run.app->queries)
			if (query->state == QUERY_SUCCEEDED)
				run.query = query;
	return run;
}

struct run evidence_run(const struct evidence *evidence, const struct step *step,
                        const struct target *output)
{
	if (output)
		return evidence_origin(evidence, output)->run;
	return step->app ? evidence_newest_run(evidence, step->app) : (struct run){0};
}

const void *evidence_once(struct evidence *evidence, evidence_maker *make, const void *subject,
                          void *context)
{
	EACH (memo, evidence->memos)
		if (memo->make == make && memo->subject == subject)
			return memo->made;
	const void *made = make(evidence, subject, context);
	*VEC_PUSH(&evidence->arena, &evidence->memos) = (struct memo){make, subject, made};
	return made;
}

const struct file *evidence_file(struct evidence *evidence, const char *path, struct message *why)
{
	const struct file *file = submission_find(evidence->submission, path);
	if (file && file->type == FILE_REGULAR)
		return file;
	if (file)
		*why = file->type == FILE_REFUSED ? *file->refusal : MESSAGE(FOLDER_FOR_FILE, path);
	else if (!nearby_explain(evidence->rubric, evidence->submission, path, why))
		*why = MESSAGE(MISSING_FILE, path);
	return NULL;
}
