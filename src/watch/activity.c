#include "watch/activity.h"

#include <xxhash.h>

#include "result/messages/watch.def"

/*
 * An app between two queries is a script about to go on, or a notebook left open. It gets a pause
 * in which to start the write, and a shorter one in which to save whatever follows from it.
 */
#define PAUSE_BEFORE_WRITE (10 * SECOND)
#define PAUSE_AFTER_WRITE (2 * SECOND)

/* When a log or an output last changed. */
struct trace {
	uint64_t key;
	int64_t modified; /* by the file system's clock, which on a share is not ours */
	int64_t since;
};

/* An app that has not ended, and whose log has not been quiet for long. */
struct live_app {
	const struct app *app;
	int64_t since;
};

struct inquiry {
	struct activity *activity;
	const struct activity *earlier;
	const struct evidence *evidence;
	int64_t now;
	VEC(struct live_app) live;
};

static int64_t earlier_of(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static int64_t later_of(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

/* The last time of day that the app logged; or now, if there is no app or it has logged none. */
static int64_t last_word(const struct app *app, int64_t now)
{
	if (!app || app->started <= 0)
		return now;
	int64_t last = later_of(app->started, app->last_task);
	EACH (query, app->queries)
		last = later_of(last, later_of(query->started, query->ended));
	return last < now / MILLISECOND ? last * MILLISECOND : now;
}

/*
 * What has been seen to change, changed just now. For the rest there is the file's time; but what
 * was there from the start may be a fresh copy of an old run, so its `writer` is asked too.
 */
static int64_t last_change(struct inquiry *inquiry, const char *path, int64_t modified,
                           const struct app *writer)
{
	int64_t latest = last_word(inquiry->earlier->has_looked ? NULL : writer, inquiry->now);
	struct trace trace = {XXH3_64bits(path, strlen(path)), modified,
	                      earlier_of(modified, latest)};
	EACH (known, inquiry->earlier->traces)
		if (known->key == trace.key && known->modified <= modified)
			trace.since = known->modified < modified
			                      ? inquiry->now
			                      : earlier_of(known->since, inquiry->now);
	*VEC_PUSH(&inquiry->activity->arena, &inquiry->activity->traces) = trace;
	return trace.since;
}

static void find_live_apps(struct inquiry *inquiry)
{
	const struct submission *submission = inquiry->evidence->submission;
	for (size_t i = 0; i < submission->logs.count; i++) {
		const struct log *log = &submission->logs.items[i];
		const struct app *app = submission->read_logs[i];
		bool unreadable = app->damage.wording && !app->events;
		if (app->ended || unreadable)
			continue;
		int64_t since = last_change(inquiry, log->path, log->modified_ns, app);
		if (since + inquiry->activity->quiet > inquiry->now)
			*VEC_PUSH(&inquiry->activity->arena, &inquiry->live) =
				(struct live_app){app, since};
	}
}

/* Whether it is starting up, or in the middle of a query or a stage. */
static bool is_at_work(const struct app *app)
{
	EACH (query, app->queries)
		if (query->state == QUERY_UNFINISHED)
			return true;
	EACH (stage, app->stages)
		if (!stage->succeeded && !stage->failed)
			return true;
	return app->queries.count == 0;
}

/* Until when the step's own app makes it a running step. */
static int64_t until_by_log(const struct inquiry *inquiry, const struct origin *origin, bool passed)
{
	const struct app *app = origin->busy;
	bool wrote = app == origin->run.app;
	EACH (live, inquiry->live) {
		if (live->app != app || (wrote && passed))
			continue;
		int64_t quiet = inquiry->activity->quiet;
		int64_t pause = wrote ? PAUSE_AFTER_WRITE : PAUSE_BEFORE_WRITE;
		return live->since + (is_at_work(app) ? quiet : earlier_of(pause, quiet));
	}
	return 0;
}

/* When the output last changed, or was first missed; 0 if there never was one. */
static int64_t output_change(struct inquiry *inquiry, const struct target *target,
                             bool *uncommitted)
{
	const struct file *entry = evidence_output(inquiry->evidence, target)->entry;
	const struct origin *origin = evidence_origin(inquiry->evidence, target);
	if (!entry)
		return origin->run.query ? last_change(inquiry, target->path, INT64_MAX, NULL) : 0;
	int64_t modified = entry->modified_ns;
	struct file_range below = tree_below(inquiry->evidence->submission->tree, entry->path);
	EACH (file, below) {
		modified = later_of(modified, file->modified_ns);
		*uncommitted |= strcmp(file_name(file->path), "_temporary") == 0;
	}
	return last_change(inquiry, target->path, modified, origin->busy);
}

/* The same by its output, behind which a log lags: a buffered one may not even have a name yet. */
static int64_t until_by_output(struct inquiry *inquiry, const struct target *target)
{
	bool uncommitted = false;
	int64_t since = output_change(inquiry, target, &uncommitted);
	int64_t quiet = inquiry->activity->quiet;
	int64_t until = uncommitted ? since + quiet : 0;
	EACH (live, inquiry->live) {
		int64_t lag = *live->app->name ? earlier_of(PAUSE_AFTER_WRITE, quiet) : quiet;
		until = later_of(until, earlier_of(since + lag, live->since + quiet));
	}
	return until;
}

static int64_t running_until(struct inquiry *inquiry, const struct step *step, bool passed)
{
	int64_t until = 0;
	EACH (target, inquiry->evidence->rubric->outputs) {
		if (target->step != step)
			continue;
		const struct origin *origin = evidence_origin(inquiry->evidence, target);
		int64_t by_output = until_by_output(inquiry, target);
		until = later_of(until, until_by_log(inquiry, origin, passed));
		until = passed ? until : later_of(until, by_output);
	}
	return until;
}

static void put_off(struct result *result, struct check_result *check, int running)
{
	if (check->status == CHECK_PASS)
		return;
	check->status = CHECK_SKIP;
	check->findings.count = 0;
	*VEC_PUSH(&result->arena, &check->findings) =
		(struct finding){LEVEL_NOTE, MESSAGE(WATCH_STILL_RUNNING, PLAIN(running))};
}

/* `awaits` has, for each step, the number of a running step on which it depends, or 0. */
static int awaited_by(const struct check *check, const int *awaits)
{
	EACH (needed, check->needs)
		if (awaits[(*needed)->number - 1])
			return awaits[(*needed)->number - 1];
	return 0;
}

static void spread_waiting(const struct rubric *rubric, int *awaits)
{
	for (size_t round = 0; round < rubric->steps.count; round++)
		EACH (step, rubric->steps)
			EACH (check, step->checks)
				if (!awaits[step->number - 1])
					awaits[step->number - 1] = awaited_by(check, awaits);
}

static void put_off_checks(struct result *result, const struct step *step, const int *awaits)
{
	struct step_result *graded = &result->steps.items[step->number - 1];
	bool running = graded->status == STEP_RUNNING;
	bool failed = false;
	if (!running && graded->status != STEP_FAIL)
		return;
	for (size_t i = 0; i < step->checks.count; i++) {
		int awaited = running ? step->number : awaited_by(&step->checks.items[i], awaits);
		if (awaited)
			put_off(result, &graded->checks.items[i], awaited);
		failed |= graded->checks.items[i].status == CHECK_FAIL;
	}
	if (!running && !failed)
		graded->status = STEP_BLOCKED;
}

int64_t activity_mark(struct activity *activity, const struct evidence *evidence, int64_t now,
                      struct result *result)
{
	const struct rubric *rubric = evidence->rubric;
	struct activity earlier = *activity;
	*activity = (struct activity){earlier.quiet, .has_looked = true};
	struct inquiry inquiry = {activity, &earlier, evidence, now};
	find_live_apps(&inquiry);
	activity->spark_is_live = inquiry.live.count > 0;

	int *awaits = arena_array(&activity->arena, rubric->steps.count, sizeof(*awaits));
	int64_t holds = 0;
	EACH (step, rubric->steps) {
		struct step_result *graded = &result->steps.items[step->number - 1];
		int64_t until = running_until(&inquiry, step, step_passed(graded));
		if (until <= now)
			continue;
		graded->status = STEP_RUNNING;
		awaits[step->number - 1] = step->number;
		holds = holds ? earlier_of(holds, until - now) : until - now;
	}
	activity_free(&earlier);
	if (!holds)
		return 0;
	spread_waiting(rubric, awaits);
	EACH (step, rubric->steps)
		put_off_checks(result, step, awaits);
	return holds;
}

void activity_free(struct activity *activity)
{
	arena_free(&activity->arena);
}
