/*
 * What pack records beside the files: the rubric and the data that the work was done against, and
 * where. It is a visible JSON file at the top of the workspace, so it survives unzipping.
 */
#ifndef SUBMISSION_MANIFEST_H
#define SUBMISSION_MANIFEST_H

#include "files/file.h"

#define MANIFEST_NAME "skewgrade-pack.json"

enum { MANIFEST_FORMAT = 1 };

struct manifest {
	int format; /* 0 if there is none; the rest is read only from MANIFEST_FORMAT */
	const char *rubric;
	uint64_t data_hash;
	const char *workspace; /* absolute, or NULL */
	const char *student;   /* on whose own data it was done; or NULL */
};

/* `file` may be NULL. A damaged manifest counts as none, as no check needs it. */
struct manifest manifest_read(struct arena *arena, const struct file *file);

void manifest_write(struct buffer *out, const struct manifest *manifest);

/* Whether the work, if it was packed, may be graded by this rubric on this data. */
bool manifest_fits(const struct manifest *manifest, const char *rubric, uint64_t data_hash,
                   struct message *why);

/* Whether the work, if it was packed, was done as this student; or, given NULL, as none. */
bool manifest_is_of(const struct manifest *manifest, const char *student, struct message *why);

#endif
