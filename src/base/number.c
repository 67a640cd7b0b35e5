#include "base/number.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool number_integer(struct span text, int64_t *integer)
{
	bool negative = span_starts(text, "-");
	size_t at = negative || span_starts(text, "+");
	if (at == text.size)
		return false;
	/* The sum is kept negative, because INT64_MIN has no positive counterpart. */
	int64_t sum = 0;
	for (; at < text.size; at++) {
		unsigned digit = (unsigned char)text.data[at] - (unsigned)'0';
		if (digit > 9 || __builtin_mul_overflow(sum, 10, &sum) ||
		    __builtin_sub_overflow(sum, (int64_t)digit, &sum))
			return false;
	}
	if (!negative && sum == INT64_MIN)
		return false;
	*integer = negative ? sum : -sum;
	return true;
}

bool number_real(struct span text, double *real)
{
	char copy[128];
	if (text.size == 0 || text.size >= sizeof(copy))
		return false;
	memcpy(copy, text.data, text.size);
	copy[text.size] = '\0';
	/* strtod alone would also take hexadecimal, "inf" and leading spaces. */
	if (strspn(copy, "0123456789+-.eE") != text.size)
		return false;
	char *end = NULL;
	*real = strtod(copy, &end);
	return *end == '\0' && isfinite(*real);
}

bool number_whole(double real, int64_t *integer)
{
	if (!(real >= -0x1p63 && real < 0x1p63) || real != trunc(real))
		return false;
	*integer = (int64_t)real;
	return true;
}

static char *write_digits(char *text, int64_t integer, bool grouped)
{
	char digits[NUMBER_SIZE];
	char *start = digits + sizeof(digits);
	uint64_t rest = integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
	*--start = '\0';
	for (int written = 0; rest || !written; written++, rest /= 10) {
		if (grouped && written && written % 3 == 0)
			*--start = ',';
		*--start = (char)('0' + rest % 10);
	}
	if (integer < 0)
		*--start = '-';
	return memcpy(text, start, (size_t)(digits + sizeof(digits) - start));
}

char *number_plain(char text[static NUMBER_SIZE], int64_t integer)
{
	return write_digits(text, integer, false);
}

char *number_grouped(char text[static NUMBER_SIZE], int64_t integer)
{
	return write_digits(text, integer, true);
}

char *number_shortest(char text[static NUMBER_SIZE], double real)
{
	for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
		snprintf(text, NUMBER_SIZE, "%.*g", digits, real);
		if (strtod(text, NULL) == real)
			break;
	}
	return text;
}

char *number_hash(char text[static NUMBER_SIZE], uint64_t hash)
{
	snprintf(text, NUMBER_SIZE, "%016" PRIx64, hash);
	return text;
}
