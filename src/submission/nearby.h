/* Looks for what a student meant by a file that is missing. */
#ifndef SUBMISSION_NEARBY_H
#define SUBMISSION_NEARBY_H

#include "submission/submission.h"

/*
 * Whether something explains why nothing is at `path`: a near miss in name or place, or a folder
 * on the way that can't be entered. If so, `why` says it.
 */
bool nearby_explain(const struct rubric *rubric, const struct submission *submission,
                    const char *path, struct message *why);

#endif
