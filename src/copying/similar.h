/* Evidence of copying across a class, as groups of students. Its cost is that of a sort. */
#ifndef COPYING_SIMILAR_H
#define COPYING_SIMILAR_H

#include "copying/clues.h"

enum { OUTPUT_BITS = 64 };

struct member {
	const struct student *student;
	uint64_t outputs;              /* a bit for each output concerned; none for a report */
	const struct student *closest; /* who has most in common with them, in any group; or NULL */
};

/* Students joined by one kind of evidence, directly or through others; or one with an anomaly. */
struct group {
	enum flag flag;
	struct member *items; /* in the class's order */
	size_t count;
};

typedef VEC(struct group) student_groups;

struct similar {
	struct buffer clues;     /* of struct clue */
	struct sketch *sketches; /* these two have one for each student */
	bool *sketched;
	struct closest *closest; /* one for each student, while groups are being made */
};

struct similar similar_begin(size_t class_size);

/* `sketch` may be NULL. The order in which students are added makes no difference. */
void similar_add(struct similar *similar, struct span clues, size_t student,
                 const struct sketch *sketch);

/* Makes the groups, in the order of their first members, and sets their members' flags. */
student_groups similar_group(struct arena *arena, struct similar *similar, students *class);

void similar_free(struct similar *similar);

#endif
