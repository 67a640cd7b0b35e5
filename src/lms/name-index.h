/* Finding a person by any of the ways in which their name is written, and never by a guess. */
#ifndef LMS_NAME_INDEX_H
#define LMS_NAME_INDEX_H

#include "result/student.h"

struct alias {
	const char *folded;
	size_t owner;
};

/* Zero-initialise, add every name, sort, and then find. */
typedef VEC(struct alias) names;

/* `owner` is the caller's number for the person. A name with no letter or digit is left out. */
void name_index_add(struct arena *arena, names *index, const char *name, size_t owner);
void name_index_sort(names *index);

enum match { MATCH_NONE, MATCH_ONE, MATCH_SEVERAL };

/*
 * Compares as text_fold does, but kim-2 and kim (2) are not kim2. Stores the owner unless there is
 * none; the lowest, of several.
 */
enum match name_index_find(const names *index, const char *name, size_t *owner);

/* The student with exactly this key, or NULL. */
struct student *name_index_student(const students *class, const char *key);

#endif
