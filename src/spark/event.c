#include "spark/event.h"

enum { STRIDE = 2 * SIMD_WIDTH };

/* Whether the quote at `at` opens the key; if so, moves the scan to its value. */
static inline bool opens_key(struct scan *scan, struct span text, const char *at, struct span key)
{
	if (*at != '"' || memcmp(at + 1, key.data, key.size) != 0 ||
	    (at > text.data && at[-1] == '\\'))
		return false;
	scan->at = at + key.size + 2;
	return scan_accept(scan, ':');
}

/* A bit for each of 16 places where the key's first letter and closing quote fit. */
static inline unsigned likely_keys(const char *at, struct span key, bool strings_only)
{
	simd_bytes fits = (simd_load(at + 1) == (signed char)key.data[0]) &
	                  (simd_load(at + key.size + 1) == '"');
	if (strings_only) /* a quote or a space follows the colon, and not a digit */
		fits &= (simd_load(at + key.size + 3) <= '"') |
		        (simd_load(at + key.size + 3) == ':');
	return simd_mask(fits);
}

/* memmem would do, but it builds a table on each call, and most searches here are short. */
static inline __attribute__((always_inline)) const char *seek(struct span text, struct span key,
                                                              bool strings_only)
{
	struct scan scan = scan_start(text);
	const char *at = text.data;
	for (size_t left = text.size; left >= key.size + 3 + STRIDE; left -= STRIDE, at += STRIDE) {
		unsigned likely = likely_keys(at, key, strings_only) |
		                  likely_keys(at + SIMD_WIDTH, key, strings_only) << SIMD_WIDTH;
		for (; likely; likely &= likely - 1)
			if (opens_key(&scan, text, at + __builtin_ctz(likely), key) &&
			    (!strings_only || scan_next(&scan) == '"'))
				return scan.at;
	}
	for (; (size_t)(scan.end - at) > key.size + 1; at++)
		if (at[key.size + 1] == '"' && opens_key(&scan, text, at, key) &&
		    (!strings_only || scan_next(&scan) == '"'))
			return scan.at;
	return NULL;
}

const char *event_seek(struct span text, struct span key)
{
	return seek(text, key, false);
}

const char *event_seek_string(struct span text, struct span key)
{
	return seek(text, key, true);
}

bool event_is_whole(struct span text)
{
	struct scan scan = scan_start(text);
	scan_skip(&scan);
	return scan_finished(&scan);
}

struct span event_cut_line(struct span *raw)
{
	size_t size = 0;
	while (size < raw->size && !span_starts(span_after(*raw, size), "\\n"))
		size += raw->data[size] == '\\' && size + 1 < raw->size ? 2 : 1;
	struct span line = {raw->data, size};
	*raw = span_after(*raw, size < raw->size ? size + 2 : size);
	return line;
}
