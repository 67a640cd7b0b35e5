#include "copying/sketch.h"

#include <ctype.h>
#include <sys/param.h>
#include <xxhash.h>

#include "base/text.h"

/* In bytes of UTF-8: a phrase is four Hangul syllables or twelve Latin letters. */
enum { PHRASE_SIZE = 12, SHORTEST_TEXT = 150, ALIKE_PERCENT = 70 };

static void add_prose(struct span markdown, struct buffer *prose)
{
	struct arena arena = {0};
	for (bool in_code = false; markdown.size;) {
		struct span line = text_trim(span_cut(&markdown, '\n'));
		in_code ^= span_starts(line, "```") || span_starts(line, "~~~");
		if (in_code || span_starts(line, "#") || span_starts(line, "|"))
			continue;
		for (const char *at = text_fold(&arena, line); *at; at++)
			if (!isdigit((unsigned char)*at))
				buffer_putc(prose, *at);
	}
	arena_free(&arena);
}

/* One hash of the phrase gives all the others, by a step of a generator for each. */
static void add_phrase(const char *phrase, uint32_t least[static SKETCH_SIZE])
{
	uint64_t state = XXH3_64bits(phrase, PHRASE_SIZE);
	for (size_t i = 0; i < SKETCH_SIZE; i++) {
		state = state * 6364136223846793005U + 1442695040888963407U;
		uint32_t hash = (uint32_t)(state >> 32);
		least[i] = MIN(hash, least[i]);
	}
}

bool sketch_make(struct span markdown, struct sketch *sketch)
{
	struct buffer prose = {0};
	add_prose(markdown, &prose);
	uint32_t least[SKETCH_SIZE];
	memset(least, 0xFF, sizeof(least));
	for (size_t at = 0; at + PHRASE_SIZE <= prose.size; at++)
		if ((prose.data[at] & 0xC0) != 0x80)
			add_phrase(prose.data + at, least);
	for (size_t i = 0; i < SKETCH_SIZE; i++)
		sketch->least[i] = (uint16_t)least[i];
	bool enough = prose.size >= SHORTEST_TEXT;
	buffer_free(&prose);
	return enough;
}

int sketch_agreement(const struct sketch *a, const struct sketch *b)
{
	int equal = 0;
	for (size_t i = 0; i < SKETCH_SIZE; i++)
		equal += a->least[i] == b->least[i];
	return equal;
}

bool sketch_alike(const struct sketch *a, const struct sketch *b)
{
	return 100 * sketch_agreement(a, b) >= ALIKE_PERCENT * SKETCH_SIZE;
}

uint64_t sketch_band(const struct sketch *sketch, size_t band)
{
	enum { WIDTH = SKETCH_SIZE / SKETCH_BANDS };
	uint64_t value = 0;
	for (size_t i = 0; i < WIDTH; i++)
		value = value << 16 | sketch->least[band * WIDTH + i];
	return value;
}
