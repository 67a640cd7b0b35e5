#include "copying/overlap.h"

enum { PHRASE_WORDS = 5 };

/* Walks a text's phrases. Set `rest`, and zero the other members. */
struct walk {
	struct span rest;
	struct word {
		const char *start;
		uint64_t hash;
	} words[PHRASE_WORDS]; /* the latest, in a ring */
	size_t count;
	const char *end; /* of the last word */
};

static const uint64_t prime = 0x100000001B3; /* FNV's */

/* The letter in lower case, the digit, or the byte of a wider character; else 0. */
static unsigned folded(char character)
{
	unsigned byte = (unsigned char)character, lower = byte | 0x20;
	if (byte > 0x7F || (byte >= '0' && byte <= '9'))
		return byte;
	return lower >= 'a' && lower <= 'z' ? lower : 0;
}

/* A few marks don't end a word, so that an identifier, a UUID or a time of day is one. */
static bool next_word(struct walk *walk)
{
	const char *at = walk->rest.data, *end = at + walk->rest.size;
	while (at < end && !folded(*at))
		at++;
	if (at == end)
		return false;
	struct word word = {at};
	for (; at < end && (folded(*at) || *at == '_' || *at == '-' || *at == ':'); at++) {
		if (folded(*at)) {
			word.hash = (word.hash ^ folded(*at)) * prime;
			walk->end = at + 1;
		}
	}
	walk->rest = span_between(at, end);
	walk->words[walk->count++ % PHRASE_WORDS] = word;
	return true;
}

/* Returns the next phrase's hash, or 0 when there is none. */
static uint64_t next_phrase(struct walk *walk, struct span *phrase)
{
	if (!next_word(walk))
		return 0;
	while (walk->count < PHRASE_WORDS && next_word(walk))
		continue;
	size_t first = walk->count < PHRASE_WORDS ? 0 : walk->count - PHRASE_WORDS;
	uint64_t hash = 0;
	for (size_t i = first; i < walk->count; i++)
		hash = (hash ^ hash >> 32 ^ walk->words[i % PHRASE_WORDS].hash) * prime;
	*phrase = span_between(walk->words[first % PHRASE_WORDS].start, walk->end);
	return hash | 1;
}

/* Where the hash is, or would go. */
static uint64_t *slot_of(const struct phrases *phrases, uint64_t hash)
{
	size_t at = (size_t)(hash >> 24) & phrases->mask;
	while (phrases->slots[at] && phrases->slots[at] != hash)
		at = (at + 1) & phrases->mask;
	return &phrases->slots[at];
}

/* A word and its separator take two bytes at least, so a slot always stays free. */
struct phrases overlap_begin(struct arena *arena, size_t bytes)
{
	size_t slots = 2;
	while (slots < bytes / 2 + 2)
		slots *= 2;
	return (struct phrases){arena_array(arena, slots, sizeof(uint64_t)), slots - 1};
}

void overlap_add(struct phrases *phrases, struct span text)
{
	struct walk walk = {text};
	struct span phrase;
	for (uint64_t hash; (hash = next_phrase(&walk, &phrase));)
		*slot_of(phrases, hash) = hash;
}

passages overlap_find(struct arena *arena, const struct phrases *phrases, struct span text)
{
	passages found = {0};
	struct walk walk = {text};
	struct span phrase;
	for (uint64_t hash; (hash = next_phrase(&walk, &phrase));) {
		if (!*slot_of(phrases, hash))
			continue;
		struct span *last = found.count ? &found.items[found.count - 1] : NULL;
		if (last && phrase.data <= last->data + last->size)
			*last = span_between(last->data, phrase.data + phrase.size);
		else
			*VEC_PUSH(arena, &found) = phrase;
	}
	return found;
}
