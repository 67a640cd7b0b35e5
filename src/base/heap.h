/* Advice to malloc, for the whole process. A page's first use costs a fault, which is slow. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

/* For a process that frees much and soon needs as much again. */
void heap_keep_freed(void);

/*
 * For a process that lives for milliseconds, where a thousand faults are a tenth of its time. It
 * does nothing where the kernel gives no huge pages. Call it before any thread starts.
 */
void heap_use_huge_pages(void);

#endif
