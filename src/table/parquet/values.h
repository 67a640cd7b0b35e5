/*
 * The values of one page, one at a time. Whatever the encoding, a value comes as the bytes that
 * PLAIN would store: numbers little-endian, text without its length, a boolean as 0 or 1.
 */
#ifndef TABLE_PARQUET_VALUES_H
#define TABLE_PARQUET_VALUES_H

#include "base/buffer.h"
#include "table/parquet/delta.h"
#include "table/parquet/element.h"
#include "table/parquet/hybrid.h"

/* Numbered as in the file. */
enum encoding {
	ENCODING_PLAIN = 0,
	ENCODING_PLAIN_DICTIONARY = 2,
	ENCODING_RLE = 3,
	ENCODING_BIT_PACKED = 4,
	ENCODING_DELTA_BINARY_PACKED = 5,
	ENCODING_DELTA_LENGTH_BYTE_ARRAY = 6,
	ENCODING_DELTA_BYTE_ARRAY = 7,
	ENCODING_RLE_DICTIONARY = 8,
	ENCODING_BYTE_STREAM_SPLIT = 9,
};

/* Zero-initialise, and set `storage`. */
struct values {
	/* The next value, valid until the one after. Past the end, or at damage, `in` fails. */
	struct span (*next)(struct values *values);
	const struct storage *storage;
	bool indexed; /* the page holds indexes into the dictionary */
	struct cursor in;
	struct bits bits;
	struct hybrid runs;
	struct delta numbers, prefixes;
	size_t taken;        /* of a split stream's values */
	uint64_t number;     /* the value, where the page doesn't hold it as it is */
	struct buffer bytes; /* the same, for a longer one */
	struct {
		struct span page;
		struct span *entries; /* if their width varies */
		uint32_t *uses;       /* of each, as values_count has seen them */
		size_t count;
	} dictionary;
};

/* Begins a data page; false if the encoding is unknown, or not one for the column's type. */
bool values_start(struct values *values, int64_t encoding, struct span page);

/* Borrows a dictionary page for the data pages that follow; false if it is damaged. */
bool values_set_dictionary(struct values *values, struct span page, int64_t count);

struct span values_entry(const struct values *values, size_t index);

/* Takes the next value as one more use of its entry; false if it is for `next` to take. */
static inline bool values_count(struct values *values)
{
	if (!values->indexed)
		return false;
	size_t index = hybrid_next(&values->runs);
	if (values->runs.in.failed || index >= values->dictionary.count) {
		cursor_fail(&values->in);
		return false;
	}
	values->dictionary.uses[index]++;
	return true;
}

void values_free(struct values *values);

#endif
