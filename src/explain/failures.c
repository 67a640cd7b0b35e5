/* The time that went on attempts which came to nothing. */
#include "explain/analysis.h"

/* `task` is the one that had the error; NULL if the error is a job's or a stage's. */
static enum cause cause_of(const char *error, const struct task *task)
{
	if (strstr(error, "OutOfMemory") || strstr(error, "MemoryError") ||
	    strcasestr(error, " memory") || strstr(error, "heap space"))
		return CAUSE_MEMORY;
	/* Any reason but an exception in the task's own code is the cluster's. */
	bool lost = task ? strcmp(task->reason, "ExceptionFailure") != 0
	                 : strstr(error, "FetchFailed") || strstr(error, "ExecutorLost");
	return lost ? CAUSE_LOST_EXECUTOR : CAUSE_OTHER;
}

/* `stage` and `task` may be NULL. A task's own error is nearer the cause, and replaces `error`. */
static struct problem *add_failure(struct analysis *analysis, enum problem_kind kind,
                                   const struct stage *stage, const struct task *task,
                                   const char *error)
{
	static const struct work no_work = {.operation = "", .key = "", .call_site = ""};
	if (task)
		error = *task->error ? task->error : task->reason;
	struct problem *problem = VEC_PUSH(analysis->arena, analysis->found);
	*problem = (struct problem){
		.kind = kind,
		.stage = stage ? stage->id : NO_STAGE,
		.attempt = stage ? stage->attempt : 0,
		.work = stage ? work_of_stage(analysis->arena, &analysis->index, stage,
	                                      ANY_PARTITION)
	                      : &no_work,
		.error = arena_text(analysis->arena, error),
		.cause = cause_of(error, task),
	};
	return problem;
}

/* A failed fetch is no fault of the task's: it makes Spark run the stage again. */
static bool failed_by_itself(const struct task *task)
{
	return task_failed(task) && strcmp(task->reason, "FetchFailed") != 0;
}

static void find_failed_tasks(struct analysis *analysis, const struct stage *stage)
{
	const struct task *longest = NULL;
	int count = 0, index = -1;
	int64_t lost = 0, lost_by_task = 0, most_by_task = 0;
	EACH (task, stage->tasks) {
		if (!failed_by_itself(task))
			continue;
		count++;
		lost = count_sum(lost, task->milliseconds);
		lost_by_task =
			count_sum(task->index == index ? lost_by_task : 0, task->milliseconds);
		most_by_task = count_max(most_by_task, lost_by_task);
		index = task->index;
		if (!longest || task->milliseconds > longest->milliseconds)
			longest = task;
	}
	/* A single failure that ended its job is reported as job-failed alone. */
	if (!longest || (count == 1 && stage->failed && !strstr(stage->error, "FetchFailed")))
		return;
	struct problem *problem = add_failure(analysis, PROBLEM_TASK_FAILURES, stage, longest, "");
	problem->tasks = count;
	/* One task's attempts follow each other, and those of different tasks run side by side. */
	problem->cost = wall_cost(analysis, lost, most_by_task);
}

static int64_t duration(const struct stage *stage)
{
	return stage->started && stage->ended > stage->started ? stage->ended - stage->started : 0;
}

void find_retries(struct analysis *analysis, struct attempts attempts)
{
	EACH (stage, attempts)
		find_failed_tasks(analysis, stage);
	const struct stage *first = attempts.items, *last = first + attempts.count - 1;
	if (last == first && !first->attempt)
		return;
	struct problem *problem = add_failure(analysis, PROBLEM_STAGE_RETRIED, last, NULL, "");
	problem->tasks = last->planned_tasks;
	/* Under AQE, lost map output is made again by a stage whose attempt 0 was skipped. */
	problem->cost = first->attempt ? duration(first) : 0;
	for (const struct stage *stage = first; stage < last; stage++) {
		int64_t lost = 0;
		EACH (task, stage->tasks)
			lost = count_sum(lost, task->succeeded ? 0 : task->milliseconds);
		/* After a success, all of the next attempt is work done twice. */
		lost = stage->succeeded ? duration(stage + 1) : wall_cost(analysis, lost, 0);
		problem->cost = count_sum(problem->cost, lost);
		if (stage->failed)
			problem->error = arena_text(analysis->arena, stage->error);
	}
	problem->cause =
		cause_of(problem->error, NULL) == CAUSE_MEMORY ? CAUSE_MEMORY : CAUSE_LOST_EXECUTOR;
}

/* AQE cancels the jobs that a new plan has no use for, and a failed query cancels its others. */
static bool was_cancelled(const struct job *job)
{
	return starts_with(job->error, "Job ") && strstr(job->error, " cancelled");
}

/* The stage that the job failed in, or NULL. */
static const struct stage *failed_stage(const struct app *app, const struct job *job)
{
	const struct stage *found = NULL;
	EACH (id, job->stages) {
		const struct stage *stage = app_stage(app, *id);
		if (stage && !stage->succeeded && (!found || stage->failed))
			found = stage;
	}
	return found;
}

static const struct task *last_failure(const struct stage *stage)
{
	const struct task *last = NULL;
	EACH (task, stage->tasks)
		if (task_failed(task) && (!last || task->order > last->order))
			last = task;
	return last;
}

/* A query can also fail after its jobs have succeeded. `query` is NULL for a job of RDD code. */
static void add_failed_job(struct analysis *analysis, const struct job *job,
                           const struct query *query)
{
	bool in_job = !query || job->state == QUERY_FAILED;
	const struct stage *stage = in_job ? failed_stage(analysis->app, job) : NULL;
	const struct task *task = stage && !was_cancelled(job) ? last_failure(stage) : NULL;
	const char *error = in_job ? job->error : query->error;
	struct problem *problem = add_failure(analysis, PROBLEM_JOB_FAILED, stage, task,
	                                      stage && *stage->error ? stage->error : error);
	int64_t started = query ? query->started : job->started;
	int64_t ended = in_job ? job->ended : query->ended;
	if (started > 0 && ended > started)
		problem->cost = ended - started;
	else if (stage)
		problem->cost = duration(stage);
}

/* How well the job accounts for the failure of its query. */
enum blame { BLAME_NONE, BLAME_CANCELLED, BLAME_FAILED };

static enum blame blame(const struct job *job)
{
	if (job->state != QUERY_FAILED)
		return BLAME_NONE;
	return was_cancelled(job) ? BLAME_CANCELLED : BLAME_FAILED;
}

void find_failed_jobs(struct analysis *analysis)
{
	const struct app *app = analysis->app;
	struct arena scratch = {0};
	struct ids blamed = {0}; /* for each query, the job most to blame: its place, from 1 */
	EACH (job, app->jobs) {
		size_t place = ids_find(&blamed, job->query);
		if (!place || blame(job) > blame(&app->jobs.items[place - 1]))
			ids_put(&scratch, &blamed, job->query, (size_t)(job - app->jobs.items) + 1);
	}
	EACH (job, app->jobs) {
		const struct query *query = app_query(app, job->query);
		bool chosen = job == &app->jobs.items[ids_find(&blamed, job->query) - 1];
		if (query ? chosen && (query->state == QUERY_FAILED || blame(job) == BLAME_FAILED)
		          : job->state == QUERY_FAILED)
			add_failed_job(analysis, job, query);
	}
	arena_free(&scratch);
}
