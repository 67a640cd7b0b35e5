/* The copy of a rubric that students get: one file, with no more in it than their checks need. */
#ifndef AUTHOR_STUDENT_H
#define AUTHOR_STUDENT_H

#include "grade/lab.h"

/*
 * Appends the copy to `text`, and to `report` what it hides and which queries of the data stay in
 * it. Given a lab, which may be NULL, expected tables become digests.
 */
void student_copy(const struct rubric *rubric, struct lab *lab, struct buffer *text,
                  struct buffer *report, enum lang lang);

#endif
