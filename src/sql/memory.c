/* SQLite can limit its memory itself, but takes a lock for each block, which costs check 1 ms. */
#include "sql/memory.h"

#include <malloc.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/limits.h"

static _Atomic int64_t used;

static int size_of(void *block)
{
	return (int)malloc_usable_size(block);
}

static void *resize(void *block, int size)
{
	int before = block ? size_of(block) : 0;
	if (used + size - before > LIMIT_SQL_BYTES)
		return NULL;
	void *resized = block ? realloc(block, (size_t)size) : malloc((size_t)size);
	if (resized)
		used += size_of(resized) - before;
	return resized;
}

static void *allocate(int size)
{
	return resize(NULL, size);
}

static void release(void *block)
{
	used -= size_of(block);
	free(block);
}

static int round_up(int size)
{
	return (size + 7) & ~7;
}

static int initialise(void *unused)
{
	(void)unused;
	return SQLITE_OK;
}

void memory_configure(void)
{
	sqlite3_mem_methods methods = {allocate, release, resize, size_of, round_up, initialise};
	if (sqlite3_config(SQLITE_CONFIG_MALLOC, &methods) != SQLITE_OK)
		die("SQLite started before its memory was limited");
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	/* Or each of a query's temporary tables, of a few rows as a rule, starts with 20 pages. */
	sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
}
