#include "grade/chart.h"

#include <sys/param.h>

#include "spark/spread.h"

static int64_t most_records(const struct stage *stage)
{
	int64_t most = 0;
	EACH (task, stage->tasks)
		if (task->succeeded && task->records > most)
			most = task->records;
	return most;
}

/* With `nearest`, shuffles below other shuffles are left out. */
static const struct stage *busiest_stage(const struct chain *chain, const struct chain_node *top,
                                         bool nearest)
{
	const struct chain_node *all = chain->nodes.items;
	const struct stage *busiest = NULL;
	for (const struct chain_node *node = top; node <= all + top->last; node++) {
		if (node->kind != NODE_SHUFFLE)
			continue;
		const struct stage *stage =
			node->rdd ? node->rdd->fullest
				  : app_stage(node->app,
		                              plan_measure(node->app, node->query->plan,
		                                           node->planned, METRIC_RECORDS_READ)
		                                      .stage);
		if (stage && most_records(stage) > (busiest ? most_records(busiest) : 0))
			busiest = stage;
		if (nearest)
			node = all + node->last;
	}
	return busiest;
}

void chart_add(struct result *result, const struct step *step, const struct chain *chain,
               const struct chain_node *about)
{
	const struct stage *stage = about ? busiest_stage(chain, about, true) : NULL;
	if (!stage && chain->nodes.count)
		stage = busiest_stage(chain, chain->nodes.items, false);
	if (!stage || stage->lacks_tasks)
		return;
	struct chart *chart = VEC_PUSH(&result->arena, &result->charts);
	*chart = (struct chart){step->number, step->chart};
	EACH (task, stage->tasks) {
		if (task->succeeded) {
			int64_t records = MAX(task->records, 0);
			*VEC_PUSH(&result->arena, &chart->tasks) = records;
		}
	}
	struct spread spread = spread_of(chart->tasks.items, chart->tasks.count);
	chart->max = spread.max;
	chart->median = spread.median;
}
