/*
 * How YAML becomes structs. Each map in a rubric has a table of fields, which says what keys it
 * may have, how each is read and where it goes. A kind of check is such a table and a function.
 */
#ifndef RUBRIC_FIELD_H
#define RUBRIC_FIELD_H

#include "rubric/builtin.h"
#include "rubric/query.h"

struct loader {
	struct rubric *rubric; /* as far as it has been read */
	struct arena *arena;
	const struct kind *const *kinds;
	const struct builtin_table *const *tables;
	struct sql *sql;      /* the tables so far, empty, to compile queries against */
	const strings *found; /* the columns of the table `found` among them, if it is */
	struct step *step;    /* the one being read */
	struct check *check;  /* the one whose parameters are being read, or NULL */
	arguments arguments;  /* that the check's kind gives to each of its queries from now on */
	bool linting;
	faults faults;   /* so far; loading goes on after one, to find the rest */
	size_t warnings; /* how many of them are no bar to grading */
};

/* Stores the node's value at `target`, whose type the reader's comment gives, or rejects it. */
typedef bool field_reader(struct loader *loader, const struct yaml *node, void *target);

enum presence { OPTIONAL, REQUIRED };

/* A table of these ends with a zeroed one. They are read in its order, whatever the file's. */
struct field {
	const char *key;
	field_reader *read; /* NULL for a key that is read elsewhere */
	size_t offset;
	enum presence presence;
};

struct grading;

struct kind {
	const char *name;
	const struct wording *title;
	const struct field *fields;
	size_t size;    /* of the struct that they fill */
	bool needs_run; /* it is judged only if the run is found: its output's, or else its app's */
	bool needs_output;
	/* Unless it is NULL, looks at the check as a whole once its fields are read. */
	field_reader *finish;
	void (*grade)(struct grading *grading, const void *parameters);
	/* Unless it is NULL, gives `skewgrade sql` the table that its mistakes see as `found`. */
	bool (*read_found)(struct grading *grading, const void *parameters, struct table *found,
	                   struct message *why);
};

/* Adds a fault at the node's line, unless it is there already or follows from an earlier one. */
void loader_record(struct loader *loader, const struct yaml *node, const struct message *fault);

/* For a likely slip, which lint reports but which does not stop a rubric from grading. */
void loader_warn(struct loader *loader, const struct yaml *node, struct message fault);

/* For `return REJECT(loader, node, ID, strings...)`: blames the node's line. */
#define REJECT(loader, node, ...) loader_reject(loader, node, MESSAGE(__VA_ARGS__))
static inline bool loader_reject(struct loader *loader, const struct yaml *node,
                                 struct message fault)
{
	loader_record(loader, node, &fault);
	return false;
}

/* Whether there has been a fault that is more than a warning. */
static inline bool loader_has_failed(const struct loader *loader)
{
	return loader->faults.count > loader->warnings;
}

static inline bool loader_is_builtin(const struct yaml *node)
{
	return node->file && builtin_exists(node->file);
}

bool expect_type(struct loader *loader, const struct yaml *node, enum yaml_type type);

/* Refuses a key that is in neither table, of which the second may be NULL. */
bool expect_keys(struct loader *loader, const struct yaml *map, const struct field *fields,
                 const struct field *more);

/* Goes on after a fault, but not to a reader at offset 0, which may build on the faulty field. */
bool fill_fields(struct loader *loader, const struct yaml *map, const struct field *fields,
                 void *target);

/* Both of those, for a map with one table. */
bool read_fields(struct loader *loader, const struct yaml *map, const struct field *fields,
                 void *target);

/* The items of a list that is not empty. A single value may stand for a list of one. */
struct yaml_items {
	const struct yaml *items;
	size_t count;
};
struct yaml_items items_of(const struct yaml *node);

/* Finds the node's text among `names`, or rejects it with the nearest. */
bool read_choice(struct loader *loader, const struct yaml *node, const strings *names,
                 size_t *index);

/* The member of the top-level map `section` that the node names; or NULL, rejecting it. */
const struct yaml *read_definition(struct loader *loader, const struct yaml *node,
                                   const char *section);

field_reader read_key;    /* const char *: the node's own key, which must be a name */
field_reader read_text;   /* const char *, not empty */
field_reader read_texts;  /* strings */
field_reader read_name;   /* const char *: letters, digits, - and _ */
field_reader read_count;  /* int, not negative */
field_reader read_points; /* int: hundredths, not negative */
field_reader read_flag;   /* bool */
field_reader read_phrase; /* struct phrase: a text for each language, or one for all */
field_reader read_path;   /* const char *, below the workspace; joins the step's paths */
field_reader read_paths;  /* strings */
field_reader read_step;   /* const struct step *, by id; joins the check's needs */
field_reader read_steps;  /* step_list */

/* In data.c. */
field_reader read_sources; /* nothing: each of these two fills in the rubric */
field_reader read_expected;

/* In steps.c. */
field_reader read_all_steps; /* struct rubric */

/*
 * In rules.c. Reads a SELECT, fills in its arguments and views, and compiles it. `columns` may be
 * NULL, and then only lint compiles a built-in one.
 */
bool query_read(struct loader *loader, const struct yaml *node, const char **sql, strings *columns);

field_reader read_views;        /* nothing */
field_reader read_requirements; /* mistakes: appends the listed members of `rules` */
field_reader read_mistakes;     /* mistakes: appends the listed members of `mistakes` */

/* The same, for mistakes that may look at a student's table, `found`, with these columns. */
bool read_table_mistakes(struct loader *loader, const struct yaml *node, const strings *found,
                         mistakes *list);

/* Compiles the views, mistakes and rules that are not built in, as far as no check is needed. */
void lint_definitions(struct loader *loader);

/* In lint.c. Each warns of likely slips, if the loader is linting. */
void lint_query(struct loader *loader, const struct yaml *place, const struct expansion *query);
void lint_setting(struct loader *loader, const struct yaml *place, const char *key);

/* The built-in table that the name means in the rubric's SQL, or NULL. */
const struct builtin_table *loader_builtin(const struct loader *loader, const char *name);

#endif
