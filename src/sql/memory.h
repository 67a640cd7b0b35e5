/* SQLite's allocator, for the whole process. */
#ifndef SQL_MEMORY_H
#define SQL_MEMORY_H

/* Holds all databases together to LIMIT_SQL_BYTES. It must precede any other call of SQLite. */
void memory_configure(void);

#endif
