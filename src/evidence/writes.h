/* Every write in a submission's logs, and which of the rubric's outputs each was aimed at. */
#ifndef EVIDENCE_WRITES_H
#define EVIDENCE_WRITES_H

#include "submission/output.h"

/* One query of an app, or one job that has no query. */
struct execution {
	const struct app *app;
	const struct query *query;
	const struct job *job;
};

typedef VEC(struct execution) executions;

/* When it began, in milliseconds since 1970. */
int64_t execution_start(struct execution execution);

/* How likely a folder is to be the workspace. Submissions move, also between steps. */
enum standing {
	STANDING_STRAY,    /* a folder inside the workspace, or one whose outputs aren't here */
	STANDING_POSSIBLE, /* some output here fits what was written to it */
	STANDING_LIKELY,   /* most outputs were written to it */
	STANDING_KNOWN,    /* the workspace is there now, or was when it was packed */
};

struct logged_write {
	struct execution execution;
	const struct write *write;
	int64_t ended;    /* or began, if it never ended */
	bool done;        /* it succeeded and wrote something: mode Ignore succeeds without */
	const char *path; /* below the workspace where it lies there, else absolute */
	const struct target *target; /* the output with which its path ends, or NULL */
	struct span folder;          /* above that output */
	enum standing standing;      /* of that folder */
	struct span events;          /* the folder to which its application's log went */
};

/* Oldest first. */
typedef VEC(struct logged_write) logged_writes;

/* `outputs` has one for each of the rubric's. */
logged_writes writes_list(struct arena *arena, const struct rubric *rubric,
                          const struct submission *submission, const struct output *outputs);

/* The write, and those before it whose files it added to, as far as `files` files take. */
executions writes_appended(struct arena *arena, const logged_writes *all,
                           const struct logged_write *newest, int64_t files);

/* Whether its application's event log went into that folder, rather than into the write's own. */
bool write_was_logged_in(const struct logged_write *write, struct span folder);

/* The output that the write made in the workspace, rather than in a stray folder; or NULL. */
static inline const struct target *write_target(const struct logged_write *write)
{
	return write->standing > STANDING_STRAY ? write->target : NULL;
}

#endif
