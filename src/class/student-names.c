#include "class/student-names.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/text.h"
#include "lms/entry.h"
#include "lms/sheet.h"

#define DIGITS "0123456789"

static int compare_key(const void *key, const void *student)
{
	return strcmp(key, ((const struct student *)student)->key);
}

struct student *student_with_key(const students *class, const char *key)
{
	if (!class->count)
		return NULL;
	return bsearch(key, class->items, class->count, sizeof(struct student), compare_key);
}

static void add_student(struct arena *arena, struct student_names *index,
                        const struct student *student, size_t owner)
{
	name_index_add(arena, &index->names, student->name, owner);
	EACH (id, student->school_ids)
		name_index_add(arena, &index->ids, *id, owner);
	if (!student->key)
		return;
	name_index_add(arena, &index->ids, student->key, owner);
	name_index_add(arena, &index->ids, entry_long_key(arena, student), owner);
	name_index_add(arena, &index->ids, student->lms_id ? student->lms_id : "", owner);
	name_index_add(arena, &index->names, student->key, owner);
	name_index_add(arena, &index->names, student->download_name, owner);
}

struct student_names student_names_index(struct arena *arena, const students *class,
                                         const students *absent)
{
	struct student_names index = {class, .ids.of_ids = true};
	size_t owner = 0;
	EACH (student, *class)
		add_student(arena, &index, student, owner++);
	EACH (student, *absent)
		add_student(arena, &index, student, owner++);
	name_index_sort(&index.ids);
	name_index_sort(&index.names);
	return index;
}

/* Without the mark and the number that end it, as in kim~2 or Team A_33. */
static const char *without_number(struct arena *arena, const char *name, char mark)
{
	const char *last = strrchr(name, mark);
	bool numbered = last && last[1] && !last[1 + strspn(last + 1, DIGITS)];
	return numbered ? arena_span(arena, span_between(name, last)) : name;
}

/*
 * Finds the students whose key was `typed` until a namesake joined and both got a suffix.
 * Release 1.0 used ~2, a position in the class, which is dropped because it may now mean someone
 * else.
 */
static void find_by_short_key(struct arena *arena, const students *class, const char *typed,
                              student_list *found)
{
	const char *key = without_number(arena, typed, '~');
	EACH (student, *class)
		if (starts_with(student->key, key) &&
		    strrchr(student->key, '~') == student->key + strlen(key) &&
		    strcmp(student->key, entry_long_key(arena, student)) == 0)
			*VEC_PUSH(arena, found) = student;
}

/* By its name alone, or as the download has it, with its id. */
static enum match find_group(struct arena *arena, const students *class, const char *typed,
                             student_list *found)
{
	const char *spellings =
		arena_printf(arena, "%s %s", text_fold(arena, span_of(typed)),
	                     text_fold(arena, span_of(without_number(arena, typed, '_'))));
	EACH (student, *class) {
		if (!*typed || !student->group || !sheet_is_one_of(student->group, spellings))
			continue;
		if (found->count && (*found->items)->group_number != student->group_number)
			return MATCH_SEVERAL;
		*VEC_PUSH(arena, found) = student;
	}
	return found->count ? MATCH_ONE : MATCH_NONE;
}

static bool is_login(const char *name)
{
	return !name[strspn(name, "abcdefghijklmnopqrstuvwxyz" DIGITS "._-@")];
}

/* Folding makes one name of jkim and j.kim, but they are two people's logins. */
static bool is_other_login(struct arena *arena, const char *typed, const struct student *student)
{
	const char *own = student->download_name;
	return is_login(typed) && is_login(own) && strcmp(typed, own) != 0 &&
	       sheet_is_one_of(typed, text_fold(arena, span_of(own)));
}

/* Stores the index of the first student who fits. One's id that is another's name is ambiguous. */
static enum match find_owner(struct arena *arena, const struct student_names *index,
                             const char *typed, size_t *owner)
{
	size_t named = SIZE_MAX, identified = SIZE_MAX;
	enum match by_id = name_index_find(&index->ids, typed, &identified);
	enum match by_name = name_index_find(&index->names, typed, &named);
	if (by_name == MATCH_NONE || (named < index->class->count && by_name == MATCH_ONE &&
	                              is_other_login(arena, typed, &index->class->items[named]))) {
		*owner = identified;
		return by_id;
	}
	*owner = MIN(named, identified);
	return by_id == MATCH_NONE || (by_id == MATCH_ONE && named == identified) ? by_name
	                                                                          : MATCH_SEVERAL;
}

enum match student_names_find(struct arena *arena, const struct student_names *index,
                              const char *typed, student_list *found)
{
	const students *class = index->class;
	typed = text_compose(arena, span_of(typed));
	const struct student *student = student_with_key(class, typed);
	if (student)
		*VEC_PUSH(arena, found) = student;
	else
		find_by_short_key(arena, class, typed, found);
	if (found->count)
		return found->count == 1 ? MATCH_ONE : MATCH_SEVERAL;
	size_t owner;
	enum match match = find_owner(arena, index, typed, &owner);
	if (match == MATCH_NONE || owner >= class->count) {
		enum match group = find_group(arena, class, typed, found);
		return group == MATCH_NONE && match == MATCH_ONE ? MATCH_ONE : group;
	}
	*VEC_PUSH(arena, found) = &class->items[owner];
	return match;
}
