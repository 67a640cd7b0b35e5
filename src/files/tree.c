#include "files/tree.h"

#include <stdlib.h>

#include "base/limits.h"
#include "files/archive.h"
#include "files/listing.h"

struct tree *tree_new(void)
{
	return xcalloc(1, sizeof(struct tree));
}

static struct tree *tree_or_null(struct tree *tree, bool fine)
{
	if (fine)
		return tree;
	tree_free(tree);
	return NULL;
}

static bool unpack(struct tree *tree, const struct file *file, struct message *why)
{
	struct archive_reader *reader = archive_reader_open(file, why);
	bool fine = reader &&
	            archive_reader_list(reader, tree, LIMIT_FILES, LIMIT_ARCHIVE_BYTES, why) &&
	            archive_reader_load(reader, tree, why);
	archive_reader_close(reader);
	return fine;
}

static bool fill(struct tree *tree, const struct file *root, bool shallow, struct message *why)
{
	tree->disk_path = arena_text(&tree->arena, root->disk_path ? root->disk_path : root->path);
	if (shallow || (root->type == FILE_FOLDER && root->disk_path))
		return folder_list(tree, root, shallow, why);
	return unpack(tree, root, why);
}

static struct tree *open_path(const char *disk_path, bool shallow, struct message *why)
{
	struct tree *tree = tree_new();
	struct file root;
	bool fine = file_at(&tree->arena, disk_path, &root, why) && fill(tree, &root, shallow, why);
	return tree_or_null(tree, fine);
}

struct tree *tree_open(const char *disk_path, struct message *why)
{
	return open_path(disk_path, false, why);
}

struct tree *tree_open_shallow(const char *disk_path, struct message *why)
{
	return open_path(disk_path, true, why);
}

struct tree *tree_open_file(const struct file *file, struct message *why)
{
	struct tree *tree = tree_new();
	return tree_or_null(tree, fill(tree, file, false, why));
}

/* A refusal's message has the file's path as its first argument, so that is renamed too. */
static void rename_entry(struct tree *tree, struct file *file, const char *path)
{
	file->path = path;
	if (file->type != FILE_REFUSED)
		return;
	const char *old = file->refusal->arguments;
	const char *arguments[] = {path, old + strlen(old) + 1};
	listing_refuse(tree, file,
	               message_make(file->refusal->wording, arguments, COUNT_OF(arguments)));
}

struct tree *tree_of_files(const struct file *files, size_t count, const char *prefix,
                           struct message *why)
{
	struct tree *tree = tree_new();
	tree->disk_path = arena_text(&tree->arena, prefix);
	for (size_t i = 0; i < count; i++) {
		const char *path = files[i].path;
		path += starts_with(path, prefix) ? strlen(prefix) : 0;
		path += *path == '/';
		if (!*path || listing_is_below(prefix, files[i].path))
			continue;
		struct file *copy = VEC_PUSH(&tree->arena, &tree->files);
		*copy = files[i];
		rename_entry(tree, copy, arena_text(&tree->arena, path));
	}
	return tree_or_null(tree, listing_finish(tree, prefix, LIMIT_FILES, why));
}

static bool is_before(const char *path, const char *folder)
{
	return listing_order(path, folder) < 0;
}

/* The first entry from `low` on for which `holds` is false, given that it is true up to there. */
static size_t search(const struct tree *tree, size_t low, const char *path,
                     bool (*holds)(const char *entry, const char *path))
{
	for (size_t high = tree->files.count; low < high;) {
		size_t middle = low + (high - low) / 2;
		if (holds(tree->files.items[middle].path, path))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const struct file *tree_find(const struct tree *tree, const char *path)
{
	size_t at = search(tree, 0, path, is_before);
	bool found = at < tree->files.count && strcmp(tree->files.items[at].path, path) == 0;
	return found ? &tree->files.items[at] : NULL;
}

struct file_range tree_below(const struct tree *tree, const char *folder)
{
	if (!*folder)
		return (struct file_range){tree->files.items, tree->files.count};
	const struct file *found = tree_find(tree, folder);
	if (!found)
		return (struct file_range){0};
	size_t first = (size_t)(found + 1 - tree->files.items);
	return (struct file_range){found + 1,
	                           search(tree, first, folder, listing_is_below) - first};
}

void tree_free(struct tree *tree)
{
	if (!tree)
		return;
	EACH (contents, tree->contents)
		buffer_free(contents);
	arena_free(&tree->arena);
	free(tree);
}
