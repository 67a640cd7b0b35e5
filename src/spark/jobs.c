/* The events of jobs. */
#include <stdlib.h>

#include "base/limits.h"
#include "spark/reader.h"

static struct job *job_with(const struct app *app, int id)
{
	size_t place = ids_find(&app->job_places, id);
	return place ? &app->jobs.items[place - 1] : NULL;
}

static int compare_ids(const void *a, const void *b)
{
	return ORDER(*(const int *)a, *(const int *)b);
}

/* Returns what follows the stages. */
static struct span take_stages(struct reader *reader, struct job *job, struct span event)
{
	struct app *app = reader->app;
	struct scan scan = event_field(event, "Stage Infos");
	for (scan_array(&scan); scan_item(&scan) && app->arena.size <= LIMIT_LOG_MEMORY;) {
		struct span object = scan_skip(&scan);
		int id = 0;
		if (!event_natural(object, "Stage ID", &id))
			continue;
		struct stage_info *info = stage_info_read(reader, id, object);
		const struct job *owner = job_with(app, info->job);
		if (!owner || owner->state != QUERY_UNFINISHED)
			info->job = job->id;
		job->needs_metrics |= info->shares_rows;
		*VEC_PUSH(&app->arena, &job->stages) = id;
	}
	VEC_SORT(&job->stages, compare_ids);
	if (job->stages.count)
		job->call_site =
			app_stage_info(app, job->stages.items[job->stages.count - 1])->name;
	return scan.failed ? event : span_between(scan.at, scan.end);
}

/* A query's settings are those of its first job. */
static bool take_settings(struct reader *reader, struct job *job, struct scan *properties)
{
	struct draft *draft = queries_draft(reader, job->query);
	if (!draft) {
		properties_overlay(reader, properties, &job->settings);
		return true;
	}
	struct query *query = &reader->app->queries.items[draft - reader->drafts.items];
	*VEC_PUSH(&reader->app->arena, &query->jobs) = job->id;
	draft->latest_job = job->id;
	if (query->jobs.count > 1)
		return true;
	properties_overlay(reader, properties, &query->settings);
	return !properties->failed;
}

bool jobs_started(struct reader *reader, struct span event)
{
	struct app *app = reader->app;
	struct job job = {
		.query = NO_QUERY, .call_site = "", .error = "", .settings = app->settings};
	if (!event_natural(event, "Job ID", &job.id))
		return false;
	if (job_with(app, job.id))
		return true;
	event_integer(event, "Submission Time", &job.started);
	struct scan properties = event_field(take_stages(reader, &job, event), "Properties");
	if (properties.failed)
		properties = event_field(event, "Properties");
	struct span rest = span_between(properties.at, properties.end);
	event_integer(rest, "spark.sql.execution.id", &job.query);
	job.description = texts_field(reader, rest, "spark.job.description");
	job.needs_metrics |= job.query == NO_QUERY;
	/* Spark 3.5 made a tag of what was a description. */
	static const char broadcast[] = "broadcast exchange (";
	job.broadcasts = starts_with(job.description, broadcast) ||
	                 strstr(texts_field(reader, rest, "spark.job.tags"), broadcast);
	bool whole = take_settings(reader, &job, &properties);
	*VEC_PUSH(&app->arena, &app->jobs) = job;
	ids_put(&app->arena, &app->job_places, job.id, app->jobs.count);
	return whole;
}

/* A cancelled job doesn't fail its query: AQE cancels the jobs that a new plan doesn't need. */
static void fail_query_of_job(struct draft *draft, const struct job *job)
{
	bool cancelled = starts_with(job->error, "Job ") && strstr(job->error, " cancelled");
	if (!cancelled) {
		draft->job_error = job->error;
	} else if (job->id == draft->latest_job) {
		draft->cancelled_job = job->id;
		draft->cancellation = job->error;
	}
}

bool jobs_ended(struct reader *reader, struct span event)
{
	int id = 0;
	struct scan result = event_field(event, "Result");
	bool succeeded = span_is(scan_raw_string(&result), "JobSucceeded");
	if (result.failed || !event_natural(event, "Job ID", &id))
		return false;
	struct job *job = job_with(reader->app, id);
	if (!job)
		return true;
	event_integer(event, "Completion Time", &job->ended);
	job->state = succeeded ? QUERY_SUCCEEDED : QUERY_FAILED;
	if (succeeded)
		return true;
	job->error = texts_first_line(reader, event, "Message");
	struct draft *draft = queries_draft(reader, job->query);
	if (draft && !draft->job_error)
		fail_query_of_job(draft, job);
	return true;
}

bool jobs_unpersisted(struct reader *reader, struct span event)
{
	struct app *app = reader->app;
	struct unpersist unpersist = {
		.after_job = app->jobs.count ? app->jobs.items[app->jobs.count - 1].id : NO_JOB};
	if (event_natural(event, "RDD ID", &unpersist.rdd))
		*VEC_PUSH(&app->arena, &app->unpersists) = unpersist;
	return true;
}

void jobs_finish(struct reader *reader)
{
	EACH (job, reader->app->jobs) {
		const struct query *query = app_query(reader->app, job->query);
		if (query)
			job->settings = query->settings;
	}
}

const struct job *app_job(const struct app *app, int id)
{
	return job_with(app, id);
}

const struct job *query_last_job(const struct app *app, const struct query *query)
{
	return query && query->jobs.count ? job_with(app, query->jobs.items[query->jobs.count - 1])
	                                  : NULL;
}
