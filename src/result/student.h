/* One student's row in the gradebook. A class holds all its rows in memory, so a row is small. */
#ifndef RESULT_STUDENT_H
#define RESULT_STUDENT_H

#include "base/arena.h"
#include "base/points.h"
#include "result/message.h"

/* Whose download named the submission. */
enum lms { LMS_NONE, LMS_CANVAS, LMS_MOODLE };

enum student_status {
	STUDENT_GRADED,
	STUDENT_EMPTY,      /* nothing was handed in */
	STUDENT_UNREADABLE, /* the upload can't be opened, or holds no single workspace */
	STUDENT_MISMATCH,   /* packed against other data or another rubric */
	STUDENT_CRASHED,    /* its worker died, or ran out of memory */
	STUDENT_TIMED_OUT,
	STUDENT_AMBIGUOUS, /* several uploads, and nothing says which counts */
	STUDENT_STATUS_COUNT,
};

/* What a person should know about a row. No flag changes a score. */
enum flag {
	FLAG_SHARED_RUN,
	FLAG_SHARED_PARTS,
	FLAG_SIMILAR_TEXT,
	FLAG_SHARED_ID, /* with own data: another submission was made on the same student's */
	FLAG_SIZE_MISMATCH,
	FLAG_FOREIGN_LOG,
	FLAG_RESUBMITTED, /* another submission of the student's was set aside */
	FLAG_OVERRIDDEN,
	FLAG_DRAFT, /* the platform has it as not handed in */
	FLAG_COUNT,
};

struct student {
	const char *name; /* as the download gives it, composed; Canvas drops its spaces and case */
	const char *key;  /* NAME: unique, safe as a file's name, and grades.csv's `student` cell */
	enum lms lms;
	const char *lms_id;  /* Canvas's user id or Moodle's participant id; NULL without an LMS */
	const char *group;   /* the name of the group whose work it is, or NULL */
	size_t group_number; /* from 1, the same for those who handed in one work together; else 0
	                      */
	strings entries;     /* the download's entries that are this student's, safe to show */
	size_t roster_line;  /* of the student's row in the roster; 0 if there is none */
	bool late;

	enum student_status status;
	const struct message *reason; /* why it was not graded; else NULL */
	bool scored;                  /* it was graded, or an override gives it a total */
	int score;                    /* overrides included, as in the steps' scores */
	int *step_scores;             /* one for each of the rubric's steps; NULL unless graded */
	unsigned flags;               /* a bit for each enum flag */
	strings rule_flags;           /* the codes of the rubric's flags that were raised */
	int late_penalty;             /* already taken from the score */
	int pending_score;            /* the points of the marks still owed */
};

/* In order of key, as strcmp sees it. */
typedef VEC(struct student) students;

static inline bool student_has(const struct student *student, enum flag flag)
{
	return student->flags >> flag & 1;
}

#endif
