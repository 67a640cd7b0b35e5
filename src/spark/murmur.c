#include "spark/murmur.h"

#include <assert.h>
#include <endian.h>
#include <math.h>

static uint32_t rotate(uint32_t bits, int by)
{
	return bits << by | bits >> (32 - by);
}

static uint32_t mix(uint32_t hash, uint32_t word)
{
	hash ^= rotate(word * 0xCC9E2D51, 15) * 0x1B873593;
	return rotate(hash, 13) * 5 + 0xE6546B64;
}

static uint32_t finish(uint32_t hash, size_t size)
{
	hash ^= (uint32_t)size;
	hash = (hash ^ hash >> 16) * 0x85EBCA6B;
	hash = (hash ^ hash >> 13) * 0xC2B2AE35;
	return hash ^ hash >> 16;
}

uint32_t murmur_int(int32_t value, uint32_t seed)
{
	return finish(mix(seed, (uint32_t)value), sizeof(value));
}

uint32_t murmur_long(int64_t value, uint32_t seed)
{
	return finish(mix(mix(seed, (uint32_t)value), (uint32_t)((uint64_t)value >> 32)),
	              sizeof(value));
}

/* Both zeros hash alike, and so does every NaN. */
uint32_t murmur_double(double value, uint32_t seed)
{
	int64_t bits = isnan(value) ? 0x7FF8000000000000 : 0;
	if (!isnan(value) && value != 0)
		memcpy(&bits, &value, sizeof(bits));
	return murmur_long(bits, seed);
}

/* Unlike the standard Murmur3, Spark's mixes each last byte in as a signed word of its own. */
uint32_t murmur_text(struct span text, uint32_t seed)
{
	size_t at = 0;
	for (uint32_t word; text.size - at >= sizeof(word); at += sizeof(word)) {
		memcpy(&word, text.data + at, sizeof(word));
		seed = mix(seed, le32toh(word));
	}
	for (; at < text.size; at++)
		seed = mix(seed, (uint32_t)(signed char)text.data[at]);
	return finish(seed, text.size);
}

static uint32_t hash_float(float value, uint32_t seed)
{
	int32_t bits = isnan(value) ? 0x7FC00000 : 0;
	if (!isnan(value) && value != 0)
		memcpy(&bits, &value, sizeof(bits));
	return murmur_int(bits, seed);
}

/* As the bytes of Java's BigInteger: big-endian two's complement, in as few as hold the sign. */
static uint32_t hash_big_integer(struct span digits, uint32_t seed)
{
	unsigned char bytes[33] = {
		0}; /* for the 256 bits of Parquet's widest decimal, and a sign */
	bool negative = span_starts(digits, "-");
	for (size_t at = negative; at < digits.size; at++) {
		int carry = negative ? '0' - digits.data[at] : digits.data[at] - '0';
		for (size_t i = sizeof(bytes); i--; carry >>= 8) {
			carry += bytes[i] * 10;
			bytes[i] = (unsigned char)carry;
		}
	}
	size_t start = 0;
	while (start + 1 < sizeof(bytes) && bytes[start] == (bytes[start + 1] & 0x80 ? 0xFF : 0))
		start++;
	return murmur_text((struct span){(char *)bytes + start, sizeof(bytes) - start}, seed);
}

uint32_t murmur_value(const struct value *value, const struct type *type, uint32_t seed)
{
	enum { DIGITS_IN_A_LONG = 18 };
	assert(!type_is_nested(type));
	if (value->type == VALUE_NULL)
		return seed;
	if (type->kind == TYPE_DECIMAL && type->precision > DIGITS_IN_A_LONG)
		return hash_big_integer(value_text(value, (char[NUMBER_SIZE]){0}), seed);
	if (value->type == VALUE_TEXT)
		return murmur_text(value->text, seed);
	if (value->type == VALUE_REAL)
		return type->kind == TYPE_FLOAT ? hash_float((float)value->real, seed)
		                                : murmur_double(value->real, seed);
	if (type->kind == TYPE_BOOLEAN || type->kind == TYPE_INT || type->kind == TYPE_DATE)
		return murmur_int((int32_t)value->integer, seed);
	return murmur_long(value->integer, seed);
}

size_t murmur_partition(uint32_t hash, size_t count)
{
	int32_t remainder = (int32_t)hash % (int32_t)count;
	return (size_t)remainder + (remainder < 0 ? count : 0);
}
