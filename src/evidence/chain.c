#include "evidence/chain.h"

#include <assert.h>
#include <sys/param.h>

#include "base/limits.h"
#include "evidence/inputs.h"
#include "evidence/work.h"

struct builder {
	struct tracer *tracer;
	struct arena *arena;
	const struct chain_request *request;
	struct chain *chain;
	int fed;      /* how many of the nodes so far came from feeds */
	bool feeding; /* the node at hand does */
};

static void add_execution(struct builder *builder, struct execution execution, enum handoff handoff,
                          int parent);

static struct chain_node *node_at(const struct builder *builder, int index)
{
	assert(index >= 0 && (size_t)index < builder->chain->nodes.count);
	return &builder->chain->nodes.items[index];
}

/* Appends a node, whose subtree is to follow. Returns its index, or -1 if there is no room. */
static int open_node(struct builder *builder, struct chain_node node)
{
	struct chain *chain = builder->chain;
	chain->too_large |= chain->nodes.count >= LIMIT_JUDGED_NODES;
	if (chain->too_large)
		return -1;
	int index = (int)chain->nodes.count;
	*VEC_PUSH(builder->arena, &chain->nodes) = node;
	builder->fed += builder->feeding;
	for (int above = index; above >= 0; above = node_at(builder, above)->parent)
		node_at(builder, above)->last = index;
	return index;
}

/*
 * What is used twice is in the tree twice. An iterative job would double it with each round, so
 * once the tree is large, what it has is not added again.
 */
static bool is_crowded_with(const struct builder *builder, const struct query *query,
                            const struct lineage_rdd *rdd)
{
	if (builder->chain->nodes.count > LIMIT_JUDGED_NODES / 4)
		EACH (node, builder->chain->nodes)
			if (query ? node->query == query : node->rdd == rdd)
				return true;
	return false;
}

/* Appends a link whose top is the next node. Returns its index. */
static int open_link(struct builder *builder, struct execution execution, enum handoff handoff,
                     int parent)
{
	struct chain *chain = builder->chain;
	int consumer = parent < 0 ? -1 : node_at(builder, parent)->link;
	/* A job outside a query logs few settings, so it takes those of the query it serves. */
	const struct settings *settings = execution.query ? &execution.query->settings
	                                  : consumer >= 0 ? chain->links.items[consumer].settings
	                                  : execution.job ? &execution.job->settings
	                                                  : &execution.app->settings;
	*VEC_PUSH(builder->arena, &chain->links) = (struct chain_link){
		execution, settings, handoff, consumer, (int)chain->nodes.count};
	return (int)chain->links.count - 1;
}

/* Several sources of one scan, or of one output, are a union in all but name. */
static void add_executions(struct builder *builder, const executions *list, enum handoff handoff,
                           int parent)
{
	if (list->count > 1) {
		int link = parent < 0 ? -1 : node_at(builder, parent)->link;
		parent = open_node(builder, (struct chain_node){NODE_UNION, parent, .link = link});
	}
	EACH (execution, *list)
		if (!builder->chain->too_large)
			add_execution(builder, *execution, handoff, parent);
}

static void add_feeds(struct builder *builder, int leaf)
{
	if (builder->feeding)
		return;
	executions collects = {0};
	EACH (feed, builder->request->feeds)
		if (feed->leaf == leaf - builder->fed)
			*VEC_PUSH(builder->arena, &collects) = feed->collect;
	builder->feeding = true;
	add_executions(builder, &collects, HANDOFF_DRIVER, leaf);
	builder->feeding = false;
}

static void add_driver(struct builder *builder, int leaf)
{
	node_at(builder, leaf)->input = INPUT_DRIVER;
	add_feeds(builder, leaf);
}

static void add_files(struct builder *builder, int leaf, struct file_read read)
{
	struct chain_node *node = node_at(builder, leaf);
	struct execution reader = builder->chain->links.items[node->link].execution;
	read.time = reader.query || reader.job ? execution_start(reader) : 0;
	executions writers = inputs_find(builder->tracer, builder->request->step, &read, node);
	if (node->input == INPUT_FILE)
		add_feeds(builder, leaf);
	add_executions(builder, &writers, HANDOFF_FILES, leaf);
}

static const struct lineage *lineage_for(struct tracer *tracer, const struct app *app)
{
	EACH (lineage, tracer->lineages)
		if ((*lineage)->app == app)
			return *lineage;
	struct lineage *lineage = ARENA_NEW(tracer->arena, struct lineage);
	*lineage = lineage_of(tracer->arena, app);
	*VEC_PUSH(tracer->arena, &tracer->lineages) = lineage;
	return lineage;
}

static bool is_parallelized(const struct rdd *rdd)
{
	return strcmp(rdd->name, "ParallelCollectionRDD") == 0;
}

/*
 * An RDD that reads files is named after their paths, or for `wholeTextFiles` the next one is.
 * One of a plan's scan has no path.
 */
static struct file_read rdd_read(struct builder *builder, const struct chain_node *leaf)
{
	const struct lineage_rdd *entry = leaf->rdd;
	const struct lineage_rdd *next =
		leaf->parent < 0 ? NULL : node_at(builder, leaf->parent)->rdd;
	const char *name = entry->rdd->name;
	if (ends_with(name, "RDD"))
		name = next && !ends_with(next->rdd->name, "RDD") ? next->rdd->name : "";
	struct file_read read = {.scope = entry->rdd->scope,
	                         .files = NOT_LOGGED,
	                         .bytes = NOT_LOGGED,
	                         .rows = NOT_LOGGED};
	for (struct span rest = span_of(rdd_is_sql(entry->rdd) ? "" : name); rest.size;)
		*VEC_PUSH(builder->arena, &read.paths) =
			uri_path(builder->arena, span_cut(&rest, ','));
	if (entry->fullest)
		read.rows = stage_totals(leaf->app, entry->fullest).input_records;
	return read;
}

static void add_rdd(struct builder *builder, const struct lineage *lineage,
                    const struct lineage_rdd *entry, int link, int parent)
{
	if (!entry || is_crowded_with(builder, NULL, entry))
		return;
	const struct rdd *rdd = entry->rdd;
	if (entry->query) {
		add_execution(builder, (struct execution){lineage->app, entry->query},
		              rdd_is_checkpoint(rdd) ? HANDOFF_CHECKPOINT : HANDOFF_RDD, parent);
		return;
	}
	int index = open_node(builder, (struct chain_node){entry->node.kind, parent, .link = link,
	                                                   lineage->app, .rdd = entry, lineage});
	if (index < 0)
		return;
	EACH (id, rdd->parents)
		add_rdd(builder, lineage, lineage_find(lineage, *id), link, index);
	for (const struct lineage_rdd *sent = entry->broadcasts; sent; sent = sent->next_broadcast)
		add_rdd(builder, lineage, sent, link, index);
	if (is_parallelized(rdd))
		add_driver(builder, index);
	else if (!rdd->parents.count)
		add_files(builder, index, rdd_read(builder, node_at(builder, index)));
}

/* Whether it is only the plumbing by which createDataFrame hands a list to a plan. */
static bool only_converts_list(const struct lineage *lineage, const struct lineage_rdd *entry)
{
	for (int depth = 0; entry && depth < LIMIT_JUDGED_NODES; depth++) {
		const struct rdd *rdd = entry->rdd;
		if (entry->query || entry->node.kind != NODE_OTHER || rdd->parents.count != 1)
			return is_parallelized(rdd);
		entry = lineage_find(lineage, *rdd->parents.items);
	}
	return false;
}

static void add_scanned_rdd(struct builder *builder, int leaf)
{
	const struct chain_node *scan = node_at(builder, leaf);
	const struct app *app = scan->app;
	const struct lineage *lineage = lineage_for(builder->tracer, app);
	const struct lineage_rdd *entry =
		lineage_scanned(lineage, scan->query->plan, scan->planned);
	if (!entry || only_converts_list(lineage, entry)) {
		add_driver(builder, leaf);
		return;
	}
	struct execution job = {app, .job = entry->first ? app_job(app, entry->first->job) : NULL};
	int link = entry->query ? scan->link : open_link(builder, job, HANDOFF_RDD, leaf);
	add_rdd(builder, lineage, entry, link, leaf);
}

static int64_t scan_figure(const struct chain_node *scan, const char *metric)
{
	struct measure measure = plan_measure(scan->app, scan->query->plan, scan->planned, metric);
	return measure.tasks ? measure.total : NOT_LOGGED;
}

static void add_input(struct builder *builder, int leaf)
{
	struct chain_node *node = node_at(builder, leaf);
	const struct node *scan = node->planned;
	if (scan->scan)
		add_files(builder, leaf,
		          (struct file_read){file_scan_paths(builder->arena, scan->scan),
		                             strstr(scan->scan->location, "...") != NULL,
		                             .files = scan_figure(node, "number of files read"),
		                             scan_figure(node, METRIC_SCANNED_BYTES),
		                             scan_figure(node, METRIC_ROWS)});
	else if (node_scans_rdd(scan))
		add_scanned_rdd(builder, leaf);
	else if (strstr(scan->name, "LocalTableScan") || strstr(scan->name, "OneRowRelation"))
		add_driver(builder, leaf);
	else if (scan->kind == NODE_SCAN)
		node->input = INPUT_DATA; /* a database, say */
}

/* A plan shows what a cache holds even when an earlier query filled it. That one is a link. */
static int link_below(struct builder *builder, int index)
{
	const struct chain_node *node = node_at(builder, index);
	const struct plan *plan = node->query->plan;
	const struct node *top =
		node->kind == NODE_CACHE ? plan_child(plan, node->planned, 0) : NULL;
	const struct stage *stage = top ? node_stage(node->app, plan, top) : NULL;
	const struct query *filler = stage ? app_query(node->app, stage->query) : NULL;
	if (!filler || filler == builder->chain->links.items[node->link].execution.query)
		return node->link;
	return open_link(builder, (struct execution){node->app, filler}, HANDOFF_CACHE, index);
}

static void add_planned(struct builder *builder, struct execution execution,
                        const struct node *node, int link, int parent)
{
	int index = open_node(builder, (struct chain_node){node->kind, parent, .link = link,
	                                                   execution.app, execution.query, node});
	if (index < 0)
		return;
	const struct node *all = execution.query->plan->nodes.items;
	if (all + node->last == node ||
	    node->kind == NODE_SCAN) /* its filter may have a subquery */
		add_input(builder, index);
	link = link_below(builder, index);
	for (const struct node *child = node + 1; child <= all + node->last;
	     child = all + child->last + 1)
		add_planned(builder, execution, child, link, index);
}

static void add_execution(struct builder *builder, struct execution execution, enum handoff handoff,
                          int parent)
{
	assert(!execution.query != !execution.job);
	if (builder->chain->too_large ||
	    (execution.query && is_crowded_with(builder, execution.query, NULL)))
		return;
	int link = open_link(builder, execution, handoff, parent);
	if (execution.query) {
		EACH (node, execution.query->plan->nodes)
			if (node->parent < 0)
				add_planned(builder, execution, node, link, parent);
	} else if (execution.job->stages.count) {
		const struct lineage *lineage = lineage_for(builder->tracer, execution.app);
		int last = execution.job->stages.items[execution.job->stages.count - 1];
		int top = (int)builder->chain->nodes.count;
		add_rdd(builder, lineage, lineage_result(lineage, last), link, parent);
		if (execution.job->write && (size_t)top < builder->chain->nodes.count)
			node_at(builder, top)->kind = NODE_WRITE;
	}
}

struct chain *chain_trace(struct tracer *tracer, struct arena *arena,
                          const struct chain_request *request)
{
	struct builder builder = {tracer, arena, request, ARENA_NEW(arena, struct chain)};
	if (request->ends.count)
		add_executions(&builder, &request->ends, HANDOFF_OUTPUT, -1);
	else
		add_driver(&builder,
		           open_node(&builder, (struct chain_node){NODE_WRITE, -1, .link = -1}));
	work_mark_links(builder.chain);
	return builder.chain;
}

/* Within one app, a node's accumulators or an RDD's id show that it is the very same work. */
static bool is_same_work(const struct chain_node *a, const struct chain_node *b)
{
	if (a->app != b->app)
		return false;
	if (a->rdd || b->rdd)
		return a->rdd == b->rdd;
	return a->planned && b->planned && a->planned->metrics.count && b->planned->metrics.count &&
	       a->planned->metrics.items->accumulator == b->planned->metrics.items->accumulator;
}

void chain_disown(struct chain *chain, const struct chain *other, const struct step *step)
{
	EACH (node, chain->nodes) {
		if (node->kind == NODE_SCAN || node->kind == NODE_CACHE || node->kind == NODE_WRITE)
			continue;
		EACH (theirs, other->nodes) {
			if (!theirs->credited_to && is_same_work(node, theirs)) {
				node->kind = NODE_OTHER;
				node->credited_to = step;
			}
		}
	}
	work_mark_links(chain);
}

const struct chain_link *chain_worker(const struct chain *chain)
{
	EACH (link, chain->links)
		if (link->works)
			return link;
	assert(chain->links.count > 0);
	return chain->links.items;
}
