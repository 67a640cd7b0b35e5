#include "submission/submission.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/parallel.h"
#include "files/archive.h"
#include "spark/conf.h"
#include "submission/workspace.h"

#include "result/messages/files.def"
#include "result/messages/grade.def"

enum { LOGS_FOR_A_THREAD = 8 };

static const struct file *find_below(const struct tree *tree, const char *root, const char *path)
{
	struct buffer full = {0};
	buffer_puts(&full, root);
	buffer_puts(&full, path);
	const struct file *file = tree_find(tree, buffer_text(&full));
	buffer_free(&full);
	return file;
}

const struct file *submission_find(const struct submission *submission, const char *path)
{
	return find_below(submission->tree, submission->root, path);
}

const char *submission_path(const struct submission *submission, const struct file *file)
{
	return file->path +
	       (starts_with(file->path, submission->root) ? strlen(submission->root) : 0);
}

bool submission_is_script(const char *path)
{
	static const char *const suffixes[] = {".py", ".sql", ".scala", ".java", ".R", ".sh"};
	for (size_t i = 0; i < COUNT_OF(suffixes); i++)
		if (ends_with(path, suffixes[i]))
			return true;
	return false;
}

/* A folder that may be the workspace. */
struct candidate {
	const char *root;
	size_t depth;
	size_t named; /* how many of the rubric's paths it has */
};

typedef VEC(struct candidate) candidates;

/* The paths that the rubric names, each once. */
static strings named_paths(struct arena *arena, const struct rubric *rubric)
{
	strings paths = {0};
	EACH (step, rubric->steps)
		EACH (path, step->paths)
			if (!strings_find(&paths, *path, NULL))
				*VEC_PUSH(arena, &paths) = *path;
	return paths;
}

static struct candidate assess(const strings *paths, const struct tree *tree, const char *root)
{
	struct candidate candidate = {root};
	for (const char *at = root; *at; at++)
		candidate.depth += *at == '/';
	EACH (path, *paths)
		candidate.named += find_below(tree, root, *path) != NULL;
	return candidate;
}

/*
 * The fullest folder is the workspace, and of equals the outermost. But what lies inside a folder
 * that has more than half as much is a backup or a scratch copy. `all` are in order of path.
 */
static bool choose_root(struct submission *submission, const candidates *all, struct message *why)
{
	const struct candidate *best = all->items, *rival = NULL, *outer = all->items;
	for (const struct candidate *own = all->items + 1; own < all->items + all->count; own++) {
		if (starts_with(own->root, outer->root) && 2 * outer->named > own->named)
			continue;
		outer = own;
		int order = ORDER(own->named, best->named);
		order = order ? order : ORDER(best->depth, own->depth);
		if (order >= 0)
			rival = order == 0 ? own : NULL;
		if (order > 0)
			best = own;
	}
	submission->root = best->root;
	submission->named = best->named;
	return !rival || FAIL(why, SEVERAL_WORKSPACES, best->root, rival->root);
}

/* `vouched` says that the top of the tree is known to be a workspace, however little is in it. */
static bool find_root(struct submission *submission, const struct rubric *rubric, bool vouched,
                      struct message *why)
{
	struct arena *arena = &submission->arena;
	strings paths = named_paths(arena, rubric);
	struct candidate top = assess(&paths, submission->tree, "");
	candidates all = {0};
	*VEC_PUSH(arena, &all) = top;
	bool settled = 2 * top.named > paths.count || (vouched && top.named >= 2);
	EACH (file, submission->tree->files) {
		if (settled || file->type != FILE_FOLDER)
			continue;
		struct candidate inner =
			assess(&paths, submission->tree, arena_printf(arena, "%s/", file->path));
		if (inner.named)
			*VEC_PUSH(arena, &all) = inner;
	}
	return choose_root(submission, &all, why);
}

bool submission_has_output(const struct submission *submission, const struct rubric *rubric)
{
	EACH (target, rubric->outputs)
		if (submission_find(submission, target->path))
			return true;
	return false;
}

/*
 * The logs may be in archives of their own, as Spark's history server gives them. Together those
 * may unpack to as much as one archive may.
 */
static bool find_archived_logs(struct submission *submission, struct message *why)
{
	int64_t bytes = 0;
	EACH (file, submission->tree->files) {
		if (file->type != FILE_REGULAR || !archive_is_named(file->path))
			continue;
		struct tree *tree = tree_open_file(file, why);
		if (!tree)
			return false;
		*VEC_PUSH(&submission->arena, &submission->log_trees) = tree;
		EACH (entry, tree->files)
			bytes += entry->size;
		if (bytes > LIMIT_ARCHIVE_BYTES)
			return FAIL(why, FILE_TOO_LARGE, file->path, GROUPED(LIMIT_ARCHIVE_BYTES));
		log_find(&submission->arena, tree_below(tree, ""), &submission->logs);
	}
	return true;
}

static struct submission *submission_new(const struct rubric *rubric, struct tree *tree, bool live,
                                         struct message *why)
{
	struct submission *submission = xcalloc(1, sizeof(*submission));
	submission->tree = tree;
	if (!find_root(submission, rubric, live || tree_find(tree, MANIFEST_NAME), why)) {
		submission_free(submission);
		return NULL;
	}
	submission->manifest =
		manifest_read(&submission->arena, submission_find(submission, MANIFEST_NAME));
	log_find(&submission->arena, tree_below(tree, ""), &submission->logs);
	if (live || submission->manifest.format || submission->logs.count ||
	    !submission_has_output(submission, rubric) || find_archived_logs(submission, why))
		return submission;
	submission_free(submission);
	return NULL;
}

struct submission *submission_of_tree(const struct rubric *rubric, struct tree *tree,
                                      struct message *why)
{
	return submission_new(rubric, tree, false, why);
}

void submission_locate(struct submission *submission, const char *folder)
{
	struct arena *arena = &submission->arena;
	submission->place =
		workspace_resolve(arena, arena_printf(arena, "%s/%s", folder, submission->root));
}

/* A hidden folder of the workspace is not in its tree. */
static bool is_listed(const struct submission *submission, const char *real)
{
	if (!submission->place || !starts_with(real, submission->place))
		return false;
	const char *rest = real + strlen(submission->place);
	return !*rest || (*rest == '/' && submission_find(submission, rest + 1));
}

static bool add_logs(struct submission *submission, const char *folder, struct message *why)
{
	struct arena *arena = &submission->arena;
	const char *real = workspace_resolve(arena, folder);
	if (real && is_listed(submission, real))
		return true;
	EACH (searched, submission->searched)
		if (strcmp(*searched, folder) == 0)
			return true;
	*VEC_PUSH(arena, &submission->searched) = arena_text(arena, folder);
	struct tree *tree = tree_open(folder, why);
	if (!tree)
		return false;
	*VEC_PUSH(arena, &submission->log_trees) = tree;
	log_find(arena, tree_below(tree, ""), &submission->logs);
	return true;
}

/*
 * Adds the logs in a folder that Spark's settings name. It may be missing, but if it can't be read,
 * that is an error.
 */
static bool add_machine_logs(struct submission *submission, const char *folder, struct message *why)
{
	return add_logs(submission, folder, why) || access(folder, F_OK) != 0;
}

bool submission_is_live(const struct rubric *rubric, const char *folder)
{
	struct arena arena = {0};
	const char *own = workspace_resolve(&arena, rubric->workspace);
	const char *place = folder ? workspace_resolve(&arena, folder) : NULL;
	bool live = place && ((own && strcmp(own, place) == 0) ||
	                      workspace_read(&arena, place, &(struct workspace){0}));
	arena_free(&arena);
	return live;
}

static bool add_outside_logs(struct submission *submission, const struct rubric *rubric,
                             const char *events, struct message *why)
{
	if (events && !add_logs(submission, events, why))
		return false;
	return !submission_is_live(rubric, submission->place) ||
	       (add_machine_logs(submission, conf_find(&submission->arena).events, why) &&
	        add_machine_logs(submission, SPARK_DEFAULT_EVENTS, why));
}

/*
 * If a folder holds a zip and no work, as a student's folder in a class does, opens the zip in its
 * place.
 */
static struct submission *open_zip_inside(const struct rubric *rubric, struct submission *folder,
                                          const char *events, struct message *why)
{
	const struct file *zip = NULL, *other = NULL;
	EACH (file, folder->tree->files) {
		if (file->type == FILE_REGULAR && file->disk_path &&
		    ends_with(file->path, ".zip")) {
			other = zip;
			zip = file;
		}
	}
	if (!zip)
		return folder;
	struct submission *packed = NULL;
	if (other)
		*why = MESSAGE(SEVERAL_WORKSPACES, other->path, zip->path);
	else
		packed = submission_open(rubric, zip->disk_path, events, why);
	submission_free(folder);
	return packed;
}

struct submission *submission_open(const struct rubric *rubric, const char *path,
                                   const char *events, struct message *why)
{
	struct tree *tree = tree_open(path, why);
	bool live = submission_is_live(rubric, path);
	struct submission *submission = tree ? submission_new(rubric, tree, live, why) : NULL;
	if (!submission)
		return NULL;
	submission_locate(submission, path);
	if (add_outside_logs(submission, rubric, events, why))
		return live || submission->named || submission->logs.count
		               ? submission
		               : open_zip_inside(rubric, submission, events, why);
	submission_free(submission);
	return NULL;
}

/* Logs keep their order from one listing to the next, so the search starts where the last ended. */
static struct app *take_unchanged(struct submission *earlier, const struct log *log, size_t *at)
{
	for (size_t tried = 0; earlier && earlier->read_logs && tried < earlier->logs.count;
	     tried++) {
		size_t i = (*at + tried) % earlier->logs.count;
		struct app *app = earlier->read_logs[i];
		if (app && earlier->logs.items[i].stamp == log->stamp &&
		    strcmp(earlier->logs.items[i].path, log->path) == 0) {
			*at = i + 1;
			if (!app->cost) /* it was refused, and may fit now */
				return NULL;
			earlier->read_logs[i] = NULL;
			return app;
		}
	}
	return NULL;
}

static int identity_order(const struct app *a, const struct app *b)
{
	int order = ORDER(a->started, b->started);
	order = order ? order : strcmp(a->id, b->id);
	return order ? order : strcmp(a->attempt, b->attempt);
}

/* Of the copies of one app, the fullest comes first. */
static int by_age(const void *left, const void *right)
{
	const struct app *a = *(const struct app *const *)left;
	const struct app *b = *(const struct app *const *)right;
	int order = identity_order(a, b);
	order = order ? order : ORDER(b->events, a->events);
	order = order ? order : ORDER(a->damage.wording != NULL, b->damage.wording != NULL);
	return order ? order : strcmp(a->log, b->log);
}

static void list_apps(struct submission *submission)
{
	for (size_t i = 0; i < submission->logs.count; i++)
		*VEC_PUSH(&submission->arena, &submission->apps) = submission->read_logs[i];
	VEC_SORT(&submission->apps, by_age);
	const struct app **apps = submission->apps.items;
	size_t kept = 0;
	for (size_t i = 0; i < submission->apps.count; i++)
		if (!kept || !*apps[i]->id || identity_order(apps[kept - 1], apps[i]) != 0)
			apps[kept++] = apps[i];
	submission->apps.count = kept;
}

struct log_job {
	struct submission *submission;
	_Atomic int cost; /* of the logs so far, in whatever order the threads took them */
};

static bool is_affordable(int cost)
{
	return cost / FULL_COST < LIMIT_ALL_LOGS;
}

static void read_missing_log(void *context, size_t index)
{
	struct log_job *job = context;
	struct app **app = &job->submission->read_logs[index];
	if (!*app && is_affordable(job->cost))
		*app = log_read(&job->submission->logs.items[index]);
	job->cost += *app ? (*app)->cost : 0;
}

/*
 * Refuses the logs past the limit in their sorted order, so that the result doesn't depend on which
 * thread finished first.
 */
static void refuse_excess(struct submission *submission)
{
	int cost = 0;
	for (size_t i = 0; i < submission->logs.count; i++) {
		struct app **app = &submission->read_logs[i];
		if (!is_affordable(cost)) {
			app_free(*app);
			*app = log_refuse(&submission->logs.items[i]);
		} else if (!*app) {
			*app = log_read(&submission->logs.items[i]);
		}
		cost += (*app)->cost;
	}
}

void submission_read_logs(struct submission *submission, struct submission *earlier)
{
	size_t count = submission->logs.count, at = 0;
	int64_t missing = 0;
	submission->read_logs = arena_array(&submission->arena, count, sizeof(struct app *));
	for (size_t i = 0; i < count; i++) {
		submission->read_logs[i] = take_unchanged(earlier, &submission->logs.items[i], &at);
		missing += !submission->read_logs[i];
	}
	parallel_for(count, parallel_threads(missing, LOGS_FOR_A_THREAD), read_missing_log,
	             &(struct log_job){submission});
	refuse_excess(submission);
	list_apps(submission);
}

void submission_free(struct submission *submission)
{
	if (!submission)
		return;
	for (size_t i = 0; submission->read_logs && i < submission->logs.count; i++)
		if (submission->read_logs[i])
			app_free(submission->read_logs[i]);
	EACH (tree, submission->log_trees)
		tree_free(*tree);
	tree_free(submission->tree);
	arena_free(&submission->arena);
	free(submission);
}
