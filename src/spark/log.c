/* Splits a log into events, and hands those that matter to their handlers. */
#include "spark/log.h"

#include <math.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/parallel.h"
#include "base/text.h"
#include "files/pipeline.h"
#include "spark/reader.h"

#include "result/messages/spark.def"

/* More threads would gain nothing, as events must still be applied in order by one. */
enum { LOG_THREADS = 3, TEXT_FOR_A_THREAD = 2 << 20, USUAL_COMPRESSION = 16 };

/* Where in a log the reader is. */
struct position {
	struct reader *reader;
	struct task_events ahead[LOG_THREADS];
	const char *path;
	int64_t line;
	int64_t cut_line; /* a bad line that is no damage if nothing follows it; or 0 */
	int64_t bytes_left;
};

static bool log_started(struct reader *reader, struct span event)
{
	reader->app->version = texts_field(reader, event, "Spark Version");
	struct span version = span_of(reader->app->version);
	int64_t major = 0, minor = 0;
	if (number_integer(span_cut(&version, '.'), &major) && major > 0 && major < 100 &&
	    number_integer(span_cut(&version, '.'), &minor) && minor >= 0 && minor < 100)
		reader->app->settings.version = (int)(major * 100 + minor);
	return true;
}

/* Each of Databricks' files opens with this. */
static bool rolled_over(struct reader *reader, struct span event)
{
	int64_t number = reader->rollovers;
	event_integer(event, "Rollover Number", &number);
	if (number > reader->rollovers++ && !reader->app->damage.wording) {
		reader->app->damage =
			MESSAGE(LOG_PART_MISSING, reader->app->log, PLAIN(reader->rollovers));
		reader->app->lacks_events = true;
	}
	return log_started(reader, event);
}

static bool environment_updated(struct reader *reader, struct span event)
{
	if (reader->app->settings.set.count)
		return true; /* repeated after addFile or addJar */
	struct scan scan = event_field(event, "Spark Properties");
	properties_overlay(reader, &scan, &reader->app->settings);
	return !scan.failed;
}

static bool app_started(struct reader *reader, struct span event)
{
	struct app *app = reader->app;
	app->name = texts_field(reader, event, "App Name");
	app->id = texts_field(reader, event, "App ID");
	app->attempt = texts_field(reader, event, "App Attempt ID");
	event_integer(event, "Timestamp", &app->started);
	return event_is_whole(event);
}

static bool app_ended(struct reader *reader, struct span event)
{
	reader->app->ended = true;
	event_integer(event, "Timestamp", &reader->app->finished);
	return event_is_whole(event);
}

/* The event of an executor's removal has no cores. */
static bool executor_changed(struct reader *reader, struct span event)
{
	int cores = 0;
	event_natural(event, "Total Cores", &cores);
	intptr_t id = (intptr_t)texts_field(reader, event, "Executor ID");
	size_t before = ids_put(&reader->arena, &reader->executor_cores, id, (size_t)cores + 1);
	reader->cores += cores - (int64_t)(before ? before - 1 : 0);
	if (reader->cores > reader->app->cores && reader->cores <= INT32_MAX)
		reader->app->cores = (int)reader->cores;
	return true;
}

#define CORE(name) "SparkListener" name
#define SQL(name) "org.apache.spark.sql.execution.ui.SparkListener" name

static event_handler *handler_of(struct span name)
{
	static const struct {
		const char *name;
		event_handler *handler;
	} events[] = {
		{CORE("TaskEnd"), tasks_ended},
		{CORE("StageSubmitted"), stages_submitted},
		{CORE("StageCompleted"), stages_completed},
		{CORE("JobStart"), jobs_started},
		{CORE("JobEnd"), jobs_ended},
		{SQL("SQLExecutionStart"), queries_started},
		{SQL("SQLAdaptiveExecutionUpdate"), queries_replanned},
		{SQL("DriverAccumUpdates"), queries_counted},
		{SQL("SQLExecutionEnd"), queries_ended},
		{CORE("LogStart"), log_started},
		{CORE("EnvironmentUpdate"), environment_updated},
		{CORE("ApplicationStart"), app_started},
		{CORE("ApplicationEnd"), app_ended},
		{CORE("UnpersistRDD"), jobs_unpersisted},
		{CORE("ExecutorAdded"), executor_changed},
		{CORE("ExecutorRemoved"), executor_changed},
		{"org.apache.spark.sql.streaming.StreamingQueryListener$QueryProgressEvent",
	         sinks_progressed},
		{"DBCEventLoggingListenerMetadata", rolled_over},
	};
#pragma GCC unroll 32
	for (size_t i = 0; i < COUNT_OF(events); i++)
		if (span_is(name, events[i].name))
			return events[i].handler;
	return NULL;
}

static bool take_event(struct reader *reader, struct span event)
{
	if (!span_starts(event, "{") || !span_ends(event, "}"))
		return false;
	struct scan scan = event_field(event, "Event");
	event_handler *handler = handler_of(scan_raw_string(&scan));
	return !scan.failed && (!handler || handler(reader, event));
}

/* The first damage is the one that is reported. */
static void damage(struct app *app, struct message why)
{
	if (!app->damage.wording)
		app->damage = why;
}

bool log_refuse_event(struct reader *reader)
{
	damage(reader->app, MESSAGE(LOG_EVENT_TOO_LARGE, reader->app->log, GROUPED(LIMIT_SETTINGS),
	                            GROUPED(LIMIT_DRIVER_UPDATES)));
	return false;
}

/* A line without a newline may have been cut just after a brace, so it is checked in full. */
static void take_line(struct reader *reader, struct position *at, struct span line, bool ended)
{
	at->line++;
	reader->lines++;
	if (!span_starts(line, "{") || !span_ends(line, "}"))
		line = text_trim(text_without_bom(line));
	if (!line.size)
		return;
	if (at->cut_line && !reader->app->damage.wording)
		damage(reader->app, MESSAGE(LOG_BAD_LINE, at->path, PLAIN(at->cut_line)));
	if ((ended || event_is_whole(line)) && take_event(reader, line))
		reader->app->events++;
	else if (span_starts(line, "{"))
		at->cut_line = at->line;
	else if (!reader->app->damage.wording)
		damage(reader->app, MESSAGE(LOG_BAD_LINE, at->path, PLAIN(at->line)));
}

static size_t memory_kept(const struct reader *reader)
{
	return reader->app->arena.size + reader->app->accumulators->updates.size + reader->held;
}

static bool is_within_limits(struct reader *reader)
{
	struct app *app = reader->app;
	if (reader->inherited > LIMIT_LOG_SETTINGS)
		return FAIL(&app->damage, LOG_TOO_MANY_SETTINGS, app->log,
		            GROUPED(LIMIT_LOG_SETTINGS));
	if (reader->lines > LIMIT_LOG_LINES)
		return FAIL(&app->damage, LOG_TOO_LONG, app->log, GROUPED(LIMIT_LOG_LINES));
	return memory_kept(reader) + reader->arena.size <= LIMIT_LOG_MEMORY ||
	       FAIL(&app->damage, LOG_TOO_LARGE, app->log, GROUPED(LIMIT_LOG_MEMORY));
}

static void parse_ahead(void *context, size_t thread, struct span lines)
{
	struct position *at = context;
	tasks_parse_ahead(&at->ahead[thread], lines);
}

static bool take_lines(void *context, size_t thread, struct span lines)
{
	struct position *at = context;
	struct reader *reader = at->reader;
	reader->task_events = &at->ahead[thread];
	at->bytes_left -= (int64_t)lines.size;
	bool ended = span_ends(lines, "\n");
	while (lines.size) {
		struct span line = span_cut(&lines, '\n');
		take_line(reader, at, line, ended || lines.size);
		if (!is_within_limits(reader))
			return false;
	}
	return true;
}

/* Returns whether the part was read to its end. Only the last one may stop half-way. */
static bool read_part(struct reader *reader, const struct file *part, bool last, int64_t *left)
{
	if (part->type == FILE_REFUSED) {
		damage(reader->app, *part->refusal);
		return false;
	}
	struct message why;
	enum codec codec = log_part_codec(part);
	struct stream *stream = stream_open(part, codec, *left, &why);
	if (!stream) {
		damage(reader->app, why);
		return false;
	}
	struct position at = {reader, .path = part->path, .bytes_left = *left};
	size_t threads =
		parallel_threads(part->size, TEXT_FOR_A_THREAD / (codec ? USUAL_COMPRESSION : 1));
	bool fits = pipeline_run(&(struct pipeline){parse_ahead, take_lines, &at,
	                                            threads < LOG_THREADS ? threads : LOG_THREADS},
	                         stream);
	for (size_t i = 0; i < LOG_THREADS; i++)
		arena_free(&at.ahead[i].arena);
	reader->task_events = NULL;
	*left = at.bytes_left;
	enum stream_end end = stream_close(stream, &why);
	if (end == STREAM_FAILED || (end == STREAM_CUT && !last))
		damage(reader->app, why);
	else if (at.cut_line && !last)
		damage(reader->app, MESSAGE(LOG_BAD_LINE, part->path, PLAIN(at.cut_line)));
	else
		return fits;
	return false;
}

/* Returns whether a rolling log has all its parts, as Spark wrote them. */
static bool check_parts(struct app *app, const struct log *log)
{
	int64_t expected = 1;
	EACH (part, log->parts) {
		const char *name = file_name((*part)->path);
		if (log_part_is_compacted(name))
			return FAIL(&app->damage, LOG_COMPACTED, log->path);
		if (log_part_number(name) > expected)
			return FAIL(&app->damage, LOG_PART_MISSING, log->path, PLAIN(expected));
		expected++;
	}
	return true;
}

/* Whether Spark was told to leave the tasks' events out. */
static bool excludes_tasks(const struct settings *settings)
{
	const char *patterns = settings_explicit(settings, "spark.eventLog.excludedPatterns");
	for (struct span rest = span_of(patterns ? patterns : ""); rest.size;) {
		struct span prefix = text_trim(span_cut(&rest, ','));
		if (prefix.size && strncmp(CORE("TaskEnd"), prefix.data, prefix.size) == 0)
			return true;
	}
	return false;
}

static int cost_of(const struct reader *reader, int64_t bytes)
{
	double share = (double)bytes / LIMIT_LOG_BYTES;
	share = fmax(share, (double)reader->lines / LIMIT_LOG_LINES);
	share = fmax(share, (double)reader->inherited / LIMIT_LOG_SETTINGS);
	share = fmax(share, (double)memory_kept(reader) / LIMIT_LOG_MEMORY);
	return (int)ceil(share * FULL_COST);
}

struct app *log_read(const struct log *log)
{
	struct app *app = xmalloc(sizeof(*app));
	*app = (struct app){.name = "", .id = "", .attempt = "", .version = ""};
	app->log = arena_text(&app->arena, log->path);
	app->accumulators = ARENA_NEW(&app->arena, struct accumulators);
	app->lacks_events = !check_parts(app, log);

	struct reader reader = {.app = app};
	int64_t left = LIMIT_LOG_BYTES;
	for (size_t i = 0; i < log->parts.count && is_within_limits(&reader); i++) {
		bool last = i + 1 == log->parts.count;
		if (!read_part(&reader, log->parts.items[i], last, &left) && !last)
			app->lacks_events = true;
	}
	app->key = !*app->id       ? app->log
	           : *app->attempt ? arena_printf(&app->arena, "%s_%s", app->id, app->attempt)
	                           : app->id;
	app->lacks_events |= excludes_tasks(&app->settings);
	stages_finish(&reader);
	queries_finish(&reader);
	jobs_finish(&reader);
	sinks_finish(&reader);
	caches_finish(&reader);
	if (reader.bad_plan)
		damage(app, MESSAGE(LOG_BAD_PLAN, app->log, GROUPED(LIMIT_PLAN_DEPTH),
		                    GROUPED(LIMIT_PLAN_NODES)));
	app->cost = cost_of(&reader, LIMIT_LOG_BYTES - left);
	arena_free(&reader.arena);
	return app;
}

struct app *log_refuse(const struct log *log)
{
	struct app *app = log_read(&(struct log){log->path});
	app->damage = MESSAGE(LOGS_TOO_LARGE, log->path, PLAIN(LIMIT_ALL_LOGS));
	app->cost = 0;
	return app;
}

void app_free(struct app *app)
{
	if (!app)
		return;
	EACH (stage, app->stages)
		free(stage->tasks.items);
	buffer_free(&app->accumulators->updates);
	arena_free(&app->arena);
	free(app);
}
