#include "class/student-names.h"

#include "base/text.h"
#include "lms/entry.h"
#include "lms/sheet.h"

#define DIGITS "0123456789"

struct student_names student_names_index(struct arena *arena, const students *class)
{
	struct student_names index = {class, .school.of_ids = true};
	for (size_t i = 0; i < class->count; i++) {
		const struct student *student = &class->items[i];
		name_index_add(arena, &index.download, student->key, i);
		name_index_add(arena, &index.download, entry_long_key(arena, student), i);
		name_index_add(arena, &index.download, student->download_name, i);
		if (student->lms_id)
			name_index_add(arena, &index.download, student->lms_id, i);
		name_index_add(arena, &index.school, student->key, i);
		EACH (id, student->school_ids)
			name_index_add(arena, &index.school, *id, i);
		name_index_add(arena, &index.roster, student->name, i);
	}
	name_index_sort(&index.download);
	name_index_sort(&index.school);
	name_index_sort(&index.roster);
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
 * A key as it was before another student's came to share it. It may end in ~2, a place in the
 * class that release 1.0 wrote and that can't be trusted.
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

enum match student_names_find(struct arena *arena, const struct student_names *index,
                              const char *typed, student_list *found)
{
	const students *class = index->class;
	typed = text_compose(arena, span_of(typed));
	const struct student *student = name_index_student(class, typed);
	if (student)
		*VEC_PUSH(arena, found) = student;
	else
		find_by_short_key(arena, class, typed, found);
	if (found->count)
		return found->count == 1 ? MATCH_ONE : MATCH_SEVERAL;
	const struct name_index *indexes[] = {&index->download, &index->school, &index->roster};
	for (size_t i = 0, owner; i < COUNT_OF(indexes); i++) {
		enum match match = name_index_find(indexes[i], typed, &owner);
		if (match != MATCH_NONE) {
			*VEC_PUSH(arena, found) = &class->items[owner];
			return match;
		}
	}
	return find_group(arena, class, typed, found);
}
