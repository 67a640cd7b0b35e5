#include "spark/ids.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct id_slot {
	int64_t id;
	size_t place;
};

static struct id_slot *slot_of(const struct ids *ids, int64_t id)
{
	for (size_t i = (size_t)XXH3_64bits(&id, sizeof(id));; i++) {
		struct id_slot *slot = &ids->slots[i & (ids->capacity - 1)];
		if (!slot->place || slot->id == id)
			return slot;
	}
}

static void grow(struct arena *arena, struct ids *ids)
{
	struct ids old = *ids;
	ids->capacity = old.capacity ? old.capacity * 2 : 16;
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
	if (ids->count >= ids->capacity / 4 * 3)
		grow(arena, ids);
	struct id_slot *slot = slot_of(ids, id);
	size_t before = slot->place;
	ids->count += !before;
	*slot = (struct id_slot){id, place};
	return before;
}
