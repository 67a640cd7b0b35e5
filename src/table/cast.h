/* Converts values between types, so that all ways of writing one value come out alike. */
#ifndef TABLE_CAST_H
#define TABLE_CAST_H

#include "table/table.h"

struct cast {
	struct arena *arena; /* for new text */
	bool rounds;         /* a decimal may lose the digits past its scale, as in SQL's CAST */
	bool any_order;      /* the elements of arrays are sorted */
};

/*
 * Null stays null. A value that the type can't hold becomes its own spelling, as TEXT, and the
 * result is false. TYPE_UNKNOWN takes a number as a number, and all else as text.
 */
bool value_cast(const struct cast *cast, struct value *value, const struct type *from,
                const struct type *to);

/* For the arena of a row that is done with: frees it, but only once it has grown. */
static inline void cast_recycle(struct arena *scratch)
{
	if (scratch->size > 1 << 18)
		arena_free(scratch);
}

/* The powers of ten that a double holds exactly. */
extern const double powers_of_ten[23];

/* To 12 significant digits, as the order in which numbers are added moves the last few. */
double real_round(double real);

/* The column's declared type, or else TYPE_UNKNOWN. */
const struct type *column_type(const struct table *table, size_t column);

/* Makes a date or a timestamp the number that Parquet stores: days, or the file's own unit. */
void value_to_epoch(struct value *value, const struct type *type);

/* To what SQL sees: a decimal is a number, and a time is text as SQLite's functions write it. */
void value_for_sql(struct arena *arena, struct value *value, const struct type *type);

/* The same for a whole table. The result has no types, and may share the cells. */
struct table table_for_sql(struct arena *arena, const struct table *table);

#endif
