/* Which students an instructor means by what they typed. */
#ifndef CLASS_STUDENT_NAMES_H
#define CLASS_STUDENT_NAMES_H

#include "lms/name-index.h"

struct student_names {
	const students *class;
	struct name_index download; /* keys, names and the platform's ids */
	struct name_index school;   /* the school's ids */
	struct name_index roster;   /* the roster's names */
};

typedef VEC(const struct student *) student_list;

struct student_names student_names_index(struct arena *arena, const students *class);

/*
 * Appends to `found` the student that is named, or each member of the group that is. For
 * MATCH_SEVERAL it appends one of those who could be meant.
 */
enum match student_names_find(struct arena *arena, const struct student_names *index,
                              const char *typed, student_list *found);

#endif
