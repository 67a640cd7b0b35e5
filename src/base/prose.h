/* Numbers and phrases as people write them in running text. */
#ifndef BASE_PROSE_H
#define BASE_PROSE_H

#include <stdint.h>

#include "base/arena.h"

typedef VEC(double) reals;

/*
 * Every number in the text: 115903, 115,903, 115 903, 0.25, 11만 5,903. A part of a longer number
 * or of a name is none, so neither 1159030, 0.115903 nor u115903 gives 115903. A dash may be a
 * minus sign or not, so the number after it comes both ways.
 */
reals prose_numbers(struct arena *arena, struct span text);

/* Whether the text has the phrase, in any case, and not as a part of a longer English word. */
bool prose_has_phrase(struct span text, struct span phrase);

/* Reads the whole of `text` as an integer with commas between its thousands. */
bool prose_grouped_integer(struct span text, int64_t *integer);

#endif
