/* The tables `job_stages`, `stages`, `rdds` and `unpersists`. */
#include "evidence/tables.h"

/* As a JSON array, which json_each can walk. */
static struct value list_value(struct arena *arena, const id_list *ids)
{
	strings items = {0};
	EACH (id, *ids)
		*VEC_PUSH(arena, &items) = arena_text(arena, PLAIN(*id));
	return text_value(arena_printf(arena, "[%s]", arena_join(arena, &items, ",")));
}

static struct value stage_parents(const struct cell *cell)
{
	return list_value(cell->arena, &cell->row->info->parents);
}

static void fill_job_stages(struct rows *rows)
{
	EACH (app, rows->scope->apps)
		EACH (job, (*app)->jobs)
			EACH (id, job->stages)
				ADD_ROW(rows, .app = *app, .job = job,
				        .info = app_stage_info(*app, *id));
}

static struct value skipped_in_job(const struct cell *cell)
{
	const struct app *app = cell->row->app;
	const struct stage *stage = app_stage(app, cell->row->info->id);
	for (size_t i = stage ? (size_t)(stage - app->stages.items) + 1 : 0;
	     i > 0 && app->stages.items[i - 1].id == stage->id; i--)
		if (app->stages.items[i - 1].job == cell->row->job->id)
			return count_value(false);
	return count_value(true);
}

static const struct builtin_column job_stage_columns[] = {
	MEMBER("app", app, key),
	MEMBER("job", job, id),
	MEMBER("stage", info, id),
	MEMBER("query", job, query),
	{"skipped", COLUMN_FLAG, skipped_in_job},
	MEMBER("name", info, name),
	{"parents", COLUMN_TEXT, stage_parents},
	MEMBER("partitions", info, partitions),
	{0},
};

const struct builtin_table job_stages_table = {"job_stages", fill_job_stages, {job_stage_columns}};

static void fill_stages(struct rows *rows)
{
	EACH (app, rows->scope->apps)
		EACH (stage, (*app)->stages)
			ADD_ROW(rows, .app = *app, .stage = stage, .info = stage->info);
}

static struct value stage_state(const struct cell *cell)
{
	const struct stage *stage = cell->row->stage;
	return text_value(state_names[stage->failed      ? QUERY_FAILED
	                              : stage->succeeded ? QUERY_SUCCEEDED
	                                                 : QUERY_UNFINISHED]);
}

static const struct builtin_column stage_columns[] = {
	MEMBER("app", app, key),
	MEMBER("stage", stage, id),
	MEMBER("attempt", stage, attempt),
	MEMBER("job", stage, job),
	MEMBER("query", stage, query),
	{"state", COLUMN_TEXT, stage_state, state_names},
	MEMBER("name", info, name),
	{"parents", COLUMN_TEXT, stage_parents},
	MEMBER("planned_tasks", stage, planned_tasks),
	MEMBER("lacks_tasks", stage, lacks_tasks),
	MEMBER("error", stage, error),
	TIME("started", stage, started),
	TIME("ended", stage, ended),
	{0},
};

const struct builtin_table stages_table = {"stages", fill_stages, {stage_columns}};

static void fill_rdds(struct rows *rows)
{
	EACH (app, rows->scope->apps) {
		EACH (info, (*app)->stage_infos) {
			const struct stage *stage = app_stage(*app, (*info)->id);
			const struct job *job = app_job(*app, stage ? stage->job : (*info)->job);
			EACH (rdd, (*info)->rdds)
				ADD_ROW(rows, .app = *app, .job = job, .stage = stage,
				        .info = *info, .rdd = rdd);
		}
	}
}

static struct value rdd_skipped(const struct cell *cell)
{
	return count_value(!cell->row->stage);
}

static struct value rdd_parents(const struct cell *cell)
{
	return list_value(cell->arena, &cell->row->rdd->parents);
}

/* Spark's own names, by memory, disk and serialisation. */
static const char *const storage_levels[] = {
	"NONE",        "DISK_ONLY",       "MEMORY_ONLY_SER", "MEMORY_AND_DISK_SER",
	"MEMORY_ONLY", "MEMORY_AND_DISK", "OFF_HEAP",        NULL,
};

static struct value rdd_storage_level(const struct cell *cell)
{
	const struct rdd *rdd = cell->row->rdd;
	int memory = !rdd->in_memory ? 0 : rdd->deserialized ? 4 : 2;
	return text_value(rdd->off_heap ? "OFF_HEAP" : storage_levels[memory + rdd->on_disk]);
}

static const struct builtin_column rdd_columns[] = {
	MEMBER("app", app, key),
	MEMBER("stage", info, id),
	MEMBER("rdd", rdd, id),
	MEMBER("job", job, id),
	MEMBER("query", job, query),
	{"skipped", COLUMN_FLAG, rdd_skipped},
	MEMBER("name", rdd, name),
	MEMBER("scope", rdd, scope),
	MEMBER("scope_id", rdd, scope_id),
	MEMBER("call_site", rdd, call_site),
	{"parents", COLUMN_TEXT, rdd_parents},
	MEMBER("partitions", rdd, partitions),
	{"storage_level", COLUMN_TEXT, rdd_storage_level, storage_levels},
	MEMBER("replicas", rdd, replicas),
	{0},
};

const struct builtin_table rdds_table = {"rdds", fill_rdds, {rdd_columns}};

static void fill_unpersists(struct rows *rows)
{
	EACH (app, rows->scope->apps)
		EACH (unpersist, (*app)->unpersists)
			ADD_ROW(rows, .app = *app, .unpersist = unpersist);
}

static const struct builtin_column unpersist_columns[] = {
	MEMBER("app", app, key),
	MEMBER("rdd", unpersist, rdd),
	MEMBER("after_job", unpersist, after_job),
	{0},
};

const struct builtin_table unpersists_table = {"unpersists", fill_unpersists, {unpersist_columns}};
