/* The instructor's list of the class, given back with the grades in it, ready to import. */
#ifndef LMS_ROSTER_H
#define LMS_ROSTER_H

#include "lms/name-index.h"
#include "lms/roster-columns.h"

/* A row of the roster that is a student's. */
struct person {
	const struct sheet_row *row;
	const char *name, *id; /* either may be ""; the id is as the platform's download has it */
	strings school_ids;
	struct timing timing;
	bool draft;              /* the work was not handed in for grading */
	bool locked;             /* the platform will not take a grade */
	struct student *student; /* set by roster_match; NULL if no submission is surely theirs */
};

/* Lives in an arena. */
struct roster {
	struct sheet sheet;
	struct layout layout;
	VEC(struct person) people;
	struct name_index by_id;
	double out_of;     /* what full marks are worth in it */
	int max_score;     /* the rubric's */
	bool replaces;     /* the instructor named the column, so its grades may be replaced */
	notices unmatched; /* set by roster_match: the submissions that got no row, and why */
};

struct roster_options {
	const char *encoding; /* as for sheet_read */
	const char *column;   /* --column, or NULL */
	const char *out_of;   /* --out-of as it was typed, or NULL */
	int max_score;
};

/* Reads any platform's roster or a plain list, and picks the grade column. NULL on failure. */
struct roster *roster_read(struct arena *arena, const struct file *file,
                           const struct roster_options *options, const entries *download,
                           struct message *why);

/* The one person with this id, or NULL. */
const struct person *roster_person(const struct roster *roster, const char *id);

/*
 * Finds each student's row, never by a guess, and adds what that says to the student. The class
 * need not be graded yet, and must not move afterwards.
 */
void roster_match(struct arena *arena, struct roster *roster, students *class);

/* The rows that have no submission, as students with only a name, ids and a roster_line. */
students roster_absent(struct arena *arena, const struct roster *roster);

/*
 * roster-fill.c: once the class is graded, appends the roster with its grades to `out`. Adds a
 * notice for each student whose grade is not in it as it stands. Returns how many are filled in.
 */
size_t roster_fill(struct arena *arena, const struct roster *roster, struct buffer *out,
                   notices *told);

#endif
