#include "sql/hash-index.h"

#include <assert.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/text.h"

struct link {
	uint32_t hash;
	uint32_t next; /* row in the same bucket */
};

struct hash_index {
	size_t mask;
	uint32_t *buckets;
	struct link *links; /* by row */
};

static uint32_t hash_integer(int64_t integer)
{
	return (uint32_t)XXH3_64bits(&integer, sizeof(integer));
}

/* Coarse, because SQLite rounds a real on its way to or from text. */
static uint32_t hash_real(double real)
{
	int64_t integer = 0;
	float coarse = (float)real;
	return number_whole(real, &integer) ? hash_integer(integer)
	                                    : (uint32_t)XXH3_64bits(&coarse, sizeof(coarse));
}

static uint32_t hash_text(struct span text)
{
	int64_t integer = 0;
	double real = 0;
	text = text_trim(text);
	if (text.size && text.data[0] <= '9') {
		if (number_integer(text, &integer))
			return hash_integer(integer);
		if (number_real(text, &real))
			return hash_real(real);
	}
	uint64_t hash = 0;
	for (size_t i = 0; i < text.size; i++)
		hash = hash * 131 + (unsigned char)(text.data[i] | ('a' - 'A'));
	return hash_integer((int64_t)hash);
}

uint32_t hash_index_hash(const struct value *value)
{
	if (value->type == VALUE_TEXT)
		return hash_text(value->text);
	if (value->type == VALUE_REAL)
		return hash_real(value->real);
	return value->type == VALUE_INTEGER ? hash_integer(value->integer) : 0;
}

struct hash_index *hash_index_new(struct arena *arena, size_t rows)
{
	assert(rows < UINT32_MAX);
	size_t buckets = 1;
	while (buckets < rows)
		buckets *= 2;
	struct hash_index *index = ARENA_NEW(arena, struct hash_index);
	*index = (struct hash_index){buckets - 1, arena_array(arena, buckets, sizeof(uint32_t)),
	                             arena_array(arena, rows + 1, sizeof(struct link))};
	return index;
}

void hash_index_add(struct hash_index *index, size_t row, uint32_t hash)
{
	index->links[row] = (struct link){hash, index->buckets[hash & index->mask]};
	index->buckets[hash & index->mask] = (uint32_t)row;
}

size_t hash_index_next(const struct hash_index *index, uint32_t hash, size_t row)
{
	row = row ? index->links[row].next : index->buckets[hash & index->mask];
	while (row && index->links[row].hash != hash)
		row = index->links[row].next;
	return row;
}
