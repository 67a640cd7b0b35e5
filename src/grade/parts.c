#include "grade/parts.h"

#include "base/limits.h"
#include "base/text.h"
#include "table/compare.h"

#include "result/messages/files.def"
#include "result/messages/table.def"

/* A sink for the rows of each part in turn. */
struct joiner {
	struct table_builder builder;
	const struct form *form;
	const struct file *part;
	strings folders;
	VEC(struct value) row; /* the part's own values, then its folders' */
	size_t own_columns;
	bool at_start;
	bool shaped; /* the table has its columns */
};

static void take_folders(struct joiner *joiner)
{
	struct arena *arena = joiner->builder.arena;
	struct span rest = span_of(joiner->part->path);
	rest = span_after(rest, strlen(joiner->builder.source));
	joiner->folders = (strings){0};
	span_cut(&rest, '/');
	for (struct span folder = span_cut(&rest, '/'); rest.size; folder = span_cut(&rest, '/')) {
		*VEC_PUSH(arena, &joiner->folders) =
			text_unpercent(arena, span_cut(&folder, '=')).data;
		bool null = span_is(folder, "__HIVE_DEFAULT_PARTITION__");
		*VEC_PUSH(arena, &joiner->row) =
			(struct value){null ? VALUE_NULL : VALUE_TEXT,
		                       .text = span_of(text_unpercent(arena, folder).data)};
	}
}

static bool take_names(struct joiner *joiner, const char *const *own, struct message *why)
{
	struct arena *arena = joiner->builder.arena;
	struct table *table = joiner->builder.table;
	const char **names = arena_array(arena, table->columns, sizeof(*names));
	for (size_t i = 0; i < table->columns; i++) {
		names[i] = i < joiner->own_columns ? arena_text(arena, own[i])
		                                   : joiner->folders.items[i - joiner->own_columns];
		if (table->names && strcmp(names[i], table->names[i]) != 0)
			return FAIL(why, PARTS_DIFFER, joiner->part->path);
	}
	table->names = names;
	return true;
}

static bool take_columns(void *context, const char *const *names, size_t count, struct message *why)
{
	struct joiner *joiner = context;
	struct table *table = joiner->builder.table;
	joiner->own_columns = count;
	joiner->row.count = 0;
	while (joiner->row.count < count)
		VEC_PUSH(joiner->builder.arena, &joiner->row)->type = VALUE_NULL;
	take_folders(joiner);
	if (joiner->shaped && table->columns != joiner->row.count)
		return FAIL(why, PARTS_DIFFER, joiner->part->path);
	table->columns = joiner->row.count;
	joiner->shaped = true;
	joiner->at_start = true;
	return !names || take_names(joiner, names, why);
}

static bool names_a_column(struct arena *arena, const struct table *expected, struct span cell)
{
	const char *folded = text_fold(arena, cell);
	for (size_t i = 0; i < expected->columns; i++)
		if (strcmp(folded, text_fold(arena, span_of(expected->names[i]))) == 0)
			return true;
	return false;
}

/* A CSV file doesn't say. A header has no numbers: it names a column, or has words where they
 * belong. */
static bool is_header(const struct joiner *joiner, const struct value *row)
{
	struct arena *arena = joiner->builder.arena;
	const struct truth *truth = joiner->form->truth;
	bool named = false;
	bool all_words = true;
	for (size_t i = 0; i < joiner->own_columns; i++) {
		enum value_type type = value_settle(arena, row[i], true).type;
		if (type == VALUE_INTEGER || type == VALUE_REAL)
			return false;
		named |= type == VALUE_TEXT && names_a_column(arena, &truth->table, row[i].text);
		all_words &= type == VALUE_TEXT || i == 0;
	}
	return named || (all_words && memchr(truth->numeric, true, truth->table.columns));
}

static bool take_header(struct joiner *joiner, const struct value *row, struct message *why)
{
	struct arena *arena = joiner->builder.arena;
	const char **names = arena_array(arena, joiner->own_columns, sizeof(*names));
	for (size_t i = 0; i < joiner->own_columns; i++)
		names[i] = row[i].type == VALUE_TEXT ? arena_span(arena, row[i].text) : "";
	return take_names(joiner, names, why);
}

/* As when parts have been joined by cat. */
static bool repeats_header(const struct joiner *joiner, const struct value *row)
{
	const char **names = joiner->builder.table->names;
	for (size_t i = 0; names && i < joiner->own_columns; i++)
		if (row[i].type != VALUE_TEXT || !span_is(row[i].text, names[i]))
			return false;
	return names != NULL;
}

static bool take_row(void *context, const struct value *values, struct message *why)
{
	struct joiner *joiner = context;
	bool at_start = joiner->at_start;
	joiner->at_start = false;
	if (joiner->form->format == FORMAT_CSV && repeats_header(joiner, values))
		return true;
	if (joiner->form->format == FORMAT_CSV && at_start && is_header(joiner, values))
		return take_header(joiner, values, why);
	if (joiner->folders.count) {
		memcpy(joiner->row.items, values, joiner->own_columns * sizeof(*values));
		values = joiner->row.items;
	}
	return table_build(&joiner->builder, values, why);
}

static bool read_part(struct joiner *joiner, int64_t limit, struct message *why)
{
	const struct file *part = joiner->part;
	enum table_format wanted = joiner->form->format;
	if (part->type == FILE_REFUSED) {
		*why = *part->refusal;
		return false;
	}
	enum table_format format = rows_format(part);
	if (format != wanted && part->size > 0)
		return FAIL(why, WRONG_FORMAT, joiner->builder.source, table_format_names[format],
		            table_format_names[wanted]);
	return rows_read(part, &(struct row_request){.headless = true, .limit = limit},
	                 &(struct row_sink){take_columns, take_row, joiner}, why);
}

bool parts_read(struct arena *arena, const struct output *output, const struct form *form,
                struct table *table, strings *folders, struct message *why)
{
	*table = (struct table){0};
	struct joiner joiner = {{arena, table, output->entry->path}, form};
	/* Parts share the limit by their size on disk, so that a thousand can't each take it. */
	double bytes = 1;
	EACH (part, output->parts)
		bytes += (double)(*part)->size;
	EACH (part, output->parts) {
		joiner.part = *part;
		double share = ((double)(*part)->size + 1) / bytes;
		if (read_part(&joiner, (int64_t)(share * LIMIT_OUTPUT_BYTES), why))
			continue;
		if (why->wording == &M_FILE_TOO_LARGE && share < 1)
			*why = MESSAGE(PART_TOO_LARGE, (*part)->path, output->path,
			               GROUPED(LIMIT_OUTPUT_BYTES));
		return false;
	}
	*folders = joiner.folders;
	return true;
}
