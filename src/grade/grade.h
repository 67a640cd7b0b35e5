/* The one engine: runs a rubric's checks on a submission's evidence. */
#ifndef GRADE_GRADE_H
#define GRADE_GRADE_H

#include "evidence/evidence.h"
#include "grade/lab.h"
#include "result/result.h"

/*
 * The result holds the answers until result_conceal, and borrows from the rubric alone. Returns
 * NULL if the rubric proves faulty, or if the work was packed for another rubric or other data.
 */
struct result *grade(struct lab *lab, struct evidence *evidence, struct message *why);

#endif
