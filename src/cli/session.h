/* What the grading commands share: which rubric, which data, and which workspace. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/command.h"
#include "rubric/rubric.h"

/* Rows for a command's table of options. Its file includes messages/cli.def. */
/* clang-format off */
#define RUBRIC_OPTION {"rubric", "NAME|FILE", &M_HELP_RUBRIC_OPTION}
#define DATA_OPTION {"data", "DIR", &M_HELP_DATA}
#define EVENTS_OPTION {"events", "DIR", &M_HELP_EVENTS}
/* clang-format on */

struct session {
	const char *rubric_name; /* a built-in one's, or a path */
	struct rubric *rubric;   /* the caller frees it */
	const char *data;
	/* The operand; else the current folder if it looks like a workspace; else the rubric's. */
	const char *path;
};

/*
 * Reads --rubric and --data. What they don't say comes from the marker that setup left in the
 * workspace, and then from the rubric.
 */
bool session_open(struct call *call, struct session *session, struct message *why);

/* False if the path fell back to the rubric's workspace, and that does not exist. */
bool session_has_workspace(const struct session *session, struct message *why);

/* Loads a built-in rubric or a file, with every kind of check. NULL on failure. */
struct rubric *session_load_rubric(const char *name, struct message *why);

struct own_data_options {
	int64_t seed;
	const char *student; /* as student_id gives it, or NULL */
};
/* Reads --seed and --student, which the command must have. */
bool session_own_data(struct call *call, struct own_data_options *options, struct message *why);

#endif
