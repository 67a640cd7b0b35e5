/* A run of bytes that somebody else owns. It need not end in a NUL. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <strings.h>

struct span {
	const char *data;
	size_t size;
};

static inline struct span span_of(const char *text)
{
	return (struct span){text, strlen(text)};
}

static inline struct span span_between(const char *start, const char *end)
{
	return (struct span){start, (size_t)(end - start)};
}

/* What is left after the first `count` bytes, which must exist. */
static inline struct span span_after(struct span span, size_t count)
{
	return (struct span){span.data + count, span.size - count};
}

static inline bool span_equal(struct span a, struct span b)
{
	return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool span_is(struct span span, const char *text)
{
	return span_equal(span, span_of(text));
}

static inline bool span_is_caseless(struct span span, const char *text)
{
	return strlen(text) == span.size && strncasecmp(text, span.data, span.size) == 0;
}

static inline bool span_starts(struct span span, const char *prefix)
{
	size_t size = strlen(prefix);
	return span.size >= size && span_equal((struct span){span.data, size}, span_of(prefix));
}

static inline bool span_ends(struct span span, const char *suffix)
{
	size_t size = strlen(suffix);
	return span.size >= size && span_is(span_after(span, span.size - size), suffix);
}

/* Without spaces or control bytes at either end, as Java trims. text_trim knows Unicode. */
static inline struct span span_trim(struct span span)
{
	while (span.size && (unsigned char)span.data[0] <= ' ')
		span = span_after(span, 1);
	while (span.size && (unsigned char)span.data[span.size - 1] <= ' ')
		span.size--;
	return span;
}

/* Whether a path lies below a folder, which is written without a final slash. */
static inline bool span_is_below(struct span path, struct span folder)
{
	return path.size > folder.size && path.data[folder.size] == '/' &&
	       span_equal((struct span){path.data, folder.size}, folder);
}

/* Takes from `rest` all up to the next `separator`, and drops the separator. */
static inline struct span span_cut(struct span *rest, char separator)
{
	const char *end = rest->size ? memchr(rest->data, separator, rest->size) : NULL;
	struct span head = end ? span_between(rest->data, end) : *rest;
	if (rest->size)
		*rest = span_after(*rest, head.size + (end != NULL));
	return head;
}

static inline bool starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool ends_with(const char *text, const char *suffix)
{
	return span_ends(span_of(text), suffix);
}

#endif
