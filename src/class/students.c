/* Makes the class's students from the owners of the download's entries. */
#include <assert.h>
#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "class/batch.h"

#include "result/messages/class.def"

/* An entry of the download, and one of its owners. A group's entry has several. */
struct ownership {
	const struct entry *entry;
	const struct owner *owner;
};

/* A student, before their key is unique and their group is numbered. */
struct candidate {
	struct student student;
	entry_list entries;
	const char *group_id;
};

typedef VEC(struct candidate) candidates;

/* A student is their id on a platform. Only where there is no id does the name stand for it. */
static int identity_order(const struct ownership *a, const struct ownership *b)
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
	const struct ownership *a = left, *b = right;
	int order = identity_order(a, b);
	return order ? order : ORDER(a->entry, b->entry);
}

static struct student student_of(struct arena *arena, const struct ownership *ownership)
{
	const struct owner *owner = ownership->owner;
	const char *name = text_shown(arena, span_of(owner->name));
	const char *id = owner->id ? text_shown(arena, span_of(owner->id)) : NULL;
	struct student student = {name, entry_name_key(arena, name, id), ownership->entry->platform,
	                          id, name};
	if (id && student.platform->uses_school_ids)
		*VEC_PUSH(arena, &student.school_ids) = id;
	if (owner->email)
		*VEC_PUSH(arena, &student.school_ids) = owner->email;
	return student;
}

/* Lists the student's entries, and takes the time and the group from the latest attempt. */
static void take_from_entries(struct arena *arena, struct candidate *candidate)
{
	struct student *student = &candidate->student;
	int64_t attempt = handin_attempt(candidate->entries);
	EACH (each, candidate->entries) {
		const struct entry *entry = *each;
		*VEC_PUSH(arena, &student->entries) = text_shown(arena, span_of(entry->name));
		if (entry->attempt != attempt)
			continue;
		if (student->timing.lateness != LATENESS_MARKED)
			student->timing = entry->timing;
		if (entry->group_id &&
		    (!candidate->group_id || strcmp(entry->group_id, candidate->group_id) < 0))
			candidate->group_id = entry->group_id;
		if (entry->group)
			student->group = text_shown(arena, span_of(entry->group));
	}
}

static candidates find_owners(struct batch *batch)
{
	struct arena *arena = &batch->arena;
	VEC(struct ownership) ownerships = {0};
	EACH (entry, batch->download->entries) {
		if (entry->role == ENTRY_OTHER || !entry->owners.count) {
			strings *list =
				entry->role == ENTRY_RECORD ? &batch->records : &batch->passed_over;
			*VEC_PUSH(arena, list) = text_shown(arena, span_of(entry->name));
			continue;
		}
		EACH (owner, entry->owners)
			*VEC_PUSH(arena, &ownerships) = (struct ownership){entry, owner};
	}
	VEC_SORT(&ownerships, by_identity);
	candidates all = {0};
	struct candidate *candidate = NULL;
	EACH (ownership, ownerships) {
		if (!candidate || identity_order(ownership, ownership - 1) != 0)
			*(candidate = VEC_PUSH(arena, &all)) =
				(struct candidate){student_of(arena, ownership)};
		else if (ownership->entry == ownership[-1].entry)
			continue;
		*VEC_PUSH(arena, &candidate->entries) = ownership->entry;
	}
	EACH (each, all)
		take_from_entries(arena, each);
	return all;
}

static int by_key(const void *a, const void *b)
{
	return strcmp(((const struct candidate *)a)->student.key,
	              ((const struct candidate *)b)->student.key);
}

static int by_key_in_any_case(const void *a, const void *b)
{
	return strcasecmp(((const struct candidate *)a)->student.key,
	                  ((const struct candidate *)b)->student.key);
}

/*
 * Two names come to one file when they differ only in what a file's name can't have or, on Windows
 * and macOS, in case. Each such key gets a suffix made from its own name, never from its place in
 * the class, so that it stays the same when others come and go.
 */
static bool make_keys_unique(struct arena *arena, candidates *all, struct message *why)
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
	EACH (candidate, *all)
		if (candidate > all->items && by_key_in_any_case(candidate - 1, candidate) == 0)
			return FAIL(why, CLASS_SAME_KEY, *candidate[-1].student.entries.items,
			            *candidate->student.entries.items);
	return true;
}

static int by_group(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;
	int order = ORDER(a->student.platform, b->student.platform);
	return order ? order
	             : strcmp(a->group_id ? a->group_id : "", b->group_id ? b->group_id : "");
}

static void number_groups(candidates *all)
{
	size_t number = 0;
	VEC_SORT(all, by_group);
	EACH (candidate, *all) {
		if (!candidate->group_id)
			continue;
		number += candidate == all->items || by_group(candidate - 1, candidate) != 0;
		candidate->student.group_number = number;
	}
}

/* Where the work begins in the class's archive, which need have no entry for a folder. */
static size_t archive_position(const struct download *download, entry_list uploads)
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
	candidates all = find_owners(batch);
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
		assert(all.items[i].entries.count > 0);
		batch->students.items[i] = all.items[i].student;
		batch->uploads[i] = all.items[i].entries;
		batch->order[i] = i;
		places[i] = archive_position(batch->download, all.items[i].entries);
	}
	qsort_r(batch->order, all.count, sizeof(*batch->order), by_place, places);
	return true;
}
