/* The table of kinds of check. A check looks at evidence and records findings; it never prints. */
#ifndef CHECKS_KINDS_H
#define CHECKS_KINDS_H

#include "grade/grading.h"

/* Those that local.mk lists; ended by NULL. */
extern const struct kind *const kinds[];

extern const struct kind table_kind, stage_answer_kind;

/* The parameters of the step's first check of this kind, or NULL. */
const void *kind_parameters(const struct kind *kind, const struct step *step);

#endif
