#include "grade/found.h"

#include <assert.h>

#include "base/limits.h"
#include "base/text.h"

#include "result/messages/table.def"

/* Finds which of the student's columns stands for each expected one. */
struct matching {
	struct arena *arena;
	struct lab *lab;
	struct reference *reference;
	const struct parts *parts;
	struct table given; /* loaded only if names don't settle it */
	bool *taken;        /* for each given column */
	size_t *sources;    /* for each expected column */
};

static bool is_index(const char *name)
{
	return name &&
	       (!*name || starts_with(name, "__index_level_") || starts_with(name, "Unnamed: "));
}

static bool same_name(struct arena *arena, const char *given, const char *wanted)
{
	return given &&
	       strcmp(text_fold(arena, span_of(given)), text_fold(arena, span_of(wanted))) == 0;
}

typedef bool column_test(const struct matching *matching, size_t expected, size_t given);

static bool has_its_exact_name(const struct matching *matching, size_t expected, size_t given)
{
	const char *name = matching->parts->names.items[given];
	return name && strcmp(name, matching->reference->comparison.columns[expected].name) == 0;
}

static bool has_its_name(const struct matching *matching, size_t expected, size_t given)
{
	return same_name(matching->arena, matching->parts->names.items[given],
	                 matching->reference->comparison.columns[expected].name);
}

static bool is_its_folder(const struct matching *matching, size_t expected, size_t given)
{
	return given >= matching->parts->own && has_its_name(matching, expected, given);
}

static bool is_nameless(const struct matching *matching, size_t expected, size_t given)
{
	(void)expected;
	return !matching->parts->names.items[given];
}

static bool is_not_index(const struct matching *matching, size_t expected, size_t given)
{
	(void)expected;
	return !is_index(matching->parts->names.items[given]);
}

/* Whether both columns are numbers or neither is, to go by the student's first row. */
static bool has_its_type(const struct matching *matching, size_t expected, size_t given)
{
	struct value value = matching->given.cells[given];
	bool number = value_cast(&(struct cast){matching->arena}, &value,
	                         column_type(&matching->given, given), TYPE(TYPE_DOUBLE));
	return is_not_index(matching, expected, given) &&
	       number == type_is_number(&matching->reference->comparison.columns[expected].type);
}

static bool has_its_values(const struct matching *matching, size_t expected, size_t given)
{
	struct reference *reference = matching->reference;
	uint64_t digest = 0;
	return reference_column_digest(&matching->lab->arena, reference, expected, &digest) &&
	       digest == column_digest(&matching->given, given,
	                               reference->comparison.columns[expected], reference->salt);
}

/* Gives each expected column that is still unmatched the first free one that passes the test. */
static void match(struct matching *matching, column_test *fits)
{
	for (size_t expected = 0; expected < matching->reference->comparison.count; expected++) {
		for (size_t given = 0; matching->sources[expected] == NO_COLUMN &&
		                       given < matching->parts->names.count;
		     given++) {
			if (!matching->taken[given] && fits(matching, expected, given)) {
				matching->sources[expected] = given;
				matching->taken[given] = true;
			}
		}
	}
}

static size_t count_free(const struct matching *matching)
{
	size_t count = 0;
	for (size_t given = 0; given < matching->parts->names.count; given++)
		count += !matching->taken[given];
	return count;
}

static bool match_columns(struct matching *matching, const struct form *form, struct message *why)
{
	if (form->by_position) {
		match(matching, is_its_folder);
	} else {
		match(matching, has_its_exact_name);
		match(matching, has_its_name);
	}
	if (form->any_names && count_free(matching) > 1) {
		if (!parts_load(matching->arena, matching->parts, &matching->given, why))
			return false;
		match(matching, has_its_values);
		if (matching->given.rows)
			match(matching, has_its_type);
	}
	match(matching, form->any_names || form->by_position ? is_not_index : is_nameless);
	return true;
}

static bool has_all_columns(const struct matching *matching)
{
	/* Spark leaves nulls out of JSON, so a column of nothing else leaves no trace. */
	for (size_t i = 0; i < matching->reference->comparison.count; i++)
		if (matching->sources[i] == NO_COLUMN && matching->parts->format != FORMAT_JSONL)
			return false;
	/* Without a header, nothing says which columns are the spare ones. */
	return matching->parts->named || count_free(matching) == 0;
}

struct message found_other_columns(struct arena *arena, const struct found *found,
                                   const strings *wanted)
{
	const struct parts *parts = &found->parts;
	if (!parts->named)
		return MESSAGE(WRONG_WIDTH, parts->path, PLAIN(parts->names.count),
		               arena_join(arena, wanted, ","));
	return MESSAGE(WRONG_COLUMNS, parts->path, arena_join(arena, &parts->names, ","),
	               arena_join(arena, wanted, ","));
}

size_t found_column(struct arena *arena, const struct found *found, const char *name)
{
	size_t column = NO_COLUMN;
	for (size_t i = 0; i < found->parts.names.count; i++) {
		const char *given = found->parts.names.items[i];
		if (same_name(arena, given, name) &&
		    (column == NO_COLUMN || strcmp(given, name) == 0))
			column = i;
	}
	return column;
}

static struct found open_parts(struct arena *arena, const struct output *output,
                               const struct form *form, enum header header, size_t columns)
{
	struct found found = {{output->entry->path,
	                       {output->parts.items, output->parts.count},
	                       form->format,
	                       header,
	                       form->separator,
	                       .limit = LIMIT_OUTPUT_BYTES}};
	if (form->format == FORMAT_TEXT && output->parts.count) {
		const char *below = output->parts.items[0]->path + strlen(output->entry->path);
		size_t folders = partitions_of(arena, below).count;
		found.parts.fields = columns > folders ? columns - folders : 1;
		found.parts.separator = form->separator ? form->separator : '\t';
	}
	parts_open(arena, &found.parts, &found.failure);
	return found;
}

static bool names_a_column(struct arena *arena, const struct found *found, const strings *names)
{
	EACH (name, *names)
		if (found_column(arena, found, *name) < found->parts.own)
			return true;
	return false;
}

struct found found_open(struct arena *arena, const struct output *output, const struct form *form,
                        const strings *names)
{
	struct found found = open_parts(arena, output, form, HEADER_IF_WORDS, 1);
	if (found.parts.named || form->format != FORMAT_CSV)
		return found;
	struct found headed = open_parts(arena, output, form, HEADER_FIRST, 1);
	return names_a_column(arena, &headed, names) ? headed : found;
}

static struct selection select_rows(const struct found *found, const struct reference *reference)
{
	return (struct selection){&reference->comparison, &found->parts, .sources = found->sources,
	                          .most_rows = reference->rows};
}

static struct found read_as(struct arena *arena, struct lab *lab, struct reference *reference,
                            const struct output *output, const struct form *form,
                            enum header header)
{
	size_t columns = reference->comparison.count;
	struct found found = open_parts(arena, output, form, header, columns);
	found.parts.usual_names = reference->expected->columns;
	found.sources = arena_array(arena, columns, sizeof(*found.sources));
	for (size_t i = 0; i < columns; i++)
		found.sources[i] = NO_COLUMN;
	struct matching matching = {
		arena,
		lab,
		reference,
		&found.parts,
		.sources = found.sources,
		.taken = arena_array(arena, found.parts.names.count, sizeof(bool))};
	struct selection selection = select_rows(&found, reference);
	if (found.failure.wording || !match_columns(&matching, form, &found.failure) ||
	    !selection_digest(&selection, &found.digest, &found.failure) || !found.digest.rows)
		return found;
	if (!has_all_columns(&matching)) {
		found.failure = found_other_columns(arena, &found, &reference->expected->columns);
		return found;
	}
	for (size_t i = 0; i < found.parts.names.count; i++)
		if (!matching.taken[i] && !is_index(found.parts.names.items[i]))
			*VEC_PUSH(arena, &found.ignored) = found.parts.names.items[i];
	return found;
}

/* Whether the files should have a column that is not text, which tells a row from a header. */
static bool rows_differ_from_header(struct arena *arena, const struct reference *reference,
                                    const struct output *output)
{
	partition_list folders = {0};
	if (output->parts.count)
		folders = partitions_of(arena,
		                        output->parts.items[0]->path + strlen(output->entry->path));
	for (size_t i = 0; i < reference->comparison.count; i++) {
		const struct column_rule *rule = &reference->comparison.columns[i];
		bool inside = true;
		EACH (folder, folders)
			inside &= !same_name(arena, folder->name, rule->name);
		if (inside && rule->type.kind != TYPE_STRING && rule->type.kind != TYPE_UNKNOWN)
			return true;
	}
	return false;
}

/*
 * A row can be all words, and a pivot's header has numbers. So the likelier reading of a CSV file's
 * first row is tried first, and if that gives too few or too many rows, the other.
 */
static struct found read_csv(struct arena *arena, struct lab *lab, struct reference *reference,
                             const struct output *output, const struct form *form)
{
	const strings *names = &reference->expected->columns;
	enum header likely = HEADER_IF_WORDS;
	if (!rows_differ_from_header(arena, reference, output)) {
		struct found headed = open_parts(arena, output, form, HEADER_FIRST, 0);
		likely = names_a_column(arena, &headed, names) ? HEADER_FIRST : HEADER_NONE;
	}
	struct found found = read_as(arena, lab, reference, output, form, likely);
	if (found.failure.wording ? found.failure.wording == &M_TABLE_TOO_LARGE
	                          : found.digest.rows == reference->rows)
		return found;
	if (!found.parts.named && found.digest.rows > reference->rows) {
		struct found other = read_as(arena, lab, reference, output, form, HEADER_FIRST);
		/* The log may show that Spark wrote every one of these as a row. */
		bool better = likely == HEADER_NONE ? other.digest.rows == reference->rows &&
		                                              found.digest.rows != form->bare_rows
		                                    : names_a_column(arena, &other, names);
		return better && !other.failure.wording ? other : found;
	}
	struct found other = read_as(arena, lab, reference, output, form, HEADER_NONE);
	bool better = found.parts.named ? reference_has_digest(reference, &other.digest)
	                                : other.digest.rows == reference->rows;
	return better && !other.failure.wording ? other : found;
}

struct found found_read(struct arena *arena, struct lab *lab, struct reference *reference,
                        const struct output *output, const struct form *form)
{
	if (form->format != FORMAT_CSV || form->headless)
		return read_as(arena, lab, reference, output, form, HEADER_NONE);
	struct found found = read_csv(arena, lab, reference, output, form);
	found.other_names =
		found.parts.named && !names_a_column(arena, &found, &reference->expected->columns);
	return found;
}

bool found_table(struct arena *arena, const struct found *found, const struct reference *reference,
                 struct table *table, struct message *why)
{
	assert(found->sources && !found->failure.wording);
	struct selection selection = select_rows(found, reference);
	return selection_table(arena, &selection, table, why);
}
