/*
 * All that logs and a submission show, as SQL tables; skewgrade-tables(5) describes them. A table
 * is a constant in one of this folder's files, and a row of the list in tables.c.
 */
#ifndef EVIDENCE_TABLES_H
#define EVIDENCE_TABLES_H

#include "evidence/chain.h"
#include "evidence/evidence.h"
#include "spark/plan.h"
#include "sql/builtin-table.h"

/* Ended by NULL. */
extern const struct builtin_table *const evidence_tables[];

/* What the tables show. Any part may be NULL, which leaves those that need it empty. */
struct scope {
	VEC(const struct app *) apps;
	const struct submission *submission;
	struct evidence *evidence;
	const struct step *step; /* these three are what is being graded */
	const struct target *output;
	struct run run;
	bool lacks_tasks; /* set when a query is given NULL for a figure, for want of task events */
	const struct message *unreadable; /* and when it is for a script's text, with the reason */
};

/* That of a submission, and of a step and an output in it, which may be NULL. */
struct scope scope_of(struct evidence *evidence, const struct step *step,
                      const struct target *output, struct run run);

/* A row of any table. Each sets the members that its columns need. */
struct row {
	const struct app *app;
	const struct query *query;
	const struct job *job;
	union {
		const struct stage *stage;
		const struct node *node; /* of the query's plan */
		const struct step *step;
		const struct file *file;
	};
	union {
		const struct stage_info *info;
		const struct target *output;
		const char *path;
	};
	union {
		const struct task *task;
		const struct rdd *rdd;
		const struct unpersist *unpersist;
		const struct node_metric *metric;
		const struct file_scan *scan;
		const struct write *write;
		const struct setting *setting;
		const void *item; /* anything else */
	};
};

/* For the tables' own files. */

/* Never NULL, but perhaps empty. A step with no output has that of its app's last query. */
const struct chain *graded_chain(struct rows *rows);

/* The place of the row's node in its query's plan. */
struct value operator_id(const struct cell *cell);

/*
 * What tasks added to a metric of the node: `total` and `max` are NOT_LOGGED if the log lacks it.
 * If that is for want of task events, the scope is marked.
 */
struct measure operator_measure(struct scope *scope, const struct app *app,
                                const struct query *query, const struct node *node,
                                const char *metric);

/* How many rows the node put out, likewise. */
int64_t operator_rows(struct scope *scope, const struct app *app, const struct query *query,
                      const struct node *node);

/* What lies in the scope's workspace, and the path below it of the row's file. */
struct file_range scope_files(const struct scope *scope);
struct value file_path(const struct cell *cell);

/* By enum query_state; ended by NULL. */
extern const char *const state_names[];

#endif
