/* From what the checks gave to the score of record. */
#ifndef CLASS_SCORING_H
#define CLASS_SCORING_H

#include "class/late.h"

/*
 * Applies one student's marks and overrides of steps, the late penalty, `adjust` rows and a floor
 * of 0, in that order, and records each in the result. A total replaces the last three. Returns the
 * penalty that was taken.
 */
int scoring_apply(struct result *result, struct override_range overrides,
                  const struct penalty *penalty, enum lang lang);

#endif
