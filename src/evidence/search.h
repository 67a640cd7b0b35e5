/* The state of the search for one output's run. For origin.c and absence.c alone. */
#ifndef EVIDENCE_SEARCH_H
#define EVIDENCE_SEARCH_H

#include "evidence/chain.h"
#include "evidence/origin.h"

struct run_search {
	struct tracer *tracer;
	const struct submission *submission;
	const struct target *target;
	const struct output *output;
	struct origin *origin;
	VEC(const struct app *) apps;      /* those named for the step, oldest first */
	const struct logged_write *write;  /* that put the files there, or NULL */
	const struct logged_write *latest; /* the newest that was aimed there, done or not */
	const struct target *original;     /* the output whose part files these are copies of */
	const struct target *rewritten;    /* the output that `write` only read and wrote again */
};

/* Why the output has no run, or no files. */
struct message absence_explain(const struct run_search *search);

#endif
