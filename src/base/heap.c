#include "base/heap.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/limits.h"

void heap_keep_freed(void)
{
#ifdef M_TRIM_THRESHOLD
	mallopt(M_MMAP_THRESHOLD, 16 * MIB);
	mallopt(M_TRIM_THRESHOLD, 32 * MIB);
#endif
}

struct span heap_reserve(size_t size)
{
#ifdef M_ARENA_MAX
	heap_keep_freed();
	mallopt(M_ARENA_MAX, 1);
#endif
	const char *start = sbrk(0);
	void *volatile block = malloc(size); /* or the compiler would drop both calls */
	free(block);
	return span_between(start, sbrk(0));
}

/* Huge pages are faster still in a loop, but a virtual machine can take 4 ms to find a cold one. */
void heap_prefault(struct span part)
{
#ifdef MADV_POPULATE_WRITE
	madvise((void *)part.data, part.size, MADV_POPULATE_WRITE);
#endif
	(void)part;
}
