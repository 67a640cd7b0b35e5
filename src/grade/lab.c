#include "grade/lab.h"

#include <stdlib.h>

#include "grade/mistake.h"
#include "rubric/query.h"
#include "table/compare.h"

struct truth truth_of(struct arena *arena, struct table table)
{
	struct truth truth = {table, arena_array(arena, table.columns, sizeof(bool))};
	for (size_t column = 0; column < table.columns; column++) {
		truth.numeric[column] = column_is_numeric(&table, column);
		column_settle(arena, &table, column, truth.numeric[column]);
	}
	truth.digest = table_digest(&table);
	return truth;
}

static bool load_sources(struct lab *lab, const char *folder, struct message *why)
{
	for (size_t i = 0; i < lab->rubric->sources.count; i++) {
		const struct source *source = &lab->rubric->sources.items[i];
		struct table table;
		if (!source_read(&lab->data, source, folder, &table, why) ||
		    !sql_lend(lab->sql, source->name, &table, why))
			return false;
		lab->data_hash += table_digest(&table) * (2 * i + 1);
	}
	return true;
}

static bool compute(struct lab *lab, const struct expected *expected, struct truth *truth,
                    struct message *why)
{
	struct table table;
	const char *all = arena_printf(&lab->arena, "SELECT * FROM \"%s\"", expected->name);
	bool stored = query_has_name(&lab->rubric->tables_read, expected->name);
	if ((stored && !sql_store_query(lab->sql, expected->name, expected->query, why)) ||
	    !sql_table(lab->sql, stored ? all : expected->query, &lab->arena, &table, why)) {
		*why = rubric_blame(lab->rubric, expected->line, why);
		return false;
	}
	*truth = truth_of(&lab->arena, table);
	return true;
}

struct lab *lab_read(const struct rubric *rubric, const char *data_folder, struct message *why)
{
	struct lab *lab = xcalloc(1, sizeof(*lab));
	lab->rubric = rubric;
	lab->sql = sql_open(0);
	sql_add_builtins(lab->sql, evidence_tables);
	if (load_sources(lab, data_folder, why))
		return lab;
	lab_free(lab);
	return NULL;
}

bool lab_solve(struct lab *lab, struct message *why)
{
	const struct rubric *rubric = lab->rubric;
	lab->tallies = arena_array(&lab->arena, rubric->mistakes.count, sizeof(*lab->tallies));
	lab->truths = arena_array(&lab->arena, rubric->expected.count, sizeof(*lab->truths));
	for (size_t i = 0; i < rubric->expected.count; i++)
		if (!compute(lab, &rubric->expected.items[i], &lab->truths[i], why))
			return false;
	return mistake_find(lab, &rubric->unfit, &(struct suspect){0}, &(size_t){0}, why) ==
	       MISTAKE_NONE;
}

struct lab *lab_open(const struct rubric *rubric, const char *data_folder, struct message *why)
{
	struct lab *lab = lab_read(rubric, data_folder, why);
	if (lab && lab_solve(lab, why))
		return lab;
	lab_free(lab);
	return NULL;
}

void lab_free(struct lab *lab)
{
	if (!lab)
		return;
	sql_close(lab->sql);
	arena_free(&lab->data);
	arena_free(&lab->arena);
	free(lab);
}
