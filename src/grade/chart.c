#include "grade/chart.h"

#include <assert.h>
#include <sys/param.h>

#include "spark/spread.h"

/* The tasks of one stage. A retry of it runs only some, so they may be from several attempts. */
struct load {
	task_list tasks;
	int64_t most_records;
	bool lacks_tasks;
};

static struct load load_of(struct arena *arena, const struct chain_node *shuffle)
{
	const struct stage *stage = shuffle->rdd ? shuffle->rdd->fullest : NULL;
	int id = stage              ? stage->id
	         : shuffle->planned ? plan_measure(shuffle->app, shuffle->query->plan,
	                                           shuffle->planned, METRIC_RECORDS_READ)
	                                      .stage
	                            : -1;
	stage = app_stage(shuffle->app, id);
	if (!stage)
		return (struct load){0};
	struct load load = {stage_tasks(arena, shuffle->app, stage),
	                    .lacks_tasks = stage->lacks_tasks};
	EACH (task, load.tasks)
		load.most_records = MAX((*task)->records, load.most_records);
	return load;
}

/* With `nearest`, shuffles below other shuffles are left out. */
static struct load heaviest_load(struct arena *arena, const struct chain *chain,
                                 const struct chain_node *top, bool nearest)
{
	const struct chain_node *all = chain->nodes.items;
	assert(top >= all && (size_t)top->last < chain->nodes.count);
	struct load heaviest = {0};
	for (const struct chain_node *node = top; node <= all + top->last; node++) {
		if (node->kind != NODE_SHUFFLE)
			continue;
		struct load load = load_of(arena, node);
		if (load.most_records > heaviest.most_records)
			heaviest = load;
		if (nearest)
			node = all + node->last;
	}
	return heaviest;
}

void chart_add(struct result *result, const struct step *step, const struct chain *chain,
               const struct chain_node *about)
{
	struct arena scratch = {0};
	struct load load = about ? heaviest_load(&scratch, chain, about, true) : (struct load){0};
	if (!load.tasks.count && chain->nodes.count)
		load = heaviest_load(&scratch, chain, chain->nodes.items, false);
	if (load.tasks.count && !load.lacks_tasks) {
		struct chart *chart = VEC_PUSH(&result->arena, &result->charts);
		*chart = (struct chart){step->number, step->chart};
		EACH (task, load.tasks)
			*VEC_PUSH(&result->arena, &chart->tasks) = (*task)->records;
		struct spread spread = spread_of(chart->tasks.items, chart->tasks.count);
		chart->max = spread.max;
		chart->median = spread.median;
	}
	arena_free(&scratch);
}
