/* One student's files, and the event logs that count for them. */
#ifndef SUBMISSION_SUBMISSION_H
#define SUBMISSION_SUBMISSION_H

#include "rubric/rubric.h"
#include "spark/log.h"
#include "submission/manifest.h"

struct submission {
	struct arena arena;
	struct tree *tree;
	const char *root;  /* the workspace in the tree: "", or a wrapping folder and a slash */
	const char *place; /* the workspace's absolute path where Spark ran, if that is known */
	size_t named;      /* how many of the rubric's paths it has */
	struct manifest manifest;
	strings searched;             /* the folders outside the tree in which logs count */
	VEC(struct tree *) log_trees; /* those of them that exist; and archives of logs */
	logs logs;
	struct app **read_logs;       /* one for each log, once they are read */
	VEC(const struct app *) apps; /* oldest first; of two copies, only the fuller */
};

/*
 * Lists a folder or an archive, and finds its logs: inside it, in `events` unless that is NULL,
 * and for a live workspace where this machine's Spark puts them. Returns NULL on failure.
 */
struct submission *submission_open(const struct rubric *rubric, const char *path,
                                   const char *events, struct message *why);

/* The same for a tree, which it takes over even on failure. Only logs inside it count. */
struct submission *submission_of_tree(const struct rubric *rubric, struct tree *tree,
                                      struct message *why);

/* Sets `place`, given the folder on disk that the tree lists. */
void submission_locate(struct submission *submission, const char *folder);

/*
 * Fills in `apps`. Logs that are unchanged since `earlier`, which may be NULL, are taken from it.
 */
void submission_read_logs(struct submission *submission, struct submission *earlier);

/* Whether the folder, which may be NULL, is the rubric's own workspace or one made by setup. */
bool submission_is_live(const struct rubric *rubric, const char *folder);

/* By its suffix. A notebook is not one. */
bool submission_is_script(const char *path);

/* Whether anything lies at the path of one of the rubric's outputs. */
bool submission_has_output(const struct submission *submission, const struct rubric *rubric);

/* The entry at this path below the workspace, or NULL. */
const struct file *submission_find(const struct submission *submission, const char *path);

/* An entry's path below the workspace, or in the tree if it lies outside. */
const char *submission_path(const struct submission *submission, const struct file *file);

void submission_free(struct submission *submission);

#endif
