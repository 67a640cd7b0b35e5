/* Shows a table to SQLite where it lies, which is far quicker than inserting its rows. */
#ifndef SQL_VIRTUAL_TABLE_H
#define SQL_VIRTUAL_TABLE_H

#include <sqlite3.h>

#include "sql/builtin-table.h"
#include "table/table.h"

/*
 * One that borrows these cells. A column that holds any text has the affinity TEXT, and any other
 * NUMERIC, so that an id that is a number in one file joins the same id as text in another.
 */
struct virtual_table *virtual_table_of(const struct table *cells);

/* Borrows other cells instead, if their columns have the same names and affinities. */
bool virtual_table_refill(struct virtual_table *table, const struct table *cells);

/* One that has no rows until it is given a scope. Resetting any table drops its rows. */
struct virtual_table *virtual_table_of_builtin(const struct builtin_table *builtin);
void virtual_table_reset(struct virtual_table *table, struct scope *scope);

/*
 * Gives the name to the table, or to none if that is NULL, for the queries that are compiled from
 * now on. SQLite frees a table of cells when it loses its name. A built-in one may have several
 * names, and the caller frees it after closing the database.
 */
void virtual_table_register(sqlite3 *db, const char *name, struct virtual_table *table);
void virtual_table_free(struct virtual_table *table);

/* One of SQLite's values as one of ours, whose text is borrowed. */
struct value value_from_sql(sqlite3_value *value);

#endif
