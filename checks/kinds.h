/* The table of kinds of check. A check looks at evidence and records findings; it never prints. */
#ifndef CHECKS_KINDS_H
#define CHECKS_KINDS_H

#include "grade/grading.h"

/* Those that local.mk lists; ended by NULL. */
extern const struct kind *const kinds[];

extern const struct kind table_kind, answer_kind;

extern const struct kind method_kind, manual_kind, hidden_kind;

/* Judges the graded run by these mistakes and rules, and records the first fault. */
bool method_passes(struct grading *grading, const mistakes *rules);

/* The paths that a person looks at to mark this check; NULL unless it is of the kind `manual`. */
const strings *manual_files(const struct check *check);

/* The parameters of the step's first check of this kind, or NULL. */
const void *kind_parameters(const struct kind *kind, const struct step *step);

#endif
