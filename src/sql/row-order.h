/* Orders a table's rows by a column of text, which spares SQLite the sort of a GROUP BY. */
#ifndef SQL_ROW_ORDER_H
#define SQL_ROW_ORDER_H

#include "table/table.h"

/*
 * Links the rows, which count from 1, in SQLite's order: nulls, then by the bytes of the text, and
 * equal ones as they lie. Element 0 is the first row, element N the one after N, and 0 the end.
 */
const uint32_t *row_order(struct arena *arena, const struct table *table, size_t column);

#endif
