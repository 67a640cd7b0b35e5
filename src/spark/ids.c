#include "spark/ids.h"

struct id_slot {
	int64_t id;
	size_t place;
};

/* Fibonacci hashing, under which consecutive ids, as most are, seldom collide. */
static struct id_slot *slot_of(const struct ids *ids, int64_t id)
{
	uint64_t hash = (uint64_t)id * UINT64_C(0x9E3779B97F4A7C15);
	for (size_t i = hash >> (64 - __builtin_ctzll(ids->capacity));; i++) {
		struct id_slot *slot = &ids->slots[i & (ids->capacity - 1)];
		if (!slot->place || slot->id == id)
			return slot;
	}
}

static void grow(struct arena *arena, struct ids *ids)
{
	struct ids old = *ids;
	ids->capacity = old.capacity ? old.capacity * 2 : 32;
	ids->slots = arena_array(arena, ids->capacity, sizeof(*ids->slots));
	for (size_t i = 0; i < old.capacity; i++)
		if (old.slots[i].place)
			*slot_of(ids, old.slots[i].id) = old.slots[i];
}

size_t ids_find(const struct ids *ids, int64_t id)
{
	return ids->count ? slot_of(ids, id)->place : 0;
}

size_t ids_put(struct arena *arena, struct ids *ids, int64_t id, size_t place)
{
	if (ids->count >= ids->capacity / 2)
		grow(arena, ids);
	struct id_slot *slot = slot_of(ids, id);
	size_t before = slot->place;
	ids->count += !before;
	*slot = (struct id_slot){id, place};
	return before;
}
