/* What an instructor's solved workspace shows without a rubric: its outputs, and who wrote them. */
#ifndef AUTHOR_SOLUTION_H
#define AUTHOR_SOLUTION_H

#include "evidence/writes.h"
#include "submission/submission.h"
#include "table/parts.h"

struct solved_output {
	const char *path; /* below the workspace */
	const struct app *app;
	const struct query *query; /* NULL if an RDD was saved */
	const struct write *write; /* NULL if the driver saved it */
	const struct settings *settings;
	int64_t written; /* when */
	struct parts parts;
	struct table table;     /* with names and types */
	struct message failure; /* why there is no table, or no message */
};

/* A file that holds one JSON object. */
struct solved_answer {
	const char *path;
	struct span text;
};

struct script {
	const char *path, *text;
};

struct solution {
	const struct submission *submission;
	const char *workspace;             /* where Spark ran */
	VEC(struct solved_output) outputs; /* in the order they were written */
	VEC(struct solved_answer) answers;
	VEC(struct script) scripts; /* notebooks too */
	strings loose_tables;       /* paths of rows to which the logs show no write */
};

/* The submission's logs must have been read. */
struct solution solution_find(struct arena *arena, const struct submission *submission);

/* Adds one of the loose tables as an output, which `maker` collected, or wrote elsewhere. */
void solution_add_saved(struct arena *arena, struct solution *solution, const char *path,
                        struct execution maker);

/* A script in which a string ends with this path's last name; or NULL. */
const struct script *solution_script_naming(const struct solution *solution, const char *name);

typedef VEC(const struct app *) app_list;

/* All apps, newest first, but before them those that the script behind this path names. */
app_list solution_likely_apps(struct arena *arena, const struct solution *solution,
                              const char *path);

#endif
