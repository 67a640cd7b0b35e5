/* Which passages of a text are in other texts too. It takes time in proportion to their size. */
#ifndef COPYING_OVERLAP_H
#define COPYING_OVERLAP_H

#include <stdint.h>

#include "base/arena.h"

/*
 * A set of phrases: every five words in a row, or the whole of a shorter text. ASCII case,
 * punctuation and spacing don't count.
 */
struct phrases {
	uint64_t *slots; /* of hashes; 0 is free */
	size_t mask;
};

/* An empty set, with room for texts of this many bytes in all, counting one more for each. */
struct phrases overlap_begin(struct arena *arena, size_t bytes);
void overlap_add(struct phrases *phrases, struct span text);

typedef VEC(struct span) passages;

/* The parts of the text that its phrases in the set cover, in order, each as long as can be. */
passages overlap_find(struct arena *arena, const struct phrases *phrases, struct span text);

#endif
