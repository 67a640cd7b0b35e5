#include "class/scoring.h"

#include "result/messages/class.def"

/* Sets `score`, which is the total or a part of it. */
static void change(struct result *result, struct adjustment adjustment, int *score)
{
	adjustment.before = *score;
	*score = adjustment.after;
	*VEC_PUSH(&result->arena, &result->adjustments) = adjustment;
}

static void add_to_total(struct result *result, enum adjustment_kind kind, int points,
                         const char *reason)
{
	int after = result->score + points;
	after = after > MOST_POINTS ? MOST_POINTS : after < -MOST_POINTS ? -MOST_POINTS : after;
	change(result, (struct adjustment){.after = after, reason, kind}, &result->score);
}

/* Gives a pending check its status. The rubric's flags on it stay. */
static void settle(struct result *result, struct step_result *step, struct check_result *check,
                   enum check_status status, struct finding finding)
{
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

/* Any check but a pending one keeps its status, which says what the evidence showed. */
static void set_check(struct result *result, const struct override *row)
{
	struct step_result *step = &result->steps.items[row->adjustment.step - 1];
	struct check_result *check = &step->checks.items[row->check];
	struct adjustment adjustment = row->adjustment;
	adjustment.check = check;
	step->score += adjustment.after - check->score;
	result->score += adjustment.after - check->score;
	change(result, adjustment, &check->score);
	if (check->status == CHECK_PENDING)
		settle(result, step, check,
		       check->score == check->max_score ? CHECK_PASS : CHECK_FAIL,
		       (struct finding){LEVEL_ERROR, MESSAGE(MARK_GIVEN, POINTS(check->score),
		                                             POINTS(check->max_score))});
}

/* A score that the instructor sets for a step leaves no mark owed in it. */
static void settle_step(struct result *result, struct step_result *step)
{
	EACH (check, step->checks)
		if (check->status == CHECK_PENDING)
			settle(result, step, check, CHECK_SKIP,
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
			change(result, row->adjustment, &step->score);
			settle_step(result, step);
		}
	}
	const struct override *total = overrides_find(overrides, ADJUSTMENT_TOTAL);
	if (total) {
		EACH (step, result->steps)
			settle_step(result, step);
		change(result, total->adjustment, &result->score);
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
