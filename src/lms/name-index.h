/* Finding a person by any of the ways in which their name is written, and never by a guess. */
#ifndef LMS_NAME_INDEX_H
#define LMS_NAME_INDEX_H

#include "base/arena.h"

struct alias {
	const char *folded;
	size_t owner;
	const char *spelling; /* as it was given */
};

/* Zero-initialise, add every name, sort, and then find. */
struct name_index {
	struct alias *items;
	size_t count, capacity;
	bool of_ids; /* punctuation counts, since j.kim and jkim are two people's logins */
};

/* `owner` is the caller's number for the person. A name with no letter or digit is left out. */
void name_index_add(struct arena *arena, struct name_index *index, const char *name, size_t owner);
void name_index_sort(struct name_index *index);

enum match { MATCH_NONE, MATCH_ONE, MATCH_SEVERAL };

/*
 * Compares names as text_fold does, but kim-2 and kim (2) are not kim2. Of ids that compare equal,
 * such as 7 and 007, the one that is spelled so is meant. Stores the owner unless there is none;
 * the lowest, of several.
 */
enum match name_index_find(const struct name_index *index, const char *name, size_t *owner);

#endif
