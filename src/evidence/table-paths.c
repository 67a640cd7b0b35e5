/* The tables `scans` and `writes`. */
#include "evidence/tables.h"

/* If the RDD reads files, their paths: one of the RDDs of that call has them as its name. */
static const char *paths_read(const struct stage_info *info, const struct rdd *rdd)
{
	static const char *const calls[] = {"textFile",      "wholeTextFiles",  "binaryFiles",
	                                    "sequenceFile",  "objectFile",      "hadoopFile",
	                                    "binaryRecords", "newAPIHadoopFile"};
	bool reads = false;
	for (size_t i = 0; i < COUNT_OF(calls) && !rdd->parents.count; i++)
		reads |= strcmp(rdd->scope, calls[i]) == 0;
	while (reads && ends_with(rdd->name, "RDD") &&
	       rdd + 1 < info->rdds.items + info->rdds.count &&
	       strcmp(rdd[1].scope_id, rdd->scope_id) == 0)
		rdd++;
	return reads ? rdd->name : "";
}

static void add_plan_scans(struct rows *rows, const struct app *app, const struct query *query)
{
	EACH (node, query->plan->nodes) {
		strings paths =
			node->scan ? file_scan_paths(&rows->arena, node->scan) : (strings){0};
		EACH (path, paths)
			ADD_ROW(rows, .app = app, .query = query, .node = node, .path = *path,
			        .scan = node->scan);
	}
}

static void add_rdd_scans(struct rows *rows, const struct app *app, const struct stage *stage)
{
	EACH (rdd, stage->info->rdds)
		for (struct span rest = span_of(paths_read(stage->info, rdd)); rest.size;)
			ADD_ROW(rows, .app = app, .query = app_query(app, stage->query),
			        .job = app_job(app, stage->job), .stage = stage,
			        .path = uri_path(&rows->arena, span_cut(&rest, ',')));
}

/* A row has `scan` and `node` if it is a plan's, and else `stage`. */
static void fill_scans(struct rows *rows)
{
	EACH (app, rows->scope->apps) {
		EACH (query, (*app)->queries)
			add_plan_scans(rows, *app, query);
		EACH (stage, (*app)->stages)
			if (stage == app_stage(*app, stage->id))
				add_rdd_scans(rows, *app, stage);
	}
}

static struct value scan_id(const struct cell *cell)
{
	return cell->row->scan ? operator_id(cell) : NULL_VALUE;
}

static struct value scan_path(const struct cell *cell)
{
	return text_value(cell->row->path);
}

/* From "struct<a:int,b:map<int,int>>" makes "a, b". */
static struct value scan_columns(const struct cell *cell)
{
	const struct file_scan *scan = cell->row->scan;
	if (!scan || !starts_with(scan->schema, "struct<"))
		return NULL_VALUE;
	strings names = {0};
	const char *name = scan->schema + strlen("struct<");
	int depth = 0;
	for (const char *at = name; *at; at++) {
		if (name && *at == ':') {
			*VEC_PUSH(cell->arena, &names) =
				arena_span(cell->arena, span_between(name, at));
			name = NULL;
		} else if (!name && *at == ',' && depth == 0) {
			name = at + 1;
		} else if (!name) {
			depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
		}
	}
	return (struct value){VALUE_TEXT, .text = span_of(arena_join(cell->arena, &names, ", "))};
}

static struct value scan_metric(const struct cell *cell, const char *metric)
{
	const struct row *row = cell->row;
	if (!row->scan)
		return NULL_VALUE;
	return count_value(
		operator_measure(cell->scope, row->app, row->query, row->node, metric).total);
}

static struct value scan_files(const struct cell *cell)
{
	return scan_metric(cell, "number of files read");
}

static struct value scan_bytes(const struct cell *cell)
{
	return scan_metric(cell, METRIC_SCANNED_BYTES);
}

static struct value scan_partitions(const struct cell *cell)
{
	return scan_metric(cell, "number of partitions read");
}

static struct value scan_rows(const struct cell *cell)
{
	const struct row *row = cell->row;
	if (row->scan)
		return scan_metric(cell, METRIC_ROWS);
	bool lacking = row->stage->lacks_tasks || row->app->lacks_events;
	cell->scope->lacks_tasks |= lacking;
	return lacking ? NULL_VALUE : count_value(stage_totals(row->app, row->stage).input_records);
}

static struct value scan_stage(const struct cell *cell)
{
	const struct row *row = cell->row;
	return count_value(row->scan ? operator_measure(cell->scope, row->app, row->query,
	                                                row->node, METRIC_ROWS)
	                                       .stage
	                             : row->stage->id);
}

static const struct builtin_column scan_table_columns[] = {
	MEMBER("app", app, key),
	MEMBER("query", query, id),
	{"id", COLUMN_NUMBER, scan_id},
	MEMBER("job", job, id),
	{"stage", COLUMN_NUMBER, scan_stage, .costly = true},
	{"path", COLUMN_TEXT, scan_path},
	MEMBER("location", scan, location),
	MEMBER("format", scan, format),
	{"columns", COLUMN_TEXT, scan_columns},
	MEMBER("schema", scan, schema),
	MEMBER("filters", scan, data_filters),
	MEMBER("pushed_filters", scan, pushed_filters),
	MEMBER("partition_filters", scan, partition_filters),
	{"files", COLUMN_NUMBER, scan_files, .costly = true},
	{"bytes", COLUMN_NUMBER, scan_bytes, .costly = true},
	{"partitions", COLUMN_NUMBER, scan_partitions, .costly = true},
	{"rows", COLUMN_NUMBER, scan_rows, .costly = true},
	{0},
};

const struct builtin_table scans_table = {"scans", fill_scans, {scan_table_columns}};

static void fill_writes(struct rows *rows)
{
	EACH (app, rows->scope->apps) {
		EACH (query, (*app)->queries)
			if (query->write)
				ADD_ROW(rows, .app = *app, .query = query,
				        .job = query_last_job(*app, query), .write = query->write);
		EACH (job, (*app)->jobs)
			if (job->write)
				ADD_ROW(rows, .app = *app, .job = job, .write = job->write);
	}
}

static const char *const write_kinds[] = {
	[WRITE_BATCH] = "batch", [WRITE_STREAM] = "stream", [WRITE_RDD] = "rdd", NULL};

static const char *const write_modes[] = {"Overwrite", "Append", "Ignore", "ErrorIfExists", NULL};

static struct value write_kind(const struct cell *cell)
{
	return text_value(write_kinds[cell->row->write->kind]);
}

static struct value write_state(const struct cell *cell)
{
	const struct row *row = cell->row;
	return text_value(state_names[row->query ? row->query->state : row->job->state]);
}

static struct value write_mode(const struct cell *cell)
{
	return text_value(cell->row->write->mode);
}

static struct value write_files(const struct cell *cell)
{
	return cell->row->write->counted ? count_value(cell->row->write->files) : NULL_VALUE;
}

static struct value write_bytes(const struct cell *cell)
{
	return cell->row->write->counted ? count_value(cell->row->write->bytes) : NULL_VALUE;
}

static struct value write_rows(const struct cell *cell)
{
	return cell->row->write->counted ? count_value(cell->row->write->rows) : NULL_VALUE;
}

static const struct builtin_column write_columns[] = {
	MEMBER("app", app, key),
	MEMBER("query", query, id),
	MEMBER("job", job, id),
	{"kind", COLUMN_TEXT, write_kind, write_kinds},
	{"state", COLUMN_TEXT, write_state, state_names},
	MEMBER("path", write, path),
	MEMBER("format", write, format),
	{"mode", COLUMN_TEXT, write_mode, write_modes},
	MEMBER("options", write, options),
	MEMBER("columns", write, columns),
	MEMBER("partition_columns", write, partition_columns),
	{"files", COLUMN_NUMBER, write_files},
	{"bytes", COLUMN_NUMBER, write_bytes},
	{"rows", COLUMN_NUMBER, write_rows},
	{0},
};

const struct builtin_table writes_table = {"writes", fill_writes, {write_columns}};
