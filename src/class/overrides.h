/* The instructor's own decisions: a CSV file of student, step or total, points and reason. */
#ifndef CLASS_OVERRIDES_H
#define CLASS_OVERRIDES_H

#include "result/result.h"
#include "result/student.h"
#include "rubric/rubric.h"

/* Lives in the arena. Every function below takes NULL for no overrides. */
struct overrides;

/*
 * Reads the file and checks every row against the rubric and the class, of which only the names
 * need be known yet. `encoding` is as for sheet_read. Returns NULL on failure.
 */
struct overrides *overrides_load(struct arena *arena, const struct file *file, const char *encoding,
                                 const struct rubric *rubric, const students *class,
                                 struct message *why);

/*
 * Sets the scores in the result of the student with this key, steps before the total, and records
 * each adjustment there. Call it once, before the result is reported or its scores are copied.
 */
void overrides_apply(const struct overrides *overrides, const char *key, struct result *result);

/*
 * Once the class is graded: flags the overridden rows, and scores those that could not be graded
 * but are given a total. Appends to `out` a line for each override that could not be applied.
 */
void overrides_finish(const struct overrides *overrides, students *class, struct buffer *out,
                      enum lang lang);

/* Appends the reasons of this student's overrides, set apart from each other and what is there. */
void overrides_explain(const struct overrides *overrides, const char *key, struct buffer *out);

/* The total that this student is given, or NULL. Its `before` means nothing. */
const struct adjustment *overrides_total(const struct overrides *overrides, const char *key);

#endif
