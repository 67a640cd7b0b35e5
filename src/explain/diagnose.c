/* Goes through one application's stages, and keeps and ranks the problems that matter. */
#include <stdlib.h>

#include "explain/analysis.h"

enum { ALWAYS_COSTLY_MS = 60000 }; /* however long the application ran */

/* The shares of the time in stages that one problem, or many like ones together, must cost. */
static const double COSTLY_SHARE = 0.02, COSTLY_SHARE_TOGETHER = 0.1;

/* A delay does not matter in a stage that takes this many times as long. */
enum { STAGE_TO_DELAY = 10 };

static struct period period_between(const struct diagnosis *diagnosis, int64_t start, int64_t end)
{
	start = count_max(start, diagnosis->started);
	return (struct period){start - diagnosis->started, end > start ? end - start : 0};
}

static void summarise(struct analysis *analysis, const struct stage *stage,
                      struct diagnosis *diagnosis)
{
	struct stage_summary *summary = VEC_PUSH(analysis->arena, &diagnosis->stages);
	*summary = (struct stage_summary){
		.id = stage->id,
		.attempt = stage->attempt,
		.query = stage->query,
		.finished = stage->succeeded,
		.failed = stage->failed,
		.lacks_tasks = stage->lacks_tasks,
		.work = work_of_stage(analysis->arena, &analysis->index, stage, ANY_PARTITION)};
	measure_shuffle(analysis, stage, summary);
	/* Timed from its first task, as until then it waits for other stages or executors. */
	int64_t start = stage->tasks.count ? INT64_MAX : stage->started, end = stage->ended;
	EACH (task, stage->tasks) {
		start = count_min(start, task->launched);
		end = count_max(end, task_end(task));
		analysis->records += (double)count_sum(task->records, task->input_records);
		analysis->bytes += (double)count_sum(task->bytes, task->input_bytes);
		if (task->milliseconds > summary->slowest_task.length)
			summary->slowest_task =
				period_between(diagnosis, task->launched, task_end(task));
	}
	summary->period = period_between(diagnosis, start, end);
}

static int compare_periods(const void *left, const void *right)
{
	return ORDER(((const struct period *)left)->start, ((const struct period *)right)->start);
}

static void add_up_time(const struct app *app, struct diagnosis *diagnosis)
{
	struct arena scratch = {0};
	VEC(struct period) periods = {0};
	EACH (stage, diagnosis->stages)
		*VEC_PUSH(&scratch, &periods) = stage->period;
	VEC_SORT(&periods, compare_periods);
	int64_t reached = 0;
	EACH (period, periods) {
		int64_t end = period->start + period->length;
		diagnosis->stage_time += count_max(0, end - count_max(period->start, reached));
		reached = count_max(reached, end);
	}
	int64_t wall = period_between(diagnosis, 0, app->finished).length;
	diagnosis->wall_time = count_max(wall, reached);
	arena_free(&scratch);
}

static int compare_stage_ids(const void *left, const void *right)
{
	const struct stage_summary *a = left, *b = right;
	return a->id != b->id ? ORDER(a->id, b->id) : ORDER(a->attempt, b->attempt);
}

static struct stage_summary *stage_of(const struct diagnosis *diagnosis,
                                      const struct problem *problem)
{
	struct stage_summary key = {.id = problem->stage, .attempt = problem->attempt};
	return problem->stage == NO_STAGE
	               ? NULL
	               : bsearch(&key, diagnosis->stages.items, diagnosis->stages.count,
	                         sizeof(key), compare_stage_ids);
}

/* Only up to the first digit, after which like errors differ by their task, row or file. */
static int compare_errors(const char *a, const char *b)
{
	size_t first = strcspn(a, "0123456789"), second = strcspn(b, "0123456789");
	return first != second ? ORDER(first, second) : strncmp(a, b, first);
}

/* 0 for problems that one remedy would cure. */
static int compare_kinds(const struct problem *a, const struct problem *b)
{
	if (a->kind != b->kind)
		return ORDER(a->kind, b->kind);
	if (problem_is_failure(a))
		return a->cause != b->cause ? ORDER(a->cause, b->cause)
		       : a->cause           ? 0
		                            : compare_errors(a->error, b->error);
	const struct work *first = a->work, *second = b->work;
	if (first->join.split.verdict != second->join.split.verdict)
		return ORDER(first->join.split.verdict, second->join.split.verdict);
	int order = strcmp(first->operation, second->operation);
	if (!order && !*first->operation)
		return strcmp(first->call_site, second->call_site);
	return order ? order : strcmp(first->key, second->key);
}

/* A failed job comes first, as nothing else matters until it runs. */
static int compare_worst_first(const void *left, const void *right)
{
	const struct problem *a = left, *b = right;
	if ((a->kind == PROBLEM_JOB_FAILED) != (b->kind == PROBLEM_JOB_FAILED))
		return ORDER(b->kind, a->kind);
	if (a->cost != b->cost)
		return ORDER(b->cost, a->cost);
	if (a->stage != b->stage)
		return ORDER(a->stage, b->stage);
	return a->kind != b->kind ? ORDER(a->kind, b->kind) : ORDER(a->attempt, b->attempt);
}

static int compare_kinds_then_costs(const void *left, const void *right)
{
	int order = compare_kinds(left, right);
	return order ? order : compare_worst_first(left, right);
}

static bool is_costly(const struct diagnosis *diagnosis, int64_t time, double share)
{
	return time >= ALWAYS_COSTLY_MS ||
	       (time >= COSTLY_MS && (double)time >= share * (double)diagnosis->stage_time);
}

/* Whether it is worth the user's time, even with no other like it. */
static bool matters(const struct diagnosis *diagnosis, const struct problem *problem)
{
	if (problem_is_failure(problem) || problem->hot_task_failed || problem->inferred)
		return true;
	/* A key with much of the data is cheap only while the data is small. */
	if (problem->dominant && (double)problem->figures[FIGURE_MILLISECONDS].max >=
	                                 COSTLY_SHARE * (double)diagnosis->stage_time)
		return true;
	const struct stage_summary *stage = stage_of(diagnosis, problem);
	assert(stage); /* only a failure can lack one */
	int64_t length = stage->period.length;
	/* The cost of a spill is only a guess, so it need not reach COSTLY_MS. */
	if (problem->kind == PROBLEM_SPILL)
		return problem->cost >= ALWAYS_COSTLY_MS ||
		       (length >= COSTLY_MS &&
		        (double)problem->cost >= COSTLY_SHARE * (double)diagnosis->stage_time);
	return is_costly(diagnosis, problem->delay, COSTLY_SHARE) &&
	       problem->delay >= problem->figures[FIGURE_MILLISECONDS].median / 2 &&
	       (problem->delay >= length / STAGE_TO_DELAY || problem->cost >= ALWAYS_COSTLY_MS);
}

/* Drops the problems that don't matter, but keeps or drops like ones together. Sorts the rest. */
static void rank_problems(struct diagnosis *diagnosis)
{
	problems *all = &diagnosis->problems;
	VEC_SORT(all, compare_kinds_then_costs);
	size_t kept = 0;
	for (size_t start = 0, end; start < all->count; start = end) {
		struct problem *worst = &all->items[start];
		bool wanted = false;
		for (end = start; end < all->count && !compare_kinds(worst, &all->items[end]);
		     end++) {
			wanted |= matters(diagnosis, &all->items[end]);
			worst->alike_cost = count_sum(worst->alike_cost, all->items[end].cost);
		}
		worst->alike = end - start;
		if (wanted || (worst->alike > 1 &&
		               is_costly(diagnosis, worst->alike_cost, COSTLY_SHARE_TOGETHER))) {
			memmove(&all->items[kept], worst, (end - start) * sizeof(*worst));
			kept += end - start;
		}
	}
	all->count = kept;
	VEC_SORT(all, compare_worst_first);
}

static void mark_stages(const struct explanation *explanation, struct diagnosis *diagnosis)
{
	EACH (problem, diagnosis->problems) {
		struct stage_summary *stage = stage_of(diagnosis, problem);
		if (!stage)
			continue;
		stage->problem = stage->problem ? stage->problem : problem;
		stage->fails_gate |= explain_fails_gate(explanation, problem);
		stage->overloaded |= problem_is_overload(problem);
		stage->hot_task_failed |= problem_is_overload(problem) && problem->hot_task_failed;
		diagnosis->cut_short |= problem->kind == PROBLEM_JOB_FAILED;
	}
	EACH (problem, diagnosis->problems) {
		const struct stage_summary *stage = stage_of(diagnosis, problem);
		const struct spread *spilled = &problem->figures[FIGURE_SPILLED_BYTES];
		if (problem->kind == PROBLEM_SPILL)
			problem->by_skew =
				stage->overloaded &&
				(spilled->count == 1 || explain_ratio(spilled) >= HOT_RATIO);
		else if (problem->kind == PROBLEM_TASK_FAILURES ||
		         problem->kind == PROBLEM_JOB_FAILED)
			problem->by_skew = stage && stage->hot_task_failed;
	}
}

static void find_problems(struct analysis *analysis)
{
	const struct stage *end = analysis->app->stages.items + analysis->app->stages.count;
	for (struct attempts attempts = {analysis->app->stages.items}; attempts.items != end;
	     attempts.items += attempts.count) {
		for (attempts.count = 1; attempts.items + attempts.count < end; attempts.count++)
			if (attempts.items[attempts.count].id != attempts.items->id)
				break;
		find_imbalance(analysis, attempts);
		find_retries(analysis, attempts);
	}
	find_failed_jobs(analysis);
}

/* Of a log that lacks its first events, the start is that of the first task. */
static int64_t start_of(const struct app *app)
{
	int64_t start = app->started > 0 ? app->started : app->last_task;
	EACH (stage, app->stages)
		EACH (task, stage->tasks)
			start = task->launched && task->launched < start ? task->launched : start;
	return start;
}

struct diagnosis *explain_app(struct arena *arena, const struct app *app, const char *path,
                              struct explanation *explanation)
{
	const char *master = settings_explicit(&app->settings, "spark.master");
	struct diagnosis *diagnosis = VEC_PUSH(arena, &explanation->apps);
	*diagnosis = (struct diagnosis){.log = path,
	                                .name = arena_text(arena, app->name),
	                                .id = arena_text(arena, app->id),
	                                .attempt = arena_text(arena, app->attempt),
	                                .version = app->settings.version,
	                                .local = master && starts_with(master, "local") &&
	                                         !starts_with(master, "local-cluster"),
	                                .started = start_of(app),
	                                .ended = app->ended,
	                                .readable = app->events > 0,
	                                .incomplete = app->lacks_events || app->damage.wording};
	if (app->damage.wording)
		diagnosis->damage =
			memcpy(ARENA_NEW(arena, struct message), &app->damage, sizeof(app->damage));

	double gate = explanation->max_skew;
	struct analysis analysis = {.arena = arena,
	                            .app = app,
	                            .min_records = explanation->min_records,
	                            .hot_ratio = gate > 0 && gate < HOT_RATIO ? gate : HOT_RATIO,
	                            .slots = app->cores > 0 ? app->cores : 1,
	                            .found = &diagnosis->problems};
	work_index_build(&analysis.index, app);
	EACH (stage, app->stages) {
		diagnosis->incomplete |= stage->lacks_tasks;
		diagnosis->cut_short |= !app->ended && !stage->succeeded && !stage->failed;
		summarise(&analysis, stage, diagnosis);
	}
	EACH (stage, diagnosis->stages)
		if (stage->records.max > (diagnosis->busiest ? diagnosis->busiest->records.max : 0))
			diagnosis->busiest = stage;
	add_up_time(app, diagnosis);
	if (app->stages.count)
		find_problems(&analysis);
	rank_problems(diagnosis);
	mark_stages(explanation, diagnosis);
	arena_free(&analysis.index.arena);
	return diagnosis;
}

bool explain_fails_gate(const struct explanation *explanation, const struct problem *problem)
{
	if (explanation->max_skew <= 0)
		return false;
	if (problem->kind == PROBLEM_ONE_TASK)
		return problem->branch_tasks > 1 || problem->hot_key_merged;
	return problem_is_skew(problem) &&
	       (problem->hot_task_failed ||
	        explain_ratio(&problem->figures[problem->figure]) > explanation->max_skew);
}
