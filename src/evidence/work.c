#include "evidence/work.h"

static bool is_join(const struct chain_node *node)
{
	return node->kind == NODE_SHUFFLE_JOIN || node->kind == NODE_BROADCAST_JOIN ||
	       node->kind == NODE_CROSS_JOIN;
}

/* Whether the data reaches a join only as totals of earlier joins, or a window only as totals. */
static bool takes_totals(const struct chain *chain, const struct chain_node *top)
{
	const struct chain_node *all = chain->nodes.items, *aggregated = top;
	bool after_join = false;
	for (const struct chain_node *node = top + 1; node <= all + top->last; node++) {
		if (node <= aggregated)
			after_join |= is_join(node);
		else if (node->kind == NODE_AGGREGATE)
			aggregated = all + node->last;
		else if (node->input == INPUT_DATA ||
		         (node->kind == NODE_SCAN && chain_is_leaf(chain, node) &&
		          node->input != INPUT_DRIVER && node->input != INPUT_OUTPUT))
			return false;
	}
	return is_join(top) ? after_join : aggregated != top;
}

bool work_is_outermost(const struct chain *chain, const struct chain_node *node)
{
	if (is_join(node) && takes_totals(chain, node))
		return false;
	while (node->parent >= 0) {
		node = &chain->nodes.items[node->parent];
		if (node->kind == NODE_BROADCAST ||
		    (node->kind == NODE_SHUFFLE_JOIN && !takes_totals(chain, node)))
			return false;
	}
	return true;
}

static bool may_be_main(const struct chain *chain, const struct chain_node *node)
{
	return (is_join(node) || node->kind == NODE_WINDOW) && !takes_totals(chain, node);
}

/* The outermost joins are main, and so is a join or window that may have had the most rows. */
static bool mark_joins_and_windows(struct chain *chain)
{
	int64_t largest = 0;
	EACH (node, chain->nodes) {
		int64_t rows = may_be_main(chain, node) ? chain_most_rows(node) : 0;
		if (rows != ANY_ROWS && rows > largest)
			largest = rows;
	}
	bool found = false;
	EACH (node, chain->nodes)
		if (may_be_main(chain, node) &&
		    ((is_join(node) && work_is_outermost(chain, node)) ||
		     chain_most_rows(node) >= largest))
			found = chain->links.items[node->link].works = true;
	return found;
}

static bool mark_aggregates(struct chain *chain)
{
	bool found = false;
	EACH (node, chain->nodes)
		if (node->kind == NODE_PARTIAL_AGGREGATE || node->kind == NODE_AGGREGATE)
			found = chain->links.items[node->link].works = true;
	return found;
}

void work_mark_links(struct chain *chain)
{
	EACH (link, chain->links)
		link->works = false;
	if (chain->links.count > 1 && (mark_joins_and_windows(chain) || mark_aggregates(chain)))
		return;
	EACH (link, chain->links)
		link->works = link->consumer < 0;
}
