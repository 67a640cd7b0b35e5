/* The ID from which a student's own data is made. */
#ifndef DATA_STUDENT_ID_H
#define DATA_STUDENT_ID_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

enum { DEFAULT_SEED = 1 };

/*
 * The one form of all the IDs that differ only in case, spaces or Unicode form. NULL if nothing
 * is left, or if it is not UTF-8 or has a control character. The rest of skewgrade takes this form.
 */
const char *student_id(struct arena *arena, const char *typed);

/* The seed of a student's data in a course. Each attempt, counted from 0, gives another. */
int64_t student_seed(int64_t course_seed, const char *id, int attempt);

/* A course's seed is never negative, and a student's always is. */
static inline bool seed_is_students(int64_t seed)
{
	return seed < 0;
}

#endif
