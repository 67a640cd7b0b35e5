/* One check being judged. It passes unless it records an error or waits. */
#ifndef GRADE_TRIAL_H
#define GRADE_TRIAL_H

#include "evidence/evidence.h"
#include "grade/mistake.h"
#include "result/result.h"
#include "rubric/field.h"

struct trial {
	struct evidence *evidence;
	struct arena *arena; /* for scratch, until this check is judged */
	const struct step *step;
	struct run run; /* behind the step's output; always there for a kind that needs it */
	struct result *result;
	struct check_result *verdict;
	struct message *broken; /* for a fault of the rubric's, which leaves no grade at all */
};

/* Each records a finding about `file`, which may be NULL. */
void trial_error(struct trial *trial, const char *file, struct message message);
void trial_note(struct trial *trial, const char *file, struct message message);

/* Skips the check, as there is nothing to judge until what the message says is done. */
void trial_wait(struct trial *trial, struct message message);

/* Adds an answer to the latest finding. It is shown only to those who may see answers. */
void trial_contrast(struct trial *trial, const char *subject, const char *expected,
                    const char *found);

#endif
