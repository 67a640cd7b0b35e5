/* A student's JSON answer about a stage, for the checks that judge it and that refer to it. */
#ifndef CHECKS_ANSWER_H
#define CHECKS_ANSWER_H

#include "evidence/reading.h"
#include "grade/grading.h"

/* In the order in which they claim keys: max_stage is a maximum only if nothing else is. */
enum figure { FIGURE_MAX, FIGURE_MEDIAN, FIGURE_STAGE, FIGURE_COUNT };

/* The parameters of a stage-answer check. */
struct question {
	const char *file;
	const struct step *run;
	bool any_stage;                 /* or only those with the largest maximum */
	const char *keys[FIGURE_COUNT]; /* to suggest; NULL if the figure is not asked for */
	strings words[FIGURE_COUNT];    /* by which a key is known, folded */
	strings prefer, avoid;          /* words that decide between two such keys, folded */
};

struct answer {
	const char *keys[FIGURE_COUNT];
	double values[FIGURE_COUNT];
	struct message failure; /* why it could not be read; or no message */
};

const struct answer *answer_of(struct evidence *evidence, const struct question *question);

/* The readings of the run that the question is about; NULL if there is no such run. */
const struct readings *question_readings(struct evidence *evidence,
                                         const struct question *question);

/* Whether a reading is of a stage that the question allows. */
static inline bool question_allows(const struct question *question, const struct reading *reading)
{
	return question->any_stage || reading->largest;
}

#endif
