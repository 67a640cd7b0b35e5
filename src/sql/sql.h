/*
 * SQLite in memory, for a rubric's queries. A query is one SELECT: it can change nothing, reach no
 * file, and run no longer than LIMIT_QUERY_SECONDS. One thread at a time; it survives a fork.
 */
#ifndef SQL_SQL_H
#define SQL_SQL_H

#include "sql/builtin-table.h"
#include "table/table.h"

struct sql;

/* `seed` drives draw(bound, ...), the function with which a rubric generates its data. */
struct sql *sql_open(int64_t seed);
void sql_close(struct sql *sql);

/* Makes or replaces a table, which borrows the cells until it is dropped. They need names. */
bool sql_add_table(struct sql *sql, const char *name, const struct table *table,
                   struct message *why);
void sql_drop_table(struct sql *sql, const char *name);

/*
 * Shows the cells in a table that serves all with such columns, until the next call, and returns
 * its name, or NULL. Replacing a table instead would make SQLite compile every query anew.
 */
const char *sql_show_rows(struct sql *sql, const struct table *table, struct message *why);

/* Makes a table of the query's result. */
bool sql_store_query(struct sql *sql, const char *name, const char *query, struct message *why);

/*
 * Adds these tables, a list ended by NULL. A table or view that is made later hides the one of its
 * name, which can still be read as builtin_NAME.
 */
void sql_add_builtins(struct sql *sql, const struct builtin_table *const *tables);

/* What the built-in tables show from now on. It is borrowed. With NULL they have no rows. */
void sql_set_scope(struct sql *sql, struct scope *scope);

/* Compiles the query without running it, and gives the names of its columns. */
bool sql_check(struct sql *sql, const char *query, struct arena *arena, strings *columns,
               struct message *why);

/* Runs the query. It stays compiled for the next time. */
bool sql_rows(struct sql *sql, const char *query, const struct row_sink *sink, struct message *why);
bool sql_table(struct sql *sql, const char *query, struct arena *arena, struct table *table,
               struct message *why);

#endif
