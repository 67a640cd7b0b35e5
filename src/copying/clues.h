/* What in one submission could show copying. similar.h puts the class's clues together. */
#ifndef COPYING_CLUES_H
#define COPYING_CLUES_H

#include "copying/sketch.h"
#include "evidence/evidence.h"
#include "grade/lab.h"
#include "result/student.h"

/* A run or a part file's UUID that another student may have too, or an oddity in itself. */
struct clue {
	uint64_t value; /* the hash of the run or the UUID */
	uint32_t student;
	uint16_t output; /* the index of the one that it concerns */
	uint16_t flag;
};

struct clues {
	VEC(struct clue) all;
	struct sketch sketch;
	bool sketched;
};

/* In the evidence's arena. */
struct clues clues_find(struct evidence *evidence, struct lab *lab, uint32_t student);

/* The rubric's Markdown files, each once. */
strings clues_reports(struct arena *arena, const struct rubric *rubric);

#endif
