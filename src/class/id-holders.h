/* batch --per-student: whether the ID in a pack is that of whoever handed it in. */
#ifndef CLASS_ID_HOLDERS_H
#define CLASS_ID_HOLDERS_H

#include "result/student.h"

/* Everyone in the class or on the roster, with the IDs that could be theirs. */
struct id_holders {
	struct id_holder *items;
	size_t count, capacity;
};

struct id_holders id_holders_list(struct arena *arena, const students *class,
                                  const students *absent);

/*
 * False if the ID, as student_id gives it, is known not to be that of this student of the class
 * nor of a member of their group. True also where nothing tells.
 */
bool id_holders_allow(const struct id_holders *holders, size_t student, const char *id,
                      struct message *why);

#endif
