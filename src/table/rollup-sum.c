#include "table/rollup-sum.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "base/text.h"

#define BASE INT64_C(1000000000000000000)
enum { BASE_DIGITS = 18 };

void rollup_narrow(struct value *value)
{
	if (value->type == VALUE_REAL && fabs(value->real) <= 0x1p53 &&
	    number_whole(value->real, &value->integer))
		value->type = VALUE_INTEGER;
}

/* Reads the digits of a decimal that is past 64 bits. */
static bool read_wide(struct span text, struct sum *sum)
{
	if (text.size <= BASE_DIGITS)
		return false;
	struct span high = {text.data, text.size - BASE_DIGITS}, low = span_after(text, high.size);
	*sum = (struct sum){.type = VALUE_INTEGER};
	if (!isdigit((unsigned char)low.data[0]) || !number_integer(high, &sum->high) ||
	    !number_integer(low, &sum->integer))
		return false;
	sum->integer *= span_starts(text, "-") ? -1 : 1;
	return true;
}

bool sum_start(struct sum *sum, const struct value *value)
{
	struct value number = *value;
	if (value->type == VALUE_TEXT) {
		struct span text = text_trim(value->text);
		if (text.size == 0)
			number.type = VALUE_NULL;
		else if (number_integer(text, &number.integer))
			number.type = VALUE_INTEGER;
		else if (read_wide(text, sum))
			return true;
		else if (number_real(text, &number.real))
			number.type = VALUE_REAL;
	}
	rollup_narrow(&number);
	*sum = (struct sum){.integer = number.type == VALUE_INTEGER ? number.integer : 0,
	                    .real = number.type == VALUE_REAL ? number.real : 0,
	                    .type = number.type};
	return number.type != VALUE_TEXT;
}

void sum_add_any(struct sum *sum, const struct sum *more)
{
	int64_t carry = sum->integer / BASE + more->integer / BASE;
	sum->integer = sum->integer % BASE + more->integer % BASE;
	sum->overflowed |= more->overflowed ||
	                   __builtin_add_overflow(sum->high, more->high, &sum->high) ||
	                   __builtin_add_overflow(sum->high, carry, &sum->high);
	sum->error += (float)addition_error(sum->real, more->real) + more->error;
	sum->real += more->real;
	if (more->type > sum->type)
		sum->type = more->type;
}

/* The digits of high * BASE + low, where low is less than BASE in size. */
static struct span write_wide(struct arena *arena, int64_t high, int64_t low)
{
	int borrow = ORDER(high, 0) == -ORDER(low, 0) ? ORDER(high, 0) : 0;
	high -= borrow;
	low += borrow * BASE;
	return span_of(high ? arena_printf(arena, "%" PRId64 "%018jd", high, imaxabs(low))
	                    : arena_text(arena, PLAIN(low)));
}

bool sum_finish(struct arena *arena, const struct sum *sum, const struct type *type,
                struct value *total)
{
	int64_t high = 0;
	if (sum->overflowed || __builtin_add_overflow(sum->high, sum->integer / BASE, &high))
		return false;
	*total = (struct value){sum->type, .integer = sum->integer};
	if (sum->type == VALUE_REAL) {
		total->real = sum->real + ((double)sum->integer + (double)sum->high * BASE);
	} else if (sum->high) {
		struct span digits = write_wide(arena, high, sum->integer % BASE);
		if (!number_integer(digits, &total->integer))
			*total = (struct value){VALUE_TEXT, .text = digits};
	}
	return total->type != (type->kind == TYPE_DECIMAL ? VALUE_REAL : VALUE_TEXT);
}
