#include "evidence/writes.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>
#include <xxhash.h>

#include "base/limits.h"
#include "spark/plan.h"

/* Logs may name any number of folders. Only so many are tried as the original of a copy. */
enum { COMPARED_FOLDERS = 64 };

/* A folder below which some output was written. */
struct folder {
	struct span path;
	bool *wrote; /* for each output */
	size_t outputs;
	bool fits; /* one of those outputs has the files that the log counted */
	const struct logged_write *latest;
	bool copy; /* its runs were logged in another such folder, which so had not moved */
};

struct folders {
	struct folder *items;
	size_t count, capacity;
	struct ids places; /* by the hash of the path */
};

int64_t execution_start(struct execution execution)
{
	return execution.query ? execution.query->started : execution.job->started;
}

static int by_time(const void *left, const void *right)
{
	const struct logged_write *a = left, *b = right;
	int order = ORDER(a->ended, b->ended);
	order = order ? order : strcmp(a->execution.app->id, b->execution.app->id);
	order = order ? order : ORDER(!a->execution.query, !b->execution.query);
	if (order)
		return order;
	return a->execution.query ? ORDER(a->execution.query->id, b->execution.query->id)
	                          : ORDER(a->execution.job->id, b->execution.job->id);
}

static void add_write(struct arena *arena, logged_writes *all, struct execution execution,
                      const struct write *write)
{
	assert(execution.query || execution.job);
	int64_t ended = execution.query ? execution.query->ended : execution.job->ended;
	enum query_state state = execution.query ? execution.query->state : execution.job->state;
	bool ignored = write->files == 0 && strcmp(write->mode, "Ignore") == 0;
	/* A stream may be killed after a batch's commit, and before the log shows its end. */
	if (write->kind == WRITE_STREAM && !*write->path && write->counted &&
	    state == QUERY_UNFINISHED)
		state = QUERY_SUCCEEDED;
	*VEC_PUSH(arena, all) =
		(struct logged_write){execution, write, ended ? ended : execution_start(execution),
	                              state == QUERY_SUCCEEDED && !ignored, write->path};
}

/* Of outputs such as `counts` and `out/counts`, a path may end with both: the longer is meant. */
static const struct target *target_at(const struct rubric *rubric, const char *path)
{
	const struct target *found = NULL;
	size_t size = strlen(path);
	EACH (target, rubric->outputs) {
		size_t own = strlen(target->path);
		if (own < size && path[size - own - 1] == '/' && ends_with(path, target->path) &&
		    (!found || own > strlen(found->path)))
			found = target;
	}
	return found;
}

/* The folder above the write's output, which is added if it is new. */
static struct folder *folder_of(struct arena *arena, struct folders *all,
                                const struct logged_write *write, const struct rubric *rubric)
{
	struct span path = write->folder;
	int64_t hash = (int64_t)XXH3_64bits(path.data, path.size);
	size_t place = ids_find(&all->places, hash);
	if (place)
		return &all->items[place - 1];
	struct folder *folder = VEC_PUSH(arena, all);
	ids_put(arena, &all->places, hash, all->count);
	*folder = (struct folder){path, arena_array(arena, rubric->outputs.count, sizeof(bool))};
	return folder;
}

bool write_was_logged_in(const struct logged_write *write, struct span folder)
{
	return span_is_below(write->events, folder) &&
	       (!span_is_below(write->events, write->folder) ||
	        span_is_below(folder, write->folder));
}

static bool is_likelier(const struct folder *a, const struct folder *b, const struct rubric *rubric)
{
	int order = ORDER(b->copy, a->copy);
	order = order ? order : ORDER(a->outputs, b->outputs);
	order = order ? order
	              : ORDER(span_is(a->path, rubric->workspace),
	                      span_is(b->path, rubric->workspace));
	order = order ? order
	              : ORDER(span_is_below(b->path, a->path), span_is_below(a->path, b->path));
	return order ? order > 0 : a->latest->ended > b->latest->ended;
}

static struct span likeliest(const struct folders *all, const struct rubric *rubric)
{
	const struct folder *best = NULL;
	EACH (folder, *all)
		if (!best || is_likelier(folder, best, rubric))
			best = folder;
	return best ? best->path : span_of(rubric->workspace);
}

/* A place at which the workspace is or was, with the standing that this gives it. */
struct place {
	struct span path;
	enum standing standing;
};

typedef VEC(struct place) places;

static enum standing standing_of(const struct folder *folder, const places *workspaces)
{
	bool inside = false;
	EACH (place, *workspaces) {
		if (span_equal(folder->path, place->path))
			return place->standing;
		inside |= span_is_below(folder->path, place->path);
	}
	return folder->fits && !inside ? STANDING_POSSIBLE : STANDING_STRAY;
}

static struct folders list_folders(struct arena *arena, const struct rubric *rubric,
                                   const struct output *outputs, const logged_writes *all)
{
	struct folders folders = {0};
	EACH (write, *all) {
		if (!write->target)
			continue;
		size_t index = write->target->index;
		struct folder *folder = folder_of(arena, &folders, write, rubric);
		folder->outputs += write->done && !folder->wrote[index];
		folder->wrote[index] |= write->done;
		folder->fits |=
			write->done && output_fit(&outputs[index], write->write) != FIT_NONE;
		folder->latest = write;
	}
	size_t compared = MIN(folders.count, COMPARED_FOLDERS);
	EACH (folder, folders)
		for (size_t i = 0; i < compared && !span_is(folder->path, rubric->workspace); i++)
			folder->copy |= write_was_logged_in(folder->latest, folders.items[i].path);
	return folders;
}

logged_writes writes_list(struct arena *arena, const struct rubric *rubric,
                          const struct submission *submission, const struct output *outputs)
{
	logged_writes all = {0};
	EACH (app, submission->apps) {
		EACH (query, (*app)->queries)
			if (query->write)
				add_write(arena, &all, (struct execution){*app, query},
				          query->write);
		EACH (job, (*app)->jobs)
			if (job->write)
				add_write(arena, &all, (struct execution){*app, .job = job},
				          job->write);
	}
	VEC_SORT(&all, by_time);
	EACH (write, all) {
		write->target = target_at(rubric, write->path);
		if (!write->target)
			continue;
		write->folder = (struct span){write->path, strlen(write->path) -
		                                                   strlen(write->target->path) - 1};
		const char *events =
			settings_explicit(&write->execution.app->settings, "spark.eventLog.dir");
		write->events = span_of(events ? uri_path(arena, span_of(events)) : "");
	}

	struct folders folders = list_folders(arena, rubric, outputs, &all);
	const char *known[] = {submission->place, submission->manifest.workspace};
	places workspaces = {0};
	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (known[i])
			*VEC_PUSH(arena, &workspaces) =
				(struct place){span_of(known[i]), STANDING_KNOWN};
	*VEC_PUSH(arena, &workspaces) =
		(struct place){likeliest(&folders, rubric), STANDING_LIKELY};

	EACH (write, all) {
		if (write->target)
			write->standing =
				standing_of(folder_of(arena, &folders, write, rubric), &workspaces);
		EACH (place, workspaces)
			if (span_is_below(span_of(write->write->path), place->path))
				write->path = write->write->path + place->path.size + 1;
	}
	return all;
}

/* A script that is run twice in mode append does its work twice, which is the table's to charge. */
static bool repeats(const executions *later, const struct logged_write *write)
{
	EACH (execution, *later)
		if (execution->query->write->rows == write->write->rows &&
		    execution->query->plan->nodes.count ==
		            write->execution.query->plan->nodes.count)
			return write->write->kind != WRITE_STREAM;
	return false;
}

/* A stream may have thousands of batches. The newest stand for all, within the limit on a chain. */
executions writes_appended(struct arena *arena, const logged_writes *all,
                           const struct logged_write *newest, int64_t files)
{
	executions found = {0};
	size_t nodes = 0;
	for (size_t i = (size_t)(newest - all->items) + 1; i-- > 0;) {
		const struct logged_write *earlier = &all->items[i];
		const struct write *write = earlier->write;
		if (!earlier->done || write->kind != newest->write->kind ||
		    strcmp(write->path, newest->write->path) != 0 ||
		    (write->kind == WRITE_STREAM &&
		     earlier->execution.app != newest->execution.app))
			continue;
		if (!repeats(&found, earlier))
			*VEC_PUSH(arena, &found) = earlier->execution;
		files -= MAX(write->files, 0);
		if (files <= 0 || !*write->path || strcmp(write->mode, "Append") != 0)
			break;
		nodes += earlier->execution.query->plan->nodes.count;
		if (found.count == LIMIT_APPENDS || nodes > LIMIT_JUDGED_NODES / 4)
			break;
	}
	return found;
}
