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

/* How large one of the data's files is, to be compared with what a log says was read. */
struct data_size {
	const char *name; /* as it ends the location in a scan's text */
	int64_t bytes, lines;
};

typedef VEC(struct data_size) data_sizes;

data_sizes clues_measure_data(struct arena *arena, const struct lab *lab, const char *folder);

/*
 * The same, in the evidence's arena, for own data, which must be generated again in full. Large
 * tables are measured only for `suspect` work that the small ones don't show to be foreign.
 */
data_sizes clues_measure_generated(struct evidence *evidence, const struct lab *lab, int64_t seed,
                                   bool suspect);

/* In the evidence's arena. */
struct clues clues_find(struct evidence *evidence, const data_sizes *data, uint32_t student);

/* The rubric's Markdown files, each once. */
strings clues_reports(struct arena *arena, const struct rubric *rubric);

#endif
