#include "grade/choose.h"

#include <assert.h>

/*
 * What the checks on the output's current run would lose; those on its files are the same for any
 * run. Hidden checks only break ties, so that the students' copy, which lacks them, chooses the
 * same run.
 */
static int64_t points_lost(const struct grading *grading, const struct target *output)
{
	struct result scratch = {0};
	struct grading dry_run = *grading;
	dry_run.result = &scratch;
	dry_run.choosing = true;
	dry_run.output = output;
	dry_run.run = evidence_origin(grading->evidence, output)->run;
	int64_t lost = 0;
	EACH (check, grading->step->checks) {
		if (check->output != output || !check->needs_run)
			continue;
		dry_run.verdict = &(struct check_result){.status = CHECK_PASS};
		check->kind->grade(&dry_run, check->parameters);
		/* One more, so that a check that is worth nothing counts too. */
		int64_t weight = check->hidden ? 1 : INT32_MAX;
		lost += dry_run.verdict->status == CHECK_FAIL ? (check->points + 1) * weight : 0;
		arena_free(dry_run.arena);
	}
	arena_free(&scratch.arena);
	return lost;
}

static void choose_run(const struct grading *grading, const struct target *output)
{
	struct origin *origin = &grading->evidence->origins[output->index];
	/* `rubric test` counts how often each rule fired, and these trials must not add to that. */
	struct lab *lab = grading->lab;
	struct mistake_counts *counts = lab->mistake_counts;
	struct arena scratch = {0};
	lab->mistake_counts = arena_array(&scratch, lab->rubric->mistakes.count, sizeof(*counts));
	struct run best = {0};
	int64_t least = 0;
	EACH (run, origin->runs) {
		origin->run = *run;
		int64_t lost = points_lost(grading, output);
		if (!best.app || lost < least) {
			best = *run;
			least = lost;
		}
		if (!lost || grading->broken->wording)
			break;
	}
	assert(best.app);
	origin->run = best;
	lab->mistake_counts = counts;
	arena_free(&scratch);
}

void choose_runs(const struct grading *grading)
{
	EACH (output, grading->evidence->rubric->outputs)
		if (output->step == grading->step &&
		    evidence_origin(grading->evidence, output)->runs.count > 1)
			choose_run(grading, output);
}
