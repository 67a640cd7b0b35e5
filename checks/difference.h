/* For the table check: says how a wrong table differs, naming only what the student wrote. */
#ifndef CHECKS_DIFFERENCE_H
#define CHECKS_DIFFERENCE_H

#include "grade/grading.h"

/* Records at least one finding: an error, or a note if a known mistake has been charged already. */
void difference_report(struct grading *grading, const struct table *expected,
                       const struct table *found, size_t key_columns);

#endif
