/*
 * No log shows rows passing through the driver. Where a chain's rows came from there, any earlier
 * collect that read the step's data and gave enough rows may be their source; and so may
 * several together, each with a part of the table.
 */
#ifndef EVIDENCE_COLLECTS_H
#define EVIDENCE_COLLECTS_H

#include "evidence/chain.h"

typedef VEC(struct chain *) chains;

struct collect_search {
	const struct target *target;
	struct chain_request request; /* with no feeds */
	const struct app *app;
	int64_t since, until; /* when the collect may have begun */
	int64_t rows;         /* of the output */
};

/*
 * The chains that may have made the output, likeliest first; none if its rows can't have come
 * from the step's data.
 */
chains collects_trace(struct tracer *tracer, const struct collect_search *search);

/* The output of another step that the chain only reads and writes again, or NULL. */
const struct target *chain_copies(const struct chain *chain, const struct target *target);

#endif
