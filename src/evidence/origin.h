/* Finds the query that made each output. Without one, an output earns nothing. */
#ifndef EVIDENCE_ORIGIN_H
#define EVIDENCE_ORIGIN_H

#include "evidence/writes.h"
#include "submission/output.h"

struct origin {
	struct run run;         /* NULLs if there is none */
	struct message absence; /* why there is no run, or why it has left no files */
	struct message remark;  /* that the files are not those that the run wrote, or no message */
	bool copied;            /* the files are another output's, so the remark is an error */
	bool displaced;         /* the step's own app ran, but the run is another app's */
	bool attempted;         /* some app has had a go at the step */
	const struct app *busy; /* the step's latest app, if it has not ended: running, or killed */
};

/* One for each of the rubric's outputs. `outputs` has one for each, too. */
struct origin *origins_find(struct arena *arena, const struct rubric *rubric,
                            const struct submission *submission, const struct output *outputs);

#endif
