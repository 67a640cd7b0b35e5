/* A rubric with its data: the right answers, worked out once for any number of gradings. */
#ifndef GRADE_LAB_H
#define GRADE_LAB_H

#include "rubric/rubric.h"
#include "sql/sql.h"

struct data_size;
struct reference;

/* How often a mistake or a rule was tried, had an answer other than NULL, and found fault. */
struct mistake_counts {
	size_t tried, answered, fired;
};

struct lab {
	struct arena arena;
	struct arena data;   /* the sources' tables, which `sql` borrows */
	struct arena second; /* what the second thread of lab_solve made */
	const struct rubric *rubric;
	struct table *sources; /* one for each of rubric->sources */
	struct sql *sql;       /* so a lab serves one thread at a time */
	/* One for each of rubric->expected. Parquet and digests have `rows`, but no cells. */
	struct table *expected;
	struct reference *references;          /* one for each of rubric->expected_uses */
	struct mistake_counts *mistake_counts; /* one for each of rubric->mistakes */
	const char *folder;                    /* that the data was read from, or NULL */
	bool is_own;             /* the data is one student's, and was made in memory */
	int64_t seed;            /* from which that was made */
	struct data_size *sizes; /* see other-data.h */
	uint64_t data_hash; /* of what the rubric reads, so line ends and row order don't count */
};

/* Borrows the rubric, which `why` may refer to as well. Returns NULL on failure. */
struct lab *lab_open(const struct rubric *rubric, const char *data_folder, struct message *why);
void lab_free(struct lab *lab);

/* The steps of lab_open. The second keeps every core busy, and the third seldom two. */
struct lab *lab_new(const struct rubric *rubric);
bool lab_roll_up(struct lab *lab, const char *data_folder, struct message *why);
bool lab_complete(struct lab *lab, const char *data_folder, struct message *why);

/* What takes the place of those two for data made in memory, whose cells must outlast the lab. */
bool lab_add_source(struct lab *lab, size_t index, const struct source_contents *contents,
                    struct message *why);
bool lab_solve(struct lab *lab, struct message *why);

#endif
