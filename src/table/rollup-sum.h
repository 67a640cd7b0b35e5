/* The sums of a rollup. Integers are added apart and exactly, so their order does not matter. */
#ifndef TABLE_ROLLUP_SUM_H
#define TABLE_ROLLUP_SUM_H

#include "table/rows.h"

struct sum {
	int64_t integer;
	int64_t high; /* this many times 10^18 more */
	double real;
	float error; /* what rounding has taken from `real`; a float fits the padding */
	enum value_type type : 8; /* the widest so far */
	bool overflowed;
};

/* How much a + b loses to rounding, exactly (Knuth's TwoSum). */
static inline double addition_error(double a, double b)
{
	double from_b = (a + b) - a;
	return (a - ((a + b) - from_b)) + (b - from_b);
}

/* Makes a real that is whole, and small enough to be exact, an integer. */
void rollup_narrow(struct value *value);

/* The sum of one value: null, a number or a number's text. False for any other text. */
bool sum_start(struct sum *sum, const struct value *value);

/* For sum_add. */
void sum_add_any(struct sum *sum, const struct sum *more);

static inline void sum_add(struct sum *sum, const struct sum *more)
{
	int64_t integer = 0;
	if (sum->type == VALUE_INTEGER && more->type == VALUE_INTEGER && !more->high &&
	    !more->overflowed && !__builtin_add_overflow(sum->integer, more->integer, &integer))
		sum->integer = integer;
	else
		sum_add_any(sum, more);
}

/* The total, with any text in the arena. False if it is past 64 bits, or for a decimal 10^36. */
bool sum_finish(struct arena *arena, const struct sum *sum, const struct type *type,
                struct value *total);

#endif
