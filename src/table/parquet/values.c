#include "table/parquet/values.h"

#include <stdlib.h>

static struct span damaged(struct values *values)
{
	cursor_fail(&values->in);
	return values->in.rest;
}

static struct span as_bytes(struct values *values, uint64_t number)
{
	values->number = htole64(number);
	return (struct span){(const char *)&values->number, values->storage->width};
}

static struct span next_fixed(struct values *values)
{
	return cursor_take(&values->in, values->storage->width);
}

static struct span next_prefixed(struct values *values)
{
	return cursor_prefixed(&values->in);
}

static struct span next_bit(struct values *values)
{
	return as_bytes(values, bits_take(&values->bits, 1, &values->in));
}

static struct span next_in_runs(struct values *values)
{
	uint32_t number = hybrid_next(&values->runs);
	return values->runs.in.failed ? damaged(values) : as_bytes(values, number);
}

struct span values_entry(const struct values *values, size_t index)
{
	size_t width = values->storage->width;
	return width ? (struct span){values->dictionary.page.data + index * width, width}
	             : values->dictionary.entries[index];
}

static struct span next_from_dictionary(struct values *values)
{
	size_t index = hybrid_next(&values->runs);
	if (values->runs.in.failed || index >= values->dictionary.count)
		return damaged(values);
	return values_entry(values, index);
}

static struct span next_delta(struct values *values)
{
	uint64_t number = delta_next(&values->numbers);
	return values->numbers.in.failed ? damaged(values) : as_bytes(values, number);
}

static struct span next_by_length(struct values *values)
{
	uint32_t length = (uint32_t)delta_next(&values->numbers);
	return values->numbers.in.failed ? damaged(values) : cursor_take(&values->in, length);
}

/* Each value begins with a part of the one before. */
static struct span next_by_prefix(struct values *values)
{
	uint32_t shared = (uint32_t)delta_next(&values->prefixes);
	if (values->prefixes.in.failed || shared > values->bytes.size)
		return damaged(values);
	values->bytes.size = shared;
	buffer_add(&values->bytes, next_by_length(values));
	size_t width = values->storage->width;
	return width && values->bytes.size != width ? damaged(values) : buffer_span(&values->bytes);
}

/* All the values' first bytes come first, then all their second bytes, and so on. */
static struct span next_split(struct values *values)
{
	struct span page = values->in.rest;
	size_t width = values->storage->width;
	size_t count = page.size / width;
	if (values->taken >= count || page.size % width)
		return damaged(values);
	char *value = buffer_reserve(&values->bytes, width);
	for (size_t i = 0; i < width; i++)
		value[i] = page.data[i * count + values->taken];
	values->taken++;
	return (struct span){value, width};
}

static void start_plain(struct values *values)
{
	values->bits = (struct bits){values->in.rest};
	if (values->storage->physical == PHYSICAL_BOOLEAN)
		values->next = next_bit;
	else
		values->next = values->storage->width ? next_fixed : next_prefixed;
}

static void start_indexes(struct values *values)
{
	unsigned width = cursor_byte(&values->in);
	values->runs = hybrid_start(values->in.rest, width);
	values->next = next_from_dictionary;
	values->indexed = true;
}

/* Takes the numbers at the front of what is left of the page. */
static struct delta take_numbers(struct values *values)
{
	struct delta numbers = delta_start(values->in.rest);
	values->in = delta_after(numbers);
	return numbers;
}

/* Damage is left for `next` to find: a page of nulls may have no bytes here at all. */
bool values_start(struct values *values, int64_t encoding, struct span page)
{
	enum physical_type type = values->storage->physical;
	values->in = (struct cursor){page};
	values->bytes.size = values->taken = 0;
	values->indexed = false;
	switch (encoding) {
	case ENCODING_PLAIN:
		start_plain(values);
		return true;
	case ENCODING_PLAIN_DICTIONARY:
	case ENCODING_RLE_DICTIONARY:
		start_indexes(values);
		return type != PHYSICAL_BOOLEAN;
	case ENCODING_RLE:
		values->runs = hybrid_start(cursor_prefixed(&values->in), 1);
		values->next = next_in_runs;
		return type == PHYSICAL_BOOLEAN;
	case ENCODING_DELTA_BINARY_PACKED:
		values->numbers = delta_start(page);
		values->next = next_delta;
		return type == PHYSICAL_INT32 || type == PHYSICAL_INT64;
	case ENCODING_DELTA_LENGTH_BYTE_ARRAY:
		values->numbers = take_numbers(values);
		values->next = next_by_length;
		return type == PHYSICAL_BYTES;
	case ENCODING_DELTA_BYTE_ARRAY:
		values->prefixes = take_numbers(values);
		values->numbers = take_numbers(values);
		values->next = next_by_prefix;
		return type == PHYSICAL_BYTES || type == PHYSICAL_FIXED_BYTES;
	case ENCODING_BYTE_STREAM_SPLIT:
		values->next = next_split;
		return type != PHYSICAL_BOOLEAN && type != PHYSICAL_BYTES;
	default:
		return false;
	}
}

bool values_set_dictionary(struct values *values, struct span page, int64_t count)
{
	size_t width = values->storage->width;
	if ((uint64_t)count > page.size / (width ? width : sizeof(uint32_t)))
		return false;
	values->dictionary.page = page;
	values->dictionary.count = (size_t)count;
	free(values->dictionary.uses);
	values->dictionary.uses = xcalloc((size_t)count, sizeof(uint32_t));
	if (width || count == 0)
		return true;
	struct cursor in = {page};
	values->dictionary.entries =
		xreallocarray(values->dictionary.entries, (size_t)count, sizeof(struct span));
	for (int64_t i = 0; i < count; i++)
		values->dictionary.entries[i] = cursor_prefixed(&in);
	return !in.failed;
}

void values_free(struct values *values)
{
	buffer_free(&values->bytes);
	free(values->dictionary.entries);
	free(values->dictionary.uses);
}
