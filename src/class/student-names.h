/* Which students an instructor means by what they typed. */
#ifndef CLASS_STUDENT_NAMES_H
#define CLASS_STUDENT_NAMES_H

#include "lms/name-index.h"
#include "result/student.h"

/* The student with exactly this key, or NULL. */
struct student *student_with_key(const students *class, const char *key);

struct student_names {
	const students *class;
	struct name_index ids, names; /* owners from class->count on handed nothing in */
};

typedef VEC(const struct student *) student_list;

/* `absent` are the roster's other rows: a name that one of them has too is nobody's for sure. */
struct student_names student_names_index(struct arena *arena, const students *class,
                                         const students *absent);

/*
 * Appends to `found` the student that is named, or each member of the group that is. For
 * MATCH_SEVERAL it appends one of those who could be meant. One who handed nothing in is
 * MATCH_ONE, with nothing appended.
 */
enum match student_names_find(struct arena *arena, const struct student_names *index,
                              const char *typed, student_list *found);

#endif
