/*
 * The result of grading one submission. Checks write it, and reports only read it. Every score is
 * in hundredths of a point.
 */
#ifndef RESULT_RESULT_H
#define RESULT_RESULT_H

#include "base/arena.h"
#include "base/points.h"
#include "result/message.h"

enum { RESULT_FORMAT = 1, CHART_LEVELS = 10 };

enum level {
	LEVEL_ERROR,
	LEVEL_NOTE, /* costs nothing */
	LEVEL_FLAG, /* costs nothing, and is for the instructor alone */
};
enum check_status {
	CHECK_PASS,
	CHECK_FAIL,
	CHECK_SKIP,
	CHECK_PENDING, /* waits for a person's mark, or is hidden in this copy of the rubric */
};
enum step_status {
	STEP_PASS,
	STEP_FAIL,
	STEP_BLOCKED, /* only waits for another step */
	STEP_TODO,    /* not begun */
	STEP_RUNNING, /* Spark is still at it; only watch can tell */
	STEP_PENDING, /* has a pending check, and all the others passed */
};

/* The names that the result format gives these values. */
extern const char *const level_names[];
extern const char *const check_status_names[];
extern const char *const step_status_names[];

/* An answer beside what the student gave. The strings are safe to show. */
struct contrast {
	const char *subject, *expected, *found;
};

struct finding {
	enum level level;
	struct message message;
	const char *file;               /* in the submission, safe to show; or NULL */
	VEC(struct contrast) contrasts; /* none in a concealed result */
};

struct check_result {
	const char *id; /* unique in its step */
	struct phrase title;
	enum check_status status;
	int score, max_score;
	VEC(struct finding) findings; /* a check that did not pass has at least one */
};

struct step_result {
	int number;
	const char *id;
	struct phrase title;
	enum step_status status;
	int score, max_score;
	VEC(struct check_result) checks;
};

/* The records that each task read in the busiest stage of one step's run. */
struct chart {
	int step;
	struct phrase label;
	VEC(int64_t) tasks;
	int64_t max, median; /* zero when the charts are rounded */
};

/* In the order in which they are applied. */
enum adjustment_kind {
	ADJUSTMENT_CHECK, /* a mark by hand, or an override of one check */
	ADJUSTMENT_STEP,
	ADJUSTMENT_LATE,
	ADJUSTMENT_ADJUST, /* a bonus or a deduction */
	ADJUSTMENT_FLOOR,  /* a score below 0 is raised to it */
	ADJUSTMENT_TOTAL,
};

/* A change that the instructor made. `before` and `after` are of the check, step or total. */
struct adjustment {
	int step; /* its number, or 0 for the total */
	int before, after;
	const char *reason; /* safe to show; may be "" for a mark */
	enum adjustment_kind kind;
	const struct check_result *check; /* for ADJUSTMENT_CHECK */
};

struct result {
	struct arena arena;
	const char *rubric;
	struct phrase title;
	uint64_t rubric_hash, data_hash;
	int score, max_score;
	VEC(struct step_result) steps;
	VEC(struct adjustment) adjustments; /* the scores include them */
	VEC(struct chart) charts;
	bool charts_earned;  /* the student has shown that they know the charts' numbers */
	bool charts_rounded; /* tasks are levels from 0 to CHART_LEVELS, on one scale */
};

/* Takes out every answer that the student has not got right, and the instructor's flags. */
void result_conceal(struct result *result);

/* Leaves only the step with this number, which must exist, and its points. */
void result_keep_step(struct result *result, int number);

/* The points of the pending checks, which are in max_score and not yet in score. */
int step_pending_score(const struct step_result *step);
int result_pending_score(const struct result *result);

/* Whether nothing is left for the student to do; pending checks are not theirs to settle. */
bool step_passed(const struct step_result *step);
bool result_passed(const struct result *result);

/* The root cause: the first error, or else what the step waits for. NULL if it passed. */
const struct finding *result_cause(const struct step_result *step);

/* The step to work on next, or NULL if all passed. */
const struct step_result *result_next_step(const struct result *result);

/* The top of the scale that the charts share; at least 1. */
int64_t result_chart_scale(const struct result *result);

void result_free(struct result *result);

#endif
