/*
 * Every path that a grading looked at, and how it was then. A folder's stamp tells of entries that
 * come and go, so finding out whether anything has changed takes no listing.
 */
#ifndef WATCH_SNAPSHOT_H
#define WATCH_SNAPSHOT_H

#include "files/tree.h"

struct mark {
	const char *path; /* absolute */
	uint64_t stamp;   /* 0 if nothing was there */
	bool holds_own; /* the status file is in this folder, so its stamp is of its names alone */
	bool watched;   /* events are worth asking for */
};

typedef VEC(struct mark) marks;

struct snapshot {
	struct arena arena;
	const char *home;     /* what relative paths start from */
	const char *own_name; /* of the status file, which is no news; or NULL */
	uint64_t own_stamp, own_folder_stamp;
	marks hot;
	marks cold; /* not expected to change, and perhaps thousands */
	size_t next_cold;
	uint64_t digest; /* of all the marks */
};

/* Starts afresh, after zero-initialising or any use. Borrows both paths; `own` may be NULL. */
void snapshot_begin(struct snapshot *snapshot, const char *home, const char *own);

/* Marks one path as it is now; it need not exist. Returns what is there, zeroed if nothing. */
struct file snapshot_add(struct snapshot *snapshot, const char *path);

/* Marks the entries as they were listed. `cold` has a flag for each, or is NULL. */
void snapshot_add_tree(struct snapshot *snapshot, const struct tree *tree, const bool *cold);

/* Looks at every hot mark, and at the next few cold ones. */
bool snapshot_changed(struct snapshot *snapshot);

/* The stamp of what is at the path, or 0. */
uint64_t snapshot_stamp(const char *path);

void snapshot_free(struct snapshot *snapshot);

#endif
