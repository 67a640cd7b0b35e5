/* From the paths that a user names to the diagnosis of each application, one at a time. */
#include "explain/explain.h"

#include <stdlib.h>

#include "spark/log.h"

#include "result/messages/explain.def"

static void add_app(struct arena *arena, struct explanation *explanation, const struct log *log,
                    const char *path)
{
	struct app *app = log_read(log);
	explain_app(arena, app, path, explanation);
	app_free(app);
}

static bool is_archive(const char *path)
{
	return ends_with(path, ".zip") || ends_with(path, ".tar") || ends_with(path, ".tgz") ||
	       ends_with(path, ".tar.gz");
}

static bool add_tree(struct arena *arena, struct explanation *explanation, const struct file *root,
                     const char *path, struct message *why)
{
	struct tree *tree = tree_open_file(root, why);
	if (!tree)
		return false;
	const char *slash = ends_with(path, "/") ? "" : "/";
	logs found = {0};
	log_find(&tree->arena, tree_below(tree, ""), &found);
	EACH (log, found)
		add_app(arena, explanation, log,
		        found.count == 1 && !strchr(log->parts.items[0]->path, '/')
		                ? path
		                : arena_printf(arena, "%s%s%s", path, slash, log->path));
	/* The History Server's downloads, in a folder. An archive's own archives stay shut. */
	bool fine = true;
	EACH (file, tree->files)
		if (fine && root->type == FILE_FOLDER && file->type == FILE_REGULAR &&
		    starts_with(file_name(file->path), "eventLogs-") && is_archive(file->path))
			fine = add_tree(arena, explanation, file,
			                arena_printf(arena, "%s%s%s", path, slash, file->path),
			                why);
	tree_free(tree);
	return fine;
}

static int compare_starts(const void *left, const void *right)
{
	const struct diagnosis *a = left, *b = right;
	return a->started != b->started ? ORDER(a->started, b->started) : strcmp(a->log, b->log);
}

/* The log in several parts of which the file is one, or NULL. */
static const struct log *log_with_part(const logs *found, const struct file *file)
{
	EACH (log, *found)
		EACH (part, log->parts)
			if (*part == file && log->parts.count > 1)
				return log;
	return NULL;
}

/* `whole` is the log that the file begins, if that is more than the file. */
static bool add_operand(struct arena *arena, struct explanation *explanation,
                        const struct file *file, const struct log *whole, struct message *why)
{
	size_t before = explanation->apps.count;
	const char *path = file->disk_path;
	if (whole)
		add_app(arena, explanation, whole, whole->path);
	else if (file->type != FILE_FOLDER && !is_archive(path))
		add_app(arena, explanation, &(struct log){path, {&file, 1}}, path);
	else if (!add_tree(arena, explanation, file, path, why))
		return false;

	size_t count = explanation->apps.count - before;
	if (!count)
		return FAIL(why, EXPLAIN_NO_LOG, path);
	struct diagnosis *added = explanation->apps.items + before;
	qsort(added, count, sizeof(*added), compare_starts);
	for (size_t i = 0; i < count; i++)
		if (added[i].readable)
			return true;
	return message_fail(why, added->damage ? *added->damage
	                                       : MESSAGE(EXPLAIN_EMPTY_LOG, added->log));
}

/* Every session of the shell has the same name, and small ones have like amounts by chance. */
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
	VEC(struct file) files = {0};
	EACH (path, *paths)
		if (!file_at(arena, *path, VEC_PUSH(arena, &files), why))
			return false;
	/* A shell's wildcard names a rolling log's parts one by one, and its marker too. */
	logs found = {0};
	log_find(arena, (struct file_range){files.items, files.count}, &found);
	EACH (file, files) {
		const struct log *whole = log_with_part(&found, file);
		bool covered =
			whole ? file != whole->parts.items[0]
			      : found.count && starts_with(file_name(file->path), ROLLING_MARKER);
		if (!covered && !add_operand(arena, explanation, file, whole, why))
			return false;
	}
	pair_runs(explanation, explanation->apps.count == paths->count);
	return true;
}
