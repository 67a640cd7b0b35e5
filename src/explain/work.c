/* Finds the operator that a stage read its shuffle for, by the metrics that its tasks added to. */
#include "base/buffer.h"
#include "explain/explain.h"

const char *const work_names[] = {
	[WORK_UNKNOWN] = "unknown",     [WORK_REPARTITION] = "repartition", [WORK_SORT] = "sort",
	[WORK_AGGREGATE] = "aggregate", [WORK_WINDOW] = "window",           [WORK_JOIN] = "join",
};

/* An operator that ran in a stage. */
struct clue {
	enum work work;
	const struct query *query;
	const struct node *node;
	const struct node *shuffle; /* that feeds it, or NULL */
	int64_t rows;               /* the most that one task put out */
};

/* The best clue for each stage id. */
struct clues {
	struct arena arena;
	struct ids places;
	VEC(struct clue) best;
};

static enum work work_of(const struct node *node)
{
	switch (node->kind) {
	case NODE_SHUFFLE_JOIN:
		return WORK_JOIN;
	case NODE_WINDOW:
		return WORK_WINDOW;
	case NODE_AGGREGATE:
		return WORK_AGGREGATE;
	default:
		return WORK_UNKNOWN;
	}
}

static const struct node *shuffle_below(const struct plan *plan, const struct node *node)
{
	while (node && node->kind != NODE_SHUFFLE)
		node = plan_child(plan, node, 0);
	return node;
}

/*
 * The operator that a shuffle feeds. One that counted rows is left to be placed by those, since
 * a reused shuffle feeds different operators in different stages.
 */
static struct clue clue_of_shuffle(const struct app *app, const struct query *query,
                                   const struct node *shuffle)
{
	const struct plan *plan = query->plan;
	const struct node *node = plan_parent(plan, shuffle);
	while (node && !work_of(node) && node->kind != NODE_SHUFFLE && node->kind != NODE_CACHE)
		node = plan_parent(plan, node);
	if (node && work_of(node) && !plan_measure(app, plan, node, METRIC_ROWS).tasks)
		return (struct clue){work_of(node), query, node, shuffle};
	enum work work = node_is_repartition(shuffle) ? WORK_REPARTITION : WORK_UNKNOWN;
	if (!work && strstr(shuffle->text, "rangepartitioning("))
		work = WORK_SORT;
	return (struct clue){work, query, shuffle, shuffle};
}

static bool is_better(const struct clue *a, const struct clue *b)
{
	if (a->work != b->work)
		return a->work > b->work;
	if (node_is_skew_join(a->node) != node_is_skew_join(b->node))
		return node_is_skew_join(a->node);
	return a->rows > b->rows;
}

static struct clue clue_of(const struct app *app, const struct query *query,
                           const struct node *node)
{
	if (node->kind == NODE_SHUFFLE)
		return clue_of_shuffle(app, query, node);
	return (struct clue){work_of(node), query, node, shuffle_below(query->plan, node),
	                     plan_measure(app, query->plan, node, METRIC_ROWS).max};
}

static void offer(struct clues *clues, int stage, const struct clue *clue)
{
	size_t place = ids_find(&clues->places, stage);
	if (!place) {
		*VEC_PUSH(&clues->arena, &clues->best) = *clue;
		ids_put(&clues->arena, &clues->places, stage, clues->best.count);
	} else if (is_better(clue, &clues->best.items[place - 1])) {
		clues->best.items[place - 1] = *clue;
	}
}

static void search_query(struct clues *clues, const struct app *app, const struct query *query)
{
	EACH (node, query->plan->nodes) {
		if (node->kind != NODE_SHUFFLE && !work_of(node))
			continue;
		struct arena scratch = {0};
		struct clue clue = {0};
		stage_ids stages = plan_stages(&scratch, app, node,
		                               work_of(node) ? METRIC_ROWS : METRIC_RECORDS_READ);
		EACH (id, stages) {
			if (app_stage(app, *id)->query != query->id)
				continue;
			if (!clue.node)
				clue = clue_of(app, query, node);
			offer(clues, *id, &clue);
		}
		arena_free(&scratch);
	}
}

/* "user_id, salt" of "Exchange hashpartitioning(user_id#0, salt#7L, 8), ...". */
static const char *key_of(struct arena *arena, const struct node *shuffle)
{
	const char *at = shuffle ? strstr(shuffle->text, "partitioning(") : NULL;
	if (!at)
		return "";
	struct buffer key = {0};
	size_t before_count = 0;
	at = strchr(at, '(') + 1;
	for (int depth = 1; *at && (depth += (*at == '(') - (*at == ')')); at++) {
		size_t digits = *at == '#' ? strspn(at + 1, "0123456789") : 0;
		if (*at == ',' && depth == 1)
			before_count = key.size;
		if (digits)
			at += digits + (at[digits + 1] == 'L');
		else if (starts_with(at, " NULLS FIRST") || starts_with(at, " NULLS LAST"))
			at = strchr(at + strlen(" NULLS "), 'T');
		else
			buffer_putc(&key, *at);
	}
	key.size = before_count;
	const char *text = arena_span(arena, buffer_span(&key));
	buffer_free(&key);
	return text;
}

static int64_t total(const struct app *app, const struct plan *plan, const struct node *node,
                     const char *metric)
{
	struct measure measure = node ? plan_measure(app, plan, node, metric) : (struct measure){0};
	return measure.partial ? 0 : measure.total;
}

static struct join_facts describe_join(const struct app *app, const struct clue *clue)
{
	const struct plan *plan = clue->query->plan;
	struct join_facts join = {node_join_type(clue->node),
	                          skewjoin_explain(app, clue->query, clue->node)};
	int side = join.split.side;
	for (int i = 0; i < 2; i++) {
		const struct node *shuffle = skewjoin_input(plan, clue->node, i);
		const struct node *reader = shuffle ? plan_parent(plan, shuffle) : NULL;
		join.skewed_partitions =
			count_sum(join.skewed_partitions, total(app, plan, reader, METRIC_SKEWED));
		join.pieces = count_sum(join.pieces, total(app, plan, reader, METRIC_SPLITS));
		if (i != side)
			join.other_bytes = total(app, plan, shuffle, METRIC_DATA_BYTES);
	}
	join.can_copy_other = skewjoin_can_split(clue->node, side);
	join.keeps_nulls = strcmp(join.type, "FullOuter") == 0 ||
	                   strcmp(join.type, side ? "RightOuter" : "LeftOuter") == 0 ||
	                   (!side && strcmp(join.type, "LeftAnti") == 0);
	return join;
}

/* Many operators count no rows. Those that pass every row on are looked through. */
static int64_t rows_into(const struct app *app, const struct plan *plan, const struct node *node)
{
	int64_t rows = 0;
	const struct node *end = plan->nodes.items + node->last;
	for (const struct node *below = node + 1; below <= end; below++) {
		int64_t own = total(app, plan, below, METRIC_ROWS);
		rows = count_sum(rows, own);
		if (own)
			below = plan->nodes.items + below->last;
	}
	return rows;
}

static void describe(struct arena *arena, const struct app *app, const struct clue *clue,
                     struct stage_facts *stage)
{
	const struct plan *plan = clue->query->plan;
	const struct node *shuffle = clue->shuffle;
	const char *name = clue->node->name;
	if (clue->work == WORK_SORT || clue->work == WORK_REPARTITION)
		name = clue->work == WORK_SORT ? "Sort"
		                               : "Repartition"; /* the node is the Exchange */
	stage->work = clue->work;
	stage->operation = arena_span(arena, (struct span){name, strcspn(name, "(")});
	if (clue->work == WORK_JOIN) {
		stage->join = describe_join(app, clue);
		const struct node *skewed =
			skewjoin_input(plan, clue->node, stage->join.split.side);
		shuffle = skewed ? skewed : shuffle;
	}
	stage->key = key_of(arena, shuffle);
	stage->repartitioned = shuffle && node_is_repartition(shuffle);
	const struct node *feeder = shuffle ? plan_child(plan, shuffle, 0) : NULL;
	if (feeder && feeder->kind == NODE_PARTIAL_AGGREGATE) {
		stage->partly_aggregated = true;
		stage->partial_in = rows_into(app, plan, feeder);
		stage->partial_out = total(app, plan, feeder, METRIC_ROWS);
	}
}

void explain_work(struct arena *arena, const struct app *app, struct app_facts *facts)
{
	struct clues clues = {0};
	struct ids searched = {0};
	EACH (stage, facts->stages) {
		const struct query *query = app_query(app, stage->query);
		if (query && !ids_put(&clues.arena, &searched, query->id, 1))
			search_query(&clues, app, query);
		size_t place = ids_find(&clues.places, stage->id);
		if (place && place <= clues.best.count)
			describe(arena, app, &clues.best.items[place - 1], stage);
	}
	arena_free(&clues.arena);
}
