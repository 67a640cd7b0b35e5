/*
 * AQE plans what a cache holds apart from the query that fills it, whose plan may be logged only
 * before then. A later query that reads the cache shows the plan that really ran.
 */
#include "base/limits.h"
#include "spark/reader.h"

/* A cache node, in the plan that it belongs to. */
struct cache {
	struct plan plan;
	const struct node *node;
};

struct finals {
	struct ids places;
	VEC(struct cache) caches;
};

/* The top of the node's plan, if it is a cache that AQE planned; else NULL. */
static const struct node *adaptive_top(const struct plan *plan, const struct node *node)
{
	const struct node *top = node->kind == NODE_CACHE ? plan_child(plan, node, 0) : NULL;
	return top && top->adaptive ? top : NULL;
}

/*
 * A cache is known by its last leaf, whose accumulators outlast replanning. A cache made from
 * another shares that leaf, so the caches in between count too. Negative if it can't be known.
 */
static int64_t identity(const struct plan *plan, const struct node *cache)
{
	const struct node *leaf = &plan->nodes.items[cache->last];
	int64_t accumulator = node_accumulator(leaf, METRIC_ROWS), between = 0;
	for (const struct node *node = leaf; node != cache; node = plan_parent(plan, node))
		between += node->kind == NODE_CACHE;
	return accumulator < 0 || accumulator > INT32_MAX ? -1 : accumulator << 16 | between;
}

static const struct cache *final_of(const struct finals *finals, const struct plan *plan,
                                    const struct node *node)
{
	const struct node *top = adaptive_top(plan, node);
	size_t place =
		top && top->provisional ? ids_find(&finals->places, identity(plan, node)) : 0;
	return place ? &finals->caches.items[place - 1] : NULL;
}

/* Appends the node and its subtree to `to`, taking a provisional cache's from its final form. */
static void copy(struct arena *arena, const struct finals *finals, const struct plan *from,
                 const struct node *node, struct plan *to, int parent)
{
	int index = (int)to->nodes.count;
	*VEC_PUSH(arena, &to->nodes) = *node;
	const struct cache *final = finals ? final_of(finals, from, node) : NULL;
	if (final) {
		from = &final->plan;
		node = final->node;
	}
	const struct node *nodes = from->nodes.items;
	for (int child = (int)(node - nodes) + 1; child <= node->last;
	     child = nodes[child].last + 1)
		copy(arena, final ? NULL : finals, from, &nodes[child], to, index);
	to->nodes.items[index].parent = parent;
	to->nodes.items[index].last = (int)to->nodes.count - 1;
}

/*
 * Puts each cache's final plan in place of its provisional one, unless the plan would grow past a
 * limit.
 */
static void finalise(struct app *app, const struct finals *finals, struct plan *plan)
{
	int64_t added = 0;
	EACH (node, plan->nodes) {
		const struct cache *final = final_of(finals, plan, node);
		added += final ? final->node->last - (final->node - final->plan.nodes.items) : 0;
	}
	if (!added || added > LIMIT_PLAN_NODES || app->arena.size > LIMIT_LOG_MEMORY)
		return;
	struct plan fresh = {.query = plan->query};
	EACH (node, plan->nodes)
		if (node->parent < 0)
			copy(&app->arena, finals, plan, node, &fresh, -1);
	*plan = fresh;
}

void caches_finish(struct reader *reader)
{
	struct finals finals = {0};
	EACH (query, reader->app->queries) {
		EACH (node, query->plan->nodes) {
			const struct node *top = adaptive_top(query->plan, node);
			int64_t id = top && !top->provisional ? identity(query->plan, node) : -1;
			if (id < 0 || ids_find(&finals.places, id))
				continue;
			*VEC_PUSH(&reader->arena, &finals.caches) =
				(struct cache){*query->plan, node};
			ids_put(&reader->arena, &finals.places, id, finals.caches.count);
		}
	}
	EACH (query, reader->app->queries)
		finalise(reader->app, &finals, query->plan);
}
