/*
 * What a review shows of a submission: its scripts and reports, and what identifies each output's
 * run and files. Every text is safe to show, and keeps its newlines and tabs.
 */
#ifndef CLASS_EXHIBITS_H
#define CLASS_EXHIBITS_H

#include "evidence/evidence.h"

struct exhibit {
	const char *label, *text;
	const char *note; /* why the text is missing or cut short; or "" */
};

typedef VEC(struct exhibit) exhibits;

struct exhibit_options {
	enum lang lang;
	const char *encoding; /* of files that are not UTF-8, or NULL */
};

/* These two allocate in the evidence's arena. */
exhibits exhibits_gather(struct evidence *evidence, const struct exhibit_options *options);
struct exhibit exhibit_of_file(struct evidence *evidence, const char *path,
                               const struct exhibit_options *options);

/* To bytes and back. What is unpacked points into the bytes. */
void exhibits_pack(struct buffer *out, const exhibits *all);
exhibits exhibits_unpack(struct arena *arena, struct span bytes);

#endif
