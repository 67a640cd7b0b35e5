#include "spark/accumulators.h"

int64_t node_accumulator(const struct node *node, const char *metric)
{
	EACH (own, node->metrics)
		if (strcmp(own->name, metric) == 0)
			return own->accumulator;
	return -1;
}

void accumulators_add(struct app *app, int64_t accumulator, struct update update)
{
	if (accumulator < 0 || update.value < 0)
		return; /* a size that was never set is -1 */
	struct accumulators *all = app->accumulators;
	size_t place = all->updates.size / sizeof(update) + 1;
	update.previous = (uint32_t)ids_put(&app->arena, &all->latest, accumulator, place);
	buffer_add(&all->updates, (struct span){(const char *)&update, sizeof(update)});
}

static const struct update *update_at(const struct app *app, size_t place)
{
	const struct update *updates = (const void *)app->accumulators->updates.data;
	return place ? &updates[place - 1] : NULL;
}

const struct update *accumulators_latest(const struct app *app, int64_t accumulator)
{
	return update_at(app, ids_find(&app->accumulators->latest, accumulator));
}

const struct update *accumulators_previous(const struct app *app, const struct update *update)
{
	return update_at(app, update->previous);
}
