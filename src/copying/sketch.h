/* A fixed-size summary of a report's prose (MinHash), by which near-identical texts are found. */
#ifndef COPYING_SKETCH_H
#define COPYING_SKETCH_H

#include <stdint.h>

#include "base/span.h"

enum { SKETCH_SIZE = 64, SKETCH_BANDS = 16 };

struct sketch {
	uint16_t least[SKETCH_SIZE];
};

/*
 * Leaves out what honest reports share: headings, code blocks, tables and numbers. Case, spacing
 * and punctuation don't count. False if too little is left to tell anything from.
 */
bool sketch_make(struct span markdown, struct sketch *sketch);

/* From 0 to SKETCH_SIZE, in proportion to the share of phrases that two texts have in common. */
int sketch_agreement(const struct sketch *a, const struct sketch *b);

/* Whether the two texts have about 70% or more of their phrases in common. */
bool sketch_alike(const struct sketch *a, const struct sketch *b);

/* Sketches that are alike nearly always have some band equal, and others seldom. */
uint64_t sketch_band(const struct sketch *sketch, size_t band);

#endif
