#include "grade/grading.h"

#include <assert.h>

#include "base/text.h"
#include "rubric/query.h"

#include "result/messages/grade.def"

static const char *shown(struct grading *grading, const char *text)
{
	return text ? text_shown(&grading->result->arena, span_of(text)) : NULL;
}

static void record(struct grading *grading, enum level level, const char *file,
                   const struct message *message)
{
	*VEC_PUSH(&grading->result->arena, &grading->verdict->findings) =
		(struct finding){level, *message, shown(grading, file)};
}

void grading_error(struct grading *grading, const char *file, struct message message)
{
	record(grading, LEVEL_ERROR, file, &message);
	grading->verdict->status = CHECK_FAIL;
}

void grading_note(struct grading *grading, const char *file, struct message message)
{
	record(grading, LEVEL_NOTE, file, &message);
}

void grading_flag(struct grading *grading, const char *file, struct message message)
{
	record(grading, LEVEL_FLAG, file, &message);
}

void grading_wait(struct grading *grading, struct message message)
{
	record(grading, LEVEL_NOTE, NULL, &message);
	grading->verdict->status = CHECK_SKIP;
}

void grading_defer(struct grading *grading, struct message message)
{
	record(grading, LEVEL_NOTE, NULL, &message);
	grading->verdict->status = CHECK_PENDING;
}

void grading_cite(struct grading *grading, struct execution execution)
{
	const struct app *app = execution.app;
	if (execution.query)
		grading_note(grading, NULL,
		             MESSAGE(JUDGED_QUERY, PLAIN(execution.query->id), app->name, app->id));
	else if (execution.job)
		grading_note(grading, NULL,
		             MESSAGE(JUDGED_JOB, PLAIN(execution.job->id), app->name, app->id));
	else
		grading_note(grading, NULL, MESSAGE(JUDGED_APP, app->name, app->id));
}

static bool reads_run(const struct mistake *mistake)
{
	return strings_have_caseless(&mistake->tables, "nodes") ||
	       strings_have_caseless(&mistake->tables, "run") ||
	       strings_have_caseless(&mistake->tables, "loads") ||
	       strings_have_caseless(&mistake->tables, "graded");
}

/*
 * Cites the query or job that ran the node which the finding names, or else the one that did the
 * work.
 */
static void cite_run(struct grading *grading, const struct chain_node *about)
{
	const struct chain *chain = grading->run.chain;
	struct execution execution = {grading->run.app};
	if (about && about->link >= 0)
		execution = chain->links.items[about->link].execution;
	else if (chain)
		execution = chain_worker(chain)->execution;
	if (about && grading->output == grading->step->output)
		grading->about = about;
	grading_cite(grading, execution);
}

static enum mistake_outcome try_mistakes(struct grading *grading, const mistakes *list,
                                         struct subject subject, const char *file,
                                         struct message *why)
{
	subject.scope = scope_of(grading->evidence, grading->step, grading->output, grading->run);
	for (size_t at = 0;; at++) {
		enum mistake_outcome outcome = mistake_find(grading->lab, list, &subject, &at, why);
		if (outcome == MISTAKE_NONE || outcome == MISTAKE_BROKEN)
			return outcome;
		enum mistake_effect effect = list->items[at]->effect;
		if (outcome == MISTAKE_MADE && effect == MISTAKE_WAITS)
			grading_wait(grading, *why);
		else if (outcome == MISTAKE_MADE && effect == MISTAKE_FAILS)
			grading_error(grading, file, *why);
		else if (outcome == MISTAKE_MADE)
			grading_flag(grading, file, *why);
		if (outcome == MISTAKE_MADE && effect == MISTAKE_FAILS && !subject.found &&
		    grading->run.app && reads_run(list->items[at]))
			cite_run(grading, subject.about);
		/* A flag costs nothing, even where the log can't tell. */
		if (effect != MISTAKE_FLAGS)
			return outcome;
	}
}

enum mistake_outcome grading_try(struct grading *grading, const mistakes *list,
                                 const struct table *found, const char *file, struct message *why)
{
	return try_mistakes(grading, list, (struct subject){.found = found}, file, why);
}

enum mistake_outcome grading_try_table(struct grading *grading, const mistakes *list,
                                       const struct comparison *comparison,
                                       const struct table *found, struct message *why)
{
	return try_mistakes(grading, list,
	                    (struct subject){.found = found, .comparison = comparison},
	                    grading->output->path, why);
}

void grading_contrast(struct grading *grading, const char *subject, const char *expected,
                      const char *found)
{
	assert(grading->verdict->findings.count);
	struct finding *finding =
		&grading->verdict->findings.items[grading->verdict->findings.count - 1];
	struct contrast contrast = {shown(grading, subject), shown(grading, expected),
	                            shown(grading, found)};
	*VEC_PUSH(&grading->result->arena, &finding->contrasts) = contrast;
}
