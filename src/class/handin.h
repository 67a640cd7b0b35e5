/*
 * Turns what one student uploaded into the one submission that counts.
 *
 * That is the latest archive or folder with any of the lab's files in it: the one with the highest
 * Canvas attachment id, else the last by name. The others are set aside. One that merely holds an
 * archive stands for what is in it. Loose files are added where the submission has no such file.
 */
#ifndef CLASS_HANDIN_H
#define CLASS_HANDIN_H

#include "class/cohort.h"
#include "submission/submission.h"

struct handin {
	struct arena arena;
	struct submission *submission; /* NULL unless the status is STUDENT_GRADED */
	enum student_status status;
	struct message why;
	strings used, set_aside;         /* uploads' names, safe to show */
	VEC(struct submission *) opened; /* all of them, as one may borrow another's bytes */
	struct tree *loaded;             /* the uploads, if the class is an archive */
};

/* Reads on in the class's archive, if it has one: take students in the cohort's `order`. */
void handin_open(struct handin *handin, const struct rubric *rubric, const struct cohort *cohort,
                 size_t student);

void handin_free(struct handin *handin);

#endif
