/* The instructor's own decisions: CSV files of student, step, points and reason. */
#ifndef CLASS_OVERRIDES_H
#define CLASS_OVERRIDES_H

#include "result/result.h"
#include "result/student.h"
#include "rubric/rubric.h"

struct override {
	const char *key; /* the student's */
	const char *file;
	size_t line;
	/* `after` has the row's points. A `due` row has the kind ADJUSTMENT_LATE. */
	struct adjustment adjustment;
	size_t check; /* its index in the step, for ADJUSTMENT_CHECK */
	struct moment due;
	bool is_routine; /* a mark of a manual check or an extension, which overrules nothing */
};

/* Zero-initialise. By key, and then in the order in which they are applied. */
struct overrides {
	struct override *items;
	size_t count, capacity;
};

struct override_range {
	const struct override *items;
	size_t count;
};

/*
 * Adds a file's rows, checking each against the rubric, the rows so far and the class, which need
 * not be graded yet. A mark that is left blank is passed over. `encoding` is as for sheet_read.
 */
bool overrides_read(struct arena *arena, struct overrides *overrides, const struct file *file,
                    const char *encoding, const struct rubric *rubric, const students *class,
                    const students *absent, struct message *why);

struct override_range overrides_of(const struct overrides *overrides, const char *key);

/* The student's first row of this kind, or NULL. */
const struct override *overrides_find(struct override_range rows, enum adjustment_kind kind);

/* The total that this student is given, or NULL. Its `before` means nothing. */
const struct adjustment *overrides_total(const struct overrides *overrides, const char *key);

/*
 * Once the class is graded: flags the overridden rows, and scores those that could not be graded
 * but are given a total. Adds a notice for each override that could not be applied.
 */
void overrides_finish(struct arena *arena, const struct overrides *overrides, students *class,
                      notices *told);

#endif
