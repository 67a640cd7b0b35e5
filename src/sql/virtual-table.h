/* Lets SQLite query a table where it lies, which is far quicker than inserting its rows. */
#ifndef SQL_VIRTUAL_TABLE_H
#define SQL_VIRTUAL_TABLE_H

#include <sqlite3.h>

#include "table/table.h"

/*
 * Makes or replaces the SQL table `name`, for the queries that are compiled from now on. It borrows
 * the cells. A column that holds any text has the affinity TEXT, and any other NUMERIC, so that an
 * id that is a number in one file joins the same id as text in another.
 */
void virtual_table_register(sqlite3 *db, const char *name, const struct table *table);
void virtual_table_withdraw(sqlite3 *db, const char *name);

/* One of SQLite's values as one of ours. Text is on loan. */
struct value value_from_sql(sqlite3_value *value);

#endif
