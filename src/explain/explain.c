/* From the paths that a user names to the diagnosis of each application, one at a time. */
#include "explain/explain.h"

#include <stdlib.h>

#include "spark/named-logs.h"

struct collector {
	struct arena *arena;
	struct explanation *explanation;
};

static void take_app(void *context, struct app *app, const char *path, size_t operand)
{
	struct collector *collector = context;
	explain_app(collector->arena, app, path, collector->explanation)->operand = operand;
	app_free(app);
}

static int compare_starts(const void *left, const void *right)
{
	const struct diagnosis *a = left, *b = right;
	if (a->operand != b->operand)
		return ORDER(a->operand, b->operand);
	return a->started != b->started ? ORDER(a->started, b->started) : strcmp(a->log, b->log);
}

/* A name alone won't do, as all sessions of a shell share one. They must shuffle about as much. */
static bool are_one_job(const struct diagnosis *a, const struct diagnosis *b)
{
	double first = a->busiest->records.total, second = b->busiest->records.total;
	return strcmp(a->name, b->name) == 0 && a->busiest->balance != BALANCE_SMALL &&
	       first < 2 * second && second < 2 * first;
}

/* Logs that the user named one by one are runs of one job, whatever they are called. */
static void pair_runs(struct explanation *explanation, bool named)
{
	const struct diagnosis *first = explanation->apps.items;
	EACH (app, explanation->apps) {
		app->number = explanation->apps.count > 1 ? (int)(app - first) + 1 : 0;
		for (const struct diagnosis *earlier = first; earlier < app && !app->before;
		     earlier++)
			if (app->busiest && earlier->busiest &&
			    (named || are_one_job(earlier, app)))
				app->before = earlier;
	}
}

bool explain_logs(struct arena *arena, const strings *paths, struct explanation *explanation,
                  struct message *why)
{
	if (!logs_read_named(arena, paths, take_app, &(struct collector){arena, explanation}, why))
		return false;
	VEC_SORT(&explanation->apps, compare_starts);
	pair_runs(explanation, explanation->apps.count == paths->count);
	return true;
}
