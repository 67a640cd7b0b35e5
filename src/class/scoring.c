#include "class/scoring.h"

#include <assert.h>
#include <sys/param.h>

#include "result/messages/class.def"

/* Sets the score of the result, a step or a check, and records the adjustment. */
static void set_score(struct result *result, struct adjustment adjustment, int *score)
{
	adjustment.before = *score;
	*score = adjustment.after;
	*VEC_PUSH(&result->arena, &result->adjustments) = adjustment;
}

static void add_to_total(struct result *result, enum adjustment_kind kind, int points,
                         const char *reason)
{
	int after = MAX(MIN(result->score + points, MOST_POINTS), -MOST_POINTS);
	set_score(result, (struct adjustment){.after = after, reason, kind}, &result->score);
}

/* Gives a pending check its status. The rubric's flags on it stay. */
static void resolve_pending(struct result *result, struct step_result *step,
                            struct check_result *check, enum check_status status,
                            struct finding finding)
{
	assert(check->status == CHECK_PENDING && status != CHECK_PENDING);
	size_t kept = 0;
	EACH (each, check->findings)
		if (each->level == LEVEL_FLAG)
			check->findings.items[kept++] = *each;
	check->findings.count = kept;
	check->status = status;
	if (status != CHECK_PASS)
		*VEC_PUSH(&result->arena, &check->findings) = finding;
	if (status == CHECK_FAIL && step->status == STEP_PENDING)
		step->status = STEP_FAIL;
	else if (step->status == STEP_PENDING && !step_pending_score(step))
		step->status = STEP_PASS;
}

/* Overrides a check's score. Only a pending check changes its status too. */
static void set_check(struct result *result, const struct override *row)
{
	struct step_result *step = &result->steps.items[row->adjustment.step - 1];
	struct check_result *check = &step->checks.items[row->check];
	assert(row->check < step->checks.count && row->adjustment.after <= check->max_score);
	struct adjustment adjustment = row->adjustment;
	adjustment.check = check;
	step->score += adjustment.after - check->score;
	result->score += adjustment.after - check->score;
	set_score(result, adjustment, &check->score);
	if (check->status == CHECK_PENDING)
		resolve_pending(
			result, step, check,
			check->score == check->max_score ? CHECK_PASS : CHECK_FAIL,
			(struct finding){LEVEL_ERROR, MESSAGE(MARK_GIVEN, POINTS(check->score),
		                                              POINTS(check->max_score))});
}

/* A score that the instructor sets for a step leaves no mark owed in it. */
static void waive_marks(struct result *result, struct step_result *step)
{
	EACH (check, step->checks)
		if (check->status == CHECK_PENDING)
			resolve_pending(result, step, check, CHECK_SKIP,
			                (struct finding){LEVEL_NOTE, MESSAGE(MARK_COVERED)});
}

int scoring_apply(struct result *result, struct override_range overrides,
                  const struct penalty *penalty, enum lang lang)
{
	EACH (row, overrides) {
		if (row->adjustment.kind == ADJUSTMENT_CHECK)
			set_check(result, row);
		if (row->adjustment.kind == ADJUSTMENT_STEP) {
			struct step_result *step = &result->steps.items[row->adjustment.step - 1];
			result->score += row->adjustment.after - step->score;
			set_score(result, row->adjustment, &step->score);
			waive_marks(result, step);
		}
	}
	const struct override *total = overrides_find(overrides, ADJUSTMENT_TOTAL);
	if (total) {
		EACH (step, result->steps)
			waive_marks(result, step);
		set_score(result, total->adjustment, &result->score);
		return 0;
	}
	if (penalty->points)
		add_to_total(result, ADJUSTMENT_LATE, -penalty->points, penalty->reason);
	EACH (row, overrides)
		if (row->adjustment.kind == ADJUSTMENT_ADJUST)
			add_to_total(result, ADJUSTMENT_ADJUST, row->adjustment.after,
			             row->adjustment.reason);
	if (result->score < 0)
		add_to_total(result, ADJUSTMENT_FLOOR, -result->score, M_SCORE_FLOOR.text.in[lang]);
	return penalty->points;
}
