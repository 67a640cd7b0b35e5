#include "grade/grade.h"

#include <assert.h>

#include "grade/chart.h"
#include "grade/choose.h"
#include "grade/other-data.h"
#include "submission/workspace.h"

#include "result/messages/files.def"
#include "result/messages/grade.def"
#include "result/messages/own-data.def"
#include "result/messages/parquet.def"
#include "result/messages/rubric.def"

/* The first check that needs the missing run says why it is missing, and the rest wait for it. */
static void report_no_run(struct grading *grading, const struct check *check)
{
	const struct target *output = check->output;
	const char *app = grading->step->app;
	bool told = false;
	for (const struct check *earlier = grading->step->checks.items; earlier < check; earlier++)
		told |= (earlier->needs_run || earlier->stands_for_run) &&
		        earlier->output == output;
	if (!told && output)
		grading_error(grading, output->path,
		              evidence_origin(grading->evidence, output)->absence);
	else if (!told)
		grading_error(grading, NULL, MESSAGE(APP_NOT_RUN, app));
	else if (check->needs_run)
		grading_wait(grading, output ? MESSAGE(WAITS_FOR_RUN, output->path)
		                             : MESSAGE(WAITS_FOR_APP, app));
}

/* A hidden check stays pending, but reports a missing run so that the student can make one. */
static void grade_check(struct grading *grading, const struct check *check)
{
	grading->output = check->output;
	grading->run = evidence_run(grading->evidence, grading->step, check->output);
	if ((check->needs_run || check->stands_for_run) && !grading->run.app)
		report_no_run(grading, check);
	if (!check->needs_run || grading->run.app)
		check->kind->grade(grading, check->parameters);
}

static bool is_begun(const struct evidence *evidence, const struct step *step,
                     const struct step_result *graded)
{
	EACH (path, step->paths)
		if (submission_find(evidence->submission, *path))
			return true;
	/* A file under a wrong name is a beginning too. */
	EACH (check, graded->checks)
		EACH (finding, check->findings)
			if (strcmp(finding->message.wording->code, M_MISNAMED_FILE.code) == 0)
				return true;
	/* Rules on the code alone name no path to look for, and their findings must still show. */
	bool can_tell = step->paths.count > 0;
	EACH (check, step->checks) {
		if (check->output ? evidence_origin(evidence, check->output)->attempted
		                  : check->needs_run && evidence_run(evidence, step, NULL).app)
			return true;
		can_tell |= check->output || check->needs_run;
	}
	return !can_tell;
}

static enum step_status step_status(const struct evidence *evidence, const struct step *step,
                                    const struct step_result *graded)
{
	const struct finding *cause = result_cause(graded);
	bool skipped = false;
	bool pending = false;
	EACH (check, graded->checks) {
		skipped |= check->status == CHECK_SKIP;
		pending |= check->status == CHECK_PENDING;
	}
	if (cause && cause->level == LEVEL_ERROR)
		return is_begun(evidence, step, graded) ? STEP_FAIL : STEP_TODO;
	return skipped ? STEP_BLOCKED : pending ? STEP_PENDING : STEP_PASS;
}

static void grade_step(struct grading *grading, const struct step *step)
{
	struct result *result = grading->result;
	struct step_result *graded = VEC_PUSH(&result->arena, &result->steps);
	*graded = (struct step_result){step->number, step->id, step->title};
	grading->step = step;
	choose_runs(grading);
	grading->about = NULL;
	EACH (check, step->checks) {
		grading->verdict = VEC_PUSH(&result->arena, &graded->checks);
		*grading->verdict = (struct check_result){check->id, check->title, CHECK_PASS,
		                                          .max_score = check->points};
		grade_check(grading, check);
		arena_free(grading->arena);
		grading->verdict->score =
			grading->verdict->status == CHECK_PASS ? check->points : 0;
		graded->score += grading->verdict->score;
		graded->max_score += check->points;
	}
	graded->status = step_status(grading->evidence, step, graded);
	result->score += graded->score;
	result->max_score += graded->max_score;
	const struct chain *chain = evidence_run(grading->evidence, step, step->output).chain;
	if (step->chart.in[LANG_EN] && chain)
		chart_add(result, step, chain, grading->about);
}

/* Whether the file may be sound, and only we lack its codec or encoding. */
static bool is_unsupported(const struct message *why)
{
	return why->wording == &M_FILE_UNSUPPORTED_CODEC ||
	       why->wording == &M_PARQUET_UNSUPPORTED || why->wording == &M_PARQUET_ENCRYPTED ||
	       why->wording == &M_PARQUET_LEGACY_CALENDAR;
}

/* A file that we can't get at or decode says nothing of the work, so it must not lower a score. */
static const struct message *inaccessible_file(const struct step_result *graded)
{
	EACH (check, graded->checks)
		EACH (finding, check->findings)
			if (file_was_inaccessible(&finding->message) ||
			    is_unsupported(&finding->message))
				return &finding->message;
	return NULL;
}

static bool charts_earned(const struct rubric *rubric, const struct result *result)
{
	/* A hidden check may ask for the charts' numbers. */
	EACH (step, result->steps)
		EACH (check, step->checks)
			EACH (finding, check->findings)
				if (finding->message.wording == &M_CHECKED_LATER)
					return false;
	EACH (graded, result->steps)
		EACH (step, rubric->charts_after)
			if (graded->number == (*step)->number && !step_passed(graded))
				return false;
	return rubric->charts_after.count || result_passed(result);
}

static struct result *grade_steps(struct lab *lab, struct evidence *evidence, struct message *why)
{
	const struct rubric *rubric = evidence->rubric;
	struct result *result = xmalloc(sizeof(*result));
	*result = (struct result){.rubric = rubric->name,
	                          .title = rubric->title,
	                          .rubric_hash = rubric->hash,
	                          .data_hash = lab->data_hash};
	struct grading grading = {lab, evidence, &(struct arena){0}, .result = result,
	                          .broken = why};
	why->wording = NULL;
	EACH (step, rubric->steps) {
		grade_step(&grading, step);
		const struct message *unread =
			inaccessible_file(&result->steps.items[step->number - 1]);
		if (unread)
			*why = *unread;
		if (why->wording) {
			result_free(result);
			return NULL;
		}
	}
	assert(result->max_score == rubric->max_score && result->score <= result->max_score);
	result->charts_earned = charts_earned(rubric, result);
	return result;
}

/* The wrong tables less the right ones: of one output, or with NULL of all that are there. */
static int count_wrong_tables(const struct evidence *evidence, const struct result *result,
                              const struct target *output)
{
	int balance = 0;
	EACH (graded, result->steps) {
		const struct check *check =
			evidence->rubric->steps.items[graded->number - 1].checks.items;
		EACH (verdict, graded->checks) {
			if (check->judges_values && (!output || check->output == output) &&
			    evidence_output(evidence, check->output)->entry)
				balance += (verdict->status == CHECK_FAIL) -
				           (verdict->status == CHECK_PASS);
			check++;
		}
	}
	return balance;
}

static bool has_own_data(const struct lab *lab, struct evidence *evidence)
{
	const struct submission *submission = evidence->submission;
	return lab->is_own || submission->manifest.student ||
	       (submission->place && workspace_student(&evidence->arena, submission->place));
}

/*
 * Grades again without each run that was made on another student's data. A file of another size may
 * be just a copy that was saved anew, so the run's table must be wrong as well.
 */
static struct result *without_other_data(struct lab *lab, struct evidence *evidence,
                                         struct result *result, struct message *why)
{
	struct origin *origins = evidence->origins;
	size_t count = evidence->rubric->outputs.count;
	struct origin *kept = memcpy(arena_array(&evidence->arena, count, sizeof(*kept)), origins,
	                             count * sizeof(*kept));
	bool any = false;
	other_data_measure(lab, true);
	EACH (output, evidence->rubric->outputs) {
		if (count_wrong_tables(evidence, result, output) > 0 &&
		    other_data_was_read(lab, origins[output->index].run)) {
			origins[output->index] =
				(struct origin){.absence = MESSAGE(RUN_ON_OTHER_DATA, output->path),
			                        .attempted = true};
			any = true;
		}
	}
	if (!any)
		return result;
	result_free(result);
	evidence->memos.count = 0;
	result = grade_steps(lab, evidence, why);
	/* The runs are still evidence of whose work it is. */
	memcpy(origins, kept, count * sizeof(*kept));
	return result;
}

struct result *grade(struct lab *lab, struct evidence *evidence, struct message *why)
{
	if (!manifest_fits(&evidence->submission->manifest, lab->rubric->name, lab->data_hash, why))
		return NULL;
	if (evidence_inaccessible_log(evidence)) {
		*why = *evidence_inaccessible_log(evidence);
		return NULL;
	}
	struct result *result = grade_steps(lab, evidence, why);
	if (result && count_wrong_tables(evidence, result, NULL) > 0 && has_own_data(lab, evidence))
		return without_other_data(lab, evidence, result, why);
	return result;
}
