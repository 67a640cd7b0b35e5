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

#define NAMING_TYPES " WHERE text LIKE '%decimal%' OR text LIKE '%double%' OR text LIKE '%float%'"

/* The run's own plans decide, if they can: an RDD has none, and an answer may have no run. */
bool program_uses_doubles(const struct grading *grading)
{
	static const char *const queries[] = {
		"SELECT text LIKE '%decimal%' FROM builtin_nodes" NAMING_TYPES " ORDER BY 1 DESC",
		"SELECT text LIKE '%decimal%' FROM (" CODE
		" UNION ALL SELECT text FROM builtin_operators)" NAMING_TYPES " ORDER BY 1 DESC",
	};
	struct arena arena = {0};
	struct table decimal = {0};
	for (size_t i = 0; i < COUNT_OF(queries) && !decimal.rows; i++)
		decimal = ask(&arena, grading, queries[i]);
	bool doubles = decimal.rows && !decimal.cells->integer;
	arena_free(&arena);
	return doubles;
}
