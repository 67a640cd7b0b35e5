/* Tells what a scan of files read: the data, another step's output, or what earlier writes made. */
#ifndef EVIDENCE_INPUTS_H
#define EVIDENCE_INPUTS_H

#include "evidence/chain.h"

/* What the log says of a scan. A figure may be NOT_LOGGED. */
struct file_read {
	strings paths;
	bool abridged;     /* Spark left some paths out, or cut the last one short */
	const char *scope; /* of the RDD that read them, as in "Scan csv"; NULL for a plan's scan */
	int64_t files, bytes, rows;
	int64_t time; /* when its query began */
};

/* Returns the writes that made the files. If there are none, says in `leaf` what they are. */
executions inputs_find(struct tracer *tracer, const struct step *step, const struct file_read *read,
                       struct chain_node *leaf);

#endif
