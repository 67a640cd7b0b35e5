/*
 * What a review shows of a submission: its scripts and reports, and what identifies each output's
 * run and files. Every text is safe to show, and keeps its newlines and tabs.
 */
#ifndef CLASS_EXCERPTS_H
#define CLASS_EXCERPTS_H

#include "evidence/evidence.h"

struct excerpt {
	const char *label, *text;
	const char *note; /* why the text is missing or cut short; or "" */
};

typedef VEC(struct excerpt) excerpts;

struct excerpt_options {
	enum lang lang;
	const char *encoding; /* of files that are not UTF-8, or NULL */
};

/* These two allocate in the evidence's arena. */
excerpts excerpts_gather(struct evidence *evidence, const struct excerpt_options *options);
struct excerpt excerpt_of_file(struct evidence *evidence, const char *path,
                               const struct excerpt_options *options);

/* To bytes and back. What is unpacked points into the bytes. */
void excerpts_pack(struct buffer *out, const excerpts *all);
excerpts excerpts_unpack(struct arena *arena, struct span bytes);

#endif
