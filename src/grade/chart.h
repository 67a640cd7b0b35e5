/* The picture of a run: records for each task of its busiest stage. */
#ifndef GRADE_CHART_H
#define GRADE_CHART_H

#include "evidence/writes.h"
#include "result/result.h"

/* Adds none if the run read no shuffle, or if the log has only part of that stage. */
void chart_add(struct result *result, const struct step *step, struct run run);

#endif
