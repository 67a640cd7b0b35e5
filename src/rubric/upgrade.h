/* Keeps the meaning of rubrics that were written for an earlier release. */
#ifndef RUBRIC_UPGRADE_H
#define RUBRIC_UPGRADE_H

#include "rubric/field.h"

/*
 * Makes each `stage-answer` check, and each `quotes` check that repeats one, a use of a template in
 * the library spark-stages. Returns whether there was any, so that the library must be included.
 */
bool upgrade_stage_answers(struct loader *loader, struct yaml *root);

/*
 * In release 1.0, Parquet's dates and timestamps reached SQL as numbers. Notes each undeclared
 * column that the query takes for a number, so that it stays one: on a time's text, that would be
 * nonsense.
 */
void upgrade_note_arithmetic(struct loader *loader, const struct expansion *query);

#define UPGRADE_LIBRARY "spark-stages"

#endif
