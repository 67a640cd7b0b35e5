/* One check being judged. It passes unless it records an error or waits. */
#ifndef GRADE_GRADING_H
#define GRADE_GRADING_H

#include "evidence/evidence.h"
#include "grade/mistake.h"
#include "result/result.h"
#include "rubric/field.h"

struct grading {
	struct lab *lab;
	struct evidence *evidence;
	struct arena *arena; /* for scratch, until this check is judged */
	const struct step *step;
	const struct target *output; /* the check's, or NULL */
	/* Behind that output; or without one, the step's newest app, which may have no query. */
	struct run run;                 /* always there for a kind that needs it */
	const struct chain_node *about; /* what a finding on the step's own output named, or NULL */
	bool choosing; /* among an output's runs, so its files need not be judged */
	struct result *result;
	struct check_result *verdict;
	struct message *broken; /* for a fault of the rubric's, which leaves no grade at all */
};

/* Those in force for the run, which must be there. */
static inline const struct settings *grading_settings(const struct grading *grading)
{
	return grading->run.query ? &grading->run.query->settings : &grading->run.app->settings;
}

/* Each records a finding about `file`, which may be NULL. */
void grading_error(struct grading *grading, const char *file, struct message message);
void grading_note(struct grading *grading, const char *file, struct message message);
void grading_flag(struct grading *grading, const char *file, struct message message);

/* Notes which application, and which query or job of it, the latest finding judged. */
void grading_cite(struct grading *grading, struct execution execution);

/* Skips the check, as there is nothing to judge until what the message says is done. */
void grading_wait(struct grading *grading, struct message message);

/* Leaves the check pending: it is settled after hand-in. */
void grading_defer(struct grading *grading, struct message message);

/*
 * Tries the mistakes in order and records each flag, up to the first other one that was made: that
 * is recorded as an error about `file`, or as what the check waits for. Any other outcome is the
 * caller's to deal with, and `why` explains MISTAKE_BROKEN. `found` may be NULL.
 */
enum mistake_outcome grading_try(struct grading *grading, const mistakes *list,
                                 const struct table *found, const char *file, struct message *why);

/* The same for an output's table, which is in the comparison's normal form. */
enum mistake_outcome grading_try_table(struct grading *grading, const mistakes *list,
                                       const struct comparison *comparison,
                                       const struct table *found, struct message *why);

/* Adds an answer to the latest finding. It is shown only to those who may see answers. */
void grading_contrast(struct grading *grading, const char *subject, const char *expected,
                      const char *found);

#endif
