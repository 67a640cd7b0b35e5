/* What the makers of trees share: folder.c, archive.c and tree.c. */
#ifndef FILES_LISTING_H
#define FILES_LISTING_H

#include "files/tree.h"

/* Adds the entries of the folder `root` to an empty tree. */
bool folder_list(struct tree *tree, const struct file *root, bool shallow, struct message *why);

/* Whether a file or folder of this name is left out of every tree. */
bool listing_ignores(struct span name);

/*
 * Whether a name in a folder marks that as a student's workspace, or as a Python environment.
 * An environment is left out of the tree, unless it is a workspace too or holds the whole tree.
 */
bool listing_marks_work(const char *name);
bool listing_marks_environment(const char *name);

void listing_refuse(struct tree *tree, struct file *file, struct message why);

/*
 * Sorts the entries and adds the folders that their paths imply. Of entries with one path the
 * last stays, unless others lie below that path, which makes it a folder.
 */
bool listing_finish(struct tree *tree, const char *name, size_t limit, struct message *why);

/* Drops the Python environments from a finished tree. */
void listing_drop_environments(struct tree *tree);

/* links.c: puts the target in the place of each link, where that is in the finished tree. */
bool links_resolve(struct tree *tree, const char *name, struct message *why);

/* The order of paths: bytewise, but with the slash lowest, so a folder's contents follow it. */
int listing_order(const char *a, const char *b);

/* Whether `path` lies below `folder`, which is not "". */
bool listing_is_below(const char *path, const char *folder);

#endif
