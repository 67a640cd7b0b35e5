#include "table/rollup-groups.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/*
 * Groups are looked up a batch at a time: a large table lies outside the processor's caches, and
 * this way all of a batch's fetches are under way together.
 */
enum { BATCH = 64, PENDING_WORDS = 2048, FIRST_SLOTS = 1024, WORD = sizeof(uint64_t) };

enum { SUM_WORDS = (sizeof(struct sum) + WORD - 1) / WORD, TYPE_BITS = 8 };

/*
 * Each column of the key is a word with its type and size, then its bytes, filled up with zeros.
 * The sums follow the key.
 */
struct __attribute__((may_alias)) group {
	int64_t rows;
	uint32_t hash;
	uint32_t key_words;
	uint64_t key[];
};

enum { HEAD_WORDS = sizeof(struct group) / WORD };

struct slot {
	uint32_t hash;
	uint32_t place; /* of the group among the stored words, from 1; 0 if the slot is free */
};

static struct group *group_at(const struct word_array *words, size_t place)
{
	return (struct group *)(words->items + place);
}

static struct sum *sums_of(const struct group *group)
{
	return (struct sum *)(group->key + group->key_words);
}

static size_t words_in(const struct groups *groups, const struct group *group)
{
	return HEAD_WORDS + group->key_words + groups->sum_width * SUM_WORDS;
}

static size_t words_for(size_t bytes)
{
	return (bytes + WORD - 1) / WORD;
}

static void grow_words(struct word_array *words, size_t count)
{
	if (count > UINT32_MAX)
		die("out of memory");
	words->capacity = 2 * count;
	words->items = xreallocarray(words->items, words->capacity, WORD);
}

static inline uint64_t *append_words(struct word_array *words, size_t more)
{
	if (words->capacity - words->count < more)
		grow_words(words, words->count + more);
	words->count += more;
	return words->items + words->count - more;
}

static struct span bytes_of(const struct value *value)
{
	if (value->type == VALUE_TEXT)
		return value->text;
	return (struct span){(const char *)&value->integer, value->type == VALUE_NULL ? 0 : WORD};
}

/* Most keys are a few bytes of varying length, for which memcpy would branch unpredictably. */
static inline void copy_key(char *to, struct span key)
{
	if (key.size >= 4 && key.size <= 8) {
		memcpy(to, key.data, 4);
		memcpy(to + key.size - 4, key.data + key.size - 4, 4);
	} else if (key.size) {
		memcpy(to, key.data, key.size);
	}
}

static inline __attribute__((always_inline)) struct sum *
add_pending(struct groups *groups, const struct value *key, size_t key_width, int64_t rows)
{
	size_t key_words = 0;
	for (size_t i = 0; i < key_width; i++)
		key_words += 1 + words_for(bytes_of(&key[i]).size);
	struct group *group = (struct group *)append_words(
		&groups->pending, HEAD_WORDS + key_words + groups->sum_width * SUM_WORDS);
	group->rows = rows;
	group->key_words = (uint32_t)key_words;
	uint64_t *word = group->key;
	for (size_t i = 0; i < key_width; i++) {
		struct span bytes = bytes_of(&key[i]);
		word[words_for(bytes.size)] = 0;
		*word++ = (uint64_t)bytes.size << TYPE_BITS | key[i].type;
		copy_key((char *)word, bytes);
		word += words_for(bytes.size);
	}
	return sums_of(group);
}

struct sum *groups_add(struct groups *groups, const struct value *key, int64_t rows)
{
	if (groups->pending.count >= PENDING_WORDS)
		groups_flush(groups);
	/* For the usual width the compiler can drop the loops. */
	return groups->key_width == 1 ? add_pending(groups, key, 1, rows)
	                              : add_pending(groups, key, groups->key_width, rows);
}

/* Keeps the slots at most half full, even if a whole batch is new. */
static void reserve_slots(struct groups *groups)
{
	if (2 * (groups->count + BATCH) <= groups->slot_count)
		return;
	size_t count = groups->slot_count ? 2 * groups->slot_count : FIRST_SLOTS;
	/* Fresh pages from calloc would each fault twice, being read before they are written. */
	struct slot *slots =
		memset(xreallocarray(NULL, count, sizeof(*slots)), 0, count * sizeof(*slots));
	for (size_t i = 0; i < groups->slot_count; i++) {
		if (!groups->slots[i].place)
			continue;
		size_t at = groups->slots[i].hash & (count - 1);
		while (slots[at].place)
			at = (at + 1) & (count - 1);
		slots[at] = groups->slots[i];
	}
	free(groups->slots);
	groups->slots = slots;
	groups->slot_count = count;
}

static bool same_key(const struct group *a, const struct group *b)
{
	if (a->key_words != b->key_words)
		return false;
	for (size_t i = 0; i < a->key_words; i++)
		if (a->key[i] != b->key[i])
			return false;
	return true;
}

/* The first slot from `at` on that is free or has this hash. */
static inline size_t probe(const struct groups *groups, uint32_t hash, size_t at)
{
	size_t mask = groups->slot_count - 1;
	for (at &= mask; groups->slots[at].hash != hash && groups->slots[at].place;)
		at = (at + 1) & mask;
	return at;
}

static inline void store_group(struct groups *groups, const struct group *more, size_t at)
{
	for (; groups->slots[at].place; at = probe(groups, more->hash, at + 1)) {
		struct group *group = group_at(&groups->stored, groups->slots[at].place - 1);
		if (!same_key(group, more))
			continue;
		group->rows += more->rows;
		for (size_t i = 0; i < groups->sum_width; i++)
			sum_add(&sums_of(group)[i], &sums_of(more)[i]);
		return;
	}
	size_t words = words_in(groups, more);
	groups->slots[at] = (struct slot){more->hash, (uint32_t)groups->stored.count + 1};
	memcpy(append_words(&groups->stored, words), more, words * WORD);
	groups->count++;
}

static void store_batch(struct groups *groups, struct group *const *batch, size_t count)
{
	size_t slots[BATCH];
	for (size_t i = 0; i < count; i++) {
		slots[i] = probe(groups, batch[i]->hash, batch[i]->hash);
		uint32_t place = groups->slots[slots[i]].place;
		if (place) {
			const uint64_t *first = &groups->stored.items[place - 1];
			__builtin_prefetch(first);
			__builtin_prefetch(first + words_in(groups, batch[i]) - 1);
		}
	}
	for (size_t i = 0; i < count; i++)
		store_group(groups, batch[i], slots[i]);
}

static void store(struct groups *groups, const struct word_array *words)
{
	for (size_t place = 0; place < words->count;) {
		reserve_slots(groups);
		struct group *batch[BATCH];
		size_t count = 0, mask = groups->slot_count - 1;
		for (; count < BATCH && place < words->count; count++) {
			struct group *group = batch[count] = group_at(words, place);
			group->hash = (uint32_t)XXH3_64bits(group->key, group->key_words * WORD);
			__builtin_prefetch(&groups->slots[group->hash & mask]);
			place += words_in(groups, group);
		}
		store_batch(groups, batch, count);
	}
}

void groups_flush(struct groups *groups)
{
	store(groups, &groups->pending);
	groups->pending.count = 0;
}

void groups_merge(struct groups *groups, struct groups *later)
{
	groups_flush(groups);
	groups_flush(later);
	if (groups->count == 0) {
		struct groups empty = *groups;
		*groups = *later;
		*later = empty;
	}
	store(groups, &later->stored);
	groups_free(later);
}

const struct sum *groups_next(const struct groups *groups, size_t *cursor, struct value *key,
                              int64_t *rows)
{
	if (*cursor == groups->stored.count)
		return NULL;
	const struct group *group = group_at(&groups->stored, *cursor);
	const uint64_t *word = group->key;
	for (struct value *value = key; value < key + groups->key_width; value++) {
		struct span bytes = {(const char *)(word + 1), (size_t)(*word >> TYPE_BITS)};
		value->type = (enum value_type)(*word & ((1 << TYPE_BITS) - 1));
		if (value->type == VALUE_TEXT)
			value->text = bytes;
		else if (value->type != VALUE_NULL)
			memcpy(&value->integer, bytes.data, WORD);
		word += 1 + words_for(bytes.size);
	}
	*rows = group->rows;
	*cursor += words_in(groups, group);
	return sums_of(group);
}

void groups_free(struct groups *groups)
{
	free(groups->stored.items);
	free(groups->pending.items);
	free(groups->slots);
	*groups = (struct groups){groups->key_width, groups->sum_width};
}
