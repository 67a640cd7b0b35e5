/* What in one submission could show copying. similar.h puts the class's clues together. */
#ifndef COPYING_CLUES_H
#define COPYING_CLUES_H

#include "copying/sketch.h"
#include "evidence/evidence.h"
#include "grade/lab.h"
#include "result/student.h"

/* Something that another student may have too, or an anomaly that is suspect by itself. */
struct clue {
	uint64_t value; /* the hash of a run, a UUID or an ID; 0 for an anomaly */
	uint32_t student;
	uint16_t output; /* the index of the output that it concerns, or UINT16_MAX */
	uint16_t flag;   /* an enum flag */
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
