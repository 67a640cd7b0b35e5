/* The parameters of the table check, and what commands other than grading need of it. */
#ifndef CHECKS_TABLE_H
#define CHECKS_TABLE_H

#include "grade/found.h"
#include "grade/grading.h"
#include "rubric/data.h"

enum header_demand { HEADER_FREE, HEADER_FORBIDDEN, HEADER_EXACT };

/* What an output must be like, whatever its values. */
struct layout {
	struct typed_columns types;
	strings columns; /* the expected table's; without one, those of `types` */
	bool only_these_columns;
	enum header_demand header;
	strings header_names;
	bool checks_partitions;
	strings partition_by;
	int part_files; /* 0 for any number */
	strings sorted_by;
	bool *descending; /* for each of those */
};

struct table_check {
	const struct target *output;
	VEC(size_t) equals; /* among the rubric's expected_uses; any one of them is right */
	struct form form;
	struct layout layout;
	int key_columns;
	mistakes mistakes;
	mistakes required; /* rules on the run, without which the table earns nothing */
};

/* In table-fields.c. */
extern const struct field table_fields[];
field_reader table_finish;

/* In table-header.c. Whether what was taken for the CSV files' header is a row of data. */
bool header_is_row(const struct grading *grading, const struct found *found,
                   const struct comparison *comparison);

/* In table-layout.c. Records an error for each demand that is not met. `reference` may be NULL. */
void layout_check(struct grading *grading, const struct layout *layout, const struct found *found,
                  const struct reference *reference);

/*
 * Appends the YAML that stands for a table check's `equals` in a students' copy; nothing if it has
 * no `equals`. False if no digest would give the same verdicts as the table.
 */
bool table_check_digest(struct lab *lab, const struct check *check, uint64_t salt,
                        struct buffer *yaml);

#endif
