/* Memory with one owner: many allocations, freed in one call. Zero-initialise; not thread-safe. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/alloc.h"
#include "base/span.h"

struct arena {
	struct arena_block *blocks;
	char *next;
	size_t left;
	size_t size; /* of all the blocks, for those who must bound it */
};

/* Zeroed memory for `count` objects, aligned for a pointer or a 64-bit number. */
void *arena_array(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, type) ((type *)arena_array(arena, 1, sizeof(type)))

/* As realloc: the first `size` bytes, which must be all that was asked for, move to more room. */
void *arena_enlarge(struct arena *arena, void *bytes, size_t size, size_t larger)
	__attribute__((returns_nonnull));

/* NUL-terminated copies. */
char *arena_span(struct arena *arena, struct span span);
char *arena_text(struct arena *arena, const char *text);
char *arena_printf(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* Frees everything, and leaves the arena ready for use again. */
void arena_free(struct arena *arena);

/* A growing array in an arena. Zero-initialise. Growth moves the items. */
#define VEC(type) \
	struct { \
		type *items; \
		size_t count, capacity; \
	}

/* Appends a zeroed item and returns its address. Evaluates `vec` more than once. */
#define VEC_PUSH(arena, vec) \
	((vec)->items = arena_reserve(arena, (vec)->items, (vec)->count, &(vec)->capacity, \
	                              sizeof(*(vec)->items)), \
	 &(vec)->items[(vec)->count++])

/* Loops over a VEC, with `item` pointing at each element in turn. */
#define EACH(item, vec) \
	for (__typeof__(*(vec).items) *item = (vec).items; \
	     (vec).count && item < (vec).items + (vec).count; item++)

/* Sorts a VEC; qsort itself must not be given the NULL of an empty one. */
#define VEC_SORT(vec, compare) \
	((vec)->count > 1 ? qsort((vec)->items, (vec)->count, sizeof(*(vec)->items), compare) \
	                  : (void)0)

/* For VEC_PUSH: each returns `items`, moved if need be so that there is room for one more. */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
	__attribute__((returns_nonnull));

static inline void *arena_reserve(struct arena *arena, void *items, size_t count, size_t *capacity,
                                  size_t size)
{
	if (count >= *capacity)
		items = arena_grow(arena, items, count, capacity, size);
	memset((char *)items + count * size, 0, size);
	return items;
}

typedef VEC(const char *) strings;

/* Whether `name` is among them. If so, stores its first place, unless `index` is NULL. */
bool strings_find(const strings *names, const char *name, size_t *index);
bool strings_find_caseless(const strings *names, const char *name, size_t *index);

static inline bool strings_have_caseless(const strings *names, const char *name)
{
	return strings_find_caseless(names, name, NULL);
}

/* The comparator of strings, for VEC_SORT and bsearch. */
int strings_order(const void *left, const void *right);

/* The strings with `separator` between them. */
char *arena_join(struct arena *arena, const strings *parts, const char *separator);

/* -1, 0 or 1, for the comparators of qsort. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
