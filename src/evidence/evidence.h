/* All that is known of one submission. Each piece is read at most once, and freed with the rest. */
#ifndef EVIDENCE_EVIDENCE_H
#define EVIDENCE_EVIDENCE_H

#include "evidence/origin.h"

struct evidence {
	struct arena arena;
	const struct rubric *rubric;
	const struct submission *submission;
	struct output *outputs; /* these two have one for each of the rubric's outputs */
	struct origin *origins;
	struct tracer *tracer;
	VEC(struct memo) memos;
};

/* Borrows both. The submission's logs must have been read. */
struct evidence *evidence_gather(const struct rubric *rubric, const struct submission *submission);
void evidence_free(struct evidence *evidence);

static inline const struct output *evidence_output(const struct evidence *evidence,
                                                   const struct target *target)
{
	return &evidence->outputs[target->index];
}

static inline const struct origin *evidence_origin(const struct evidence *evidence,
                                                   const struct target *target)
{
	return &evidence->origins[target->index];
}

/* The run that made the output; or without an output, the newest of the step's app, if any. */
struct run evidence_run(const struct evidence *evidence, const struct step *step,
                        const struct target *output);

/* Whether some run that may have made an output rests on this app's log. */
bool evidence_rests_on(const struct evidence *evidence, const struct app *app);

/* Why a log inside the submission could not be opened, if we may not read one; else NULL. */
const struct message *evidence_inaccessible_log(const struct evidence *evidence);

/* What `make` returns for this subject. It is called only the first time that it is asked for. */
typedef const void *evidence_maker(struct evidence *evidence, const void *subject, void *context);
const void *evidence_once(struct evidence *evidence, evidence_maker *make, const void *subject,
                          void *context);

/* The regular file at this path in the workspace; or NULL, saying what is there instead. */
const struct file *evidence_file(struct evidence *evidence, const char *path, struct message *why);

#endif
