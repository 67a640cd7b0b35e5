/* The tables `apps`, `queries` and `jobs`. */
#include "evidence/tables.h"

const char *const state_names[] = {
	[QUERY_UNFINISHED] = "unfinished",
	[QUERY_SUCCEEDED] = "succeeded",
	[QUERY_FAILED] = "failed",
	NULL,
};

static void fill_apps(struct rows *rows)
{
	EACH (app, rows->scope->apps)
		ADD_ROW(rows, .app = *app);
}

static struct value app_lacks_tasks(const struct cell *cell)
{
	return count_value(cell->row->app->lacks_events || cell->row->app->lacking.count);
}

static struct value app_damaged(const struct cell *cell)
{
	return count_value(cell->row->app->damage.wording != NULL);
}

static const struct builtin_column app_columns[] = {
	MEMBER("app", app, key),
	MEMBER("name", app, name),
	MEMBER("version", app, version),
	TIME("started", app, started),
	TIME("ended", app, finished),
	MEMBER("cores", app, cores),
	MEMBER("log", app, log),
	{"damaged", COLUMN_FLAG, app_damaged},
	{"lacks_tasks", COLUMN_FLAG, app_lacks_tasks},
	{0},
};

const struct builtin_table apps_table = {"apps", fill_apps, {app_columns}};

static void fill_queries(struct rows *rows)
{
	EACH (app, rows->scope->apps)
		EACH (query, (*app)->queries)
			ADD_ROW(rows, .app = *app, .query = query);
}

static struct value query_state(const struct cell *cell)
{
	return text_value(state_names[cell->row->query->state]);
}

static const struct builtin_column query_columns[] = {
	MEMBER("app", app, key),
	MEMBER("query", query, id),
	{"state", COLUMN_TEXT, query_state, state_names},
	MEMBER("root", query, root),
	MEMBER("description", query, description),
	MEMBER("caller", query, caller),
	MEMBER("error", query, error),
	TIME("started", query, started),
	TIME("ended", query, ended),
	{0},
};

const struct builtin_table queries_table = {"queries", fill_queries, {query_columns}};

static void fill_jobs(struct rows *rows)
{
	EACH (app, rows->scope->apps)
		EACH (job, (*app)->jobs)
			ADD_ROW(rows, .app = *app, .job = job);
}

static struct value job_state(const struct cell *cell)
{
	return text_value(state_names[cell->row->job->state]);
}

static struct value job_last_stage(const struct cell *cell)
{
	const id_list *stages = &cell->row->job->stages;
	return stages->count ? count_value(stages->items[stages->count - 1]) : NULL_VALUE;
}

static const struct builtin_column job_columns[] = {
	MEMBER("app", app, key),
	MEMBER("job", job, id),
	MEMBER("query", job, query),
	{"state", COLUMN_TEXT, job_state, state_names},
	{"last_stage", COLUMN_NUMBER, job_last_stage},
	MEMBER("call_site", job, call_site),
	MEMBER("description", job, description),
	MEMBER("error", job, error),
	TIME("started", job, started),
	TIME("ended", job, ended),
	{0},
};

const struct builtin_table jobs_table = {"jobs", fill_jobs, {job_columns}};
