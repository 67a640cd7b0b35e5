/* What `skewgrade sql` prints. */
#ifndef CLI_SQL_REPORT_H
#define CLI_SQL_REPORT_H

#include "sql/sql.h"

enum sql_format { SQL_AS_TEXT, SQL_AS_CSV, SQL_AS_JSON };

/* Runs the query and appends its result: aligned columns, CSV with a header, or JSON objects. */
bool sql_report(struct buffer *out, struct sql *sql, const char *query, enum sql_format format,
                struct message *why);

/* Appends the names of these tables and their columns. Text is wrapped at `width`. */
void sql_report_tables(struct buffer *out, const struct builtin_table *const *tables,
                       enum sql_format format, size_t width);

#endif
