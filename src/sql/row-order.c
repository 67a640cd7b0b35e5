/* A column that rows are grouped by has few values as a rule, so only the values are sorted. */
#include "sql/row-order.h"

#include <assert.h>
#include <stdlib.h>

#include "sql/hash-index.h"
#include "table/compare.h"

struct group {
	struct value text;
	uint32_t first, last; /* rows */
};

static int compare_groups(const void *a, const void *b)
{
	return value_order(&((const struct group *)a)->text, &((const struct group *)b)->text);
}

static struct value as_text(struct arena *arena, struct value value)
{
	char digits[NUMBER_SIZE];
	if (!value_is_number(&value))
		return value;
	return (struct value){VALUE_TEXT,
	                      .text = span_of(arena_span(arena, value_text(&value, digits)))};
}

const uint32_t *row_order(struct arena *arena, const struct table *table, size_t column)
{
	struct arena scratch = {0};
	VEC(struct group) groups = {0};
	struct hash_index *places = hash_index_new(&scratch, table->rows);
	uint32_t *next = arena_array(arena, table->rows + 1, sizeof(*next));
	for (uint32_t row = 1; row <= table->rows; row++) {
		struct value text = as_text(&scratch, table_row(table, row - 1)[column]);
		uint32_t hash = hash_index_hash(&text);
		size_t place = hash_index_next(places, hash, 0);
		while (place && value_order(&groups.items[place - 1].text, &text) != 0)
			place = hash_index_next(places, hash, place);
		assert(place <= groups.count);
		if (place) {
			struct group *group = &groups.items[place - 1];
			next[group->last] = row;
			group->last = row;
		} else {
			*VEC_PUSH(&scratch, &groups) = (struct group){text, row, row};
			hash_index_add(places, groups.count, hash);
		}
	}
	VEC_SORT(&groups, compare_groups);
	uint32_t last = 0;
	EACH (group, groups) {
		next[last] = group->first;
		last = group->last;
	}
	arena_free(&scratch);
	return next;
}
