/* The name=value folders in which partitionBy puts files. */
#ifndef TABLE_PARTITION_H
#define TABLE_PARTITION_H

#include "files/tree.h"
#include "table/value.h"

struct partition {
	const char *name;
	struct value value; /* text, or null */
};

typedef VEC(struct partition) partition_list;

/* Those among the folders of a file's path, outermost first. Spark's %XX escapes are undone. */
partition_list partitions_of(struct arena *arena, const char *path);

typedef VEC(const struct file *) file_list;

/*
 * The files that Spark would read as a table, in order of path: those directly in the folder or
 * in name=value folders, unless their names start with "_". "" is the tree's root.
 */
file_list partition_files(struct arena *arena, const struct tree *tree, const char *folder);

/* The same for a folder on disk, or else the one file there. Their paths start with `path`. */
bool partition_files_at(struct arena *arena, const char *path, file_list *files,
                        struct message *why);

#endif
