/* Whose scores a regrade changed. */
#ifndef CLASS_CHANGES_H
#define CLASS_CHANGES_H

#include "result/student.h"

/*
 * Compares the class with the grades.csv at `disk_path`, so call it before that is replaced.
 * Appends to `out` a line for each difference, or one that says that there is none or why the
 * file can't be compared; nothing if there is no such file.
 */
void changes_report(const char *disk_path, const students *class, struct buffer *out,
                    enum lang lang);

#endif
