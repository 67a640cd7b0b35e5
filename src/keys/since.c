/* Compares with an earlier JSON result. It is scanned, because cJSON would round 64-bit keys. */
#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>

#include "base/limits.h"
#include "base/scan.h"
#include "base/text.h"
#include "keys/keys.h"
#include "table/cast.h"

#include "result/messages/keys.def"

struct listed {
	const char *name;
	int64_t rows;
};

struct earlier {
	int64_t format, rows, nulls;
	const char *column;
	bool has_top;
	VEC(struct listed) top;
};

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct listed *)a)->name, ((const struct listed *)b)->name);
}

static struct listed read_listed(struct arena *arena, struct scan *scan)
{
	struct listed listed = {0};
	struct span key;
	for (scan_object(scan); scan_member(scan, &key);) {
		if (span_is(key, "rows"))
			listed.rows = scan_integer(scan);
		else if (!span_is(key, "key"))
			scan_skip(scan);
		else if (scan_peek(scan) == SCAN_STRING)
			listed.name = scan_string(scan, arena);
		else
			listed.name = arena_span(arena, scan_skip(scan));
	}
	if (!listed.name || listed.rows <= 0)
		scan_fail(scan);
	return listed;
}

static bool parse(struct arena *arena, struct span text, struct earlier *earlier)
{
	struct scan scan = scan_start(text_without_bom(text));
	struct span key;
	for (scan_object(&scan); scan_member(&scan, &key);) {
		if (span_is(key, "format")) {
			earlier->format = scan_integer(&scan);
		} else if (span_is(key, "rows")) {
			earlier->rows = scan_integer(&scan);
		} else if (span_is(key, "nulls")) {
			earlier->nulls = scan_integer(&scan);
		} else if (span_is(key, "column")) {
			earlier->column = scan_string(&scan, arena);
		} else if (span_is(key, "top")) {
			earlier->has_top = true;
			for (scan_array(&scan); scan_item(&scan) && earlier->top.count < MOST_TOP;)
				*VEC_PUSH(arena, &earlier->top) = read_listed(arena, &scan);
		} else {
			scan_skip(&scan);
		}
	}
	return scan_finished(&scan) && earlier->format == 1 && earlier->has_top &&
	       earlier->nulls >= 0 && earlier->rows >= earlier->nulls;
}

/* The most rows that a key can have had without being listed; negative if the rows don't add up. */
static int64_t unlisted_bound(const struct earlier *earlier)
{
	int64_t left = earlier->rows - earlier->nulls, least = left;
	EACH (listed, earlier->top) {
		if ((left -= listed->rows) < 0)
			return left;
		least = MIN(listed->rows, least);
	}
	return MIN(left, least);
}

static bool read_earlier(struct arena *arena, const struct keys_request *request,
                         struct earlier *earlier, struct message *why)
{
	struct file file;
	struct buffer text = {0};
	bool fine = file_at(arena, request->since, &file, why) &&
	            file_read(&file, LIMIT_OUTPUT_BYTES, &text, why) &&
	            ((parse(arena, buffer_span(&text), earlier) && unlisted_bound(earlier) >= 0) ||
	             FAIL(why, KEYS_BAD_EARLIER, request->since));
	buffer_free(&text);
	if (fine && earlier->column && strcasecmp(earlier->column, request->column) != 0)
		return FAIL(why, KEYS_OTHER_COLUMN, request->since, earlier->column,
		            request->column);
	return fine;
}

/*
 * Spells an earlier key as it would be now. The first release wrote decimals and floats as
 * doubles, and Parquet's dates and times as the numbers stored, in a unit that their size tells.
 */
static const char *respell(struct arena *arena, const char *name, const struct type *type)
{
	struct value key = {VALUE_TEXT, .text = span_of(name)};
	int64_t stored = 0;
	bool time = type->kind == TYPE_DATE || type->kind == TYPE_TIMESTAMP;
	if (time && number_integer(key.text, &stored)) {
		double size = fabs((double)stored);
		if (type->kind == TYPE_TIMESTAMP)
			stored = size < 1e13 ? stored * 1000 : size < 1e17 ? stored : stored / 1000;
		key = (struct value){VALUE_INTEGER, .integer = stored};
	} else if (time || type->kind == TYPE_FLOAT || type->kind == TYPE_DECIMAL) {
		value_cast(&(struct cast){arena}, &key, TYPE(TYPE_STRING), type);
	}
	return keys_name(arena, &key, type);
}

static void note_if_growing(struct arena *arena, struct keys *keys, struct growth growth)
{
	double now = (double)growth.now.rows, before = (double)growth.before;
	bool larger_share =
		!growth.before || now * (double)keys->rows_before > before * (double)keys->rows;
	if (growth.now.rows > growth.before && larger_share)
		*VEC_PUSH(arena, &keys->growing) = growth;
}

static int most_gained_first(const void *left, const void *right)
{
	const struct growth *a = left, *b = right;
	int order = ORDER(b->now.rows - b->before, a->now.rows - a->before);
	return order ? order : keys_hottest_first(&a->now, &b->now);
}

bool keys_compare(struct arena *arena, struct keys *keys, struct message *why)
{
	struct earlier earlier = {0};
	if (!read_earlier(arena, keys->request, &earlier, why))
		return false;
	keys->rows_before = earlier.rows;
	int64_t bound = unlisted_bound(&earlier);
	EACH (listed, earlier.top)
		listed->name = respell(arena, listed->name, &keys->type);
	VEC_SORT(&earlier.top, by_name);
	EACH (now, keys->top) {
		const struct listed wanted = {keys_name(arena, &now->key, &keys->type)},
				    *found = NULL;
		if (earlier.top.count)
			found = bsearch(&wanted, earlier.top.items, earlier.top.count,
			                sizeof(wanted), by_name);
		note_if_growing(
			arena, keys,
			(struct growth){*now, found ? found->rows : bound, !found && bound});
	}
	note_if_growing(arena, keys, (struct growth){{.rows = keys->nulls}, earlier.nulls});
	VEC_SORT(&keys->growing, most_gained_first);
	return true;
}
