/* What the parts of `rubric draft` share: its state, and how it writes YAML. */
#ifndef AUTHOR_DRAFTER_H
#define AUTHOR_DRAFTER_H

#include "author/draft.h"
#include "author/solution.h"

enum { STEP_INDENT = 2, CHECK_INDENT = 6, KEY_INDENT = 8 };

struct draft_step {
	const char *id, *yaml;
	struct message unused; /* why it is only a comment, or no message */
	struct message remark; /* why a part of it is, or no message */
};

struct drafter {
	struct arena arena;
	const struct draft_request *request;
	struct solution solution;
	const char *to_solution; /* its path from the rubric's folder */
	struct buffer out;       /* the part being written */
	strings ids;             /* that steps have taken */
	VEC(struct draft_step) steps;
};

/* As a YAML scalar that also stands inside brackets or braces. */
const char *drafter_quote(struct drafter *drafter, const char *text);

/* Writes each line, or the message's words, after a `#`. */
void drafter_comment_out(struct drafter *drafter, int indent, struct span lines);
void drafter_comment(struct drafter *drafter, int indent, struct message message);

/* Returns what has been written, and starts anew. */
const char *drafter_take(struct drafter *drafter);

/* A name for the file at `path` that is not yet among `taken`, to which it is added. */
const char *drafter_name(struct drafter *drafter, const char *path, strings *taken);

/*
 * Writes the table's columns and types under `key`. With `lenient`, widths and precisions are left
 * open, and so are columns of no one type.
 */
void drafter_types(struct drafter *drafter, int indent, const char *key, const struct table *table,
                   bool lenient);

/* draft-steps.c: a step is what is written between these two. It is named after `path`. */
void drafter_begin_step(struct drafter *drafter, const char *path);
struct draft_step *drafter_end_step(struct drafter *drafter);

/* Adds a step for each of the solution's outputs, JSON answers and reports. */
void drafter_add_steps(struct drafter *drafter);

/* draft-answers.c */
void drafter_add_answer_step(struct drafter *drafter, const struct solved_answer *answer);

#endif
