/*
 * Turns what one student uploaded into the one submission that counts.
 *
 * That is the latest archive or folder with any of the lab's files in it, and the others are set
 * aside. Where nothing says which is the latest, none counts. One that merely holds an archive
 * stands for what is in it. Loose files are added where the submission has no such file.
 */
#ifndef CLASS_HANDIN_H
#define CLASS_HANDIN_H

#include "class/download.h"
#include "submission/submission.h"

struct handin {
	struct arena arena;
	struct submission *submission; /* NULL unless the status is STUDENT_GRADED */
	enum student_status status;
	struct message why;
	strings used, set_aside;         /* uploads' names, safe to show */
	VEC(struct submission *) opened; /* all of them, as one may borrow another's bytes */
	struct tree *loaded;             /* the uploads */
};

/* The attempt that counts, of one student's entries. */
int64_t handin_attempt(entry_list uploads);

/* Reads on in the class's archive, if it has one: take students in the batch's `order`. */
void handin_open(struct handin *handin, const struct rubric *rubric,
                 const struct download *download, entry_list uploads);

void handin_free(struct handin *handin);

#endif
