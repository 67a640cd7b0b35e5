#include "explain/work-index.h"

struct stage_nodes {
	const struct query *query;
	node_list nodes;
};

/* A metric that every task which runs the node adds to. */
static const char *metric_of_tasks(const struct node *node)
{
	return node->kind == NODE_SHUFFLE ? METRIC_RECORDS_READ : METRIC_ROWS;
}

static void add_node(struct work_index *index, int stage, const struct query *query,
                     const struct node *node)
{
	size_t place = ids_find(&index->places, stage);
	if (!place) {
		VEC_PUSH(&index->arena, &index->stages)->query = query;
		ids_put(&index->arena, &index->places, stage, place = index->stages.count);
	}
	struct stage_nodes *entry = &index->stages.items[place - 1];
	if (entry->query == query &&
	    (!entry->nodes.count || entry->nodes.items[entry->nodes.count - 1] != node))
		*VEC_PUSH(&index->arena, &entry->nodes) = node;
}

static void index_node(struct work_index *index, const struct query *query, const struct node *node)
{
	struct arena scratch = {0};
	stage_ids ids = plan_stages(&scratch, index->app, node, metric_of_tasks(node));
	EACH (id, ids) {
		/* The jobs of a DataFrame that is taken as an RDD belong to no query. */
		int64_t owner = app_stage(index->app, *id)->query;
		if (owner == query->id || owner == NO_QUERY)
			add_node(index, *id, query, node);
	}
	arena_free(&scratch);
}

/* Whether the stage reads what the shuffle's map tasks wrote. */
static bool reads_shuffle(const struct app *app, const struct stage *stage,
                          const struct node *shuffle)
{
	struct arena scratch = {0};
	stage_ids writers = plan_stages(&scratch, app, shuffle, METRIC_RECORDS_WRITTEN);
	bool found = false;
	EACH (id, writers) {
		const struct rdd *written = last_rdd(app_stage(app, *id)->info);
		EACH (rdd, stage->info->rdds)
			EACH (parent, rdd->parents)
				found |= written && *parent == written->id;
	}
	arena_free(&scratch);
	return found;
}

void work_index_build(struct work_index *index, const struct app *app)
{
	*index = (struct work_index){.app = app};
	EACH (query, app->queries)
		EACH (node, query->plan->nodes)
			index_node(index, query, node);
	/* A stage in which no task finished added to no metric, but its shuffles were written. */
	EACH (stage, app->stages) {
		const struct query *query = app_query(app, stage->query);
		if (!query || stage->succeeded || ids_find(&index->places, stage->id))
			continue;
		EACH (node, query->plan->nodes)
			if (node->kind == NODE_SHUFFLE && reads_shuffle(app, stage, node))
				add_node(index, stage->id, query, node);
	}
}

static struct stage_nodes entry_of(const struct work_index *index, const struct stage *stage)
{
	size_t place = ids_find(&index->places, stage->id);
	return place ? index->stages.items[place - 1] : (struct stage_nodes){0};
}

node_list work_nodes(const struct work_index *index, const struct stage *stage)
{
	return entry_of(index, stage).nodes;
}

const struct query *work_query(const struct work_index *index, const struct stage *stage)
{
	return entry_of(index, stage).query;
}

bool work_ran_in(const struct app *app, const struct node *node, int stage, int partition)
{
	struct arena scratch = {0};
	shares all = plan_shares(&scratch, app, node, metric_of_tasks(node));
	bool ran = false;
	EACH (share, all)
		ran |= share->stage == stage && share->partition == partition;
	arena_free(&scratch);
	return ran;
}
