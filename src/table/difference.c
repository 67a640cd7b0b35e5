/*
 * Rows are paired one to one. With exact columns alone, a merge of the sorted tables does it.
 * Within a tolerance a row may match several others, so the merge can pair it with one that
 * another row needed; augmenting paths then undo such choices, as in any bipartite matching.
 */
#include "table/difference.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "base/limits.h"
#include "table/selection.h"

struct entry {
	uint64_t hash; /* of the exact columns */
	double number; /* in the first inexact column, rounded */
	const struct value *row;
	struct entry *partner;
};

typedef VEC(struct entry) entries;
typedef VEC(const struct value *) row_list;

struct pairing {
	const struct comparison *comparison;
	const struct column_rule *inexact; /* the first such column, or NULL */
	entries expected, found;
	/* For the search, of each found row: */
	struct entry **reached_from;
	size_t *reached_in; /* which round */
	size_t round;
	int64_t steps;
};

static const struct value *rounded(const struct value *value, struct value *room)
{
	if (value->type != VALUE_REAL)
		return value;
	*room = (struct value){VALUE_REAL, .real = real_round(value->real)};
	return room;
}

static int row_order(const struct value *a, const struct value *b, size_t columns)
{
	struct value rooms[2];
	int order = 0;
	for (size_t i = 0; i < columns && !order; i++)
		order = value_order(rounded(&a[i], &rooms[0]), rounded(&b[i], &rooms[1]));
	return order;
}

static int place_order(const struct entry *a, const struct entry *b)
{
	return a->hash != b->hash ? ORDER(a->hash, b->hash) : ORDER(a->number, b->number);
}

static int by_entry(const void *a, const void *b, void *context)
{
	const struct pairing *pairing = context;
	int order = place_order(a, b);
	return order || !pairing->inexact
	               ? order
	               : row_order(((const struct entry *)a)->row, ((const struct entry *)b)->row,
	                           pairing->comparison->count);
}

static entries sorted_entries(struct arena *arena, struct pairing *pairing,
                              const struct table *table)
{
	entries list = {arena_array(arena, table->rows, sizeof(struct entry)), table->rows};
	for (size_t row = 0; row < table->rows; row++)
		list.items[row] = (struct entry){.number = -INFINITY, .row = table_row(table, row)};
	for (size_t column = 0; column < table->columns; column++) {
		const struct column_rule *rule = &pairing->comparison->columns[column];
		bool exact = !column_is_inexact(rule);
		EACH (entry, list) {
			const struct value *cell = &entry->row[column];
			if (exact)
				entry->hash = value_hash(rule, cell, entry->hash);
			else if (rule == pairing->inexact && cell->type == VALUE_INTEGER)
				entry->number = (double)cell->integer;
			else if (rule == pairing->inexact && cell->type == VALUE_REAL &&
			         !isnan(cell->real))
				entry->number = real_round(cell->real);
		}
	}
	qsort_r(list.items, list.count, sizeof(struct entry), by_entry, pairing);
	return list;
}

static void merge(struct pairing *pairing)
{
	for (size_t i = 0, j = 0; i < pairing->expected.count && j < pairing->found.count;) {
		struct entry *expected = &pairing->expected.items[i];
		struct entry *found = &pairing->found.items[j];
		bool match = expected->hash == found->hash &&
		             rows_match(pairing->comparison, expected->row, found->row);
		bool before = !match && by_entry(expected, found, pairing) < 0;
		if (match) {
			expected->partner = found;
			found->partner = expected;
		}
		i += match || before;
		j += !before;
	}
}

/* The index of the first found row that is not before this place. */
static size_t first_from(const entries *found, const struct entry *place)
{
	size_t low = 0;
	for (size_t high = found->count; low < high;) {
		size_t middle = low + (high - low) / 2;
		if (place_order(&found->items[middle], place) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Flips the augmenting path that ends in this unpaired row, which adds one pair. */
static void shift_partners(struct pairing *pairing, struct entry *found)
{
	while (found) {
		struct entry *expected = pairing->reached_from[found - pairing->found.items];
		struct entry *given_up = expected->partner;
		expected->partner = found;
		found->partner = expected;
		found = given_up;
	}
	/* Rows that earlier searches visited in vain are worth visiting again, now that pairs have
	 * moved. */
	pairing->round++;
}

/* Searches breadth first. `queue` has room for every expected row. */
static void augment(struct pairing *pairing, struct entry *start, struct entry **queue)
{
	assert(!start->partner && pairing->inexact);
	queue[0] = start;
	for (size_t head = 0, tail = 1; head < tail; head++) {
		struct entry *expected = queue[head];
		double reach = match_reach(pairing->inexact, expected->number);
		const struct entry last = {expected->hash, expected->number + reach};
		for (size_t j = first_from(&pairing->found,
		                           &(struct entry){last.hash, expected->number - reach});
		     j < pairing->found.count && place_order(&pairing->found.items[j], &last) <= 0;
		     j++) {
			struct entry *found = &pairing->found.items[j];
			if (++pairing->steps > LIMIT_PAIRING_STEPS)
				return;
			if (pairing->reached_in[j] == pairing->round ||
			    !rows_match(pairing->comparison, expected->row, found->row))
				continue;
			pairing->reached_in[j] = pairing->round;
			pairing->reached_from[j] = expected;
			if (!found->partner) {
				shift_partners(pairing, found);
				return;
			}
			queue[tail++] = found->partner;
		}
	}
}

static void pair_rows(struct arena *arena, struct pairing *pairing)
{
	merge(pairing);
	if (!pairing->inexact)
		return;
	struct entry **queue = arena_array(arena, pairing->expected.count, sizeof(struct entry *));
	pairing->reached_from = arena_array(arena, pairing->found.count, sizeof(struct entry *));
	pairing->reached_in = arena_array(arena, pairing->found.count, sizeof(size_t));
	pairing->round = 1;
	EACH (expected, pairing->expected)
		if (!expected->partner)
			augment(pairing, expected, queue);
}

static int by_row(const void *a, const void *b, void *columns)
{
	return row_order(*(const struct value *const *)a, *(const struct value *const *)b,
	                 *(size_t *)columns);
}

static row_list unpaired_rows(struct arena *arena, const entries *list, size_t columns)
{
	row_list rows = {0};
	EACH (entry, *list)
		if (!entry->partner)
			*VEC_PUSH(arena, &rows) = entry->row;
	if (rows.count)
		qsort_r(rows.items, rows.count, sizeof(const struct value *), by_row, &columns);
	return rows;
}

/* Moves to `repeated` the extra rows whose key an expected row has. */
static void find_repeated(struct arena *arena, struct difference *difference,
                          const struct table *expected, size_t key_columns)
{
	row_pairs extra = difference->extra;
	bool *known = arena_array(arena, extra.count, sizeof(bool));
	for (size_t row = 0; extra.count && row < expected->rows; row++) {
		const struct value *key = table_row(expected, row);
		size_t low = 0;
		for (size_t high = extra.count; low < high;) {
			size_t middle = low + (high - low) / 2;
			if (row_order(extra.items[middle].found, key, key_columns) < 0)
				low = middle + 1;
			else
				high = middle;
		}
		for (; low < extra.count && !known[low] &&
		       !row_order(extra.items[low].found, key, key_columns);
		     low++)
			known[low] = true;
	}
	difference->extra.count = 0;
	for (size_t i = 0; i < extra.count; i++) {
		row_pairs *list = known[i] ? &difference->repeated : &difference->extra;
		struct row_pair pair = extra.items[i];
		*VEC_PUSH(arena, list) = pair;
	}
}

struct difference table_difference(struct arena *arena, const struct comparison *comparison,
                                   const struct table *expected, const struct table *found,
                                   size_t key_columns)
{
	assert(expected->columns == comparison->count && found->columns == comparison->count);
	struct pairing pairing = {comparison};
	for (size_t i = comparison->count; i-- > 0;)
		if (column_is_inexact(&comparison->columns[i]) &&
		    (!pairing.inexact || !type_is_nested(&comparison->columns[i].type)))
			pairing.inexact = &comparison->columns[i];
	pairing.expected = sorted_entries(arena, &pairing, expected);
	pairing.found = sorted_entries(arena, &pairing, found);
	pair_rows(arena, &pairing);

	row_list wanted = unpaired_rows(arena, &pairing.expected, comparison->count);
	row_list given = unpaired_rows(arena, &pairing.found, comparison->count);
	struct difference difference = {0};
	for (size_t i = 0, j = 0; i < wanted.count || j < given.count;) {
		int order = i == wanted.count ? 1
		            : j == given.count
		                    ? -1
		                    : row_order(wanted.items[i], given.items[j], key_columns);
		struct row_pair pair = {order <= 0 ? wanted.items[i++] : NULL,
		                        order >= 0 ? given.items[j++] : NULL};
		row_pairs *list = order < 0 ? &difference.missing
		                  : order   ? &difference.extra
		                            : &difference.changed;
		*VEC_PUSH(arena, list) = pair;
	}
	find_repeated(arena, &difference, expected, key_columns);
	for (size_t row = 0;
	     comparison->ordered && difference_is_empty(&difference) && row < found->rows; row++)
		if (!rows_match(comparison, table_row(expected, row), table_row(found, row)))
			difference.misplaced = row + 1;
	return difference;
}

bool table_has_rows(struct arena *arena, const struct comparison *comparison,
                    const struct table *other, const struct table *found)
{
	const struct comparison unordered = {comparison->columns, comparison->count};
	const struct selection selection = {&unordered, .table = other, .expected = true};
	struct table normal;
	if (other->rows != found->rows ||
	    !selection_table(arena, &selection, &normal, &(struct message){0}))
		return false;
	struct difference difference = table_difference(arena, &unordered, &normal, found, 1);
	return difference_is_empty(&difference);
}
