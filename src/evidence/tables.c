#include "evidence/tables.h"

/* In the order of the manual. */
#define TABLES(X) \
	X(apps) \
	X(queries) \
	X(jobs) \
	X(job_stages) \
	X(stages) \
	X(tasks) \
	X(rdds) \
	X(unpersists) \
	X(operators) \
	X(metrics) \
	X(scans) \
	X(writes) \
	X(settings) \
	X(files) \
	X(code) \
	X(steps) \
	X(outputs) \
	X(graded) \
	X(run) \
	X(nodes) \
	X(loads)

#define DECLARE(name) extern const struct builtin_table name##_table;
TABLES(DECLARE)

#define ADDRESS(name) &name##_table,
const struct builtin_table *const evidence_tables[] = {TABLES(ADDRESS) NULL};

struct scope scope_of(struct evidence *evidence, const struct step *step,
                      const struct target *output, struct run run)
{
	const struct submission *submission = evidence->submission;
	return (struct scope){.apps = {submission->apps.items, submission->apps.count},
	                      .submission = submission,
	                      .evidence = evidence,
	                      .step = step,
	                      .output = output,
	                      .run = run};
}
