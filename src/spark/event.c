#include "spark/event.h"

/* Whether the quote at `at` opens the key; if so, moves the scan to its value. */
static inline bool opens_key(struct scan *scan, struct span text, const char *at, struct span key)
{
	if (memcmp(at + 1, key.data, key.size) != 0 || (at > text.data && at[-1] == '\\'))
		return false;
	scan->at = at + key.size + 2;
	return scan_accept(scan, ':');
}

/* memmem would do, but it builds a table on each call, and most searches here are short. */
struct scan event_seek(struct span text, struct span key)
{
	struct scan scan = scan_start(text);
	const char *at = text.data;
	const size_t closing = key.size + 1;
	for (; (size_t)(scan.end - at) >= closing + SIMD_WIDTH; at += SIMD_WIDTH) {
		unsigned likely = simd_mask((simd_load(at + 1) == (signed char)key.data[0]) &
		                            (simd_load(at + closing) == '"'));
		for (; likely; likely &= likely - 1) {
			const char *quote = at + __builtin_ctz(likely);
			if (*quote == '"' && opens_key(&scan, text, quote, key))
				return scan;
		}
	}
	for (; (size_t)(scan.end - at) > closing; at++)
		if (*at == '"' && at[closing] == '"' && opens_key(&scan, text, at, key))
			return scan;
	scan_fail(&scan);
	return scan;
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
