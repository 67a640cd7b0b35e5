/* What the student's scripts and plans say, where an output alone can be read in two ways. */
#ifndef CHECKS_PROGRAM_H
#define CHECKS_PROGRAM_H

#include "grade/grading.h"

/* The lines of the scripts, and the operators of the run's plans, in one column. */
struct table program_text(struct arena *arena, const struct grading *grading);

/*
 * Whether the work names doubles or floats, and no decimal. Its amounts then have rounding errors,
 * even if they were rounded to cents afterwards.
 */
bool program_uses_doubles(const struct grading *grading);

#endif
