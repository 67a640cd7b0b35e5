/* Finds runs that read other data than the lab's, by the size of the files that they scanned. */
#ifndef GRADE_OTHER_DATA_H
#define GRADE_OTHER_DATA_H

#include "evidence/origin.h"
#include "grade/lab.h"

/*
 * Learns the sizes of the data's files, as far as they are not known yet. Data that was made in
 * memory must be generated again in full, so its large tables are left out unless `large`.
 */
void other_data_measure(struct lab *lab, bool large);

/* Whether the run scanned a file or folder with a measured one's name, but of another size. */
bool other_data_was_read(const struct lab *lab, struct run run);

#endif
