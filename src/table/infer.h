/* Finds the type of a column that has none declared, from its values. */
#ifndef TABLE_INFER_H
#define TABLE_INFER_H

#include "table/scale.h"

/*
 * The narrowest type that holds them all; TYPE_UNKNOWN for numbers mixed with text, or only nulls.
 * Text counts as a number only if `numerals` is set, as it should be for CSV and folder names,
 * and even then an id such as 007 or 12e3 does not. A declared type is returned as it is.
 */
struct type column_infer(const struct table *table, size_t column, bool numerals);

/* The same for values that come one at a time, and need not be kept. */
struct inference {
	const struct type *stored; /* the caller sets these two, and zeroes the rest */
	bool numerals;
	unsigned kinds; /* a bit for each type_kind that was seen */
	bool not_floats, long_float;
	struct numerals fractions;
};

void inference_add(struct inference *inference, const struct value *value);
struct type inference_type(const struct inference *inference);

/* Whether all the text in a column is such numerals. */
bool column_spells_numbers(const struct table *table, size_t column);

#endif
