/* For the table check: says how a wrong table differs, naming only what the student wrote. */
#ifndef CHECKS_DIFFERENCE_H
#define CHECKS_DIFFERENCE_H

#include "grade/grading.h"
#include "table/difference.h"

/* Records at least one finding: an error, or a note if the check has an error already. */
void difference_report(struct grading *grading, const struct comparison *comparison,
                       const struct table *expected, const struct table *found,
                       struct difference *difference, size_t key_columns);

/* The same where only the numbers of rows are known. */
void difference_report_count(struct grading *grading, int64_t expected, int64_t found);

#endif
