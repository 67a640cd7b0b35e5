/* A log repeats a few names, call sites and hosts many times, so each is kept once. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "spark/reader.h"

const char *texts_keep(struct reader *reader, struct span raw)
{
	if (!raw.size)
		return "";
	int64_t hash = (int64_t)XXH3_64bits(raw.data, raw.size);
	size_t place = ids_find(&reader->text_places, hash);
	if (place)
		return reader->texts.items[place - 1];
	char *text = arena_array(&reader->app->arena, raw.size + 1, 1);
	if (!scan_unescape(raw, text))
		memcpy(text, raw.data, raw.size);
	*VEC_PUSH(&reader->arena, &reader->texts) = text;
	ids_put(&reader->arena, &reader->text_places, hash, reader->texts.count);
	return text;
}

const char *texts_field(struct reader *reader, struct span event, const char *key)
{
	struct scan scan = event_field(event, key);
	return texts_keep(reader, scan_raw_string(&scan));
}

const char *texts_first_line(struct reader *reader, struct span event, const char *key)
{
	struct scan scan = event_field(event, key);
	struct span rest = scan_raw_string(&scan), line = {0};
	while (rest.size && !line.size)
		line = event_cut_line(&rest);
	return texts_keep(reader, line);
}

/* Only the first line of the stack trace is read, as the rest is long. */
const char *texts_caller(struct reader *reader, struct span event, const char *key)
{
	struct scan scan = event_field(event, key);
	if (!scan_accept(&scan, '"'))
		return "";
	const char *end = scan.at;
	while (end < scan.end && *end != '(' && *end != '"' && *end != '\\')
		end++;
	return texts_keep(reader, span_between(scan.at, end));
}
