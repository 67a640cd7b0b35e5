/* Which operators of a chain did its main work, and which only prepared or arranged rows. */
#ifndef EVIDENCE_WORK_H
#define EVIDENCE_WORK_H

#include "evidence/chain.h"

/*
 * False below a broadcast or a shuffle join, where a node only prepares an input. A join of the
 * totals of earlier joins, as of counts to sums, is passed over, and is not outermost itself.
 */
bool work_is_outermost(const struct chain *chain, const struct chain_node *node);

/*
 * Sets `works` in the links that ran the main joins and windows. If there are none, it sets it in
 * those that ran an aggregate; or else in the write.
 */
void work_mark_links(struct chain *chain);

#endif
