#include "result/result.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

const char *const level_names[] = {
	[LEVEL_ERROR] = "error", [LEVEL_NOTE] = "note", [LEVEL_FLAG] = "flag"};

const char *const check_status_names[] = {
	[CHECK_PASS] = "pass",
	[CHECK_FAIL] = "fail",
	[CHECK_SKIP] = "skip",
	[CHECK_PENDING] = "pending",
};

const char *const step_status_names[] = {
	[STEP_PASS] = "pass", [STEP_FAIL] = "fail",       [STEP_BLOCKED] = "blocked",
	[STEP_TODO] = "todo", [STEP_RUNNING] = "running", [STEP_PENDING] = "pending",
};

int64_t result_chart_scale(const struct result *result)
{
	int64_t scale = result->charts_rounded ? CHART_LEVELS : 1;
	EACH (chart, result->charts)
		if (chart->max > scale)
			scale = chart->max;
	return scale;
}

/* Rounds up, so that a task that read anything still shows. */
static void round_charts(struct result *result)
{
	double scale = (double)result_chart_scale(result);
	EACH (chart, result->charts) {
		EACH (task, chart->tasks)
			*task = (int64_t)ceil((double)*task / scale * CHART_LEVELS);
		chart->max = chart->median = 0;
	}
	result->charts_rounded = true;
}

static void conceal_findings(struct check_result *check)
{
	size_t kept = 0;
	EACH (finding, check->findings) {
		finding->contrasts.count = 0;
		if (finding->level != LEVEL_FLAG)
			check->findings.items[kept++] = *finding;
	}
	check->findings.count = kept;
}

void result_conceal(struct result *result)
{
	EACH (step, result->steps)
		EACH (check, step->checks)
			conceal_findings(check);
	if (!result->charts_earned && !result->charts_rounded)
		round_charts(result);
}

void result_keep_step(struct result *result, int number)
{
	assert(number >= 1 && (size_t)number <= result->steps.count);
	result->steps.items += number - 1;
	result->steps.count = result->steps.capacity = 1;
	result->score = result->steps.items->score;
	result->max_score = result->steps.items->max_score;
	size_t kept = 0;
	EACH (chart, result->charts)
		if (chart->step == number)
			result->charts.items[kept++] = *chart;
	result->charts.count = kept;
}

int step_pending_score(const struct step_result *step)
{
	int pending = 0;
	EACH (check, step->checks)
		pending += check->status == CHECK_PENDING ? check->max_score : 0;
	return pending;
}

int result_pending_score(const struct result *result)
{
	int pending = 0;
	EACH (step, result->steps)
		pending += step_pending_score(step);
	return pending;
}

bool step_passed(const struct step_result *step)
{
	return step->status == STEP_PASS || step->status == STEP_PENDING;
}

bool result_passed(const struct result *result)
{
	return result_next_step(result) == NULL;
}

static const struct finding *first_finding(const struct step_result *step, enum check_status status,
                                           enum level level)
{
	EACH (check, step->checks)
		EACH (finding, check->findings)
			if (check->status == status && finding->level == level)
				return finding;
	return NULL;
}

const struct finding *result_cause(const struct step_result *step)
{
	const struct finding *error = first_finding(step, CHECK_FAIL, LEVEL_ERROR);
	error = error ? error : first_finding(step, CHECK_PENDING, LEVEL_ERROR);
	return error ? error : first_finding(step, CHECK_SKIP, LEVEL_NOTE);
}

const struct step_result *result_next_step(const struct result *result)
{
	const struct step_result *blocked = NULL;
	EACH (step, result->steps) {
		if (!step_passed(step) && step->status != STEP_BLOCKED)
			return step;
		if (step->status == STEP_BLOCKED && !blocked)
			blocked = step;
	}
	return blocked;
}

void result_free(struct result *result)
{
	if (result)
		arena_free(&result->arena);
	free(result);
}
