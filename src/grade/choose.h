/* Where the logs leave open which run made an output, the student gets the benefit of the doubt. */
#ifndef GRADE_CHOOSE_H
#define GRADE_CHOOSE_H

#include "grade/grading.h"

/* For each output of `grading->step`, settles on the first run with which it earns most. */
void choose_runs(const struct grading *grading);

#endif
