/* The table `metrics`, and the figures of an operator that other tables show. */
#include "evidence/tables.h"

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

int64_t operator_rows(struct scope *scope, const struct app *app, const struct query *query,
                      const struct node *node)
{
	/* A write's counts may have gone to a plan before the final one. */
	if (node->kind == NODE_WRITE && query->write && query->write->counted)
		return query->write->rows;
	const char *metric = node->kind == NODE_SHUFFLE ? METRIC_RECORDS_WRITTEN : METRIC_ROWS;
	return operator_measure(scope, app, query, node, metric).total;
}

static struct measure measure(const struct cell *cell, const char *metric)
{
	const struct row *row = cell->row;
	return operator_measure(cell->scope, row->app, row->query, row->node, metric);
}

struct value operator_id(const struct cell *cell)
{
	return count_value(cell->row->node - cell->row->query->plan->nodes.items);
}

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
