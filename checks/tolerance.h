/* The key `tolerance`, which tables, answers and quotes all have. */
#ifndef CHECKS_TOLERANCE_H
#define CHECKS_TOLERANCE_H

#include "rubric/field.h"
#include "table/compare.h"

/* Reads an amount, or a map of `absolute` and `relative`. */
bool tolerance_read(struct loader *loader, const struct yaml *node, struct tolerance *tolerance);

/* Whether the node is rather a map from some of these columns to one of those each. */
bool tolerance_is_by_column(const struct yaml *node, const strings *columns);

#endif
