#include "watch/activity.h"

#include <sys/param.h>
#include <xxhash.h>

#include "result/messages/watch.def"

/*
 * An app between two queries is a script about to go on, or a notebook left open. It gets a pause
 * in which to start the write, and a shorter one in which to save whatever follows from it.
 */
#define PAUSE_BEFORE_WRITE (10 * SECOND)
#define PAUSE_AFTER_WRITE (2 * SECOND)

/* When a log or an output last changed. */
struct change {
	uint64_t key;
	int64_t modified; /* by the file system's clock, which on a share is not ours */
	int64_t since;
};

/* An app that has not ended, and whose log has not been quiet for long. */
struct live_app {
	const struct app *app;
	int64_t since;
};

struct analysis {
	struct activity *activity;
	const struct activity *earlier;
	const struct evidence *evidence;
	int64_t now;
	VEC(struct live_app) live;
};

/* The last time of day that the app logged; or now, if there is no app or it has logged none. */
static int64_t last_logged_time(const struct app *app, int64_t now)
{
	if (!app || app->started <= 0)
		return now;
	int64_t last = MAX(app->started, app->last_task);
	EACH (query, app->queries)
		last = MAX(last, MAX(query->started, query->ended));
	return last < now / MILLISECOND ? last * MILLISECOND : now;
}

/*
 * When the file last changed, by our clock: now, if its time differs from the last grading's, and
 * otherwise its own time. A file that was there at start-up may be a new copy of an old run, so it
 * counts as no newer than the last event that its `writer` logged.
 */
static int64_t last_change(struct analysis *analysis, const char *path, int64_t modified,
                           const struct app *writer)
{
	int64_t latest =
		last_logged_time(analysis->earlier->has_looked ? NULL : writer, analysis->now);
	struct change change = {XXH3_64bits(path, strlen(path)), modified, MIN(modified, latest)};
	EACH (known, analysis->earlier->changes)
		if (known->key == change.key && known->modified <= modified)
			change.since = known->modified < modified
			                       ? analysis->now
			                       : MIN(known->since, analysis->now);
	*VEC_PUSH(&analysis->activity->arena, &analysis->activity->changes) = change;
	return change.since;
}

static void find_live_apps(struct analysis *analysis)
{
	const struct submission *submission = analysis->evidence->submission;
	for (size_t i = 0; i < submission->logs.count; i++) {
		const struct log *log = &submission->logs.items[i];
		const struct app *app = submission->read_logs[i];
		bool unreadable = app->damage.wording && !app->events;
		if (app->ended || unreadable)
			continue;
		int64_t since = last_change(analysis, log->path, log->modified_ns, app);
		if (since + analysis->activity->quiet > analysis->now)
			*VEC_PUSH(&analysis->activity->arena, &analysis->live) =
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

/* Until when the step counts as running because its own app is live; 0 if it does not. */
static int64_t until_by_log(const struct analysis *analysis, const struct origin *origin,
                            bool passed)
{
	const struct app *app = origin->busy;
	bool wrote = app == origin->run.app;
	EACH (live, analysis->live) {
		if (live->app != app || (wrote && passed))
			continue;
		int64_t quiet = analysis->activity->quiet;
		int64_t pause = wrote ? PAUSE_AFTER_WRITE : PAUSE_BEFORE_WRITE;
		return live->since + (is_at_work(app) ? quiet : MIN(pause, quiet));
	}
	return 0;
}

/* When the output last changed, or was first missed; 0 if there never was one. */
static int64_t output_change(struct analysis *analysis, const struct target *target,
                             bool *uncommitted)
{
	const struct file *entry = evidence_output(analysis->evidence, target)->entry;
	const struct origin *origin = evidence_origin(analysis->evidence, target);
	if (!entry)
		return origin->run.query ? last_change(analysis, target->path, INT64_MAX, NULL) : 0;
	int64_t modified = entry->modified_ns;
	struct file_range below = tree_below(analysis->evidence->submission->tree, entry->path);
	EACH (file, below) {
		modified = MAX(modified, file->modified_ns);
		*uncommitted |= strcmp(file_name(file->path), "_temporary") == 0;
	}
	return last_change(analysis, target->path, modified, origin->busy);
}

/* The same because its output is changing. Logs lag, so any live app may be the one that writes. */
static int64_t until_by_output(struct analysis *analysis, const struct target *target)
{
	bool uncommitted = false;
	int64_t since = output_change(analysis, target, &uncommitted);
	int64_t quiet = analysis->activity->quiet;
	int64_t until = uncommitted ? since + quiet : 0;
	EACH (live, analysis->live) {
		int64_t lag = *live->app->name ? MIN(PAUSE_AFTER_WRITE, quiet) : quiet;
		until = MAX(until, MIN(since + lag, live->since + quiet));
	}
	return until;
}

static int64_t running_until(struct analysis *analysis, const struct step *step, bool passed)
{
	int64_t until = 0;
	EACH (target, analysis->evidence->rubric->outputs) {
		if (target->step != step)
			continue;
		const struct origin *origin = evidence_origin(analysis->evidence, target);
		int64_t by_output = until_by_output(analysis, target);
		int64_t by_log = until_by_log(analysis, origin, passed);
		until = MAX(until, by_log);
		until = passed ? until : MAX(until, by_output);
	}
	return until;
}

static void postpone(struct result *result, struct check_result *check, int running)
{
	if (check->status == CHECK_PASS || check->status == CHECK_PENDING)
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

/* A step that depends on one which waits, waits too. */
static void spread_waiting(const struct rubric *rubric, int *awaits)
{
	for (size_t round = 0; round < rubric->steps.count; round++)
		EACH (step, rubric->steps)
			EACH (check, step->checks)
				if (!awaits[step->number - 1])
					awaits[step->number - 1] = awaited_by(check, awaits);
}

static void postpone_checks(struct result *result, const struct step *step, const int *awaits)
{
	struct step_result *graded = &result->steps.items[step->number - 1];
	bool running = graded->status == STEP_RUNNING;
	bool failed = false;
	if (!running && graded->status != STEP_FAIL)
		return;
	for (size_t i = 0; i < step->checks.count; i++) {
		int awaited = running ? step->number : awaited_by(&step->checks.items[i], awaits);
		if (awaited)
			postpone(result, &graded->checks.items[i], awaited);
		failed |= graded->checks.items[i].status == CHECK_FAIL;
	}
	if (!running && !failed)
		graded->status = STEP_BLOCKED;
}

int64_t activity_set_running(struct activity *activity, const struct evidence *evidence,
                             int64_t now, struct result *result)
{
	const struct rubric *rubric = evidence->rubric;
	struct activity earlier = *activity;
	*activity = (struct activity){earlier.quiet, .has_looked = true};
	struct analysis analysis = {activity, &earlier, evidence, now};
	find_live_apps(&analysis);
	activity->spark_is_live = analysis.live.count > 0;

	int *awaits = arena_array(&activity->arena, rubric->steps.count, sizeof(*awaits));
	int64_t valid_for = 0;
	EACH (step, rubric->steps) {
		struct step_result *graded = &result->steps.items[step->number - 1];
		int64_t until = running_until(&analysis, step, step_passed(graded));
		if (until <= now)
			continue;
		graded->status = STEP_RUNNING;
		awaits[step->number - 1] = step->number;
		valid_for = valid_for ? MIN(valid_for, until - now) : until - now;
	}
	activity_free(&earlier);
	if (!valid_for)
		return 0;
	spread_waiting(rubric, awaits);
	EACH (step, rubric->steps)
		postpone_checks(result, step, awaits);
	return valid_for;
}

void activity_free(struct activity *activity)
{
	arena_free(&activity->arena);
}
