#include "keys/keys.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/text.h"

struct key_count keys_keep(struct arena *arena, struct key_count count)
{
	if (count.key.type == VALUE_TEXT)
		count.key.text.data = arena_span(arena, count.key.text);
	return count;
}

char *keys_name(struct arena *arena, const struct value *key, const struct type *type)
{
	struct buffer written = {0}, visible = {0};
	value_write(&written, key, type);
	struct span text = buffer_span(&written);
	if (text_valid_size(text) < text.size) {
		text_visible(&visible, text, SIZE_MAX);
		text = buffer_span(&visible);
	}
	char *name = arena_span(arena, text);
	buffer_free(&written);
	buffer_free(&visible);
	return name;
}

const char *keys_type_name(const struct type *type)
{
	static const char *const names[] = {[TYPE_UNKNOWN] = "string",
	                                    [TYPE_BOOLEAN] = "boolean",
	                                    [TYPE_INT] = "int",
	                                    [TYPE_LONG] = "long",
	                                    [TYPE_FLOAT] = "float",
	                                    [TYPE_DOUBLE] = "double",
	                                    [TYPE_DECIMAL] = "decimal",
	                                    [TYPE_DATE] = "date",
	                                    [TYPE_TIMESTAMP] = "timestamp",
	                                    [TYPE_STRING] = "string",
	                                    [TYPE_BINARY] = "binary",
	                                    [TYPE_ARRAY] = "array",
	                                    [TYPE_MAP] = "map",
	                                    [TYPE_STRUCT] = "struct"};
	assert((size_t)type->kind < COUNT_OF(names));
	return names[type->kind];
}

static int compare_keys(const struct value *a, const struct value *b)
{
	if (a->type != b->type)
		return ORDER(a->type, b->type);
	if (a->type == VALUE_REAL && isunordered(a->real, b->real))
		return ORDER(!!isnan(a->real), !!isnan(b->real));
	if (a->type != VALUE_TEXT)
		return a->type == VALUE_REAL ? ORDER(a->real, b->real)
		                             : ORDER(a->integer, b->integer);
	size_t common = MIN(a->text.size, b->text.size);
	int order = memcmp(a->text.data, b->text.data, common);
	return order ? order : ORDER(a->text.size, b->text.size);
}

int keys_hottest_first(const void *left, const void *right)
{
	const struct key_count *a = left, *b = right;
	return a->rows != b->rows ? ORDER(b->rows, a->rows) : compare_keys(&a->key, &b->key);
}

static void keep_hottest(key_counts *list, size_t count)
{
	VEC_SORT(list, keys_hottest_first);
	if (list->count > count)
		list->count = count;
}

/* Finds the top keys without sorting them all: the list is cut back whenever it doubles. */
static void rank(struct arena *arena, struct keys *keys, const struct groups *counts)
{
	size_t top = keys->request->top;
	assert(top > 0);
	struct key_count each;
	struct key_count last = {0}; /* of the list when it was last cut */
	for (size_t cursor = 0; groups_next(counts, &cursor, &each.key, &each.rows);) {
		keys->rows += each.rows;
		if (each.key.type == VALUE_NULL) {
			keys->nulls = each.rows;
			continue;
		}
		keys->distinct++;
		if (keys_hottest_first(&each, &last) > 0)
			continue;
		*VEC_PUSH(arena, &keys->top) = each;
		if (keys->top.count == 2 * top) {
			keep_hottest(&keys->top, top);
			last = keys->top.items[top - 1];
		}
	}
	keep_hottest(&keys->top, top);
	EACH (kept, keys->top)
		*kept = keys_keep(arena, *kept);
}

bool keys_diagnose(struct arena *arena, const struct keys_request *request, struct keys *keys,
                   struct message *why)
{
	struct groups counts = {.key_width = 1};
	*keys = (struct keys){request, {request->type}};
	bool fine = keys_count(keys, &counts, why);
	if (fine)
		rank(arena, keys, &counts);
	if (fine && request->partitions)
		keys_predict(arena, keys, &counts);
	groups_free(&counts);
	return fine && (!request->since || keys_compare(arena, keys, why));
}
