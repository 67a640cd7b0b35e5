/* A lab on one student's own data, which is made in memory. */
#ifndef GRADE_OWN_DATA_H
#define GRADE_OWN_DATA_H

#include "grade/lab.h"

/* Whether the rubric says how to generate all of its data. */
bool own_data_possible(const struct rubric *rubric, struct message *why);

/*
 * As lab_open. `student` is as student_id gives it. Data that the rubric refuses is drawn again,
 * so that any ID gets some that fits; the lab's `seed` is of that.
 */
struct lab *own_data_lab(const struct rubric *rubric, int64_t course_seed, const char *student,
                         struct message *why);

#endif
