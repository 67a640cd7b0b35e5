/* One student: who they are, and their row in the gradebook. A class holds them all in memory. */
#ifndef RESULT_STUDENT_H
#define RESULT_STUDENT_H

#include "base/arena.h"
#include "base/points.h"
#include "result/message.h"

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

/* A time as a platform or a person wrote it. Zeroed, it is not known. */
struct moment {
	bool known, has_offset;
	int64_t clock;  /* the seconds since 1970 that it would be in UTC */
	int64_t offset; /* seconds east of UTC */
};

enum lateness {
	LATENESS_UNSAID,   /* only a time can tell */
	LATENESS_MEASURED, /* late_seconds says, and may be 0 */
	LATENESS_MARKED,   /* it was late, by an unknown amount */
};

/* What the platform says about when the work was handed in. */
struct timing {
	struct moment handed_in;
	enum lateness lateness;
	int64_t late_seconds;
	int64_t seconds_cut; /* up to so many more, where the platform rounds down */
};

struct student {
	const char *name; /* the roster's if an id leads to it, else the download's; safe to show */
	const char *key;  /* NAME: unique, safe as a file's name, and grades.csv's `student` cell */
	const struct platform *platform;
	const char *lms_id;        /* the platform's id, or NULL */
	const char *download_name; /* Canvas drops its spaces and case */
	strings school_ids;        /* student numbers, logins and email addresses */
	const char *group;         /* the name of the group whose work it is, or NULL */
	size_t group_number;       /* from 1, shared by those who handed in one work; else 0 */
	strings entries;    /* the download's entries that are this student's, safe to show */
	size_t roster_line; /* of the student's row in the roster; 0 if there is none */
	struct timing timing;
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
	bool grade_kept;              /* the roster keeps another grade than this one */
};

/* A class is in order of key, as strcmp sees it. */
typedef VEC(struct student) students;

/* Something for a person to see to. The message is a whole line, and names the student itself. */
struct notice {
	const struct student *student; /* or NULL */
	struct message message;
};

typedef VEC(struct notice) notices;

static inline bool student_has(const struct student *student, enum flag flag)
{
	return student->flags >> flag & 1;
}

/* Whether the grade may go to the LMS. */
static inline bool student_is_complete(const struct student *student)
{
	return student->scored && !student->pending_score;
}

#endif
