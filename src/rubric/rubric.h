/* A lab, as its rubric states it. Validated as it is loaded; after that only its caches change. */
#ifndef RUBRIC_RUBRIC_H
#define RUBRIC_RUBRIC_H

#include "base/points.h"
#include "data/source.h"
#include "rubric/expected.h"
#include "rubric/yaml.h"

enum { RUBRIC_FORMAT = 1 };

struct builtin_table;
struct kind;

/* What `:name` stands for in SQL, and `{name}` in a wording. */
struct argument {
	const char *name, *sql, *text;
	bool is_file; /* a student's, which must be there */
};

typedef VEC(struct argument) arguments;

enum mistake_effect {
	MISTAKE_FAILS,
	MISTAKE_FLAGS, /* it costs nothing, and only the instructor is told */
	MISTAKE_WAITS, /* the check is skipped */
};

/* One use of a mistake or a rule: how SQL can tell that something went wrong, and what to say. */
struct mistake {
	const char *name;
	size_t index;             /* among the rubric's */
	const struct yaml *use;   /* the item that lists it */
	strings tables;           /* that its queries read */
	const struct yaml *place; /* of its query */
	const char *when;  /* it was made if the first value is true; the others fill the wording */
	const char *gives; /* or else: it was made if this is the student's table */
	const char *only_if; /* or NULL: it is tried only if this is true */
	bool required;       /* it is a rule, and so is broken unless `when` is true */
	enum mistake_effect effect;
	struct wording wording;
	strings parameters; /* of the wording: each is a column of `when`, or else an argument */
	arguments arguments;
};

typedef VEC(const struct mistake *) mistakes;

typedef VEC(const struct step *) step_list;

/* A path that a run must write. The submission's files at that path are a `struct output`. */
struct target {
	size_t index; /* among the rubric's */
	const char *path;
	const struct step *step;  /* the first that names it; it has an app */
	const char *table;        /* the expected table that it should hold, or NULL */
	enum table_format format; /* of that table */
	bool arranged;     /* the order of its rows or the number of its files is asked for */
	strings made_from; /* in a students' copy: the full rubric's rubric_data_behind */
	const char *key;   /* and its rubric_output_key */
};

struct check {
	const struct kind *kind;
	const char *id;
	struct phrase title;
	const struct target *output; /* its own, or else the step's; may be NULL */
	int points;                  /* in hundredths, like every score */
	bool needs_run;              /* its output's, or else one of the step's app */
	bool judges_values;          /* it compares its output with an expected table */
	bool stands_for_run;         /* in a copy: it replaces a hidden check that needs a run */
	bool hidden;                 /* the students' copy has only its title and points */
	strings tables_read;         /* by its SQL */
	const struct yaml *source;   /* as it is written, with its template filled in */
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
	const char *file;        /* for messages */
	const struct yaml *root; /* as it is written, with what it includes */
	strings included;        /* paths of its expected files, and of included ones on disk */
	uint64_t hash;           /* of its text and of those files */
	const char *copy_of;     /* in a students' copy, the hash of the full rubric; else NULL */
	const char *data_hash;   /* in a copy with digests, of the data that they fit; else NULL */
	const char *name;
	struct phrase title;
	const char *workspace;
	const char *data_folder;
	VEC(struct source) sources;
	VEC(struct expected) expected;
	VEC(struct expected_use) expected_uses;
	mistakes mistakes; /* each use of a mistake or a rule */
	struct query_cache *query_cache;
	strings tables_read; /* by any of its SQL */
	mistakes unfit;      /* what the data must not be like */
	const char *app;     /* for the steps that name none */
	bool any_source;     /* a write counts even if its rows can't be traced to the data */
	VEC(struct step) steps;
	VEC(struct target) outputs; /* of all steps and checks, each once */
	int max_score;
	step_list charts_after; /* charts show numbers once these pass; if none, once all do */
};

/* It may use these kinds of check and these tables, each ended by NULL. NULL on failure. */
struct rubric *rubric_load(const struct file *file, const struct kind *const *kinds,
                           const struct builtin_table *const *tables, struct message *why);

typedef VEC(struct message) faults;

/*
 * The same, but appends every fault to `found`, and looks for more: those in what no check uses,
 * and likely slips. Returns the rubric if it could grade all the same.
 */
struct rubric *rubric_lint(const struct file *file, const struct kind *const *kinds,
                           const struct builtin_table *const *tables, struct arena *arena,
                           faults *found);

/* The files that the rubric at this path reads or tries to, even if it is faulty. */
strings rubric_included(const char *path, const struct kind *const *kinds,
                        const struct builtin_table *const *tables, struct arena *arena);

/* The member with this name of a top-level map such as `mistakes`, or NULL. */
const struct yaml *rubric_definition(const struct rubric *rubric, const char *section,
                                     const char *name);

/* Whether it has a table of data or an expected one with this name. */
bool rubric_has_table(const struct rubric *rubric, const char *name);

/* The view with this name, whose text is its SQL; NULL if there is none or a table hides it. */
const struct yaml *rubric_view(const struct rubric *rubric, const char *name);

/* The names of the tables of data from which the output's expected table is made. */
strings rubric_data_behind(struct arena *arena, const struct rubric *rubric,
                           const struct target *target);

/* The first column of the output's expected table if data is rolled up by it; else NULL. */
const char *rubric_output_key(const struct rubric *rubric, const struct target *target);

/* Whether some step names exactly this path. */
bool rubric_names_path(const struct rubric *rubric, const char *path);

/* Puts the rubric's file and this line before a message about it. */
struct message rubric_blame(const struct rubric *rubric, size_t line, const struct message *fault);

void rubric_free(struct rubric *rubric);

#endif
