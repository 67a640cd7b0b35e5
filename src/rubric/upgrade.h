/* Rewrites the checks of stored rubrics that a more general form has replaced. */
#ifndef RUBRIC_UPGRADE_H
#define RUBRIC_UPGRADE_H

#include "rubric/field.h"

/*
 * Makes each `stage-answer` check, and each `quotes` check that repeats one, a use of a template in
 * the library spark-stages. Returns whether there was any, so that the library must be included.
 */
bool upgrade_stage_answers(struct loader *loader, struct yaml *root);

#define UPGRADE_LIBRARY "spark-stages"

#endif
