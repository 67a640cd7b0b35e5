#include "table/literal.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/prose.h"

bool literal_number(struct span text, struct value *value)
{
	int64_t integer = 0;
	double real = NAN;
	/* Without its ".0", a long integer keeps the digits that a double would lose. */
	struct span digits = {text.data, text.size - (span_ends(text, ".0") ? 2 : 0)};
	if (number_integer(digits, &integer) || prose_grouped_integer(digits, &integer)) {
		*value = (struct value){VALUE_INTEGER, .integer = integer};
		return true;
	}
	bool negative = span_starts(text, "-");
	struct span word = span_after(text, negative);
	if (span_is(word, "Infinity") || span_is_caseless(word, "inf"))
		real = negative ? -INFINITY : INFINITY;
	else if (!span_is_caseless(text, "nan") && !number_real(text, &real))
		return false;
	*value = (struct value){VALUE_REAL, .real = real};
	return true;
}

bool literal_boolean(struct span text, struct value *value)
{
	if (!span_is_caseless(text, "true") && !span_is_caseless(text, "false"))
		return false;
	*value = (struct value){VALUE_INTEGER, .integer = span_is_caseless(text, "true")};
	return true;
}

static bool take_byte(struct span *rest, char byte)
{
	bool there = rest->size && rest->data[0] == byte;
	*rest = span_after(*rest, there);
	return there;
}

static struct span take_digits(struct span *rest)
{
	struct span digits = {rest->data, 0};
	while (digits.size < rest->size && isdigit((unsigned char)rest->data[digits.size]))
		digits.size++;
	*rest = span_after(*rest, digits.size);
	return digits;
}

enum { MOST_DIGITS = 4 * DECIMAL_DIGITS };

/* Adds one to a run of digits that starts with a 0, which takes any carry. */
static void increment(char *digits, size_t count)
{
	while (digits[--count] == '9')
		digits[count] = '0';
	digits[count]++;
}

bool literal_decimal(struct arena *arena, struct span text, int scale, bool round,
                     struct value *value)
{
	bool negative = take_byte(&text, '-');
	if (!negative)
		take_byte(&text, '+');
	struct span whole = take_digits(&text);
	struct span fraction = take_byte(&text, '.') ? take_digits(&text) : span_of("");
	int64_t exponent = 0;
	if ((text.size && (tolower((unsigned char)text.data[0]) != 'e' ||
	                   !number_integer(span_after(text, 1), &exponent))) ||
	    whole.size + fraction.size == 0 || whole.size + fraction.size > MOST_DIGITS ||
	    exponent > MOST_DIGITS || exponent < -MOST_DIGITS)
		return false;

	/* The digits lie among zeros, so that the point can move either way. */
	char room[4 * MOST_DIGITS];
	memset(room, '0', sizeof(room));
	char *first = room + MOST_DIGITS + 2;
	memcpy(first, whole.data, whole.size);
	memcpy(first + whole.size, fraction.data, fraction.size);
	char *end = first + whole.size + exponent + (scale == ANY_SCALE ? DECIMAL_DIGITS : scale);
	for (const char *cut = end; !round && cut < first + whole.size + fraction.size; cut++)
		if (*cut != '0')
			return false;
	if (*end >= '5')
		increment(room, (size_t)(end - room));
	first = MIN(first, end) - 1;
	while (first < end - 1 && *first == '0')
		first++;
	if (end - first > MOST_DIGITS) /* it could be written, but not read again */
		return false;
	if (negative)
		*--first = '-';
	struct span digits = span_between(first, end);
	value->type = VALUE_INTEGER;
	if (!number_integer(digits, &value->integer))
		*value = (struct value){VALUE_TEXT, .text = span_of(arena_span(arena, digits))};
	return true;
}

/* Takes exactly `count` digits that make at most `highest`. */
static bool take_field(struct span *rest, size_t count, int64_t highest, int64_t *field)
{
	if (rest->size < count || !isdigit((unsigned char)rest->data[0]) ||
	    !number_integer((struct span){rest->data, count}, field))
		return false;
	*rest = span_after(*rest, count);
	return *field <= highest;
}

/* Counts years from March, so that a leap day is the last of its year. Month 13 is January. */
static int64_t days_before_month(int64_t year, int64_t month)
{
	year += 400 - (month <= 2);
	int64_t in_year = (153 * ((month + 9) % 12) + 2) / 5;
	return 365 * year + year / 4 - year / 100 + year / 400 + in_year - 865565;
}

static bool take_date(struct span *rest, int64_t *days)
{
	int64_t year = 0;
	int64_t month = 0;
	int64_t day = 0;
	if (!take_field(rest, 4, 9999, &year) || !take_byte(rest, '-') ||
	    !take_field(rest, 2, 12, &month) || !take_byte(rest, '-') ||
	    !take_field(rest, 2, 31, &day) || !month || !day)
		return false;
	*days = days_before_month(year, month) + day - 1;
	return *days < days_before_month(year, month + 1);
}

static bool take_time_of_day(struct span *rest, int64_t *micros)
{
	int64_t hour = 0;
	int64_t minute = 0;
	int64_t second = 0;
	if (!take_field(rest, 2, 23, &hour) || !take_byte(rest, ':') ||
	    !take_field(rest, 2, 59, &minute) ||
	    (take_byte(rest, ':') && !take_field(rest, 2, 59, &second)))
		return false;
	struct span fraction = take_byte(rest, '.') ? take_digits(rest) : span_of("");
	*micros = (hour * 60 + minute) * 60 + second;
	for (size_t i = 0; i < 6; i++)
		*micros = *micros * 10 + (i < fraction.size ? fraction.data[i] - '0' : 0);
	return true;
}

static bool read_offset(struct span text, int64_t *minutes)
{
	int64_t hours = 0;
	take_byte(&text, ' ');
	if (!text.size || span_is(text, "Z") || span_is(text, "UTC"))
		return true;
	bool west = take_byte(&text, '-');
	if ((!west && !take_byte(&text, '+')) || !take_field(&text, 2, 18, &hours) ||
	    ((take_byte(&text, ':') || text.size) && !take_field(&text, 2, 59, minutes)))
		return false;
	*minutes = (hours * 60 + *minutes) * (west ? -1 : 1);
	return !text.size;
}

bool literal_time(struct span text, int64_t *micros)
{
	int64_t days = 0;
	int64_t time = 0;
	int64_t offset = 0;
	if (!take_date(&text, &days))
		return false;
	if (text.size && (!(take_byte(&text, 'T') || take_byte(&text, ' ')) ||
	                  !take_time_of_day(&text, &time) || !read_offset(text, &offset)))
		return false;
	*micros = days * MICROS_IN_A_DAY + time - offset * 60000000;
	return true;
}

bool literal_base64(struct arena *arena, struct span text, struct span *bytes)
{
	char *out = arena_array(arena, text.size + 1, 1);
	size_t size = 0;
	uint32_t bits = 0;
	while (span_ends(text, "="))
		text.size--;
	for (size_t i = 0; i < text.size; i++) {
		const char *letter = text.data[i] ? strchr(base64_letters, text.data[i]) : NULL;
		if (!letter)
			return false;
		bits = bits << 6 | (uint32_t)(letter - base64_letters);
		if (i % 4)
			out[size++] = (char)(bits >> (6 - 2 * (i % 4)));
	}
	*bytes = (struct span){out, size};
	return true;
}
