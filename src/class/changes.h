/* Whose scores a regrade changed. */
#ifndef CLASS_CHANGES_H
#define CLASS_CHANGES_H

#include "class/batch.h"

/*
 * Compares the class with the grades.csv of the last run, so call it before that is replaced.
 * Appends to `out` a line for each difference, or one that says that there is none or why the
 * file can't be compared; nothing if there is no such file. Adds a notice for each `total` that
 * hides a change since it was set, and keeps that record in totals.csv.
 */
bool changes_report(struct batch *batch, struct buffer *out, struct message *why);

#endif
