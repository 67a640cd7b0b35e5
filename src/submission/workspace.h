/*
 * A live workspace is one where Spark runs: the rubric's own path, or one that setup made. Only
 * there do the machine's own event logs count. Setup leaves a marker, which names the workspace's
 * path, so that a copy elsewhere is not live.
 */
#ifndef SUBMISSION_WORKSPACE_H
#define SUBMISSION_WORKSPACE_H

#include "base/arena.h"
#include "result/message.h"

#define WORKSPACE_MARKER ".skewgrade"

struct workspace {
	const char *path;   /* absolute, without links */
	const char *rubric; /* what setup was given */
	const char *data;
	const char *student; /* whose own data that is; or NULL */
};

/* Whether setup made this folder, where it is now; if so, what it chose. */
bool workspace_read(struct arena *arena, const char *folder, struct workspace *workspace);

/*
 * The student that the folder was set up for, even if it has been moved or copied since; or NULL.
 */
const char *workspace_student(struct arena *arena, const char *folder);

bool workspace_mark(const struct workspace *workspace, struct message *why);

/* The absolute path without links, or NULL if there is no such file. */
const char *workspace_resolve(struct arena *arena, const char *path);

#endif
