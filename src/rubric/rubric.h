/* A lab, as its rubric states it. Validated as it is loaded, and read-only from then on. */
#ifndef RUBRIC_RUBRIC_H
#define RUBRIC_RUBRIC_H

#include "base/points.h"
#include "data/source.h"

enum { RUBRIC_FORMAT = 1 };

struct kind;

/* A table that the rubric's SQL makes from the data. */
struct expected {
	const char *name;
	const char *query;
	size_t line;
	strings columns;
};

/* Something that can go wrong, how SQL can tell, and what to say then. */
struct mistake {
	const char *name;
	size_t line;
	const char *when;  /* it was made if the first value is true; the others fill the wording */
	const char *gives; /* or else: it was made if this is the student's table */
	struct wording wording;
	const strings *found; /* the columns of the student's table that it last compiled with */
};

typedef VEC(const struct mistake *) mistakes;

typedef VEC(const struct step *) step_list;

/* A path that a run must write. The submission's files at that path are a `struct output`. */
struct target {
	size_t index; /* among the rubric's */
	const char *path;
	const struct step *step; /* the first that names it; it has an app */
};

struct check {
	const struct kind *kind;
	const char *id;
	struct phrase title;
	const struct target *output; /* its own, or else the step's; may be NULL */
	int points;                  /* in hundredths, like every score */
	void *parameters;            /* the kind's own struct */
	step_list needs;             /* the steps that those name */
};

struct step {
	int number;
	const char *id;
	struct phrase title;
	const char *app;             /* the name that its application should have, or NULL */
	const struct target *output; /* what its checks judge by default, or NULL */
	struct phrase chart;         /* the label of its chart, if it has one */
	strings paths;               /* every file and folder that it names */
	VEC(struct check) checks;
	int max_score;
};

struct rubric {
	struct arena arena;
	const char *file; /* for messages */
	uint64_t hash;
	const char *name;
	struct phrase title;
	const char *workspace;
	const char *data_folder;
	VEC(struct source) sources;
	VEC(struct expected) expected;
	VEC(struct mistake) mistakes;
	mistakes unfit;  /* what the data must not be like */
	const char *app; /* for the steps that name none */
	VEC(struct step) steps;
	VEC(struct target) outputs; /* of all steps and checks, each once */
	int max_score;
	step_list charts_after; /* charts show numbers once these pass; if none, once all do */
};

/* `kinds` are the kinds of check that it may use, ended by NULL. Returns NULL on failure. */
struct rubric *rubric_load(const struct file *file, const struct kind *const *kinds,
                           struct message *why);

/* Whether some step names exactly this path. */
bool rubric_names_path(const struct rubric *rubric, const char *path);

/* Puts the rubric's file and this line before a message about it. */
struct message rubric_blame(const struct rubric *rubric, size_t line, const struct message *fault);

void rubric_free(struct rubric *rubric);

#endif
