/* Tests a rubric: grades a folder of submissions whose right verdicts are known. */
#ifndef AUTHOR_CASES_H
#define AUTHOR_CASES_H

#include "grade/lab.h"

#define CASES_TABLE "cases.tsv"

/*
 * Grades each case that the folder's table lists, and appends a report: the cases whose verdicts
 * differ, which it counts in `differing`, and the rules that the cases left untested. Fails if the
 * table is faulty or a case can't be graded.
 */
bool cases_test(struct lab *lab, const char *folder, struct buffer *out, enum lang lang,
                size_t *differing, struct message *why);

#endif
