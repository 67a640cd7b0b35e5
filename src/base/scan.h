/*
 * A JSON scanner for input in bulk, where a tree for each line would cost too much: the caller
 * walks to the fields that it wants, and the rest is skipped. Documents go through cJSON.
 *
 * An error sets `failed` and moves to the end, after which every call returns false, zero or
 * nothing; so a caller checks once, when it is done. What is skipped is checked only for
 * balanced strings and brackets. Nothing is read outside the text. NaN and Infinity count as
 * numbers, as they do for Spark and Python.
 *
 *	struct scan scan = scan_start(line);
 *	struct span key;
 *	for (scan_object(&scan); scan_member(&scan, &key);)
 *		if (span_is(key, "id"))
 *			id = scan_integer(&scan);
 *		else
 *			scan_skip(&scan);
 */
#ifndef BASE_SCAN_H
#define BASE_SCAN_H

#include <endian.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/simd.h"

enum scan_type {
	SCAN_INVALID,
	SCAN_NULL,
	SCAN_BOOLEAN,
	SCAN_NUMBER,
	SCAN_STRING,
	SCAN_ARRAY,
	SCAN_OBJECT,
};

struct scan {
	const char *at, *end;
	bool opened; /* the last thing taken was an opening bracket */
	bool failed;
};

static inline struct scan scan_start(struct span text)
{
	return (struct scan){.at = text.data, .end = text.data + text.size};
}

/* The type of the next value, which is not taken. */
static inline enum scan_type scan_peek(struct scan *scan);

/* Enters the object or array that must come next. */
static inline void scan_object(struct scan *scan);
static inline void scan_array(struct scan *scan);

/*
 * Moves to the next member or item, whose value the caller must then take or skip; false, having
 * left the object or array, when there is none. The key is as written, escapes included.
 */
static inline bool scan_member(struct scan *scan, struct span *key);
static inline bool scan_item(struct scan *scan);

/* Takes any value, and returns its source text. */
static inline struct span scan_skip(struct scan *scan);

/* Each takes a value that must be of its type. An integer may be quoted, as Spark's often are. */
int64_t scan_integer(struct scan *scan);
static inline struct span scan_raw_string(struct scan *scan); /* unquoted, escapes included */
char *scan_string(struct scan *scan, struct arena *arena);    /* decoded; "" after an error */

/*
 * Short cuts for the commonest values: a short string without escapes, and up to 15 digits. Each
 * takes the value, or returns false and leaves it for the calls above.
 */
static inline bool scan_plain_string(struct scan *scan, struct span *text);
static inline bool scan_plain_integer(struct scan *scan, int64_t *integer);

/* Whether all went well, and only white space is left. */
static inline bool scan_finished(struct scan *scan);

/*
 * Decodes a raw string or key into `out`, which must have room for raw.size bytes. Returns the
 * end of what it wrote, or NULL at an escape that JSON does not have.
 */
char *scan_unescape(struct span raw, char *out);

/* The rest is the implementation. The small steps are inline, so that a scan stays in registers. */

/* Where the closing quote is, and where any other value ends; NULL if there is no such place. */
const char *scan_string_end(const char *at, const char *end);
const char *scan_unquoted_end(const char *at, const char *end);

static inline bool scan_fail(struct scan *scan)
{
	scan->at = scan->end;
	scan->failed = true;
	return false;
}

/* Passes over white space and returns the byte after it, which is not taken; NUL at the end. */
static inline char scan_next(struct scan *scan)
{
	for (; scan->at < scan->end; scan->at++) {
		char byte = *scan->at;
		if (__builtin_expect(byte > ' ', 1) ||
		    (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t'))
			return byte;
	}
	return '\0';
}

static inline bool scan_accept(struct scan *scan, char byte)
{
	if (scan_next(scan) != byte)
		return false;
	scan->at++;
	return true;
}

static inline bool scan_expect(struct scan *scan, char byte)
{
	return scan_accept(scan, byte) || scan_fail(scan);
}

static inline enum scan_type scan_peek(struct scan *scan)
{
	char byte = scan_next(scan);
	if (byte == '"')
		return SCAN_STRING;
	if ((byte >= '0' && byte <= '9') || byte == '-' || byte == 'N' || byte == 'I')
		return SCAN_NUMBER;
	if (byte == '{' || byte == '[')
		return byte == '{' ? SCAN_OBJECT : SCAN_ARRAY;
	if (byte == 't' || byte == 'f')
		return SCAN_BOOLEAN;
	return byte == 'n' ? SCAN_NULL : SCAN_INVALID;
}

static inline void scan_object(struct scan *scan)
{
	scan->opened = scan_expect(scan, '{');
}

static inline void scan_array(struct scan *scan)
{
	scan->opened = scan_expect(scan, '[');
}

/* Takes the comma before any element but the first, or the bracket after the last. */
static inline bool scan_more(struct scan *scan, char closing)
{
	bool first = scan->opened;
	scan->opened = false;
	return !scan_accept(scan, closing) && (first ? !scan->failed : scan_expect(scan, ','));
}

static inline bool scan_item(struct scan *scan)
{
	return scan_more(scan, ']');
}

static inline bool scan_member(struct scan *scan, struct span *key)
{
	if (!scan_more(scan, '}'))
		return false;
	*key = scan_raw_string(scan);
	return scan_expect(scan, ':');
}

static inline bool scan_plain_string(struct scan *scan, struct span *text)
{
	if (scan_next(scan) != '"')
		return false;
	const char *start = scan->at + 1, *at = start;
	for (; at - start < 8 * SIMD_WIDTH && scan->end - at >= SIMD_WIDTH; at += SIMD_WIDTH) {
		simd_bytes bytes = simd_load(at);
		unsigned quotes = simd_mask(bytes == '"');
		if (simd_mask(bytes == '\\') & (quotes ^ (quotes - 1)))
			break;
		if (!quotes)
			continue;
		at += (unsigned)__builtin_ctz(quotes);
		*text = span_between(start, at);
		scan->at = at + 1;
		return true;
	}
	return false;
}

/* The first eight digits take no loop, whose end the processor could not predict. */
static inline bool scan_plain_integer(struct scan *scan, int64_t *integer)
{
	if (scan->end - scan->at < SIMD_WIDTH)
		return false;
	simd_bytes bytes = simd_load(scan->at);
	int size = __builtin_ctz(~simd_mask((bytes >= '0') & (bytes <= '9')));
	if (size < 1 || size == SIMD_WIDTH || scan->at[size] == '.' ||
	    (scan->at[size] | 0x20) == 'e')
		return false;
	/* Neighbours merge: digits into pairs, pairs into fours, fours into the whole. */
	uint64_t digits;
	memcpy(&digits, scan->at, sizeof(digits));
	digits = le64toh(digits) << (size < 8 ? 64 - 8 * size : 0);
	digits = (digits & 0x0F0F0F0F0F0F0F0F) * (10 << 8 | 1) >> 8;
	digits = (digits & 0x00FF00FF00FF00FF) * (100 << 16 | 1) >> 16;
	*integer = (int64_t)((digits & 0x0000FFFF0000FFFF) * (10000ULL << 32 | 1) >> 32);
	for (int i = 8; i < size; i++)
		*integer = *integer * 10 + (scan->at[i] - '0');
	scan->at += size;
	return true;
}

static inline struct span scan_raw_string(struct scan *scan)
{
	struct span text;
	if (scan_plain_string(scan, &text))
		return text;
	const char *quote = scan_accept(scan, '"') ? scan_string_end(scan->at, scan->end) : NULL;
	if (!quote) {
		scan_fail(scan);
		return span_of("");
	}
	text = span_between(scan->at, quote);
	scan->at = quote + 1;
	return text;
}

static inline struct span scan_skip(struct scan *scan)
{
	bool quoted = scan_next(scan) == '"';
	const char *start = scan->at;
	if (quoted)
		scan_raw_string(scan);
	else if (!scan_plain_integer(scan, &(int64_t){0}) &&
	         !(scan->at = scan_unquoted_end(start, scan->end)))
		scan_fail(scan);
	return scan->failed ? span_of("") : span_between(start, scan->at);
}

static inline bool scan_finished(struct scan *scan)
{
	scan_next(scan);
	return !scan->failed && scan->at == scan->end;
}

#endif
