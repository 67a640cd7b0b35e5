/* Compares values by their column's type, and tables by a digest of their rows. */
#ifndef TABLE_COMPARE_H
#define TABLE_COMPARE_H

#include "table/cast.h"

/* A number may be off by the larger of these. The second is a share of the expected number. */
struct tolerance {
	double absolute, relative;
};

struct column_rule {
	const char *name;
	struct type type;
	struct tolerance tolerance;
	bool any_order;     /* of the elements of its arrays */
	bool trimmed;       /* spaces around its text don't count */
	bool empty_is_null; /* its files can't tell the two apart */
	bool nan_is_null;   /* the expected values are SQLite's, which has only null for both */
	/* For doubles, and those in nested values. See scale.h. */
	int scale;  /* the expected ones are decimals with this many places; or 0 */
	bool exact; /* nor may the student's be off in the last place, however many digits they have
	             */
};

struct comparison {
	struct column_rule *columns;
	size_t count;
	bool ordered; /* the order of the rows counts */
};

static inline bool has_tolerance(const struct tolerance *tolerance)
{
	return tolerance->absolute > 0 || tolerance->relative > 0;
}

/*
 * Gives a value its normal form: it is cast to the rule's type, and text is composed. False if
 * the cast fails. The rest of this header takes values in that form.
 */
bool value_normalise(struct cast cast, struct value *value, const struct type *from,
                     const struct column_rule *rule);

/* Doubles are equal to 12 digits or within the tolerance, unless `exact`. All else is exact. */
bool values_match(const struct column_rule *rule, const struct value *expected,
                  const struct value *found);
bool rows_match(const struct comparison *comparison, const struct value *expected,
                const struct value *found);

/* How far a number may be from this expected one: its tolerance, and the noise of a sum. */
double match_allowance(const struct column_rule *rule, double expected);

/* How far at most a number that matches this one lies from it. */
double match_reach(const struct column_rule *rule, double expected);

/* Whether values can match although their hashes differ: in this column, and for this value. */
bool column_is_inexact(const struct column_rule *rule);
bool value_is_inexact(const struct column_rule *rule, const struct value *expected);

/* Values with the same hash match. `seed` chains the values of a row. */
uint64_t value_hash(const struct column_rule *rule, const struct value *value, uint64_t seed);

/* Nulls, then numbers, then text by its bytes. */
int value_order(const struct value *a, const struct value *b);

/* Of a run of rows. Zero-initialise. */
struct digest {
	int64_t rows;
	uint64_t sum;      /* of the rows' hashes, and so the same in any order */
	uint64_t sequence; /* of the same, each weighted by its place */
};

void digest_add(struct digest *digest, const struct comparison *comparison,
                const struct value *row);
void digest_append(struct digest *digest, const struct digest *later);

/* One number that stands for the digest, and from which it can't be worked out. */
uint64_t digest_finish(const struct digest *digest, bool ordered, uint64_t salt);

/* Of any table's cells exactly as they are stored, in any order of rows. Packs hold it. */
uint64_t table_digest(const struct table *table);

#endif
