/*
 * Every path that a grading read, with its stamp: a hash of its inode, size and times. A folder's
 * stamp changes when a file is added or removed, so detecting a change needs only stat().
 */
#ifndef WATCH_SNAPSHOT_H
#define WATCH_SNAPSHOT_H

#include "files/tree.h"

struct snapshot_entry {
	const char *path;  /* absolute */
	uint64_t stamp;    /* 0 if nothing was there */
	bool holds_status; /* the status file's folder, stamped by the names in it */
	bool watched;      /* to be watched for file events */
};

typedef VEC(struct snapshot_entry) snapshot_entries;

struct snapshot {
	struct arena arena;
	const char *home;        /* what relative paths start from */
	const char *status_name; /* the status file, whose changes are ignored; or NULL */
	uint64_t status_stamp, status_folder_stamp;
	snapshot_entries hot;  /* looked at in every sweep */
	snapshot_entries cold; /* old logs, perhaps thousands: only a few in each sweep */
	size_t next_cold;
	uint64_t digest; /* of all the entries */
};

/* Empties a snapshot, new and zeroed or used. Borrows both paths; `status_file` may be NULL. */
void snapshot_begin(struct snapshot *snapshot, const char *home, const char *status_file);

/* Records one path as it is now; it need not exist. Returns what is there, zeroed if nothing. */
struct file snapshot_add(struct snapshot *snapshot, const char *path);

/* Records the entries as they were listed. `cold` has a flag for each, or is NULL. */
void snapshot_add_tree(struct snapshot *snapshot, const struct tree *tree, const bool *cold);

/* Looks at every hot entry, and at the next few cold ones. */
bool snapshot_changed(struct snapshot *snapshot);

/* The stamp of what is at the path, or 0. */
uint64_t snapshot_stamp(const char *path);

void snapshot_free(struct snapshot *snapshot);

#endif
