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

/* The same for the first such key whose value is a string. */
struct scan event_seek_string(struct span text, struct span key);

/* As scan_integer, but quicker for the short ones that a log is full of. */
static inline int64_t event_take_integer(struct scan *scan);

/* Reads the integer under the key. Leaves it alone and returns false if there is none. */
static inline bool event_integer(struct span text, const char *key, int64_t *integer);

/* The same for a number from 0 to INT_MAX, such as an index or a count. */
static inline bool event_natural(struct span text, const char *key, int *natural);

/* Whether the text is one JSON value, with its strings and brackets closed. */
bool event_is_whole(struct span text);

/* Takes the first line from a string that still has its escapes, and drops the \n after it. */
struct span event_cut_line(struct span *raw);

/* The rest is the implementation, inline so that the keys' lengths are constants. */

struct scan event_seek(struct span text, struct span key);

static inline struct scan event_field(struct span text, const char *key)
{
	return event_seek(text, span_of(key));
}

static inline int64_t event_take_integer(struct scan *scan)
{
	int64_t integer = 0;
	struct scan quick = *scan;
	bool quoted = scan_accept(&quick, '"');
	if (!scan_plain_integer(&quick, &integer) || (quoted && *quick.at++ != '"'))
		return scan_integer(scan);
	*scan = quick;
	return integer;
}

static inline bool event_integer(struct span text, const char *key, int64_t *integer)
{
	struct scan scan = event_field(text, key);
	int64_t found = event_take_integer(&scan);
	if (!scan.failed)
		*integer = found;
	return !scan.failed;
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
