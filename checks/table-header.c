/*
 * Tells a CSV header of the student's own choosing from a row too many. pandas and RDDs leave no
 * word of a header in the log, so this goes by where the cells can have come from: a column gets
 * its name in the student's code, and a row gets its values from the data.
 */
#include "base/prose.h"
#include "checks/table.h"
#include "evidence/tables.h"

static bool mentions(const struct table *table, const char *word)
{
	for (size_t i = 0; i < table->rows * table->columns; i++)
		if (table->cells[i].type == VALUE_TEXT &&
		    table->cells[i].text.size >= strlen(word) &&
		    prose_has_phrase(table->cells[i].text, span_of(word)))
			return true;
	return false;
}

/* The lines of the student's scripts, and the operators of the run's plans. */
static struct table read_program(struct arena *arena, const struct grading *grading)
{
	static const char query[] = "SELECT text FROM builtin_code WHERE trim(text) NOT GLOB '#*' "
				    "UNION ALL SELECT text FROM builtin_nodes";
	struct scope scope =
		scope_of(grading->evidence, grading->step, grading->output, grading->run);
	struct table program;
	sql_set_scope(grading->lab->sql, &scope);
	sql_table(grading->lab->sql, query, arena, &program, &(struct message){0});
	sql_set_scope(grading->lab->sql, NULL);
	return program;
}

static bool is_value(const struct lab *lab, const struct table *program, const char *cell,
                     size_t columns)
{
	/* How Python and Scala spell a null. */
	if (strcmp(cell, "None") == 0 || strcmp(cell, "null") == 0)
		return true;
	/* pandas leaves its index without a name, and numbers the columns that have none. */
	int64_t number = 0;
	if (!*cell || (number_integer(span_of(cell), &number) && (uint64_t)number < columns) ||
	    mentions(program, cell))
		return false;
	EACH (source, lab->rubric->sources)
		if (strings_have_caseless(&source->columns, cell))
			return false;
	for (size_t i = 0; i < lab->rubric->sources.count; i++)
		if (mentions(&lab->sources[i], cell))
			return true;
	return false;
}

bool header_is_row(const struct grading *grading, const struct parts *parts)
{
	struct arena arena = {0};
	struct table program = read_program(&arena, grading);
	bool is_row = false;
	for (size_t i = 0; i < parts->own && !is_row; i++)
		is_row = is_value(grading->lab, &program, parts->names.items[i], parts->own);
	arena_free(&arena);
	return is_row;
}
