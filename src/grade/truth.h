/* An expected table as one check compares it: with the types of its columns, and its digest. */
#ifndef GRADE_TRUTH_H
#define GRADE_TRUTH_H

#include "rubric/expected.h"
#include "table/selection.h"

struct truth {
	const struct expected *expected;
	struct comparison comparison;
	int64_t rows;
	uint64_t salt, digest;
	struct selection selection; /* of its rows, unless it is only a digest */
	struct table table;         /* see truth_table */
};

/*
 * `stored` is the expected table as it was computed or read, and must outlive the truth. Parquet
 * is read again from its files, so for that, and for a digest, it needs no cells.
 */
bool truth_make(struct arena *arena, const struct expected *expected, const struct table *stored,
                const struct expected_use *use, struct truth *truth, struct message *why);

bool truth_has_digest(const struct truth *truth, const struct digest *digest);

/* Its rows, read into the arena at the first call. NULL if it is a digest, or too large. */
const struct table *truth_table(struct arena *arena, struct truth *truth);

/* The digest of one of its columns, as column_digest gives it. False if that can't be had. */
bool truth_column_digest(struct arena *arena, struct truth *truth, size_t column, uint64_t *digest);

/*
 * Appends, as YAML, a digest that passes exactly the outputs that the rows pass. False if there is
 * none: the comparison has a tolerance, or a double so near a rounding step that noise may cross
 * it.
 */
bool truth_write_digest(struct arena *arena, struct truth *truth, uint64_t salt, bool each_column,
                        struct buffer *out);

#endif
