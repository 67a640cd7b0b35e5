/*
 * One run over a class. download.h lists it, and students.c says who is in it. In a worker
 * (pool.h), handin.h opens a student's uploads, the result is graded and overridden, and feedback.c
 * writes their files. What little the class's own files need comes back, and gradebook.c, marks.c,
 * feedback-zip.c and overview.c write those.
 */
#ifndef CLASS_BATCH_H
#define CLASS_BATCH_H

#include "class/handin.h"
#include "class/late.h"
#include "class/overrides.h"
#include "class/pool.h"
#include "copying/similar.h"
#include "grade/lab.h"

struct cause_case {
	const struct student *student;
	const char *text; /* what they are told */
};

/* The students whose step failed for one reason. */
struct cause {
	const struct step *step;
	const char *code;
	bool not_begun;               /* the step's status is STEP_TODO */
	VEC(struct cause_case) cases; /* each of the students, in the class's order */
};

struct set_aside {
	const struct student *student;
	const char *used, *others; /* uploads' names, safe to show */
};

/* A check that waits for a person's mark. */
struct owed_mark {
	const struct student *student;
	const struct step *step;
	const struct check *check;
};

struct batch {
	/* The caller fills these in and owns them, and zeroes the rest. */
	const struct rubric *rubric;
	struct lab *lab; /* NULL if each student has their own data */
	int64_t seed;    /* the course's, for that */
	struct download *download;
	const struct overrides *overrides;
	const char *data, *out;
	const char *encoding; /* --encoding, or NULL */
	enum lang lang;
	struct pool_limits limits;
	void (*progress)(size_t done, size_t count); /* or NULL */

	/*
	 * Each entry of the download is among a student's `entries`, in `records` or in
	 * `passed_over`. Each row of the roster is a student's `roster_line`, or in `absent`.
	 */
	students students;
	strings records;     /* the platform's own files, such as receipts; safe to show */
	strings passed_over; /* entries that are nobody's work; safe to show */
	students absent;     /* in the roster's order; with only a name, ids and a roster_line */
	notices notices;     /* about the roster, lateness, marks and overrides */

	struct arena arena;
	entry_list *uploads;             /* for each student */
	size_t *order;                   /* the students in the order in which they are best read */
	const struct penalty *penalties; /* for each student */
	VEC(struct owed_mark) owed;
	size_t graded;
	size_t *passed;           /* for each step, by how many */
	VEC(struct cause) causes; /* the commonest first */
	VEC(struct set_aside) set_aside;
	student_groups groups;
	struct spool *drafts; /* of the reviews; see review.h */
	strings left_over;    /* files in `out` that an earlier run wrote, and this one did not */
};

/* students.c: makes the students, once the download's entries are identified. */
bool students_find(struct batch *batch, struct message *why);

/* Grades the students, fills in the rest of the batch, and writes students' files. */
bool batch_grade(struct batch *batch, struct message *why);

/* feedback.c: a student's three files. A result comes with its answers, and is left without. */
bool feedback_write(const struct batch *batch, const struct student *student,
                    const struct handin *handin, struct evidence *evidence, struct result *result,
                    struct message *why);
bool feedback_write_error(const struct batch *batch, const struct student *student,
                          const struct message *error, struct message *why);

/* gradebook.c: grades.csv, similar.csv, and lines for the terminal. */
extern const char *const student_status_names[STUDENT_STATUS_COUNT];
extern const char *const flag_names[FLAG_COUNT];
void gradebook_grades(struct buffer *out, const struct batch *batch);
void gradebook_similar(struct buffer *out, const struct batch *batch);
void gradebook_summary(struct buffer *out, const struct batch *batch);

/*
 * marks.c and feedback-zip.c: marks.csv, and the zip for the LMS's bulk upload. Each writes its
 * file if the class needs it, and appends to `out` lines that say so. The zip comes after
 * roster_fill, as it leaves out those whose grade the LMS will not show.
 */
bool marks_write(struct batch *batch, struct buffer *out, struct message *why);
bool feedback_zip_write(struct batch *batch, struct buffer *out, struct message *why);

/* overview.c: class.html. */
void overview_write(struct buffer *out, const struct batch *batch);

#endif
