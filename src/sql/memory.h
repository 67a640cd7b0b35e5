/* SQLite's memory, of which the whole process may use LIMIT_SQL_BYTES. */
#ifndef SQL_MEMORY_H
#define SQL_MEMORY_H

/* Call it once, before any other call to SQLite. */
void sql_memory_configure(void);

#endif
