#include "spark/event.h"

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
