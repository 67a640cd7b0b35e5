#include "base/heap.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "base/limits.h"

enum { HUGE_PAGE = 2 * MIB, FIRST_HEAP = 6 * HUGE_PAGE };

void heap_keep_freed(void)
{
#ifdef M_TRIM_THRESHOLD
	mallopt(M_MMAP_THRESHOLD, 16 * MIB);
	mallopt(M_TRIM_THRESHOLD, 32 * MIB);
#endif
}

/* All threads allocate from one heap, whose start is marked and then handed back to malloc. */
void heap_use_huge_pages(void)
{
#ifdef M_ARENA_MAX
	heap_keep_freed();
	mallopt(M_ARENA_MAX, 1);
	void *heap = aligned_alloc(HUGE_PAGE, FIRST_HEAP);
	if (heap)
		madvise(heap, FIRST_HEAP, MADV_HUGEPAGE);
	free(heap);
#endif
}
