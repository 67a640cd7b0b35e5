/* Says what each problem is, what AQE did about it, and how the application fared in all. */
#include <math.h>

#include "explain/report.h"

#include "result/messages/explain.def"

enum { LONGEST_NAME = 60, LONGEST_ERROR = 240 };

#define ADD(words, lines, ...) add(words, lines, MESSAGE(__VA_ARGS__))
static void add(struct words *words, strings *lines, struct message message)
{
	const char *line = words_say(words, message);
	*VEC_PUSH(&words->arena, lines) = line;
}

strings say_summary(struct words *words, const struct diagnosis *app)
{
	strings lines = {0};
	size_t count = 0;
	EACH (problem, app->problems)
		count += problem->alike > 0;
	if (app->damage)
		add(words, &lines, *app->damage);
	else if (app->incomplete)
		ADD(words, &lines, EXPLAIN_LACKS_EVENTS);
	else if (!app->ended)
		ADD(words, &lines, EXPLAIN_UNENDED);
	if (count)
		ADD(words, &lines, EXPLAIN_SOME_FINDINGS, GROUPED(count));
	else if (app->stages.count && (app->incomplete || app->cut_short))
		ADD(words, &lines, EXPLAIN_NONE_SO_FAR);
	else if (app->stages.count)
		ADD(words, &lines, EXPLAIN_HEALTHY);
	else if (app->readable)
		ADD(words, &lines, EXPLAIN_NO_STAGE);
	return lines;
}

const char *say_time_spent(struct words *words, const struct diagnosis *app)
{
	return WORDS_SAY(words, EXPLAIN_TIME_SPENT, words_time(words, app->wall_time),
	                 words_time(words, app->stage_time), GROUPED(app->stages.count),
	                 words_time(words, app->wall_time - app->stage_time));
}

static const char *largest_of(struct words *words, const struct split *split)
{
	return arena_printf(&words->arena, "%s%s", split->merged ? "≤ " : "",
	                    words_bytes(words, split->largest_bytes));
}

static struct message under_factor(struct words *words, const struct split *split)
{
	int64_t product = INT64_MAX;
	number_whole(floor(split->factor * (double)split->median_bytes), &product);
	return MESSAGE(EXPLAIN_AQE_UNDER_FACTOR, largest_of(words, split),
	               number_shortest((char[NUMBER_SIZE]){0}, split->factor),
	               words_bytes(words, split->median_bytes), words_bytes(words, product));
}

static struct message what_aqe_did(struct words *words, const struct join_work *join)
{
	const struct split *split = &join->split;
	switch (split->verdict) {
	case SPLIT_DONE:
		if (!join->pieces || !split->map_tasks)
			return MESSAGE(EXPLAIN_AQE_DONE);
		return MESSAGE(EXPLAIN_AQE_COUNTED, GROUPED(join->skewed_partitions),
		               GROUPED(join->pieces), GROUPED(split->map_tasks));
	case SPLIT_UNSUPPORTED:
		return MESSAGE(EXPLAIN_AQE_UNSUPPORTED);
	case SPLIT_AQE_OFF:
		return MESSAGE(EXPLAIN_AQE_OFF);
	case SPLIT_SWITCHED_OFF:
		return MESSAGE(EXPLAIN_AQE_SWITCHED_OFF);
	case SPLIT_REPARTITIONED:
		return MESSAGE(EXPLAIN_AQE_REPARTITIONED);
	case SPLIT_INDIRECT:
		return MESSAGE(EXPLAIN_AQE_INDIRECT);
	case SPLIT_WRONG_SIDE:
		return split->side ? MESSAGE(EXPLAIN_AQE_WRONG_RIGHT, join->type)
		                   : MESSAGE(EXPLAIN_AQE_WRONG_LEFT, join->type);
	case SPLIT_ONE_MAP_TASK:
		return MESSAGE(EXPLAIN_AQE_ONE_MAP_TASK);
	case SPLIT_UNDER_THRESHOLD:
		return MESSAGE(EXPLAIN_AQE_UNDER_THRESHOLD, largest_of(words, split),
		               words_bytes(words, split->threshold_bytes));
	case SPLIT_UNDER_FACTOR:
		return under_factor(words, split);
	case SPLIT_UNDER_TARGET:
		return MESSAGE(EXPLAIN_AQE_UNDER_TARGET, largest_of(words, split),
		               words_bytes(words, split->advisory_bytes));
	case SPLIT_EXTRA_SHUFFLE:
		return MESSAGE(EXPLAIN_AQE_EXTRA_SHUFFLE);
	case SPLIT_UNKNOWN:
		break;
	}
	return split->merged ? MESSAGE(EXPLAIN_AQE_MERGED) : MESSAGE(EXPLAIN_AQE_UNKNOWN);
}

/* Whether AQE went by sizes far below what the hot task really read. */
static bool aqe_was_misled(const struct problem *problem)
{
	const struct work *work = problem->work;
	return work->adaptive && work->join.averaged && work->join.split.largest_bytes &&
	       work->join.split.largest_bytes < problem->figures[FIGURE_SHUFFLE_BYTES].max / 2;
}

static void say_shuffle_skew(struct words *words, strings *lines, const struct problem *problem)
{
	const struct work *work = problem->work;
	if (figure_is_bytes(problem->figure) && work->kind == WORK_RDD)
		ADD(words, lines, EXPLAIN_BATCHES);
	else if (figure_is_bytes(problem->figure) && !problem->inferred &&
	         explain_ratio(&problem->figures[FIGURE_SHUFFLE_RECORDS]) < HOT_RATIO)
		ADD(words, lines, EXPLAIN_BY_BYTES);
	if (work->kind == WORK_JOIN && aqe_was_misled(problem))
		ADD(words, lines, EXPLAIN_AQE_AVERAGED, GROUPED(work->partitions),
		    words_bytes(words, work->join.split.largest_bytes));
	else if (work->kind == WORK_JOIN)
		add(words, lines, what_aqe_did(words, &work->join));
	else if (work->adaptive && work->kind > WORK_REPARTITION)
		ADD(words, lines, EXPLAIN_AQE_ONLY_JOINS);
}

static const char *amount(struct words *words, enum figure figure, int64_t value)
{
	return figure_is_bytes(figure) ? words_bytes(words, value)
	                               : WORDS_SAY(words, EXPLAIN_RECORD_COUNT, GROUPED(value));
}

static void say_skew(struct words *words, strings *lines, const struct problem *problem)
{
	const struct spread *spread = &problem->figures[problem->figure];
	const char *share = words_percent(words, (double)spread->max, spread->total);
	const char *delay = words_time(words, problem->delay);
	const char *most = amount(words, problem->figure, spread->max);
	const char *median = amount(words, problem->figure, spread->median);
	if (problem->inferred && problem->kind == PROBLEM_SCAN_SKEW)
		ADD(words, lines, EXPLAIN_UNFINISHED_SCAN, most, median);
	else if (problem->inferred)
		ADD(words, lines, EXPLAIN_INFERRED, most, share, median);
	else if (problem->kind == PROBLEM_SHUFFLE_SKEW)
		ADD(words, lines, EXPLAIN_SHUFFLE_SKEW, share, delay);
	else if (problem->kind == PROBLEM_SCAN_SKEW)
		ADD(words, lines, EXPLAIN_SCAN_SKEW, share, delay);
	else
		ADD(words, lines, EXPLAIN_OUTPUT_SKEW, share, delay);
	if (problem->tasks > 1)
		ADD(words, lines, EXPLAIN_HOT_TASKS, GROUPED(problem->tasks));
	if (problem->hot_task_failed && !problem->inferred)
		ADD(words, lines, EXPLAIN_HOT_TASK_FAILED);
	else if (problem->delay < COSTLY_MS && !problem->inferred)
		ADD(words, lines, EXPLAIN_CHEAP);
	if (problem->kind == PROBLEM_SHUFFLE_SKEW)
		say_shuffle_skew(words, lines, problem);
}

static void say_one_task(struct words *words, strings *lines, const struct problem *problem)
{
	const struct work *work = problem->work;
	const char *time = words_time(words, problem->delay);
	int64_t records = problem->figures[problem->figure].max;
	if (problem->branch_tasks > 1)
		ADD(words, lines, EXPLAIN_ALL_IN_ONE, GROUPED(problem->branch_tasks),
		    GROUPED(records), time);
	else if (records)
		ADD(words, lines, EXPLAIN_ONE_TASK, GROUPED(records), time);
	else
		ADD(words, lines, EXPLAIN_ONE_TASK_NO_INPUT, time);
	if (problem_multiplies_rows(problem))
		ADD(words, lines, EXPLAIN_MULTIPLIED,
		    GROUPED(problem->figures[FIGURE_OPERATOR_ROWS].max));
	if (work->coalesced)
		ADD(words, lines, EXPLAIN_ONE_BY_COALESCE);
	else if (work->single && work->kind == WORK_WINDOW)
		ADD(words, lines, EXPLAIN_ONE_BY_WINDOW);
	else if (problem->hot_key_merged)
		ADD(words, lines, EXPLAIN_ONE_BY_HOT_KEY);
	else if (work->merged && problem->branch_tasks == 1)
		ADD(words, lines, EXPLAIN_ONE_BY_AQE);
	if (work->kind == WORK_JOIN && (problem->hot_key_merged || problem->branch_tasks > 1))
		add(words, lines, what_aqe_did(words, &work->join));
}

static void say_straggler(struct words *words, strings *lines, const struct problem *problem)
{
	ADD(words, lines, EXPLAIN_STRAGGLER, GROUPED(problem->tasks),
	    words_time(words, problem->delay));
	if (problem->host)
		ADD(words, lines, EXPLAIN_ON_HOST,
		    words_visible(words, problem->host, LONGEST_NAME));
	if (problem->wait == WAIT_GARBAGE)
		ADD(words, lines, EXPLAIN_WAIT_GARBAGE);
	else if (problem->wait == WAIT_FETCH)
		ADD(words, lines, EXPLAIN_WAIT_FETCH);
}

strings say_problem(struct words *words, const struct problem *problem)
{
	strings lines = {0};
	int64_t spilled = INT64_MAX;
	switch (problem->kind) {
	case PROBLEM_SHUFFLE_SKEW:
	case PROBLEM_SCAN_SKEW:
	case PROBLEM_OUTPUT_SKEW:
		say_skew(words, &lines, problem);
		break;
	case PROBLEM_ONE_TASK:
		say_one_task(words, &lines, problem);
		break;
	case PROBLEM_STRAGGLER:
		say_straggler(words, &lines, problem);
		break;
	case PROBLEM_SPILL:
		number_whole(problem->figures[FIGURE_SPILLED_BYTES].total, &spilled);
		ADD(words, &lines, EXPLAIN_SPILL, GROUPED(problem->tasks),
		    words_bytes(words, spilled));
		break;
	case PROBLEM_TASK_FAILURES:
		ADD(words, &lines, EXPLAIN_TASK_FAILURES, GROUPED(problem->tasks));
		break;
	case PROBLEM_STAGE_RETRIED:
		ADD(words, &lines, EXPLAIN_STAGE_RETRIED, GROUPED(problem->tasks));
		break;
	case PROBLEM_JOB_FAILED:
		ADD(words, &lines, EXPLAIN_JOB_FAILED);
		break;
	}
	if (problem->alike > 1)
		ADD(words, &lines, EXPLAIN_ALIKE, GROUPED(problem->alike - 1),
		    words_time(words, problem->alike_cost - problem->cost));
	/* Last, as it ends with no full stop. */
	if (problem->error && *problem->error)
		ADD(words, &lines, EXPLAIN_ERROR,
		    words_visible(words, problem->error, LONGEST_ERROR));
	return lines;
}

static struct message why_no_problem(const struct stage_summary *stage)
{
	switch (stage->balance) {
	case BALANCE_SMALL:
		return MESSAGE(EXPLAIN_SMALL);
	case BALANCE_EVEN:
		return MESSAGE(EXPLAIN_EVEN, PLAIN(HOT_RATIO));
	case BALANCE_ONE_TASK:
		return MESSAGE(EXPLAIN_SHORT_ONE_TASK);
	case BALANCE_UNKNOWN:
		return stage->lacks_tasks ? MESSAGE(EXPLAIN_TASKS_MISSING)
		                          : MESSAGE(EXPLAIN_UNFINISHED);
	default:
		return MESSAGE(EXPLAIN_HARMLESS);
	}
}

strings say_stage(struct words *words, const struct stage_summary *stage)
{
	if (stage->problem)
		return say_problem(words, stage->problem);
	const struct work *work = stage->work;
	strings lines = {0};
	add(words, &lines, why_no_problem(stage));
	if (work->kind == WORK_JOIN && work->join.split.verdict == SPLIT_DONE)
		add(words, &lines, what_aqe_did(words, &work->join));
	if (work->partial_out && work->partial_in / 2 >= work->partial_out)
		ADD(words, &lines, EXPLAIN_PARTIAL_HIDES, GROUPED(work->partial_in),
		    GROUPED(work->partial_out));
	return lines;
}

const char *say_gate(struct words *words, const struct explanation *explanation,
                     const struct diagnosis *app)
{
	const struct problem *worst = NULL;
	size_t more = 0;
	EACH (problem, app->problems)
		if (explain_fails_gate(explanation, problem)) {
			more += worst != NULL;
			worst = worst ? worst : problem;
		}
	if (!worst)
		return NULL;
	strings lines = {0};
	const char *stage = words_stage(words, worst->stage, worst->attempt);
	double ratio = explain_ratio(&worst->figures[worst->figure]);
	if (worst->kind == PROBLEM_ONE_TASK)
		ADD(words, &lines, EXPLAIN_GATE_ALL_IN_ONE, stage);
	else if (ratio > explanation->max_skew)
		ADD(words, &lines, EXPLAIN_GATE_RATIO, stage,
		    arena_printf(&words->arena, "%.2f", ratio),
		    number_shortest((char[NUMBER_SIZE]){0}, explanation->max_skew));
	else
		ADD(words, &lines, EXPLAIN_GATE_HOT_TASK_FAILED, stage);
	if (more)
		ADD(words, &lines, EXPLAIN_GATE_MORE, GROUPED(more));
	return arena_join(&words->arena, &lines, " ");
}
