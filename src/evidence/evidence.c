#include "evidence/evidence.h"

#include <stdlib.h>

#include "evidence/chain.h"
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
	evidence->tracer = ARENA_NEW(arena, struct tracer);
	*evidence->tracer = (struct tracer){
		arena, rubric, writes_list(arena, rubric, submission, evidence->outputs)};
	evidence->origins = origins_find(evidence->tracer, submission, evidence->outputs);
	return evidence;
}

void evidence_free(struct evidence *evidence)
{
	if (evidence)
		arena_free(&evidence->arena);
	free(evidence);
}

/* The newest application of this name and its last successful query. Either may be NULL. */
static struct run newest_run(const struct evidence *evidence, const char *app)
{
	struct run run = {0};
	EACH (each, evidence->submission->apps)
		if (app_name_matches((*each)->name, app))
			run.app = *each;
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
	return step->app ? newest_run(evidence, step->app) : (struct run){0};
}

bool evidence_rests_on(const struct evidence *evidence, const struct app *app)
{
	EACH (target, evidence->rubric->outputs)
		EACH (run, evidence_origin(evidence, target)->runs)
			EACH (link, run->chain->links)
				if (link->execution.app == app)
					return true;
	return false;
}

const struct message *evidence_inaccessible_log(const struct evidence *evidence)
{
	const struct submission *submission = evidence->submission;
	for (size_t i = 0; i < submission->logs.count; i++) {
		const struct message *damage = &submission->read_logs[i]->damage;
		if (file_was_inaccessible(damage) &&
		    tree_find(submission->tree, submission->logs.items[i].path))
			return damage;
	}
	return NULL;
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
