/* The instructor's list of the class, given back with the grades in it, ready to import. */
#ifndef LMS_ROSTER_H
#define LMS_ROSTER_H

#include "files/file.h"
#include "result/student.h"

struct roster_options {
	const char *encoding; /* as for sheet_read */
	const char *column;   /* --column, or NULL */
	const char *out_of;   /* --out-of as it was typed, or NULL */
	int max_score;        /* the rubric's */
	const char *output;   /* where roster_write will write: DIR/roster.csv */
};

/* Lives in the arena. */
struct roster;

/*
 * Reads a Canvas gradebook export, a Moodle grading worksheet or a plain list, picks the grade
 * column and matches rows to the class, of which only the names need be known yet. Refuses a file
 * that is the output itself. Returns NULL on failure.
 */
struct roster *roster_load(struct arena *arena, const struct file *file,
                           const struct roster_options *options, const students *class,
                           struct message *why);

/*
 * Writes the output, given the same class in the same order, now graded. Appends to `out` lines
 * that say what was filled in, and name every row and submission that was not.
 */
bool roster_write(const struct roster *roster, const students *class, struct buffer *out,
                  enum lang lang, struct message *why);

#endif
