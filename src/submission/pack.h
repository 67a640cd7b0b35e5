/* The zip that a student hands in: the workspace, the logs that its grade rests on, a manifest. */
#ifndef SUBMISSION_PACK_H
#define SUBMISSION_PACK_H

#include "result/result.h"
#include "submission/submission.h"

/* Zero-initialise, fill in `sources`, and free with pack_free. */
struct pack {
	struct arena arena;
	VEC(const struct app *) sources; /* those through which rows reached an output */
	struct buffer zip;
	size_t files, logs;
	size_t other_logs;        /* left out, as the grade does not rest on them */
	VEC(struct message) left; /* why each unreadable, secret or unrelated file was left out */
	bool shared_folder; /* it serves more than this lab, so only the lab's files went in */
};

/*
 * Makes the zip in memory. `result` is the grade of the submission, whose data is in `data`. Fails
 * for a folder that is more than a workspace, such as a home folder.
 */
bool pack_make(struct pack *pack, const struct rubric *rubric, const struct submission *submission,
               const struct result *result, const char *data, struct message *why);

void pack_free(struct pack *pack);

#endif
