/* The tables `operators` and `metrics`. */
#include "evidence/tables.h"
#include "spark/skewjoin.h"

/* A task that counted no rows leaves no update, so for these metrics none means 0. */
static bool counts_rows(const struct node *node, const char *metric)
{
	return node->kind != NODE_WRITE &&
	       (strcmp(metric, METRIC_ROWS) == 0 || strcmp(metric, METRIC_RECORDS_READ) == 0 ||
	        strcmp(metric, METRIC_RECORDS_WRITTEN) == 0);
}

struct measure operator_measure(struct scope *scope, const struct app *app,
                                const struct query *query, const struct node *node,
                                const char *metric)
{
	const struct measure unknown = {NOT_LOGGED, NOT_LOGGED, .stage = -1};
	if (node_accumulator(node, metric) < 0)
		return unknown;
	struct measure measure = plan_measure(app, query->plan, node, metric);
	scope->lacks_tasks |= measure.partial;
	bool known =
		measure.tasks || (query->state == QUERY_SUCCEEDED && counts_rows(node, metric));
	return known && !measure.partial ? measure : unknown;
}

static const char *output_metric(const struct node *node)
{
	return node->kind == NODE_SHUFFLE ? METRIC_RECORDS_WRITTEN : METRIC_ROWS;
}

int64_t operator_rows(struct scope *scope, const struct app *app, const struct query *query,
                      const struct node *node)
{
	/* A write's counts may have gone to a plan before the final one. */
	if (node->kind == NODE_WRITE && query->write && query->write->counted)
		return query->write->rows;
	return operator_measure(scope, app, query, node, output_metric(node)).total;
}

static struct measure measure(const struct cell *cell, const char *metric)
{
	const struct row *row = cell->row;
	return operator_measure(cell->scope, row->app, row->query, row->node, metric);
}

static struct value kind(const struct cell *cell)
{
	return text_value(node_kind_names[cell->row->node->kind]);
}

static struct value join_type(const struct cell *cell)
{
	return text_value(node_join_type(cell->row->node));
}

static struct value skew_split(const struct cell *cell)
{
	const struct row *row = cell->row;
	if (node_is_skew_join(row->node))
		return text_value(split_verdict_names[SPLIT_DONE]);
	if (row->node->kind != NODE_SHUFFLE_JOIN)
		return NULL_VALUE;
	return text_value(
		split_verdict_names[skewjoin_explain(row->app, row->query, row->node).verdict]);
}

static struct value rows_put_out(const struct cell *cell)
{
	const struct row *row = cell->row;
	return count_value(operator_rows(cell->scope, row->app, row->query, row->node));
}

/* A shuffle is as skewed as the tasks that read it. */
static struct measure task_rows(const struct cell *cell)
{
	return measure(cell,
	               cell->row->node->kind == NODE_SHUFFLE ? METRIC_RECORDS_READ : METRIC_ROWS);
}

static struct value max_task_rows(const struct cell *cell)
{
	return count_value(task_rows(cell).max);
}

static struct value busiest_stage(const struct cell *cell)
{
	return count_value(task_rows(cell).stage);
}

const struct builtin_column operator_columns[] = {
	{"kind", COLUMN_TEXT, kind, node_kind_names},
	MEMBER("name", node, name),
	MEMBER("text", node, text),
	{"join_type", COLUMN_TEXT, join_type, join_type_names},
	{"skew_split", COLUMN_TEXT, skew_split, split_verdict_names, .costly = true},
	{"rows", COLUMN_NUMBER, rows_put_out, .costly = true},
	{"max_task_rows", COLUMN_NUMBER, max_task_rows, .costly = true},
	{"stage", COLUMN_NUMBER, busiest_stage, .costly = true},
	MEMBER("cached", node, cached),
	{0},
};

struct value operator_id(const struct cell *cell)
{
	return count_value(cell->row->node - cell->row->query->plan->nodes.items);
}

static bool only_passes_rows_on(const struct node *node)
{
	return node->kind == NODE_OTHER || node->kind == NODE_SORT || node->kind == NODE_CACHE ||
	       node->kind == NODE_SHUFFLE_READ;
}

static struct value feeds(const struct cell *cell)
{
	const struct node *all = cell->row->query->plan->nodes.items;
	int above = cell->row->node->parent;
	while (above >= 0 && only_passes_rows_on(&all[above]))
		above = all[above].parent;
	return count_value(above);
}

/* A join below another, or below a broadcast, has only prepared an input. */
static struct value outermost(const struct cell *cell)
{
	const struct node *all = cell->row->query->plan->nodes.items;
	int above = cell->row->node->parent;
	while (above >= 0 && all[above].kind != NODE_SHUFFLE_JOIN &&
	       all[above].kind != NODE_BROADCAST)
		above = all[above].parent;
	return count_value(above < 0);
}

static struct value shuffled_in(const struct cell *cell)
{
	const struct row *row = cell->row;
	const struct node *all = row->query->plan->nodes.items;
	int64_t total = 0;
	for (const struct node *below = row->node + 1; below <= all + row->node->last; below++) {
		int64_t rows = below->kind == NODE_SHUFFLE
		                       ? operator_rows(cell->scope, row->app, row->query, below)
		                       : 0;
		if (rows == NOT_LOGGED)
			return NULL_VALUE;
		total = count_sum(total, rows);
		if (below->kind == NODE_SHUFFLE || below->kind == NODE_BROADCAST)
			below = all + below->last;
	}
	return count_value(total);
}

static const struct builtin_column tree_columns[] = {
	MEMBER("app", app, key),
	MEMBER("query", query, id),
	{"id", COLUMN_NUMBER, operator_id},
	MEMBER("last", node, last),
	MEMBER("parent", node, parent),
	{"feeds", COLUMN_NUMBER, feeds},
	{"outermost", COLUMN_FLAG, outermost},
	{"shuffled_in", COLUMN_NUMBER, shuffled_in, .costly = true},
	{0},
};

static void fill_operators(struct rows *rows)
{
	EACH (app, rows->scope->apps)
		EACH (query, (*app)->queries)
			EACH (node, query->plan->nodes)
				ADD_ROW(rows, .app = *app, .query = query, .node = node);
}

const struct builtin_table operators_table = {
	"operators", fill_operators, {tree_columns, operator_columns}};

static void fill_nodes(struct rows *rows)
{
	struct run run = rows->scope->run;
	if (run.query)
		EACH (node, run.query->plan->nodes)
			ADD_ROW(rows, .app = run.app, .query = run.query, .node = node);
}

const struct builtin_table nodes_table = {"nodes", fill_nodes, {tree_columns, operator_columns}};

static void fill_metrics(struct rows *rows)
{
	EACH (app, rows->scope->apps)
		EACH (query, (*app)->queries)
			EACH (node, query->plan->nodes)
				EACH (metric, node->metrics)
					ADD_ROW(rows, .app = *app, .query = query, .node = node,
					        .metric = metric);
}

static struct value metric_total(const struct cell *cell)
{
	return count_value(measure(cell, cell->row->metric->name).total);
}

static struct value metric_max(const struct cell *cell)
{
	struct measure tasks = measure(cell, cell->row->metric->name);
	bool by_driver = tasks.tasks && tasks.stage < 0;
	return by_driver ? NULL_VALUE : count_value(tasks.max);
}

static struct value metric_stage(const struct cell *cell)
{
	return count_value(measure(cell, cell->row->metric->name).stage);
}

static const struct builtin_column metric_columns[] = {
	MEMBER("app", app, key),
	MEMBER("query", query, id),
	{"id", COLUMN_NUMBER, operator_id},
	MEMBER("operator", node, name),
	MEMBER("name", metric, name),
	MEMBER("accumulator", metric, accumulator),
	{"total", COLUMN_NUMBER, metric_total, .costly = true},
	{"max_task", COLUMN_NUMBER, metric_max, .costly = true},
	{"stage", COLUMN_NUMBER, metric_stage, .costly = true},
	{0},
};

const struct builtin_table metrics_table = {"metrics", fill_metrics, {metric_columns}};
