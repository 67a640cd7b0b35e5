/* The events of SQL executions. */
#include "base/limits.h"
#include "spark/reader.h"

struct draft *queries_draft(const struct reader *reader, int64_t id)
{
	size_t place = ids_find(&reader->app->query_places, id);
	return place ? &reader->drafts.items[place - 1] : NULL;
}

static struct query *query_of(const struct reader *reader, const struct draft *draft)
{
	return &reader->app->queries.items[draft - reader->drafts.items];
}

/* Stores the draft of the query that the event names, or NULL if that has ended or never began. */
static bool running_draft(const struct reader *reader, struct span event, struct draft **draft)
{
	int64_t id = 0;
	if (!event_integer(event, "executionId", &id))
		return false;
	*draft = queries_draft(reader, id);
	if (*draft && query_of(reader, *draft)->plan)
		*draft = NULL;
	return true;
}

static void keep_plan(struct reader *reader, struct draft *draft, struct span text)
{
	if (draft->plan_counted) {
		struct buffer spare = draft->counted;
		draft->counted = draft->plan;
		draft->plan = spare;
		draft->plan_counted = false;
	}
	reader->held -= draft->plan.capacity;
	draft->plan.size = 0;
	buffer_add(&draft->plan, text);
	reader->held += draft->plan.capacity;
}

bool queries_started(struct reader *reader, struct span event)
{
	struct app *app = reader->app;
	struct query query = {.id = NO_QUERY,
	                      .root = NO_QUERY,
	                      .description = "",
	                      .caller = "",
	                      .error = "",
	                      .settings = app->settings};
	struct span key, plan = {0};
	struct scan scan = scan_start(event);
	for (scan_object(&scan); scan_member(&scan, &key);) {
		if (span_is(key, "executionId"))
			query.id = scan_integer(&scan);
		else if (span_is(key, "rootExecutionId") && scan_peek(&scan) == SCAN_NUMBER)
			query.root = scan_integer(&scan);
		else if (span_is(key, "description") && scan_peek(&scan) == SCAN_STRING)
			query.description = texts_keep(reader, scan_raw_string(&scan));
		else if (span_is(key, "time"))
			query.started = scan_integer(&scan);
		else if (span_is(key, "sparkPlanInfo"))
			plan = scan_skip(&scan);
		else if (span_is(key, "modifiedConfigs") && scan_peek(&scan) == SCAN_OBJECT)
			properties_overlay(reader, &scan, &query.settings);
		else
			scan_skip(&scan);
	}
	if (!scan_finished(&scan) || query.id < 0)
		return false;
	if (ids_find(&reader->app->query_places, query.id))
		return true;
	query.root = query.root < 0 ? query.id : query.root;
	query.caller = texts_caller(reader, event, "details");
	*VEC_PUSH(&app->arena, &app->queries) = query;
	keep_plan(reader, VEC_PUSH(&reader->arena, &reader->drafts), plan);
	ids_put(&app->arena, &app->query_places, query.id, app->queries.count);
	return true;
}

bool queries_replanned(struct reader *reader, struct span event)
{
	struct draft *draft = NULL;
	struct scan plan = event_field(event, "sparkPlanInfo");
	if (plan.failed || !running_draft(reader, event, &draft))
		return false;
	if (draft)
		keep_plan(reader, draft, span_between(plan.at, plan.end));
	return true;
}

bool queries_counted(struct reader *reader, struct span event)
{
	struct draft *draft = NULL;
	if (running_draft(reader, event, &draft) && draft)
		draft->plan_counted = true;
	struct update update = {.stage = -++reader->driver_events, .numbering = BY_PARTITION};
	struct scan scan = event_field(event, "accumUpdates");
	for (scan_array(&scan); scan_item(&scan) && update.partition < LIMIT_DRIVER_UPDATES;
	     update.partition++) {
		int64_t pair[2] = {0};
		scan_array(&scan);
		for (size_t i = 0; i < COUNT_OF(pair) && scan_item(&scan); i++)
			pair[i] = scan_integer(&scan);
		if (scan_item(&scan) || scan.failed)
			return false;
		update.value = pair[1];
		accumulators_add(reader->app, pair[0], update);
	}
	return !scan.failed &&
	       (update.partition < LIMIT_DRIVER_UPDATES || log_refuse_event(reader));
}

/*
 * A write's counts are logged under the metric ids of the plan that was current when it ran, and
 * each replanning makes new ids.
 */
static void count_by_earlier_plan(struct reader *reader, struct write *write, struct span text)
{
	struct arena scratch = {0};
	struct plan plan = {.query = NO_QUERY};
	plan_parse(reader, &scratch, text, &plan);
	const struct write *earlier = write_of_plan(reader->app, &plan);
	if (earlier && earlier->counted)
		*write = *earlier;
	arena_free(&scratch);
}

/* Parses the plan that turned out to be the last. */
static void settle_plan(struct reader *reader, struct draft *draft)
{
	struct app *app = reader->app;
	struct query *query = query_of(reader, draft);
	query->plan = ARENA_NEW(&app->arena, struct plan);
	query->plan->query = query->id;
	if (draft->plan.size &&
	    !plan_parse(reader, &app->arena, buffer_span(&draft->plan), query->plan))
		reader->bad_plan = true;
	struct write *write = write_of_plan(app, query->plan);
	if (write && !write->counted && draft->counted.size)
		count_by_earlier_plan(reader, write, buffer_span(&draft->counted));
	query->write = write;
	reader->held -= draft->plan.capacity + draft->counted.capacity;
	buffer_free(&draft->plan);
	buffer_free(&draft->counted);
}

bool queries_ended(struct reader *reader, struct span event)
{
	struct draft *draft = NULL;
	if (!event_is_whole(event) || !running_draft(reader, event, &draft))
		return false;
	if (!draft)
		return true;
	struct query *query = query_of(reader, draft);
	event_integer(event, "time", &query->ended);
	struct scan error = event_field(event, "errorMessage");
	draft->has_verdict = scan_peek(&error) == SCAN_STRING;
	query->state = scan_raw_string(&error).size ? QUERY_FAILED : QUERY_SUCCEEDED;
	if (query->state == QUERY_FAILED)
		query->error = texts_first_line(reader, event, "errorMessage");
	settle_plan(reader, draft);
	return true;
}

/* Before Spark 3.4 a query ends in the same way whether or not it failed. */
static void infer_failure(struct query *query, const struct draft *draft)
{
	const struct write *write = query->write;
	const char *error = draft->job_error;
	if (!error && draft->cancelled_job == draft->latest_job)
		error = draft->cancellation;
	/* The driver counts what was written only once that is committed. */
	if (write ? write->counted : !error)
		return;
	if (write && !query->jobs.count && strcmp(write->mode, "Ignore") == 0)
		return;
	query->state = QUERY_FAILED;
	query->error = error ? error : "";
}

void queries_finish(struct reader *reader)
{
	EACH (draft, reader->drafts) {
		struct query *query = query_of(reader, draft);
		if (!query->plan)
			settle_plan(reader, draft);
		else if (!draft->has_verdict)
			infer_failure(query, draft);
	}
}

const struct query *app_query(const struct app *app, int64_t id)
{
	size_t place = ids_find(&app->query_places, id);
	return place ? &app->queries.items[place - 1] : NULL;
}
