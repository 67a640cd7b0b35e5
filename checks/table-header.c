/*
 * Tells a CSV header of the student's own choosing from a row too many. pandas and RDDs leave no
 * word of a header in the log, so this goes by where the cells can have come from: a column gets
 * its name in the student's code, and a row gets its values from the data.
 */
#include "base/prose.h"
#include "checks/program.h"
#include "checks/table.h"

static bool mentions(const struct table *table, const char *word)
{
	for (size_t i = 0; i < table->rows * table->columns; i++)
		if (table->cells[i].type == VALUE_TEXT &&
		    table->cells[i].text.size >= strlen(word) &&
		    prose_has_phrase(table->cells[i].text, span_of(word)))
			return true;
	return false;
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

bool header_is_row(const struct grading *grading, const struct found *found,
                   const struct comparison *comparison)
{
	const struct parts *parts = &found->parts;
	struct arena arena = {0};
	struct table program = program_text(&arena, grading);
	bool has_value = false, names_numbers = false;
	for (size_t i = 0; i < parts->own; i++) {
		const char *cell = parts->names.items[i];
		bool value = is_value(grading->lab, &program, cell, parts->own);
		has_value |= value;
		/* A row would have a number there, so a name outweighs any word of the data. */
		for (size_t column = 0; column < comparison->count; column++)
			names_numbers |= !value && found->sources[column] == i &&
			                 type_is_number(&comparison->columns[column].type);
	}
	arena_free(&arena);
	return has_value && !names_numbers;
}
