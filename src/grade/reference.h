/* An expected table as one check compares it: with the types of its columns, and its digest. */
#ifndef GRADE_REFERENCE_H
#define GRADE_REFERENCE_H

#include "rubric/expected.h"
#include "table/selection.h"

struct reference {
	const struct expected *expected;
	struct comparison comparison;
	int64_t rows;
	uint64_t salt, digest;
	struct selection selection; /* of its rows, unless it is only a digest */
	struct table table;         /* see reference_table */
	const char *too_long; /* a column whose decimals are compared to just 12 digits, or NULL */
};

/*
 * `stored` is the expected table as it was computed or read, and must outlive the reference.
 * Parquet is read again from its files, so for that, and for a digest, it needs no cells.
 */
bool reference_make(struct arena *arena, const struct expected *expected,
                    const struct table *stored, const struct expected_use *use,
                    struct reference *reference, struct message *why);

bool reference_has_digest(const struct reference *reference, const struct digest *digest);

/* Its rows, read into the arena at the first call. NULL if it is a digest, or too large. */
const struct table *reference_table(struct arena *arena, struct reference *reference);

/* The digest of one of its columns, as column_digest gives it. False if that can't be had. */
bool reference_column_digest(struct arena *arena, struct reference *reference, size_t column,
                             uint64_t *digest);

/*
 * Appends, as YAML, a digest that passes exactly the outputs that the rows pass. False if there is
 * none: the comparison has a tolerance, or a double so near a rounding step that noise may cross
 * it.
 */
bool reference_write_digest(struct arena *arena, struct reference *reference, uint64_t salt,
                            bool each_column, struct buffer *out);

#endif
