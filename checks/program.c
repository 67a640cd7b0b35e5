#include "checks/program.h"

#include "evidence/tables.h"

#define CODE "SELECT text FROM builtin_code WHERE trim(text) NOT GLOB '#*'"

static struct table ask(struct arena *arena, const struct grading *grading, const char *query)
{
	struct scope scope =
		scope_of(grading->evidence, grading->step, grading->output, grading->run);
	struct table answer;
	sql_set_scope(grading->lab->sql, &scope);
	bool answered = sql_table(grading->lab->sql, query, arena, &answer, &(struct message){0});
	sql_set_scope(grading->lab->sql, NULL);
	return answered ? answer : (struct table){0};
}

struct table program_text(struct arena *arena, const struct grading *grading)
{
	return ask(arena, grading, CODE " UNION ALL SELECT text FROM builtin_nodes");
}

/* For each of the texts that names one of the three types, whether that is decimal; true first. */
#define NAMES_DECIMAL(texts) \
	"SELECT text LIKE '%decimal%' FROM (" texts ") WHERE text LIKE '%decimal%'" \
	" OR text LIKE '%double%' OR text LIKE '%float%' ORDER BY 1 DESC"

/* Spark cuts a long schema short in a scan's text, so the whole one is read too. */
#define SCHEMAS " UNION ALL SELECT schema FROM builtin_scans"

/* The run's own plans decide, if they can: an RDD has none, and an answer may have no run. */
bool program_uses_doubles(const struct grading *grading)
{
	static const char *const queries[] = {
		NAMES_DECIMAL(
			"SELECT text FROM builtin_nodes" SCHEMAS
			" WHERE (app, query, id) IN (SELECT app, query, operator FROM builtin_nodes)"),
		NAMES_DECIMAL(CODE " UNION ALL SELECT text FROM builtin_operators" SCHEMAS),
	};
	struct arena arena = {0};
	struct table decimal = {0};
	for (size_t i = 0; i < COUNT_OF(queries) && !decimal.rows; i++)
		decimal = ask(&arena, grading, queries[i]);
	bool doubles = decimal.rows && !decimal.cells->integer;
	arena_free(&arena);
	return doubles;
}
