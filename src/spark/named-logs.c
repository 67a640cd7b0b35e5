#include "spark/named-logs.h"

#include "spark/log.h"

#include "result/messages/explain.def"

/* The reading of one path. */
struct operand {
	struct arena *arena;
	app_taker *take;
	void *context;
	size_t number;
	bool readable;          /* some log has an event */
	struct message failure; /* why the first log has none */
};

static void add_log(struct operand *operand, const struct log *log, const char *path)
{
	struct app *app = log_read(log);
	operand->readable |= app->events > 0;
	if (!operand->failure.wording)
		operand->failure =
			app->damage.wording ? app->damage : MESSAGE(EXPLAIN_EMPTY_LOG, path);
	operand->take(operand->context, app, path, operand->number);
}

bool logs_is_archive(const char *path)
{
	return ends_with(path, ".zip") || ends_with(path, ".tar") || ends_with(path, ".tgz") ||
	       ends_with(path, ".tar.gz");
}

static bool add_tree(struct operand *operand, const struct file *root, const char *path,
                     struct message *why)
{
	struct arena *arena = operand->arena;
	struct tree *tree = tree_open_file(root, why);
	if (!tree)
		return false;
	const char *slash = ends_with(path, "/") ? "" : "/";
	logs found = {0};
	log_find(&tree->arena, tree_below(tree, ""), &found);
	EACH (log, found)
		add_log(operand, log,
		        found.count == 1 && !strchr(log->parts.items[0]->path, '/')
		                ? path
		                : arena_printf(arena, "%s%s%s", path, slash, log->path));
	/* The History Server's downloads, in a folder. An archive's own archives stay shut. */
	bool fine = true;
	EACH (file, tree->files)
		if (fine && root->type == FILE_FOLDER && file->type == FILE_REGULAR &&
		    starts_with(file_name(file->path), "eventLogs-") && logs_is_archive(file->path))
			fine = add_tree(operand, file,
			                arena_printf(arena, "%s%s%s", path, slash, file->path),
			                why);
	tree_free(tree);
	return fine;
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
static bool add_operand(struct operand *operand, const struct file *file, const struct log *whole,
                        struct message *why)
{
	const char *path = file->disk_path;
	if (whole)
		add_log(operand, whole, whole->path);
	else if (file->type != FILE_FOLDER && !logs_is_archive(path))
		add_log(operand, &(struct log){path, {&file, 1}}, path);
	else if (!add_tree(operand, file, path, why))
		return false;
	return operand->readable ||
	       message_fail(why, operand->failure.wording ? operand->failure
	                                                  : MESSAGE(EXPLAIN_NO_LOG, path));
}

bool logs_read_named(struct arena *arena, const strings *paths, app_taker *take, void *context,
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
		struct operand operand = {arena, take, context, (size_t)(file - files.items)};
		if (!covered && !add_operand(&operand, file, whole, why))
			return false;
	}
	return true;
}
