#include "evidence/writes.h"

#include <stdlib.h>
#include <xxhash.h>

/* A folder that might have been the workspace. */
struct home {
	struct span path;
	bool *wrote; /* for each output */
	size_t outputs;
	int64_t latest;
};

struct homes {
	struct home *items;
	size_t count, capacity;
	struct ids places; /* by the hash of the path */
};

bool write_put_files(const struct query *query)
{
	return query->state == QUERY_SUCCEEDED &&
	       (query->write->files > 0 || strcmp(query->write->mode, "Ignore") != 0);
}

/* Whether the path is the output below some folder, which is then stored. */
static bool aims_at(const char *path, const struct target *target, struct span *folder)
{
	if (!ends_with(path, target->path) || strlen(path) == strlen(target->path))
		return false;
	*folder = (struct span){path, strlen(path) - strlen(target->path) - 1};
	return path[folder->size] == '/';
}

static struct home *home_at(struct arena *arena, struct homes *all, struct span path,
                            size_t outputs)
{
	int64_t hash = (int64_t)XXH3_64bits(path.data, path.size);
	size_t place = ids_find(&all->places, hash);
	if (place)
		return &all->items[place - 1];
	struct home *home = VEC_PUSH(arena, all);
	ids_put(arena, &all->places, hash, all->count);
	*home = (struct home){path, arena_array(arena, outputs, sizeof(bool))};
	return home;
}

static bool is_likelier(const struct home *a, const struct home *b, const struct rubric *rubric)
{
	int order = ORDER(a->outputs, b->outputs);
	order = order ? order
	              : ORDER(span_is(a->path, rubric->workspace),
	                      span_is(b->path, rubric->workspace));
	order = order ? order
	              : ORDER(span_is_below(b->path, a->path), span_is_below(a->path, b->path));
	return order ? order > 0 : a->latest > b->latest;
}

static struct span original_place(struct arena *arena, const struct rubric *rubric,
                                  const attempts *all)
{
	struct homes candidates = {0};
	struct span folder;
	EACH (attempt, *all) {
		EACH (target, rubric->outputs) {
			if (!aims_at(attempt->path, target, &folder))
				continue;
			struct home *home =
				home_at(arena, &candidates, folder, rubric->outputs.count);
			bool first =
				write_put_files(attempt->run.query) && !home->wrote[target->index];
			home->wrote[target->index] |= first;
			home->outputs += first;
			home->latest = attempt->run.query->started;
		}
	}
	const struct home *best = NULL;
	EACH (home, candidates)
		if (!best || is_likelier(home, best, rubric))
			best = home;
	return best ? best->path : span_of(rubric->workspace);
}

static void place(struct attempt *attempt, const struct rubric *rubric, struct span workspace)
{
	const char *path = attempt->run.query->write->path;
	if (attempt->target || !span_is_below(span_of(path), workspace))
		return;
	attempt->path = path + workspace.size + 1;
	EACH (target, rubric->outputs)
		if (strcmp(attempt->path, target->path) == 0)
			attempt->target = target;
}

static int64_t finish_time(const struct query *query)
{
	return query->ended ? query->ended : query->started;
}

static int by_time(const void *left, const void *right)
{
	const struct run *a = &((const struct attempt *)left)->run;
	const struct run *b = &((const struct attempt *)right)->run;
	int order = ORDER(finish_time(a->query), finish_time(b->query));
	order = order ? order : strcmp(a->app->id, b->app->id);
	return order ? order : ORDER(a->query->id, b->query->id);
}

attempts writes_list(struct arena *arena, const struct rubric *rubric,
                     const struct submission *submission)
{
	attempts all = {0};
	EACH (app, submission->apps)
		EACH (query, (*app)->queries)
			if (query->write)
				*VEC_PUSH(arena, &all) =
					(struct attempt){{*app, query}, NULL, query->write->path};
	VEC_SORT(&all, by_time);
	struct span original = original_place(arena, rubric, &all);
	EACH (attempt, all) {
		place(attempt, rubric, original);
		if (submission->manifest.workspace)
			place(attempt, rubric, span_of(submission->manifest.workspace));
		if (submission->place)
			place(attempt, rubric, span_of(submission->place));
	}
	return all;
}
