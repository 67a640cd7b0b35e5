/* Makes the class's students from the owners of the download's entries. */
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "class/batch.h"

#include "result/messages/class.def"

/* One entry, and one of those whose it is. */
struct share {
	const struct entry *entry;
	const struct owner *owner;
};

struct found {
	struct student student;
	entry_list entries;
	const char *group_id;
};

typedef VEC(struct found) found_list;

/* A student is their id on a platform. Only where there is no id does the name stand for it. */
static int identity_order(const struct share *a, const struct share *b)
{
	int order = ORDER(a->entry->platform, b->entry->platform);
	order = order ? order : ORDER(!a->owner->id, !b->owner->id);
	if (order)
		return order;
	return a->owner->id ? strcmp(a->owner->id, b->owner->id)
	                    : strcmp(a->owner->name, b->owner->name);
}

static int by_identity(const void *left, const void *right)
{
	const struct share *a = left, *b = right;
	int order = identity_order(a, b);
	return order ? order : ORDER(a->entry, b->entry);
}

static struct student student_of(struct arena *arena, const struct share *share)
{
	const struct owner *owner = share->owner;
	const char *name = text_shown(arena, span_of(owner->name));
	const char *id = owner->id ? text_shown(arena, span_of(owner->id)) : NULL;
	struct student student = {name, entry_name_key(arena, name, id), share->entry->platform, id,
	                          name};
	if (id && student.platform->uses_school_ids)
		*VEC_PUSH(arena, &student.school_ids) = id;
	if (owner->email)
		*VEC_PUSH(arena, &student.school_ids) = owner->email;
	return student;
}

/* The time and the group are those of the attempt that counts. */
static void describe(struct arena *arena, struct found *found)
{
	struct student *student = &found->student;
	int64_t attempt = handin_attempt(found->entries);
	EACH (each, found->entries) {
		const struct entry *entry = *each;
		*VEC_PUSH(arena, &student->entries) = text_shown(arena, span_of(entry->name));
		if (entry->attempt != attempt)
			continue;
		if (student->timing.lateness != LATENESS_MARKED)
			student->timing = entry->timing;
		if (entry->group_id &&
		    (!found->group_id || strcmp(entry->group_id, found->group_id) < 0))
			found->group_id = entry->group_id;
		if (entry->group)
			student->group = text_shown(arena, span_of(entry->group));
	}
}

static found_list find_owners(struct batch *batch)
{
	struct arena *arena = &batch->arena;
	VEC(struct share) shares = {0};
	EACH (entry, batch->download->entries) {
		if (entry->role == ENTRY_OTHER || !entry->owners.count) {
			strings *list =
				entry->role == ENTRY_RECORD ? &batch->records : &batch->passed_over;
			*VEC_PUSH(arena, list) = text_shown(arena, span_of(entry->name));
			continue;
		}
		EACH (owner, entry->owners)
			*VEC_PUSH(arena, &shares) = (struct share){entry, owner};
	}
	VEC_SORT(&shares, by_identity);
	found_list all = {0};
	struct found *found = NULL;
	EACH (share, shares) {
		if (!found || identity_order(share, share - 1) != 0)
			*(found = VEC_PUSH(arena, &all)) = (struct found){student_of(arena, share)};
		else if (share->entry == share[-1].entry)
			continue;
		*VEC_PUSH(arena, &found->entries) = share->entry;
	}
	EACH (each, all)
		describe(arena, each);
	return all;
}

static int by_key(const void *a, const void *b)
{
	return strcmp(((const struct found *)a)->student.key,
	              ((const struct found *)b)->student.key);
}

static int by_key_in_any_case(const void *a, const void *b)
{
	return strcasecmp(((const struct found *)a)->student.key,
	                  ((const struct found *)b)->student.key);
}

/*
 * Two names come to one file when they differ only in what a file's name can't have or, on Windows
 * and macOS, in case. Each such key gets a suffix made from its own name, never from its place in
 * the class, so that it stays the same when others come and go.
 */
static bool make_keys_unique(struct arena *arena, found_list *all, struct message *why)
{
	VEC_SORT(all, by_key_in_any_case);
	for (size_t first = 0, end; first < all->count; first = end) {
		for (end = first + 1;
		     end < all->count &&
		     by_key_in_any_case(&all->items[first], &all->items[end]) == 0;)
			end++;
		for (size_t i = first; end - first > 1 && i < end; i++)
			all->items[i].student.key = entry_long_key(arena, &all->items[i].student);
	}
	VEC_SORT(all, by_key_in_any_case);
	EACH (found, *all)
		if (found > all->items && by_key_in_any_case(found - 1, found) == 0)
			return FAIL(why, CLASS_SAME_KEY, *found[-1].student.entries.items,
			            *found->student.entries.items);
	return true;
}

static int by_group(const void *left, const void *right)
{
	const struct found *a = left, *b = right;
	int order = ORDER(a->student.platform, b->student.platform);
	return order ? order
	             : strcmp(a->group_id ? a->group_id : "", b->group_id ? b->group_id : "");
}

static void number_groups(found_list *all)
{
	size_t number = 0;
	VEC_SORT(all, by_group);
	EACH (found, *all) {
		if (!found->group_id)
			continue;
		number += found == all->items || by_group(found - 1, found) != 0;
		found->student.group_number = number;
	}
}

/* Where the work begins in the class's archive, which need have no entry for a folder. */
static size_t place_of(const struct download *download, entry_list uploads)
{
	const struct file *file = (*uploads.items)->file;
	struct file_range below = tree_below(download->tree, file->path);
	EACH (inner, below)
		file = file->entry ? file : inner;
	return file->entry;
}

static int by_place(const void *left, const void *right, void *places)
{
	size_t a = *(const size_t *)left, b = *(const size_t *)right;
	int order = ORDER(((const size_t *)places)[a], ((const size_t *)places)[b]);
	return order ? order : ORDER(a, b);
}

bool students_find(struct batch *batch, struct message *why)
{
	struct arena *arena = &batch->arena;
	found_list all = find_owners(batch);
	if (!make_keys_unique(arena, &all, why))
		return false;
	number_groups(&all);
	VEC_SORT(&all, by_key);
	size_t *places = arena_array(arena, all.count, sizeof(*places));
	batch->students = (students){arena_array(arena, all.count, sizeof(struct student)),
	                             all.count, all.count};
	batch->uploads = arena_array(arena, all.count, sizeof(*batch->uploads));
	batch->order = arena_array(arena, all.count, sizeof(*batch->order));
	for (size_t i = 0; i < all.count; i++) {
		batch->students.items[i] = all.items[i].student;
		batch->uploads[i] = all.items[i].entries;
		batch->order[i] = i;
		places[i] = place_of(batch->download, all.items[i].entries);
	}
	qsort_r(batch->order, all.count, sizeof(*batch->order), by_place, places);
	return true;
}
