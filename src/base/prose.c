#include "base/prose.h"

#include <ctype.h>
#include <math.h>

#include "base/number.h"
#include "base/text.h"

/* Korean counts in myriads: the small units build up a number, which 만 or 억 then multiplies. */
enum { MYRIAD = 10000, LONGEST_NUMERAL = 40 };

static const struct unit {
	const char *word;
	double size;
} units[] = {{"억", 1e8}, {"만", 1e4}, {"천", 1e3}, {"백", 1e2}, {"십", 1e1}};

static size_t count_digits(struct span text, size_t from)
{
	size_t count = 0;
	while (from + count < text.size && isdigit((unsigned char)text.data[from + count]))
		count++;
	return count;
}

/* The size of the digits at the start, with any thousands after one of the separators. */
static size_t integer_size(struct span text, const char *separators)
{
	size_t size = count_digits(text, 0);
	if (size == 0 || size > 3 || text.data[0] == '0')
		return size;
	while (count_digits(text, size + 1) == 3 && text.data[size] &&
	       strchr(separators, text.data[size]))
		size += 4;
	return size;
}

static struct span without_separators(struct span numeral, char copy[static LONGEST_NUMERAL])
{
	size_t size = 0;
	for (size_t i = 0; i < numeral.size && numeral.size <= LONGEST_NUMERAL; i++)
		if (!strchr(", _", numeral.data[i]))
			copy[size++] = numeral.data[i];
	return (struct span){copy, size};
}

/* Takes digits with their thousands, fraction and exponent. NAN if they are no quantity. */
static double take_numeral(struct span *text, const char *separators)
{
	size_t size = integer_size(*text, separators);
	bool zero_padded = size > 1 && text->data[0] == '0';
	while (count_digits(*text, size + 1) && strchr(".eE", text->data[size]))
		size += 1 + count_digits(*text, size + 1);
	char copy[LONGEST_NUMERAL];
	struct span numeral = without_separators((struct span){text->data, size}, copy);
	*text = span_after(*text, size);
	double value = 0;
	return !zero_padded && number_real(numeral, &value) ? value : NAN;
}

/* Takes a unit and returns its size, or returns 1. 만큼 is the particle "as much as". */
static double take_unit(struct span *text)
{
	for (size_t i = 0; i < COUNT_OF(units) && !span_starts(*text, "만큼"); i++) {
		if (span_starts(*text, units[i].word)) {
			*text = span_after(*text, strlen(units[i].word));
			return units[i].size;
		}
	}
	return 1;
}

/* Takes a numeral with its units, as in 8,197 or 5천 or 2천만. `unit` is the size of the last. */
static double take_term(struct span *text, double *unit)
{
	double value = take_numeral(text, ",");
	*unit = take_unit(text);
	value *= *unit;
	if (*unit > 1 && *unit < MYRIAD && span_starts(*text, "만")) {
		*unit = take_unit(text);
		value *= *unit;
	}
	/* 1.8197만 is whole, though its binary fraction is not quite. */
	return *unit > 1 && fabs(value - round(value)) < 1e-6 ? round(value) : value;
}

/* Takes a number that is written as terms of falling size, as in 1만 8천 197. */
static double take_number(struct span *text)
{
	double unit = 1;
	double sum = take_term(text, &unit);
	while (unit > 1) {
		struct span rest = span_after(*text, span_starts(*text, " "));
		double room = unit;
		double term = count_digits(rest, 0) ? take_term(&rest, &unit) : NAN;
		if (term < room)
			sum += term;
		else if (room < MYRIAD && unit >= MYRIAD && term / unit < room)
			sum = sum * unit + term;
		else
			break;
		*text = rest;
	}
	return sum;
}

static void keep(struct arena *arena, reals *numbers, double value, bool after_dash)
{
	if (isfinite(value))
		*VEC_PUSH(arena, numbers) = value;
	if (isfinite(value) && after_dash)
		*VEC_PUSH(arena, numbers) = -value;
}

reals prose_numbers(struct arena *arena, struct span text)
{
	reals numbers = {0};
	const char *start = text_plain(arena, text);
	text = span_of(start);
	for (bool in_name = false, in_groups = false; text.size;) {
		if (!count_digits(text, 0)) {
			in_name = isalpha((unsigned char)text.data[0]);
			in_groups &= text.data[0] == ' ' || text.data[0] == '_';
			text = span_after(text, 1);
			continue;
		}
		struct span before = span_between(start, text.data);
		bool after_dash = span_ends(before, "-") || span_ends(before, "−");
		/* "115 903" may be one number or two, so it counts as both. */
		struct span spaced = text;
		if (!in_name && !in_groups && integer_size(text, " _") > count_digits(text, 0)) {
			keep(arena, &numbers, take_numeral(&spaced, " _"), after_dash);
			in_groups = true;
		}
		double value = take_number(&text);
		if (!in_name)
			keep(arena, &numbers, value, after_dash);
	}
	return numbers;
}

bool prose_has_phrase(struct span text, struct span phrase)
{
	struct arena arena = {0};
	const char *all = text_plain(&arena, text);
	const char *wanted = text_plain(&arena, text_trim(phrase));
	size_t size = strlen(wanted);
	const char *at = strcasestr(all, wanted);
	while (size && at &&
	       ((at > all && isalnum((unsigned char)at[-1])) || isalnum((unsigned char)at[size])))
		at = strcasestr(at + 1, wanted);
	bool found = at != NULL;
	arena_free(&arena);
	return found;
}

bool prose_grouped_integer(struct span text, int64_t *integer)
{
	char copy[LONGEST_NUMERAL];
	struct span digits = span_after(text, span_starts(text, "-"));
	return integer_size(digits, ",") == digits.size &&
	       number_integer(without_separators(text, copy), integer);
}
