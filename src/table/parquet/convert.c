#include "table/parquet/convert.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define JULIAN_DAY_OF_1970 2440588
#define FIRST_GREGORIAN_DAY (-141427) /* these two count from 1970 */
#define JULIAN_MARCH_OF_YEAR_0 (-719470)
#define DAYS_IN_A_JULIAN_CENTURY 36525
#define MICROSECONDS_IN_A_DAY UINT64_C(86400000000)

/* The converters share one signature, though few need the room. */
#define CONVERTER(name) \
	static void name(struct span bytes, __attribute__((unused)) char *room, struct value *value)

/* Member by member: gcc builds a whole struct on the stack and copies it, which stalls. */
static void set_integer(struct value *value, int64_t integer)
{
	value->type = VALUE_INTEGER;
	value->integer = integer;
}

static void set_real(struct value *value, double real)
{
	value->type = VALUE_REAL;
	value->real = real;
}

static void set_text(struct value *value, struct span text)
{
	value->type = VALUE_TEXT;
	value->text = text;
}

static int64_t signed_of(struct span bytes)
{
	uint64_t number = little_endian(bytes);
	return bytes.size == sizeof(int32_t) ? (int32_t)number : (int64_t)number;
}

CONVERTER(to_text)
{
	set_text(value, bytes);
}

CONVERTER(to_boolean)
{
	set_integer(value, bytes.data[0] != 0);
}

CONVERTER(to_signed)
{
	set_integer(value, signed_of(bytes));
}

CONVERTER(to_unsigned)
{
	uint64_t number = little_endian(bytes);
	set_integer(value, (int64_t)number);
	if (number > INT64_MAX) {
		snprintf(room, CONVERT_ROOM, "%" PRIu64, number);
		set_text(value, span_of(room));
	}
}

CONVERTER(to_real)
{
	uint64_t bits = little_endian(bytes);
	union {
		uint32_t bits;
		float number;
	} narrow = {(uint32_t)bits};
	union {
		uint64_t bits;
		double number;
	} wide = {bits};
	set_real(value, bytes.size == sizeof(float) ? narrow.number : wide.number);
}

CONVERTER(from_millis)
{
	set_integer(value, (int64_t)(little_endian(bytes) * 1000));
}

CONVERTER(from_nanos)
{
	int64_t nanos = signed_of(bytes);
	set_integer(value, nanos / 1000 - (nanos % 1000 < 0));
}

/* The nanoseconds of the day, then the Julian day. An impossible one wraps, as in Spark. */
CONVERTER(from_int96)
{
	int64_t day = signed_of(span_after(bytes, sizeof(int64_t))) - JULIAN_DAY_OF_1970;
	from_nanos(bytes, room, value);
	value->integer =
		(int64_t)((uint64_t)day * MICROSECONDS_IN_A_DAY + (uint64_t)value->integer);
}

CONVERTER(int96_to_nanos)
{
	const int64_t nanos_in_a_day = 1000 * MICROSECONDS_IN_A_DAY;
	int64_t time = signed_of(bytes);
	int64_t day = signed_of(span_after(bytes, sizeof(time))) - JULIAN_DAY_OF_1970;
	int64_t nanos = 0;
	if (__builtin_mul_overflow(day, nanos_in_a_day, &nanos) ||
	    __builtin_add_overflow(nanos, time, &nanos))
		set_real(value, (double)day * (double)nanos_in_a_day + (double)time);
	else
		set_integer(value, nanos);
}

CONVERTER(to_uuid)
{
	char *end = room;
	for (size_t i = 0; i < UUID_SIZE; i++) {
		if (i == 4 || i == 6 || i == 8 || i == 10)
			*end++ = '-';
		*end++ = "0123456789abcdef"[(unsigned char)bytes.data[i] >> 4];
		*end++ = "0123456789abcdef"[bytes.data[i] & 0x0F];
	}
	set_text(value, span_between(room, end));
}

/* Divides a big-endian number by ten in place, and returns the remainder. */
static unsigned divide_by_ten(unsigned char *number, size_t size)
{
	unsigned remainder = 0;
	for (size_t i = 0; i < size; i++) {
		unsigned part = remainder << 8 | number[i];
		number[i] = (unsigned char)(part / 10);
		remainder = part % 10;
	}
	return remainder;
}

/* Writes a big-endian two's complement number of any width in decimal. */
static struct span write_wide(char *room, struct span bytes)
{
	unsigned char magnitude[WIDEST_DECIMAL];
	bool negative = bytes.size && bytes.data[0] & 0x80;
	unsigned carry = negative;
	for (size_t i = bytes.size; i--; carry >>= 8) {
		carry += (unsigned char)(negative ? ~bytes.data[i] : bytes.data[i]);
		magnitude[i] = (unsigned char)carry;
	}
	char *end = room + CONVERT_ROOM;
	char *start = end;
	size_t zeros = 0;
	do {
		*--start = (char)('0' + divide_by_ten(magnitude + zeros, bytes.size - zeros));
		while (zeros < bytes.size && magnitude[zeros] == 0)
			zeros++;
	} while (zeros < bytes.size);
	if (negative)
		*--start = '-';
	return span_between(start, end);
}

/* A big-endian two's complement number, which nearly always fits 64 bits. */
CONVERTER(from_big_endian)
{
	int64_t number = bytes.size && bytes.data[0] & 0x80 ? -1 : 0;
	for (size_t i = 0; i < bytes.size; i++) {
		if (__builtin_mul_overflow(number, 256, &number)) {
			set_text(value, write_wide(room, bytes));
			return;
		}
		number += (unsigned char)bytes.data[i];
	}
	set_integer(value, number);
}

/* The calendars agree in the third century, and part by three days in every four. */
void convert_legacy_date(struct span bytes, char *room, struct value *value)
{
	to_signed(bytes, room, value);
	if (value->integer >= FIRST_GREGORIAN_DAY)
		return;
	int64_t days = value->integer - JULIAN_MARCH_OF_YEAR_0;
	int64_t century = days / DAYS_IN_A_JULIAN_CENTURY - (days % DAYS_IN_A_JULIAN_CENTURY < 0);
	int64_t cycles = century / 4 - (century % 4 < 0);
	value->integer -= century - cycles - 2;
}

void convert_unscaled(struct value *value, int scale)
{
	char short_digits[NUMBER_SIZE];
	struct span digits = value_text(value, short_digits);
	if (span_is(digits, "0"))
		return;
	for (; scale && span_ends(digits, "0"); scale--)
		digits.size--;
	int64_t whole = 0;
	if (scale) {
		char numeral[CONVERT_ROOM + NUMBER_SIZE];
		snprintf(numeral, sizeof(numeral), "%.*se-%d", (int)digits.size, digits.data,
		         scale);
		set_real(value, strtod(numeral, NULL));
	} else if (number_integer(digits, &whole)) {
		set_integer(value, whole);
	} else {
		set_text(value, digits);
	}
}

converter *convert_for_epoch(const struct storage *storage)
{
	return storage->physical == PHYSICAL_INT96 ? int96_to_nanos : to_signed;
}

converter *convert_for(const struct storage *storage)
{
	static converter *const by_physical[] = {
		[PHYSICAL_BOOLEAN] = to_boolean, [PHYSICAL_INT32] = to_signed,
		[PHYSICAL_INT64] = to_signed,    [PHYSICAL_INT96] = from_int96,
		[PHYSICAL_FLOAT] = to_real,      [PHYSICAL_DOUBLE] = to_real,
		[PHYSICAL_BYTES] = to_text,      [PHYSICAL_FIXED_BYTES] = to_text};
	switch (storage->logical) {
	case LOGICAL_UNSIGNED:
		return to_unsigned;
	case LOGICAL_UUID:
		return to_uuid;
	case LOGICAL_MILLIS:
		return from_millis;
	case LOGICAL_NANOS:
		return from_nanos;
	case LOGICAL_DECIMAL:
		return storage->physical >= PHYSICAL_BYTES ? from_big_endian : to_signed;
	default:
		return by_physical[storage->physical];
	}
}
