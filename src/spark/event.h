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

/* The same as a place, just past the colon, or NULL; and for the first whose value is a string. */
const char *event_seek(struct span text, struct span key);
const char *event_seek_string(struct span text, struct span key);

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

static inline struct scan event_field(struct span text, const char *key)
{
	const char *value = event_seek(text, span_of(key)), *end = text.data + text.size;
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

static inline bool event_integer(struct span text, const char *key, int64_t *integer)
{
	const char *value = event_seek(text, span_of(key));
	return value && event_integer_at(value, text.data + text.size, integer);
}

static inline bool event_natural(struct span text, const char *key, int *natural)
{
	int64_t found = 0;
	if (!event_integer(text, key, &found) || found < 0 || found > INT32_MAX)
		return false;
	*natural = (int)found;
	return true;
}

#endif
