/* Finds the run that made each output. Without one, an output earns nothing. */
#ifndef EVIDENCE_ORIGIN_H
#define EVIDENCE_ORIGIN_H

#include "evidence/writes.h"

struct chain;
struct tracer;

/* The query or job that wrote an output, or that gave the driver the rows for it. */
struct run {
	const struct app *app;
	const struct query *query;
	const struct job *job; /* if it is no query */
	struct chain *chain;   /* NULL for the run of a step that has no output */
	/* Its folder, if that is less likely the workspace than another run's. */
	const char *elsewhere;
};

struct origin {
	VEC(struct run) runs; /* that may have made it, likeliest first; grading picks among them */
	struct run run;       /* the one that is judged; NULLs if there is none */
	struct message absence; /* why there is no run, or why it has left no files */
	struct message remark;  /* that the files are not those that the run wrote, or no message */
	bool copied;            /* the files are another output's, so the remark is an error */
	bool size_differs;      /* from what the run wrote, and not just by line ends */
	bool displaced;         /* the step's own app ran, but the run is another app's */
	bool attempted;         /* some app has had a go at the step */
	const struct app *busy; /* the step's latest app, if it has not ended: running, or killed */
};

/* One for each of the rubric's outputs. `outputs` has one for each, too. */
struct origin *origins_find(struct tracer *tracer, const struct submission *submission,
                            const struct output *outputs);

/* Whether the name is the wanted one, but for a slip in its case or punctuation. */
bool app_name_matches(const char *name, const char *wanted);

#endif
