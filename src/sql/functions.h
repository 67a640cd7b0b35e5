/* The functions that SQLite lacks. skewgrade-tables(5) describes them. For src/sql alone. */
#ifndef SQL_FUNCTIONS_H
#define SQL_FUNCTIONS_H

#include <sqlite3.h>

enum { PURE_FUNCTION = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS };

/* functions.c: the medians, and Spark's hash. */
void functions_register(sqlite3 *db);

/* sum.c: sum() and total(), in place of SQLite's. functions_register calls it. */
void sum_register(sqlite3 *db);

/* regexp.c: REGEXP, regexp_extract and regexp_replace. */
void regexp_register(sqlite3 *db);

#endif
