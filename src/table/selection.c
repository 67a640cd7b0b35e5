#include "table/selection.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/parallel.h"

#include "result/messages/table.def"

enum { BYTES_FOR_A_THREAD = 256 << 10 };

/* A sink that normalises each row, for a digest or else a table. */
struct normaliser {
	const struct selection *selection;
	struct table_builder *builder;
	struct digest digest;
	struct arena arena, scratch;
	const struct type *types; /* in which the rows come; NULL if they have none */
	struct value *row;
};

static void take_types(void *context, const struct type *types, size_t count)
{
	(void)count;
	((struct normaliser *)context)->types = types;
}

static bool too_large(const struct selection *selection, struct message *why)
{
	return FAIL(why, TABLE_TOO_LARGE, selection->parts->path, GROUPED(LIMIT_OUTPUT_CELLS),
	            GROUPED(LIMIT_EVIDENCE_BYTES / MIB));
}

static bool is_too_long(const struct selection *selection, int64_t rows)
{
	return rows > selection->most_rows && selection->parts && !selection->expected &&
	       rows * (int64_t)selection->parts->names.count > LIMIT_OUTPUT_CELLS;
}

/* Not empty, and with nothing that trimming or composing could change. */
static inline bool is_plain_word(struct span text)
{
	bool plain = text.size > 0;
	for (size_t i = 0; i < text.size; i++)
		plain &= (signed char)text.data[i] > ' ';
	return plain;
}

/* Whether the value is in normal form already, as most are, so that value_normalise is skipped. */
static inline bool is_normal(const struct value *value, const struct type *from,
                             const struct type *to)
{
	if (value->type == VALUE_INTEGER && to->kind == TYPE_LONG)
		return from->kind <= TYPE_LONG;
	if (value->type == VALUE_TEXT)
		return to->kind == TYPE_STRING && from->kind == TYPE_STRING &&
		       is_plain_word(value->text);
	if (value->type == VALUE_REAL && isnan(value->real))
		return false;
	return from->kind == to->kind && from->scale == to->scale && to->kind != TYPE_UNKNOWN;
}

/* Member by member, as a reader has just written it: a wider read would wait for those writes. */
static inline void copy_value(struct value *to, const struct value *from)
{
	to->type = from->type;
	if (from->type == VALUE_TEXT)
		to->text = from->text;
	else if (from->type != VALUE_NULL)
		to->integer = from->integer;
}

static bool take_row(void *context, const struct value *values, struct message *why)
{
	static const struct type unknown = {TYPE_UNKNOWN};
	struct normaliser *normaliser = context;
	const struct selection *selection = normaliser->selection;
	struct arena *scratch = &normaliser->scratch;
	for (size_t i = 0; i < selection->comparison->count; i++) {
		size_t source = selection->sources ? selection->sources[i] : i;
		if (source == NO_COLUMN)
			continue;
		const struct column_rule *rule = &selection->comparison->columns[i];
		const struct type *from = normaliser->types ? &normaliser->types[source] : &unknown;
		struct value *value = &normaliser->row[i];
		copy_value(value, &values[source]);
		if (!is_normal(value, from, &rule->type) &&
		    !value_normalise((struct cast){scratch, selection->expected}, value, from,
		                     rule) &&
		    selection->expected)
			return FAIL(why, EXPECTED_WRONG_TYPE, rule->name,
			            arena_span(scratch, value->text),
			            type_text(scratch, &rule->type));
	}
	if (!normaliser->builder)
		digest_add(&normaliser->digest, selection->comparison, normaliser->row);
	else if (!table_build(normaliser->builder, normaliser->row, why))
		return false;
	cast_recycle(scratch);
	return !is_too_long(selection, normaliser->digest.rows) || too_large(selection, why);
}

/* A table in memory is one piece, and otherwise each file is. */
static size_t count_pieces(const struct selection *selection)
{
	return selection->parts ? selection->parts->files.count : 1;
}

static bool read_piece(struct normaliser *normaliser, size_t piece, struct message *why)
{
	const struct selection *selection = normaliser->selection;
	const struct table *table = selection->table;
	assert(selection->parts || table);
	normaliser->row =
		arena_array(&normaliser->arena, selection->comparison->count, sizeof(struct value));
	bool fine = true;
	if (selection->parts) {
		fine = parts_rows(
			selection->parts, piece,
			&(struct row_sink){NULL, take_row, normaliser, .types = take_types}, why);
	} else {
		normaliser->types = table->types;
		for (size_t row = 0; fine && row < table->rows; row++)
			fine = take_row(normaliser, table_row(table, row), why);
	}
	arena_free(&normaliser->arena);
	arena_free(&normaliser->scratch);
	return fine;
}

struct piece {
	struct digest digest;
	struct message *fault; /* on the heap, or NULL */
};

struct digesting {
	const struct selection *selection;
	struct piece *pieces;
};

static void digest_piece(void *context, size_t index)
{
	struct digesting *work = context;
	struct normaliser normaliser = {work->selection};
	struct message why;
	if (!read_piece(&normaliser, index, &why))
		*(work->pieces[index].fault = xmalloc(sizeof(why))) = why;
	work->pieces[index].digest = normaliser.digest;
}

bool selection_digest(const struct selection *selection, struct digest *digest, struct message *why)
{
	size_t count = count_pieces(selection);
	struct digesting work = {selection, xcalloc(count + 1, sizeof(struct piece))};
	size_t threads = selection->parts
	                         ? parallel_threads(selection->parts->bytes, BYTES_FOR_A_THREAD)
	                         : 1;
	parallel_for(count, threads, digest_piece, &work);
	bool fine = true;
	*digest = (struct digest){0};
	for (size_t i = 0; i < count; i++) {
		if (fine && work.pieces[i].fault)
			fine = message_fail(why, *work.pieces[i].fault);
		digest_append(digest, &work.pieces[i].digest);
		free(work.pieces[i].fault);
	}
	free(work.pieces);
	return fine && (!is_too_long(selection, digest->rows) || too_large(selection, why));
}

bool selection_table(struct arena *arena, const struct selection *selection, struct table *table,
                     struct message *why)
{
	const struct comparison *comparison = selection->comparison;
	struct type *types = arena_array(arena, comparison->count, sizeof(*types));
	*table = (struct table){arena_array(arena, comparison->count, sizeof(char *)),
	                        comparison->count, .types = types};
	for (size_t i = 0; i < comparison->count; i++) {
		table->names[i] = comparison->columns[i].name;
		types[i] = comparison->columns[i].type;
	}
	struct table_builder builder = {arena, table,
	                                selection->parts ? selection->parts->path : "SELECT"};
	for (size_t piece = 0; piece < count_pieces(selection); piece++)
		if (!read_piece(&(struct normaliser){selection, &builder}, piece, why))
			return false;
	return true;
}

uint64_t column_digest(const struct table *table, size_t column, struct column_rule rule,
                       uint64_t salt)
{
	struct digest digest;
	struct selection one = {&(struct comparison){&rule, 1}, .table = table, .sources = &column};
	selection_digest(&one, &digest, &(struct message){0});
	return digest_finish(&digest, false, salt);
}
