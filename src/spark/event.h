/*
 * Finds fields in an event without walking to them. Most of an event is of no use to us, and a
 * quoted key followed by a colon can't occur inside a string, where its quotes would be escaped.
 * The search is blind to nesting, so it serves only keys that mean one thing in their event.
 */
#ifndef SPARK_EVENT_H
#define SPARK_EVENT_H

#include "base/scan.h"

/* A scan of the text from the first such key's value on; one that has failed if there is none. */
static inline struct scan event_field(struct span text, const char *key);

/* The same as a place, just past the colon, or NULL. `quoted` passes over all but strings. */
static inline const char *event_seek(struct span text, const char *key, bool quoted);

/* Reads the integer at such a place, as event_integer does. */
static inline bool event_integer_at(const char *value, const char *end, int64_t *integer);

/* Reads the integer under the key. Leaves it alone and returns false if there is none. */
static inline bool event_integer(struct span text, const char *key, int64_t *integer);

/* The same for a number from 0 to INT_MAX, such as an index or a count. */
static inline bool event_natural(struct span text, const char *key, int *natural);

/* Whether the text is one JSON value, with its strings and brackets closed. */
bool event_is_whole(struct span text);

/* Takes the first line from a string that still has its escapes, and drops the \n after it. */
struct span event_cut_line(struct span *raw);

/* The rest is the implementation, inline so that the keys' lengths are constants. */

#define EVENT_INLINE static inline __attribute__((always_inline))

/* A bit for each of 16 places with the key's first letter and what must follow the key. */
EVENT_INLINE unsigned event_likely_keys(const char *at, struct span key, bool quoted)
{
	simd_bytes fits = simd_load(at + 1) == (signed char)key.data[0];
	if (!quoted)
		return simd_mask(fits & (simd_load(at + key.size + 1) == '"'));
	/* A quote or a space follows the colon, and not a digit; or the colon follows a space. */
	simd_bytes after = simd_load(at + key.size + 3);
	return simd_mask(fits & ((after <= '"') | (after == ':')));
}

/* The value, if the quote at `at` opens the key. */
EVENT_INLINE const char *event_value_at(struct span text, const char *at, struct span key,
                                        bool quoted)
{
	if (*at != '"' || at[key.size + 1] != '"' || memcmp(at + 1, key.data, key.size) != 0 ||
	    (at > text.data && at[-1] == '\\'))
		return NULL;
	struct scan scan = {at + key.size + 2, text.data + text.size};
	return scan_accept(&scan, ':') && (!quoted || scan_next(&scan) == '"') ? scan.at : NULL;
}

/* memmem would do, but it builds a table on each call, and most searches here are short. */
EVENT_INLINE const char *event_seek(struct span text, const char *name, bool quoted)
{
	enum { STRIDE = 2 * SIMD_WIDTH };
	struct span key = span_of(name);
	const char *at = text.data, *end = at + text.size, *value = NULL;
	for (; (size_t)(end - at) >= key.size + 3 + STRIDE; at += STRIDE) {
		unsigned likely = event_likely_keys(at, key, quoted) |
		                  event_likely_keys(at + SIMD_WIDTH, key, quoted) << SIMD_WIDTH;
		for (; likely; likely &= likely - 1)
			if ((value = event_value_at(text, at + __builtin_ctz(likely), key, quoted)))
				return value;
	}
	for (; !value && (size_t)(end - at) > key.size + 1; at++)
		value = event_value_at(text, at, key, quoted);
	return value;
}

EVENT_INLINE struct scan event_field(struct span text, const char *key)
{
	const char *value = event_seek(text, key, false), *end = text.data + text.size;
	return (struct scan){.at = value ? value : end, .end = end, .failed = !value};
}

static inline bool event_integer_at(const char *value, const char *end, int64_t *integer)
{
	struct scan quick = {.at = value, .end = end};
	if (scan_plain_integer(&quick, integer))
		return true;
	struct scan scan = {.at = value, .end = end};
	int64_t found = scan_integer(&scan);
	if (!scan.failed)
		*integer = found;
	return !scan.failed;
}

EVENT_INLINE bool event_integer(struct span text, const char *key, int64_t *integer)
{
	const char *value = event_seek(text, key, false);
	return value && event_integer_at(value, text.data + text.size, integer);
}

EVENT_INLINE bool event_natural(struct span text, const char *key, int *natural)
{
	int64_t found = 0;
	if (!event_integer(text, key, &found) || found < 0 || found > INT32_MAX)
		return false;
	*natural = (int)found;
	return true;
}

#endif
