/*
 * The event loop. A change is found by a file event, or by a sweep: a stat() of every path in the
 * snapshot. Grading starts at once, but its verdict is only a draft until no file has changed for
 * SETTLE ms and one more sweep confirms that. So waiting and grading overlap, and a half-saved file
 * is never reported.
 *
 * All that touches a file is a job, and there is one job at a time, on the pool. While it runs, it
 * owns the grader, the draft and the publisher; the verdict on show is read-only for both threads.
 */
#include "watch/watch.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "submission/workspace.h"
#include "watch/file-events.h"
#include "watch/publisher.h"
#include "watch/screen.h"

#include "result/messages/cli.def"
#include "result/messages/watch.def"

/* In milliseconds. */
enum {
	GATHER = 3,           /* for the other events of one save */
	SETTLE = 25,          /* of stillness, before a verdict is shown */
	LONGEST_DELAY = 500,  /* after which it is shown though the files never rest */
	FIRST_SWEEP = 50,     /* after a change; each next one waits twice as long, */
	SLOWEST_SWEEP = 2000, /* up to this */
	LONGEST_PAUSE = 2000, /* that limit_rate puts between gradings */
	LAST_WAIT = 250,      /* for a job, on the way out */
};

#define NEVER UINT64_MAX

enum watch_job { JOB_NONE, JOB_GRADE, JOB_SWEEP, JOB_DELIVER };

struct watch {
	uv_loop_t loop;
	uv_timer_t timer;
	uv_signal_t signals[3];
	uv_work_t work;
	enum watch_job job;
	struct {
		enum lang lang;
		bool afresh;
		bool changed;
		uint64_t began;
	} job_state; /* the job's inputs and outputs */

	struct grader grader;
	struct file_events file_events;
	struct publisher publisher;
	struct board board;
	struct screen screen;
	struct verdict draft, shown;
	uint64_t digest; /* of the last grading's snapshot */

	bool on_board, on_terminal, warned_of_events;
	bool stale;       /* a file has changed since the last grading began */
	bool afresh;      /* the next grading is to use no cache */
	bool drafted;     /* `draft` holds a verdict */
	bool undelivered; /* `shown` has yet to reach the publisher */
	bool quitting;

	/* By the loop's clock; NEVER for a time that is not set. */
	uint64_t first_change, last_change; /* since a verdict was last shown */
	uint64_t not_before;                /* no grading until then: see limit_rate */
	uint64_t confirm_at;                /* grade again for a change that left the same stamp */
	uint64_t expires_at;                /* grade again, as a running step may have gone quiet */
	uint64_t sweep_at, sweep_interval;
};

static void advance(struct watch *watch);

static uint64_t now(struct watch *watch)
{
	uv_update_time(&watch->loop);
	return uv_now(&watch->loop);
}

static void note_change(struct watch *watch)
{
	watch->stale = true;
	watch->last_change = now(watch);
	watch->first_change = MIN(watch->first_change, watch->last_change);
}

static void on_file_event(void *context)
{
	note_change(context);
	advance(context);
}

/* Shows the warning, or with no message takes it down. */
static void warn(struct watch *watch, const struct message *warning)
{
	watch->board.warning = *warning;
	screen_draw(&watch->screen);
	if (watch->on_board || !warning->wording)
		return;
	struct buffer text = {0};
	message_text(&text, warning, watch->board.style.lang);
	fprintf(stderr, "skewgrade: %s\n", buffer_text(&text));
	buffer_free(&text);
}

static void show_draft(struct watch *watch)
{
	assert(watch->drafted && watch->job == JOB_NONE);
	verdict_free(&watch->shown);
	watch->shown = watch->draft;
	watch->draft = (struct verdict){0};
	watch->drafted = false;
	watch->undelivered = true;
	watch->first_change = watch->stale ? now(watch) : NEVER;
	screen_draw(&watch->screen);
}

static void update_file_events(struct watch *watch)
{
	int error = file_events_update(&watch->file_events, &watch->grader.snapshot);
	if (!error || watch->warned_of_events)
		return;
	watch->warned_of_events = true;
	struct message warning = MESSAGE(WATCH_NO_EVENTS, uv_err_name(error));
	warn(watch, &warning);
}

/*
 * While Spark runs, its log is read again and again. This limits grading to a fifth of the
 * time, as a token bucket, so that the last write of a short run is still graded at once.
 */
static void limit_rate(struct watch *watch, uint64_t time)
{
	uint64_t began = watch->job_state.began;
	uint64_t saved_since = began - MIN(began, LONGEST_PAUSE);
	uint64_t from = MAX(watch->not_before, saved_since);
	watch->not_before = MIN(from + 5 * (time - began), time + LONGEST_PAUSE);
}

/*
 * Two writes within the file system's time resolution may leave the same stamp. So after any
 * change, grade once more when that resolution has passed.
 */
static void after_grading(struct watch *watch)
{
	const struct grader *grader = &watch->grader;
	uint64_t time = now(watch);
	if (grader->snapshot.digest != watch->digest) {
		watch->confirm_at = time + COARSEST_RESOLUTION / MILLISECOND + SETTLE;
		watch->sweep_interval = FIRST_SWEEP;
		watch->sweep_at = time + FIRST_SWEEP;
	} else if (watch->job_state.began >= watch->confirm_at) {
		watch->confirm_at = NEVER;
	}
	watch->digest = grader->snapshot.digest;
	watch->expires_at =
		grader->valid_for ? time + (uint64_t)(grader->valid_for / MILLISECOND) + 1 : NEVER;
	if (grader->activity.spark_is_live)
		limit_rate(watch, time);
	if (!grader->options->poll)
		update_file_events(watch);
	watch->drafted = true;
	if (time >= watch->first_change + LONGEST_DELAY)
		show_draft(watch);
}

static void after_sweeping(struct watch *watch)
{
	watch->sweep_at = now(watch) + watch->sweep_interval;
	watch->sweep_interval = MIN(2 * watch->sweep_interval, SLOWEST_SWEEP);
	if (watch->job_state.changed)
		note_change(watch);
	else if (watch->drafted && !watch->stale)
		show_draft(watch);
}

static void close_handle(uv_handle_t *handle, void *context)
{
	(void)context;
	if (!uv_is_closing(handle))
		uv_close(handle, NULL);
}

static void give_up_on_job(uv_timer_t *timer)
{
	(void)timer;
	_exit(EXIT_SUCCESS); /* exit would wait for it */
}

static void quit(struct watch *watch)
{
	if (watch->quitting)
		return;
	watch->quitting = true;
	if (watch->on_board)
		screen_close(&watch->screen);
	uv_timer_start(&watch->timer, give_up_on_job, LAST_WAIT, 0);
}

/* Warns once when the status file can't be written, and quits if standard output can't. */
static void check_publisher(struct watch *watch)
{
	const struct message *error = &watch->publisher.status_error;
	const struct wording *told = watch->board.warning.wording;
	if (error->wording != told && (error->wording || told != &M_WATCH_NO_EVENTS))
		warn(watch, error);
	if (watch->publisher.print_error)
		quit(watch);
}

static void do_job(uv_work_t *work)
{
	struct watch *watch = work->data;
	if (watch->job == JOB_GRADE) {
		if (watch->job_state.afresh) {
			grader_forget(&watch->grader);
			watch->publisher.printed = 0;
		}
		verdict_free(&watch->draft);
		watch->draft = grader_grade(&watch->grader);
	} else if (watch->job == JOB_SWEEP) {
		watch->job_state.changed = snapshot_changed(&watch->grader.snapshot);
		if (!watch->job_state.changed && !watch->drafted)
			publisher_keep_status(&watch->publisher, &watch->shown,
			                      watch->job_state.lang);
	} else {
		publisher_deliver(&watch->publisher, &watch->shown, watch->job_state.lang);
	}
}

static void after_job(uv_work_t *work, int status)
{
	struct watch *watch = work->data;
	enum watch_job job = watch->job;
	(void)status;
	watch->job = JOB_NONE;
	if (job == JOB_GRADE)
		after_grading(watch);
	else if (job == JOB_SWEEP)
		after_sweeping(watch);
	check_publisher(watch);
	advance(watch);
}

static void start_job(struct watch *watch, enum watch_job job)
{
	assert(watch->job == JOB_NONE);
	watch->job = job;
	watch->job_state.began = now(watch);
	watch->job_state.lang = watch->board.style.lang;
	watch->job_state.afresh = watch->afresh;
	if (job == JOB_GRADE)
		watch->stale = watch->afresh = false;
	if (job == JOB_DELIVER)
		watch->undelivered = false;
	uv_timer_stop(&watch->timer);
	uv_queue_work(&watch->loop, &watch->work, do_job, after_job);
}

/* The next job, and when it is due. */
static enum watch_job next_job(const struct watch *watch, uint64_t *due)
{
	if (watch->undelivered) {
		*due = 0;
		return JOB_DELIVER;
	}
	if (watch->stale) {
		*due = MAX(MIN(watch->last_change + GATHER, watch->first_change + LONGEST_DELAY),
		           watch->not_before);
		return JOB_GRADE;
	}
	*due = watch->drafted ? watch->last_change + SETTLE : watch->sweep_at;
	return JOB_SWEEP;
}

static void on_timer(uv_timer_t *timer)
{
	advance(timer->data);
}

static void advance(struct watch *watch)
{
	if (watch->job != JOB_NONE)
		return;
	if (watch->quitting) {
		file_events_update(&watch->file_events, &(struct snapshot){0});
		uv_walk(&watch->loop, close_handle, NULL);
		return;
	}
	uint64_t time = now(watch);
	bool pending = watch->stale || watch->drafted;
	uint64_t regrade_at = pending ? NEVER : MIN(watch->confirm_at, watch->expires_at);
	if (regrade_at <= time)
		note_change(watch);
	uint64_t due;
	enum watch_job job = next_job(watch, &due);
	if (due <= time)
		start_job(watch, job);
	else
		uv_timer_start(&watch->timer, on_timer,
		               (watch->stale ? due : MIN(due, regrade_at)) - time, 0);
}

static void on_request(void *context, enum request request)
{
	struct watch *watch = context;
	if (request == REQUEST_QUIT) {
		quit(watch);
	} else if (request == REQUEST_GRADE) {
		watch->afresh = true;
		note_change(watch);
	} else {
		watch->board.style.lang = (watch->board.style.lang + 1) % LANG_COUNT;
		watch->undelivered = watch->shown.result || watch->shown.error.wording;
	}
	advance(watch);
}

/* SIGHUP also comes when the terminal is closed, and then there is nobody left to grade for. */
static void on_signal(uv_signal_t *handle, int number)
{
	struct watch *watch = handle->data;
	bool hung_up = watch->on_terminal && !isatty(STDOUT_FILENO);
	on_request(watch, number == SIGHUP && !hung_up ? REQUEST_GRADE : REQUEST_QUIT);
}

static void open_loop(struct watch *watch)
{
	static const int signals[COUNT_OF(watch->signals)] = {SIGTERM, SIGINT, SIGHUP};
	/* More threads would each get a malloc arena, and use more memory. */
	setenv("UV_THREADPOOL_SIZE", "1", true);
	int error = uv_loop_init(&watch->loop);
	if (error)
		die(uv_strerror(error));
	uv_timer_init(&watch->loop, &watch->timer);
	watch->timer.data = watch->work.data = watch;
	for (size_t i = 0; i < COUNT_OF(signals); i++) {
		uv_signal_init(&watch->loop, &watch->signals[i]);
		watch->signals[i].data = watch;
		uv_signal_start(&watch->signals[i], on_signal, signals[i]);
	}
}

bool watch_run(const struct watch_options *options, struct message *why)
{
	struct arena arena = {0};
	const char *home = workspace_resolve(&arena, ".");
	struct watch watch = {
		.grader = {options, home ? home : "/", options->status_file,
	                   .activity.quiet = options->quiet_seconds * SECOND},
		.file_events = {&watch.loop, on_file_event, &watch},
		.publisher.status_file = options->status_file,
		.board = {&watch.shown, options->style},
		.screen = {&watch.board, on_request, &watch},
		.on_terminal = isatty(STDOUT_FILENO),
		.first_change = NEVER,
		.confirm_at = NEVER,
		.sweep_interval = FIRST_SWEEP,
	};
	open_loop(&watch);
	watch.on_board = !options->json && screen_open(&watch.screen, &watch.loop);
	watch.publisher.lines = watch.on_board  ? LINES_NONE
	                        : options->json ? LINES_JSON
	                                        : LINES_TEXT;
	on_request(&watch, REQUEST_GRADE);
	uv_run(&watch.loop, UV_RUN_DEFAULT);

	uv_loop_close(&watch.loop);
	publisher_stop(&watch.publisher, &watch.shown, watch.board.style.lang);
	verdict_free(&watch.draft);
	verdict_free(&watch.shown);
	grader_free(&watch.grader);
	publisher_free(&watch.publisher);
	arena_free(&arena);
	int error = watch.publisher.print_error;
	return !error || FAIL(why, OUTPUT_FAILED, strerror(error));
}
