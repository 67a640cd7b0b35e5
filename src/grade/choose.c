#include "grade/choose.h"

/* The points that the checks of the output's run lose. Its files are the same with any run. */
static int points_lost(const struct grading *grading, const struct target *output)
{
	struct result scratch = {0};
	struct grading trial = *grading;
	trial.result = &scratch;
	trial.output = output;
	trial.run = evidence_origin(grading->evidence, output)->run;
	int lost = 0;
	EACH (check, grading->step->checks) {
		if (check->output != output || !check->needs_run || check->kind->needs_output)
			continue;
		trial.verdict = &(struct check_result){.status = CHECK_PASS};
		check->kind->grade(&trial, check->parameters);
		/* One more, so that a check that is worth nothing counts too. */
		lost += trial.verdict->status == CHECK_FAIL ? check->points + 1 : 0;
		arena_free(trial.arena);
	}
	arena_free(&scratch.arena);
	return lost;
}

static void choose_run(const struct grading *grading, const struct target *output)
{
	struct origin *origin = &grading->evidence->origins[output->index];
	struct run best = {0};
	int least = 0;
	EACH (run, origin->runs) {
		origin->run = *run;
		int lost = points_lost(grading, output);
		if (!best.app || lost < least) {
			best = *run;
			least = lost;
		}
		if (!lost || grading->broken->wording)
			break;
	}
	origin->run = best;
}

void choose_runs(const struct grading *grading)
{
	EACH (output, grading->evidence->rubric->outputs)
		if (output->step == grading->step &&
		    evidence_origin(grading->evidence, output)->runs.count > 1)
			choose_run(grading, output);
}
