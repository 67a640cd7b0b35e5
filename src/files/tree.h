/*
 * The files below a folder or inside an archive, listed once. Hidden names (.git, .crc files),
 * __MACOSX, __pycache__ and Python environments are left out. No entry leads outside the tree:
 * a link stands for its target if that is inside, and is FILE_REFUSED if not.
 */
#ifndef FILES_TREE_H
#define FILES_TREE_H

#include "files/file.h"

/* A run of a tree's entries, in order of path. EACH can walk it. */
struct file_range {
	const struct file *items;
	size_t count;
};

struct tree {
	struct arena arena;
	const char *disk_path;       /* as given to tree_open */
	VEC(struct file) files;      /* folders too, sorted so that what is in one follows it */
	VEC(struct buffer) contents; /* of an archive's entries */
	strings doubled;             /* paths that several entries had, of which the last is kept */
};

/* An empty tree. */
struct tree *tree_new(void);

/* Lists a folder, or reads a zip or tar archive into memory. NULL on failure. */
struct tree *tree_open(const char *disk_path, struct message *why);

/* The same for a file that may itself be an entry of another tree. */
struct tree *tree_open_file(const struct file *file, struct message *why);

/* Lists only what is directly in a folder on disk. NULL on failure. */
struct tree *tree_open_shallow(const char *disk_path, struct message *why);

/*
 * A tree of copies of another's entries, whose paths lose `prefix` where they start with it. The
 * bytes and disk paths are borrowed. NULL on failure.
 */
struct tree *tree_of_files(const struct file *files, size_t count, const char *prefix,
                           struct message *why);

/* The entry with exactly this path, or NULL. */
const struct file *tree_find(const struct tree *tree, const char *path);

/* Everything below the folder, at any depth; "" is the root. */
struct file_range tree_below(const struct tree *tree, const char *folder);

void tree_free(struct tree *tree);

#endif
