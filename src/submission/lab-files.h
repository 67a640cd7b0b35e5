/* Picks a lab's own files out of a folder that serves other purposes too. */
#ifndef SUBMISSION_LAB_FILES_H
#define SUBMISSION_LAB_FILES_H

#include "submission/submission.h"

/*
 * A flag for each entry of the submission's tree. The lab's files are those at the rubric's paths
 * or beside its outputs; the logs; the scripts that name one of its applications or outputs, or
 * that lie at the top and use Spark; whatever all these mention by name or import, and so on; and
 * the folders above.
 */
bool *lab_files_find(struct arena *arena, const struct rubric *rubric,
                     const struct submission *submission);

#endif
