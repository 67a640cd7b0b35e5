/* The tables `operators`, `nodes` and `loads`: trees of operators, and what their tasks did. */
#include <sys/param.h>

#include "evidence/tables.h"
#include "evidence/work.h"
#include "spark/skewjoin.h"
#include "spark/unplanned.h"

/* What a row's `item` points to. */
struct place {
	const struct chain *chain;
	const struct chain_node *node;
	struct share load;
};

static const struct place *place_of(const struct cell *cell)
{
	return cell->row->item;
}

static const struct chain_node *node_of(const struct cell *cell)
{
	return place_of(cell)->node;
}

static const struct chain_node *parent_of(const struct cell *cell, const struct chain_node *node)
{
	return node->parent < 0 ? NULL : &place_of(cell)->chain->nodes.items[node->parent];
}

static struct value index_of(const struct cell *cell, const struct chain_node *node)
{
	return node ? count_value(node - place_of(cell)->chain->nodes.items) : NULL_VALUE;
}

static struct value id(const struct cell *cell)
{
	return index_of(cell, node_of(cell));
}

static struct value last(const struct cell *cell)
{
	return count_value(node_of(cell)->last);
}

static struct value parent(const struct cell *cell)
{
	return count_value(node_of(cell)->parent);
}

/* Files that are written and read back only hand rows on, as a cache does. */
static bool only_passes_rows_on(const struct chain_node *node)
{
	return node->kind == NODE_OTHER || node->kind == NODE_SORT || node->kind == NODE_CACHE ||
	       node->kind == NODE_SHUFFLE_READ || node->kind == NODE_SCAN ||
	       (node->kind == NODE_WRITE && node->parent >= 0);
}

static struct value feeds(const struct cell *cell)
{
	const struct chain_node *above = parent_of(cell, node_of(cell));
	while (above && only_passes_rows_on(above))
		above = parent_of(cell, above);
	return index_of(cell, above);
}

static struct value outermost(const struct cell *cell)
{
	return count_value(work_is_outermost(place_of(cell)->chain, node_of(cell)));
}

/* The metric of an RDD's operator, like operator_measure. */
static struct measure rdd_measure(struct scope *scope, const struct chain_node *node)
{
	const struct node *own = &node->rdd->node;
	struct measure measure =
		plan_measure(node->app, &(struct plan){NO_QUERY}, own, node_task_metric(own));
	scope->lacks_tasks |= measure.partial;
	return measure.partial ? (struct measure){NOT_LOGGED, NOT_LOGGED, .stage = -1} : measure;
}

/* Of a shuffle with no plan. PySpark's own shuffles count batches, not rows. */
static const struct stage *map_stage(const struct chain_node *node)
{
	return chain_has_task_figures(node) ? unplanned_map_stage(node->lineage, node->rdd) : NULL;
}

static int64_t rows_of(struct scope *scope, const struct chain_node *node)
{
	if (node->planned)
		return operator_rows(scope, node->app, node->query, node->planned);
	const struct stage *mapped = map_stage(node);
	if (mapped) {
		scope->lacks_tasks |= mapped->lacks_tasks;
		return stage_totals(node->app, mapped).shuffle_records_written;
	}
	return node->rdd && node->rdd->node.metrics.count ? rdd_measure(scope, node).total
	                                                  : NOT_LOGGED;
}

static struct value rows_put_out(const struct cell *cell)
{
	return count_value(rows_of(cell->scope, node_of(cell)));
}

static struct value shuffled_in(const struct cell *cell)
{
	const struct chain_node *all = place_of(cell)->chain->nodes.items, *node = node_of(cell);
	int64_t total = 0;
	for (const struct chain_node *below = node + 1; below <= all + node->last; below++) {
		int64_t rows = below->kind == NODE_SHUFFLE ? rows_of(cell->scope, below) : 0;
		if (rows == NOT_LOGGED)
			return NULL_VALUE;
		total = count_sum(total, rows);
		if (below->kind == NODE_SHUFFLE || below->kind == NODE_BROADCAST)
			below = all + below->last;
	}
	return count_value(total);
}

/* How its rows were spread over tasks. `max` is NOT_LOGGED if that is not known. */
static struct measure task_measure(struct scope *scope, const struct chain_node *node)
{
	if (node->planned)
		return operator_measure(scope, node->app, node->query, node->planned,
		                        node_task_metric(node->planned));
	if (node->rdd && node->rdd->node.metrics.count)
		return rdd_measure(scope, node);
	struct measure measure = {.max = NOT_LOGGED, .stage = -1};
	const struct stage *stage = node->rdd ? node->rdd->fullest : NULL;
	if (stage)
		measure.stage = stage->id;
	if (stage && chain_has_task_figures(node)) {
		scope->lacks_tasks |= stage->lacks_tasks;
		EACH (task, stage->tasks)
			if (task->succeeded && task->records > measure.max)
				measure.max = task->records;
	}
	return measure;
}

static struct value max_task_rows(const struct cell *cell)
{
	return count_value(task_measure(cell->scope, node_of(cell)).max);
}

static struct value busiest_stage(const struct cell *cell)
{
	return count_value(task_measure(cell->scope, node_of(cell)).stage);
}

/* Those of its stage; or of all its stages, if `take` or an iterator ran it in pieces. */
static struct value task_count(const struct cell *cell)
{
	struct measure measure = task_measure(cell->scope, node_of(cell));
	const struct stage *stage =
		measure.stage < 0 ? NULL : app_stage(node_of(cell)->app, measure.stage);
	if (!stage)
		return NULL_VALUE;
	return count_value(MAX(stage->info->partitions, measure.tasks));
}

static struct value kind(const struct cell *cell)
{
	return text_value(node_kind_names[node_of(cell)->kind]);
}

static struct value name(const struct cell *cell)
{
	const struct chain_node *node = node_of(cell);
	if (node->planned)
		return text_value(node->planned->name);
	if (!node->rdd)
		return text_value(node->kind == NODE_UNION ? "Union" : "Driver");
	const struct rdd *rdd = node->rdd->rdd;
	return text_value(*rdd->scope ? rdd->scope : rdd->name);
}

/* PySpark makes every shuffle by partitionBy. The RDD before it has the script's own call. */
static struct value text(const struct cell *cell)
{
	const struct chain_node *node = node_of(cell);
	if (!node->rdd)
		return node->planned ? text_value(node->planned->text) : name(cell);
	const struct chain_node *child =
		chain_is_leaf(place_of(cell)->chain, node) ? NULL : node + 1;
	bool by_python = child && child->rdd && strcmp(child->rdd->rdd->name, "PairwiseRDD") == 0;
	return text_value((by_python ? child : node)->rdd->rdd->call_site);
}

static struct value join_type(const struct cell *cell)
{
	const struct chain_node *node = node_of(cell);
	return node->planned && !node->credited_to ? text_value(node_join_type(node->planned))
	                                           : NULL_VALUE;
}

static struct value skew_split(const struct cell *cell)
{
	const struct chain_node *node = node_of(cell);
	if (node->kind == NODE_SHUFFLE_JOIN && node->rdd && rdd_is_sql(node->rdd->rdd)) {
		bool done = unplanned_is_skew_join(node->lineage, node->rdd);
		return text_value(split_verdict_names[done ? SPLIT_DONE : SPLIT_UNKNOWN]);
	}
	if (!node->planned || node->credited_to)
		return NULL_VALUE;
	if (node_is_skew_join(node->planned))
		return text_value(split_verdict_names[SPLIT_DONE]);
	if (node->kind != NODE_SHUFFLE_JOIN)
		return NULL_VALUE;
	return text_value(
		split_verdict_names[skewjoin_explain(node->app, node->query, node->planned)
	                                    .verdict]);
}

static struct value cached(const struct cell *cell)
{
	const struct chain_node *above = parent_of(cell, node_of(cell));
	while (above && above->kind != NODE_CACHE)
		above = parent_of(cell, above);
	return count_value(above != NULL);
}

static const struct builtin_column tree_columns[] = {
	MEMBER("app", app, key),
	MEMBER("query", query, id),
	{"id", COLUMN_NUMBER, id},
	{"last", COLUMN_NUMBER, last},
	{"parent", COLUMN_NUMBER, parent},
	{"feeds", COLUMN_NUMBER, feeds},
	{"outermost", COLUMN_FLAG, outermost},
	{"shuffled_in", COLUMN_NUMBER, shuffled_in, .costly = true},
	{"kind", COLUMN_TEXT, kind, node_kind_names},
	{"name", COLUMN_TEXT, name},
	{"text", COLUMN_TEXT, text},
	{"join_type", COLUMN_TEXT, join_type, join_type_names},
	{"skew_split", COLUMN_TEXT, skew_split, split_verdict_names, .costly = true},
	{"rows", COLUMN_NUMBER, rows_put_out, .costly = true},
	{"max_task_rows", COLUMN_NUMBER, max_task_rows, .costly = true},
	{"stage", COLUMN_NUMBER, busiest_stage, .costly = true},
	{"tasks", COLUMN_NUMBER, task_count, .costly = true},
	{"cached", COLUMN_FLAG, cached},
	{0},
};

static struct place *add_node(struct rows *rows, const struct chain *chain,
                              const struct chain_node *node)
{
	struct place *place = ARENA_NEW(&rows->arena, struct place);
	*place = (struct place){chain, node};
	ADD_ROW(rows, .app = node->app, .query = node->query, .item = place);
	return place;
}

/* Each plan is a tree of its own here, with nothing hung below it. */
static void fill_operators(struct rows *rows)
{
	EACH (app, rows->scope->apps) {
		EACH (query, (*app)->queries) {
			struct chain *tree = ARENA_NEW(&rows->arena, struct chain);
			EACH (node, query->plan->nodes)
				*VEC_PUSH(&rows->arena, &tree->nodes) = (struct chain_node){
					node->kind, node->parent, node->last, -1,
					*app,       query,        node};
			EACH (node, tree->nodes)
				add_node(rows, tree, node);
		}
	}
}

const struct builtin_table operators_table = {"operators", fill_operators, {tree_columns}};

static void fill_nodes(struct rows *rows)
{
	const struct chain *chain = graded_chain(rows);
	EACH (node, chain->nodes)
		add_node(rows, chain, node);
}

static struct value node_link(const struct cell *cell)
{
	return count_value(node_of(cell)->link);
}

static struct value operator_place(const struct cell *cell)
{
	const struct chain_node *node = node_of(cell);
	return node->planned ? count_value(node->planned - node->query->plan->nodes.items)
	                     : NULL_VALUE;
}

static struct value rdd_id(const struct cell *cell)
{
	return node_of(cell)->rdd ? count_value(node_of(cell)->rdd->rdd->id) : NULL_VALUE;
}

static struct value unplanned(const struct cell *cell)
{
	const struct lineage_rdd *entry = node_of(cell)->rdd;
	return count_value(entry && rdd_is_sql(entry->rdd));
}

static struct value unnamed(const struct cell *cell)
{
	const struct stage *mapped = map_stage(node_of(cell));
	return mapped ? count_value(unplanned_count_unnamed(mapped)) : NULL_VALUE;
}

static const char *const input_names[] = {
	[INPUT_DATA - 1] = "data",
	[INPUT_OUTPUT - 1] = "output",
	[INPUT_FILE - 1] = "file",
	[INPUT_DRIVER - 1] = "driver",
	NULL,
};

static struct value input(const struct cell *cell)
{
	enum input own = node_of(cell)->input;
	return own ? text_value(input_names[own - 1]) : NULL_VALUE;
}

static struct value reads(const struct cell *cell)
{
	const struct chain_node *node = node_of(cell);
	return text_value(node->source   ? node->source->name
	                  : node->output ? node->output->path
	                                 : NULL);
}

static struct value credited_to(const struct cell *cell)
{
	return text_value(node_of(cell)->credited_to ? node_of(cell)->credited_to->id : NULL);
}

static const struct builtin_column chain_columns[] = {
	{"link", COLUMN_NUMBER, node_link},
	{"operator", COLUMN_NUMBER, operator_place},
	{"rdd", COLUMN_NUMBER, rdd_id},
	{"unplanned", COLUMN_FLAG, unplanned},
	{"unnamed", COLUMN_NUMBER, unnamed, .costly = true},
	{"input", COLUMN_TEXT, input, input_names},
	{"reads", COLUMN_TEXT, reads},
	{"credited_to", COLUMN_TEXT, credited_to},
	{0},
};

const struct builtin_table nodes_table = {"nodes", fill_nodes, {tree_columns, chain_columns}};

static void fill_loads(struct rows *rows)
{
	const struct chain *chain = graded_chain(rows);
	EACH (node, chain->nodes) {
		bool spreads = node->kind == NODE_SHUFFLE || node->kind == NODE_SHUFFLE_JOIN;
		if (!spreads || task_measure(rows->scope, node).max == NOT_LOGGED)
			continue;
		shares loads = {0};
		const struct node *own = node->planned ? node->planned : &node->rdd->node;
		if (node->planned || own->metrics.count)
			loads = plan_shares(&rows->arena, node->app, own, node_task_metric(own));
		else
			EACH (task, node->rdd->fullest->tasks)
				if (task->succeeded && task->records > 0)
					*VEC_PUSH(&rows->arena, &loads) = (struct share){
						node->rdd->fullest->id, task->index, task->records};
		EACH (load, loads)
			add_node(rows, chain, node)->load = *load;
	}
}

static struct value load_stage(const struct cell *cell)
{
	return count_value(place_of(cell)->load.stage);
}

static struct value load_task(const struct cell *cell)
{
	return count_value(place_of(cell)->load.partition);
}

static struct value load_rows(const struct cell *cell)
{
	return count_value(place_of(cell)->load.value);
}

static const struct builtin_column load_columns[] = {
	{"node", COLUMN_NUMBER, id},          MEMBER("app", app, key),
	{"stage", COLUMN_NUMBER, load_stage}, {"task_index", COLUMN_NUMBER, load_task},
	{"rows", COLUMN_NUMBER, load_rows},   {0},
};

const struct builtin_table loads_table = {"loads", fill_loads, {load_columns}};
