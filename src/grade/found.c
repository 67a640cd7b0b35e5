#include "grade/found.h"

#include "base/text.h"
#include "grade/parts.h"
#include "table/compare.h"

#include "result/messages/table.def"

enum { UNMATCHED = -1 };

/* Which of the student's columns stands for each expected one. */
struct matching {
	struct arena *arena;
	const struct truth *truth;
	struct table given;
	const char **names; /* of the given columns; NULL for one that has none */
	bool *taken;        /* for each given column */
	int *sources;       /* for each expected column */
};

static bool is_index(const char *name)
{
	return !*name || starts_with(name, "__index_level_") || starts_with(name, "Unnamed: ");
}

static struct matching start_matching(struct arena *arena, const struct truth *truth,
                                      struct table given, const strings *folders)
{
	struct matching matching = {arena, truth, given, given.names};
	matching.taken = arena_array(arena, given.columns, sizeof(bool));
	matching.sources = arena_array(arena, truth->table.columns, sizeof(int));
	for (size_t i = 0; i < truth->table.columns; i++)
		matching.sources[i] = UNMATCHED;
	if (!given.names) {
		matching.names = arena_array(arena, given.columns, sizeof(*matching.names));
		for (size_t i = 0; i < folders->count; i++)
			matching.names[given.columns - folders->count + i] = folders->items[i];
	}
	return matching;
}

typedef bool column_test(const struct matching *matching, size_t expected, size_t given);

static bool has_its_name(const struct matching *matching, size_t expected, size_t given)
{
	const char *name = matching->names[given];
	return name && strcmp(text_fold(matching->arena, span_of(name)),
	                      text_fold(matching->arena,
	                                span_of(matching->truth->table.names[expected]))) == 0;
}

static bool is_nameless(const struct matching *matching, size_t expected, size_t given)
{
	(void)expected;
	return !matching->names[given];
}

static bool is_not_index(const struct matching *matching, size_t expected, size_t given)
{
	(void)expected;
	return !matching->names[given] || !is_index(matching->names[given]);
}

static bool has_its_type(const struct matching *matching, size_t expected, size_t given)
{
	enum value_type type =
		value_settle(matching->arena, matching->given.cells[given], true).type;
	return is_not_index(matching, expected, given) &&
	       (type != VALUE_TEXT) == matching->truth->numeric[expected];
}

static bool has_its_values(const struct matching *matching, size_t expected, size_t given)
{
	struct arena arena = {0};
	struct table column = {.columns = 1};
	for (size_t row = 0; row < matching->given.rows; row++)
		table_append(&arena, &column, &table_row(&matching->given, row)[given]);
	column_settle(&arena, &column, 0, matching->truth->numeric[expected]);
	bool same = column_digest(&column, 0) == column_digest(&matching->truth->table, expected);
	arena_free(&arena);
	return same;
}

/* Gives each expected column that is still unmatched the first free one that passes the test. */
static void match(struct matching *matching, column_test *fits)
{
	for (size_t expected = 0; expected < matching->truth->table.columns; expected++) {
		for (size_t given = 0;
		     matching->sources[expected] == UNMATCHED && given < matching->given.columns;
		     given++) {
			if (!matching->taken[given] && fits(matching, expected, given)) {
				matching->sources[expected] = (int)given;
				matching->taken[given] = true;
			}
		}
	}
}

static size_t count_free(const struct matching *matching)
{
	size_t count = 0;
	for (size_t given = 0; given < matching->given.columns; given++)
		count += !matching->taken[given];
	return count;
}

static bool match_columns(struct matching *matching, const struct form *form)
{
	match(matching, has_its_name);
	if (form->any_names && count_free(matching) > 1) {
		match(matching, has_its_values);
		match(matching, has_its_type);
	}
	match(matching, form->any_names ? is_not_index : is_nameless);
	for (size_t expected = 0; expected < form->truth->table.columns; expected++)
		if (matching->sources[expected] == UNMATCHED)
			return false;
	/* Without a header, nothing says which columns are the spare ones. */
	return matching->given.names || count_free(matching) == 0;
}

static struct message explain_mismatch(const struct matching *matching, const char *path)
{
	const struct table *expected = &matching->truth->table;
	const char *wanted =
		arena_join(matching->arena, &(strings){expected->names, expected->columns}, ",");
	if (!matching->given.names)
		return MESSAGE(WRONG_WIDTH, path, PLAIN(matching->given.columns), wanted);
	strings names = {matching->given.names, matching->given.columns};
	return MESSAGE(WRONG_COLUMNS, path, arena_join(matching->arena, &names, ","), wanted);
}

/* In place: no row grows, so none overwrites one that is yet to be read. */
static struct table rearrange(const struct matching *matching)
{
	const struct truth *truth = matching->truth;
	struct table table = {truth->table.names, truth->table.columns, matching->given.rows,
	                      matching->given.cells};
	struct value *row = arena_array(matching->arena, table.columns, sizeof(*row));
	for (size_t i = 0; i < table.rows; i++) {
		for (size_t column = 0; column < table.columns; column++)
			row[column] = table_row(&matching->given, i)[matching->sources[column]];
		memcpy(table_row(&table, i), row, table.columns * sizeof(*row));
	}
	for (size_t column = 0; column < table.columns; column++)
		column_settle(matching->arena, &table, column, truth->numeric[column]);
	return table;
}

struct found found_read(struct arena *arena, const struct output *output, const struct form *form)
{
	struct found found = {0};
	struct table given;
	strings folders;
	if (!parts_read(arena, output, form, &given, &folders, &found.failure))
		return found;
	struct matching matching = start_matching(arena, form->truth, given, &folders);
	if (given.rows && !match_columns(&matching, form)) {
		found.failure = explain_mismatch(&matching, output->path);
		return found;
	}
	for (size_t i = 0; given.rows && i < given.columns; i++)
		if (!matching.taken[i] && !is_index(matching.names[i]))
			*VEC_PUSH(arena, &found.ignored) = matching.names[i];
	found.table = rearrange(&matching);
	found.digest = table_digest(&found.table);
	return found;
}
