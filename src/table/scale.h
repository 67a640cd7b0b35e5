/*
 * Tells decimals from doubles where no type says which they are. SQLite and text files have only
 * doubles and numerals, yet an amount of money must be right to the cent.
 */
#ifndef TABLE_SCALE_H
#define TABLE_SCALE_H

#include "table/table.h"

enum { LEAST_SCALE = 2, MOST_SCALE = 10 };

/* Doubles are compared to 12 digits, and hold 15. These are the least numbers that have more. */
#define PAST_12_DIGITS 1e12
#define PAST_15_DIGITS 1e15

/* 10 to this power, exactly. */
double scale_factor(int scale);

/*
 * The fewest decimal places, from LEAST_SCALE up, that the number has but for the rounding of a
 * double; 0 if it is no decimal.
 */
int real_scale(double real);

/*
 * The same for all the numbers in a column, which is read as `type`: a double, or nested. `most`
 * gets the largest of them, counted in units of the last place.
 */
int column_scale(const struct table *table, size_t column, const struct type *type, double *most);

/* Whether it is a decimal of 13 to 15 digits, which a double holds but 12 digits don't. */
bool decimal_is_long(double real, int scale);

/* Whether the doubles of a column have lost digits that decimals of this scale need. */
bool column_lacks_digits(const struct table *table, size_t column, int scale);

/*
 * Whether a file's column holds decimals: it declares them, or spells each number with no exponent
 * and at most `scale` places. Spark writes a large double with an exponent, and Python with the
 * digits of its rounding error.
 */
bool column_holds_decimals(const struct table *table, size_t column, int scale);

/* How some numbers were spelt. Starts zeroed. */
struct numerals {
	size_t places, most_digits;
	bool uneven; /* not all are text with that many places and no exponent */
};

void numerals_add(struct numerals *numerals, const struct value *value);

/* Their scale, if they are too long for a double; or else 0. */
int numerals_wide_scale(const struct numerals *numerals);

#endif
