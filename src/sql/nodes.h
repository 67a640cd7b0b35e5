/* The SQL table `nodes`: one query's plan, with what each node did. */
#ifndef SQL_NODES_H
#define SQL_NODES_H

#include "spark/plan.h"

struct sqlite3;

struct nodes {
	const struct app *app;
	const struct query *query; /* NULL for a table with no rows */
	bool lacks_tasks; /* a query failed, as it asked for a figure that the log has only part of
	                   */
};

/* Makes the table, which from then on shows whatever `nodes` holds. */
void nodes_register(struct sqlite3 *db, struct nodes *nodes);

/* Appends the names of its columns. */
void nodes_name_columns(struct arena *arena, strings *names);

#endif
