/*
 * A result's parts as plain text, for the formats that other programs show. Every string is valid
 * UTF-8 in the arena, with no control character but the newlines between a body's lines.
 */
#ifndef REPORT_DESCRIBE_H
#define REPORT_DESCRIBE_H

#include "result/result.h"

/* Zero-initialise, set `lang`, and free the arena. */
struct describer {
	enum lang lang;
	struct arena arena;
};

const char *describe_step_status(const struct step_result *step, enum lang lang);
const char *describe_check_status(const struct check_result *check, enum lang lang);

/* What to say of a result that has no next step. */
const char *describe_all_passed(const struct result *result, enum lang lang);

/* Whether to show a finding after the step's cause: not if it is the cause, or a repeat. */
bool describe_after_cause(const struct step_result *step, const struct finding *finding);

/*
 * Whether a platform must count the check as a failure. Platforms take a skip for a success, so
 * a skipped check fails too, unless its step passed without it.
 */
bool describe_as_failure(const struct step_result *step, const struct check_result *check);

/* The first of a check's errors, or else of its notes; NULL if it has no findings. */
const struct finding *describe_main_finding(const struct check_result *check);

/* One line each. */
const char *describe_phrase(struct describer *describer, const struct phrase *phrase);
const char *describe_message(struct describer *describer, const struct message *message);

/* The title and the score, out of a maximum that leaves out the pending points and says so. */
const char *describe_total(struct describer *describer, const struct result *result);

/* Bodies, which may be empty: a message and its hint; a check's findings; a step's, cause first. */
const char *describe_fault(struct describer *describer, const struct message *message);
const char *describe_check(struct describer *describer, const struct check_result *check);
const char *describe_step(struct describer *describer, const struct step_result *step);

#endif
