/* Advice to malloc, for the whole process. A page's first use costs a fault, which is slow. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include "base/span.h"

/* For a process that frees much and soon needs as much again. */
void heap_keep_freed(void);

/*
 * Extends the heap, which all threads then share, and returns the part that malloc will give out
 * next. It may be empty. Call it before any thread starts.
 */
struct span heap_reserve(size_t size);

/* Faults that part in ahead of time. No byte changes, so any thread may call it at any time. */
void heap_prefault(struct span part);

#endif
