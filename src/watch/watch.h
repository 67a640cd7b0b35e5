/* The daemon: keeps a verdict in step with the files until it is told to stop. */
#ifndef WATCH_WATCH_H
#define WATCH_WATCH_H

#include "report/report.h"
#include "rubric/rubric.h"

/* What a fresh `check` would grade. Whatever is not known yet is NULL. */
struct watch_target {
	const char *rubric_file; /* NULL for a built-in one too */
	struct rubric *rubric;   /* the daemon frees it */
	const char *data;
	const char *path;
};

struct watch_options {
	/* Called on another thread before each grading. Fills in what it can, even on failure. */
	bool (*locate)(const void *context, struct arena *arena, struct watch_target *target,
	               struct message *why);
	const void *context;
	bool guesses_path; /* by what is in the current folder */
	const char *events;
	const char *status_file;
	int quiet_seconds;
	bool poll;
	bool json;
	struct report_style style;
};

/* Returns false if standard output fails. */
bool watch_run(const struct watch_options *options, struct message *why);

#endif
