/* What `answer` and `quotes` share: a query, any row of which holds the right values. */
#ifndef CHECKS_QUESTION_H
#define CHECKS_QUESTION_H

#include "checks/answer-file.h"
#include "checks/tolerance.h"
#include "grade/grading.h"

/* It comes first in both kinds' parameters, so that their fields can share its readers. */
struct question {
	const char *file;
	const struct step *step; /* whose run it is about, or NULL; and which output's, or NULL */
	const struct target *output;
	const struct yaml *place; /* of the query; NULL if there is none */
	const char *query;
	strings columns;
	strings tables; /* that the query reads */
	struct tolerances {
		struct tolerance fractions;  /* for values that are not integers */
		struct tolerance *by_column; /* or NULL */
	} tolerances;
	mistakes mistakes;
};

field_reader question_read_run, question_read_query, question_read_tolerance;

/* Makes :step, :app and :output those of the run, and gives :file, in the check's later SQL. */
void question_give_arguments(struct loader *loader, const struct question *question);

/* The place of the column with this name, or SIZE_MAX. */
size_t question_column(const struct question *question, const char *name);

/* The same grading, but with the question's step, output and run for SQL to see. */
struct grading question_grading(const struct grading *grading, const struct question *question);

/* If the run that the question is about is missing, skips the check and returns true. */
bool question_waits(struct grading *grading, const struct question *question);

/* The right rows, in the evidence's arena. None if the run is missing or the rubric is broken. */
struct table question_rows(const struct grading *grading, const struct question *question);

/* Whether these right rows have decimals that the student must get right past 12 digits. */
bool question_is_exact(const struct grading *grading, const struct question *question,
                       const struct table *right);

/* Whether `given` is the right value of this column. */
bool question_accepts(const struct question *question, size_t column, const struct value *right,
                      const struct value *given, bool exact);

/* Adds the right value, and `given` unless it is NULL, to the latest finding. */
void question_contrast(struct grading *grading, const char *name, const struct value *right,
                       const struct value *given);

/* answer.c: what the step's first `answer` check asks, or NULL; and what it found. */
struct answer_check;
const struct answer_check *answer_check_of(const struct step *step);
const struct question *answer_question(const struct answer_check *check);

/* The names of the values that it asks for, with or without the identifiers. */
strings answer_names(struct arena *arena, const struct answer_check *check, bool identifiers);

struct answer_outcome {
	struct table right; /* with all the query's columns */
	struct table found; /* with the asked ones, and one row unless the file can't be read */
	struct answer answer;
	const struct value *nearest; /* the right row that agrees most with it, or NULL */
	bool exact;                  /* see question_is_exact */
	bool is_right;
};

const struct answer_outcome *answer_outcome(struct grading *grading,
                                            const struct answer_check *check);

#endif
