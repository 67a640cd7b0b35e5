/* The picture of a run: the records that each task of one stage read from shuffles. */
#ifndef GRADE_CHART_H
#define GRADE_CHART_H

#include "evidence/chain.h"
#include "result/result.h"

/*
 * The stage is the busiest that read a shuffle of the chain; or of the subtree at `about`, the
 * node that a finding is about, if that is not NULL and has one. Adds no chart if there is no such
 * stage, or if the log has only part of it.
 */
void chart_add(struct result *result, const struct step *step, const struct chain *chain,
               const struct chain_node *about);

#endif
