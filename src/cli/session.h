/* What the grading commands share: which rubric, which data, and which workspace. */
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/command.h"
#include "report/report.h"
#include "rubric/rubric.h"

/* Rows for a command's table of options. Its file includes messages/cli.def. */
#define RUBRIC_OPTION \
	{ \
		"rubric", "NAME|FILE", &M_HELP_RUBRIC_OPTION \
	}
#define DATA_OPTION \
	{ \
		"data", "DIR", &M_HELP_DATA \
	}
#define EVENTS_OPTION \
	{ \
		"events", "DIR", &M_HELP_EVENTS \
	}

struct session {
	const char *rubric_name; /* a built-in one's, or a path */
	struct rubric *rubric;   /* the caller frees it */
	const char *data;
	/* The operand; else the current folder if it looks like a workspace; else the rubric's. */
	const char *path;
};

/* What the options don't say comes from setup's marker in the workspace, then from the rubric. */
bool session_open(struct call *call, struct session *session, struct message *why);

/* False if the path is only the rubric's, for want of another, and nothing is there. */
bool session_has_workspace(const struct session *session, struct message *why);

/* Loads a built-in rubric or a file, with every kind of check. NULL on failure. */
struct rubric *session_load_rubric(const char *name, struct message *why);

/* Reads --seed and --student, which the command must have. */
struct own_data_options {
	int64_t seed;
	const char *student; /* as student_id gives it, or NULL */
};
bool session_own_data(struct call *call, struct own_data_options *options, struct message *why);

/* For standard output. */
struct report_style session_style(const struct call *call);

/* Says what could not be done on standard error, and also in `format` if that has a way to. */
enum status session_error(const struct call *call, const struct report_format *format,
                          struct message why);

#endif
