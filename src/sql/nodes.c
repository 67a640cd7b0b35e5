/*
 * A virtual table, so that a figure is worked out only if a rule asks for it, and a log that lacks
 * task events costs only the rules that need them. skewgrade-rubric(5) describes the columns.
 */
#include "sql/nodes.h"

#include <sqlite3.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "spark/skewjoin.h"

struct nodes_table {
	sqlite3_vtab base;
	struct nodes *nodes;
};

struct cursor {
	sqlite3_vtab_cursor base;
	int row;
};

/* One value that SQLite asks for. It is NULL unless a column's function gives it. */
struct cell {
	sqlite3_context *context;
	struct nodes *nodes;
	const struct node *all, *node;
};

static struct measure measure(const struct cell *cell, const struct node *node, const char *metric)
{
	struct nodes *nodes = cell->nodes;
	struct measure result = plan_measure(nodes->app, nodes->query->plan, node, metric);
	nodes->lacks_tasks |= result.partial;
	return result;
}

static void give(const struct cell *cell, int64_t integer)
{
	sqlite3_result_int64(cell->context, integer);
}

static void give_text(const struct cell *cell, const char *text)
{
	sqlite3_result_text(cell->context, text, -1, SQLITE_STATIC);
}

static void id(const struct cell *cell)
{
	give(cell, cell->node - cell->all);
}

static void last(const struct cell *cell)
{
	give(cell, cell->node->last);
}

static void parent(const struct cell *cell)
{
	if (cell->node->parent >= 0)
		give(cell, cell->node->parent);
}

static bool only_passes_rows_on(const struct node *node)
{
	return node->kind == NODE_OTHER || node->kind == NODE_SORT || node->kind == NODE_CACHE ||
	       node->kind == NODE_SHUFFLE_READ;
}

static void feeds(const struct cell *cell)
{
	int above = cell->node->parent;
	while (above >= 0 && only_passes_rows_on(&cell->all[above]))
		above = cell->all[above].parent;
	if (above >= 0)
		give(cell, above);
}

/* A join below another, or below a broadcast, has only prepared an input. */
static void outermost(const struct cell *cell)
{
	int above = cell->node->parent;
	while (above >= 0 && cell->all[above].kind != NODE_SHUFFLE_JOIN &&
	       cell->all[above].kind != NODE_BROADCAST)
		above = cell->all[above].parent;
	give(cell, above < 0);
}

static void kind(const struct cell *cell)
{
	give_text(cell, node_kind_names[cell->node->kind]);
}

static void name(const struct cell *cell)
{
	give_text(cell, cell->node->name);
}

static void text(const struct cell *cell)
{
	give_text(cell, cell->node->text);
}

static void join_type(const struct cell *cell)
{
	give_text(cell, node_join_type(cell->node));
}

static void skew_split(const struct cell *cell)
{
	if (node_is_skew_join(cell->node))
		give_text(cell, split_verdict_names[SPLIT_DONE]);
	else if (cell->node->kind == NODE_SHUFFLE_JOIN)
		give_text(cell, split_verdict_names[skewjoin_explain(cell->nodes->app,
		                                                     cell->nodes->query, cell->node)
		                                            .verdict]);
}

static const char *output_metric(const struct node *node)
{
	return node->kind == NODE_SHUFFLE ? METRIC_RECORDS_WRITTEN : METRIC_ROWS;
}

static void rows(const struct cell *cell)
{
	give(cell, measure(cell, cell->node, output_metric(cell->node)).total);
}

static void max_task_rows(const struct cell *cell)
{
	const struct node *node = cell->node;
	give(cell, measure(cell, node,
	                   node->kind == NODE_SHUFFLE ? METRIC_RECORDS_READ : output_metric(node))
	                   .max);
}

static void shuffled_in(const struct cell *cell)
{
	uint64_t total = 0;
	for (const struct node *below = cell->node + 1; below <= cell->all + cell->node->last;
	     below++) {
		if (below->kind == NODE_SHUFFLE)
			total += (uint64_t)measure(cell, below, output_metric(below)).total;
		if (below->kind == NODE_SHUFFLE || below->kind == NODE_BROADCAST)
			below = cell->all + below->last;
	}
	give(cell, (int64_t)total);
}

#define COLUMN(function) \
	{ \
#function, function \
	}
static const struct column {
	const char *name;
	void (*give)(const struct cell *cell);
} columns[] = {
	COLUMN(id),          COLUMN(last),       COLUMN(parent), COLUMN(feeds),
	COLUMN(outermost),   COLUMN(kind),       COLUMN(name),   COLUMN(text),
	COLUMN(join_type),   COLUMN(skew_split), COLUMN(rows),   COLUMN(max_task_rows),
	COLUMN(shuffled_in),
};

static int on_connect(sqlite3 *db, void *nodes, int argc, const char *const *argv,
                      sqlite3_vtab **base, char **error)
{
	(void)argc, (void)argv, (void)error;
	struct buffer schema = {0};
	for (size_t i = 0; i < COUNT_OF(columns); i++)
		buffer_printf(&schema, "%s\"%s\"", i ? "," : "CREATE TABLE x(", columns[i].name);
	buffer_putc(&schema, ')');
	int status = sqlite3_declare_vtab(db, buffer_text(&schema));
	buffer_free(&schema);
	if (status == SQLITE_OK) {
		struct nodes_table *table = xcalloc(1, sizeof(*table));
		table->nodes = nodes;
		*base = &table->base;
	}
	return status;
}

static int on_disconnect(sqlite3_vtab *table)
{
	free(table);
	return SQLITE_OK;
}

/* A plan is so small that every search is a scan. */
static int on_best_index(sqlite3_vtab *table, sqlite3_index_info *index)
{
	(void)table;
	index->estimatedCost = 20;
	return SQLITE_OK;
}

static int on_open(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
	(void)table;
	*cursor = xcalloc(1, sizeof(struct cursor));
	return SQLITE_OK;
}

static int on_close(sqlite3_vtab_cursor *cursor)
{
	free(cursor);
	return SQLITE_OK;
}

static int on_filter(sqlite3_vtab_cursor *cursor, int index, const char *plan, int argc,
                     sqlite3_value **argv)
{
	(void)index, (void)plan, (void)argc, (void)argv;
	((struct cursor *)cursor)->row = 0;
	return SQLITE_OK;
}

static int on_next(sqlite3_vtab_cursor *cursor)
{
	((struct cursor *)cursor)->row++;
	return SQLITE_OK;
}

static int on_eof(sqlite3_vtab_cursor *cursor)
{
	const struct query *query = ((struct nodes_table *)cursor->pVtab)->nodes->query;
	return !query || (size_t)((struct cursor *)cursor)->row >= query->plan->nodes.count;
}

static int on_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column)
{
	struct nodes *nodes = ((struct nodes_table *)cursor->pVtab)->nodes;
	const struct node *all = nodes->query->plan->nodes.items;
	columns[column].give(
		&(struct cell){context, nodes, all, all + ((struct cursor *)cursor)->row});
	return nodes->lacks_tasks ? SQLITE_ERROR : SQLITE_OK;
}

static int on_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid)
{
	*rowid = ((struct cursor *)cursor)->row;
	return SQLITE_OK;
}

void nodes_register(struct sqlite3 *db, struct nodes *nodes)
{
	static const sqlite3_module module = {
		.xConnect = on_connect,
		.xDisconnect = on_disconnect,
		.xBestIndex = on_best_index,
		.xOpen = on_open,
		.xClose = on_close,
		.xFilter = on_filter,
		.xNext = on_next,
		.xEof = on_eof,
		.xColumn = on_column,
		.xRowid = on_rowid,
	};
	if (sqlite3_create_module(db, "nodes", &module, nodes) != SQLITE_OK)
		die("out of memory");
}

void nodes_name_columns(struct arena *arena, strings *names)
{
	for (size_t i = 0; i < COUNT_OF(columns); i++)
		*VEC_PUSH(arena, names) = columns[i].name;
}
