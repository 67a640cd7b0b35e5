/*
 * SQLite can keep to a limit by itself, but then it takes a lock for every allocation, and a small
 * query makes hundreds. Here the bytes are counted without one.
 */
#include "sql/memory.h"

#include <malloc.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/limits.h"

static _Atomic int64_t bytes_used;

static int size_of(void *block)
{
	return (int)malloc_usable_size(block);
}

static void *reallocate(void *block, int size)
{
	int before = block ? size_of(block) : 0;
	if (bytes_used + size - before > LIMIT_SQL_BYTES || !(block = realloc(block, (size_t)size)))
		return NULL;
	bytes_used += size_of(block) - before;
	return block;
}

static void *allocate(int size)
{
	return reallocate(NULL, size);
}

static void release(void *block)
{
	bytes_used -= size_of(block);
	free(block);
}

void sql_memory_configure(void)
{
	sqlite3_mem_methods methods;
	sqlite3_config(SQLITE_CONFIG_GETMALLOC, &methods);
	methods.xMalloc = allocate;
	methods.xRealloc = reallocate;
	methods.xFree = release;
	methods.xSize = size_of;
	sqlite3_config(SQLITE_CONFIG_MALLOC, &methods);
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, false);
	/* Else each of a query's temporary tables, of a few rows as a rule, starts with 20 pages.
	 */
	sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
}
