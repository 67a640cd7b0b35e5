#include "grade/reference.h"

#include <assert.h>

#include "table/infer.h"
#include "table/scale.h"

#include "result/messages/table.def"

static struct type own_type(const struct expected *expected, const struct table *stored,
                            size_t column)
{
	const struct parts *parts = expected->parts;
	if (!parts)
		return column_infer(stored, column, false);
	if (!parts->shaped)
		return (struct type){TYPE_UNKNOWN};
	if (column >= parts->own)
		return column_infer(&parts->folders, column - parts->own, true);
	return column_infer(stored, column, parts->format != FORMAT_JSONL);
}

/* Fills in what the check leaves open of a column's rule, from the expected table. */
static void complete_rule(struct column_rule *rule, const struct expected_use *use,
                          const struct expected *expected, const struct table *stored,
                          size_t column)
{
	rule->nan_is_null = !expected->parts;
	if (expected->digest) {
		rule->type = expected->digest->types[column];
		if (column < expected->digest->scales.count)
			rule->scale = expected->digest->scales.items[column];
		return;
	}
	/* Parquet's own type says more than `array` or `decimal` does. */
	const struct type *declared = column_type(stored, column);
	if (rule->type.kind == TYPE_UNKNOWN ||
	    (rule->type.kind != TYPE_JSON && type_fits(declared, &rule->type)))
		rule->type = own_type(expected, stored, column);
	if (type_is_integer(&rule->type))
		rule->type = (struct type){TYPE_LONG};
	bool fractions = (type_is_number(&rule->type) && !type_is_integer(&rule->type)) ||
	                 type_is_nested(&rule->type) || rule->type.kind == TYPE_UNKNOWN;
	if (fractions && !has_tolerance(&rule->tolerance))
		rule->tolerance = use->tolerance;
	if (has_tolerance(&rule->tolerance) && type_is_number(&rule->type))
		rule->type = (struct type){TYPE_DOUBLE};
	else if (!fractions)
		rule->tolerance = (struct tolerance){0};
}

/* Finds whether a column's doubles stand for decimals. False if SQL can't have kept all their
 * digits. */
static bool find_scale(struct reference *reference, const struct expected_use *use,
                       const struct table *stored, size_t column)
{
	struct column_rule *rule = &reference->comparison.columns[column];
	bool from_sql = !reference->expected->parts;
	if (rule->type.kind == TYPE_DECIMAL)
		return !from_sql || !rule->type.scale ||
		       !column_lacks_digits(stored, column, rule->type.scale);
	if (has_tolerance(&rule->tolerance) || !column_is_inexact(rule))
		return true;
	double most = 0;
	rule->scale = column_scale(stored, column, &rule->type, &most);
	/* An expected file of doubles has rounding errors of its own. */
	rule->exact = most >= PAST_12_DIGITS &&
	              use->comparison.columns[column].type.kind != TYPE_DOUBLE &&
	              (from_sql || column_holds_decimals(stored, column, rule->scale));
	if (rule->exact && most >= PAST_15_DIGITS)
		reference->too_long = rule->name;
	return true;
}

bool reference_make(struct arena *arena, const struct expected *expected,
                    const struct table *stored, const struct expected_use *use,
                    struct reference *reference, struct message *why)
{
	*reference = (struct reference){expected, use->comparison};
	struct comparison *comparison = &reference->comparison;
	comparison->columns = arena_array(arena, comparison->count, sizeof(struct column_rule));
	for (size_t i = 0; i < comparison->count; i++) {
		comparison->columns[i] = use->comparison.columns[i];
		complete_rule(&comparison->columns[i], use, expected, stored, i);
		if (!expected->digest && !find_scale(reference, use, stored, i))
			return FAIL(why, EXPECTED_TOO_LONG, comparison->columns[i].name);
	}
	if (expected->digest) {
		reference->rows = expected->digest->rows;
		reference->salt = expected->digest->salt;
		reference->digest = expected->digest->digest;
		return true;
	}
	bool streamed = expected->parts && expected->parts->format == FORMAT_PARQUET;
	reference->selection = (struct selection){comparison, streamed ? expected->parts : NULL,
	                                          stored, .expected = true};
	struct digest digest;
	if (!selection_digest(&reference->selection, &digest, why))
		return false;
	reference->rows = digest.rows;
	reference->digest = digest_finish(&digest, comparison->ordered, 0);
	return true;
}

bool reference_has_digest(const struct reference *reference, const struct digest *digest)
{
	return digest->rows == reference->rows &&
	       digest_finish(digest, reference->comparison.ordered, reference->salt) ==
	               reference->digest;
}

const struct table *reference_table(struct arena *arena, struct reference *reference)
{
	struct message too_large;
	if (!reference->table.names && reference->selection.comparison)
		selection_table(arena, &reference->selection, &reference->table, &too_large);
	return reference->table.names && (int64_t)reference->table.rows == reference->rows
	               ? &reference->table
	               : NULL;
}

bool reference_column_digest(struct arena *arena, struct reference *reference, size_t column,
                             uint64_t *digest)
{
	assert(column < reference->comparison.count);
	const struct salted_digest *salted = reference->expected->digest;
	const struct table *table = reference_table(arena, reference);
	if (table)
		*digest = column_digest(table, column, reference->comparison.columns[column], 0);
	else if (salted && column < salted->columns.count)
		*digest = salted->columns.items[column];
	else
		return false;
	return true;
}

static bool can_be_digest(const struct comparison *comparison, const struct table *table)
{
	for (size_t column = 0; column < comparison->count; column++) {
		for (size_t row = 0; row < table->rows; row++)
			if (value_is_inexact(&comparison->columns[column],
			                     &table_row(table, row)[column]))
				return false;
		/* The columns are written as a map. */
		for (size_t other = 0; other < column; other++)
			if (strcmp(table->names[other], table->names[column]) == 0)
				return false;
	}
	return true;
}

static void write_quoted(struct buffer *out, const char *text)
{
	value_write_key(out, &(struct value){VALUE_TEXT, .text = span_of(text)}, TYPE(TYPE_STRING));
}

static void write_scales(struct buffer *out, const struct comparison *comparison)
{
	size_t count = comparison->count;
	while (count && !comparison->columns[count - 1].scale)
		count--;
	for (size_t i = 0; i < count; i++)
		buffer_printf(out, "%s%d", i ? ", " : ", scales: [", comparison->columns[i].scale);
	buffer_puts(out, count ? "]" : "");
}

bool reference_write_digest(struct arena *arena, struct reference *reference, uint64_t salt,
                            bool each_column, struct buffer *out)
{
	const struct comparison *comparison = &reference->comparison;
	const struct table *table = reference_table(arena, reference);
	if (!table || !can_be_digest(comparison, table))
		return false;
	struct digest digest = {0};
	for (size_t row = 0; row < table->rows; row++)
		digest_add(&digest, comparison, table_row(table, row));
	buffer_printf(out, "{digest: \"%s\", salt: \"%s\", rows: %s, columns: {",
	              HASH(digest_finish(&digest, comparison->ordered, salt)), HASH(salt),
	              PLAIN(digest.rows));
	for (size_t i = 0; i < comparison->count; i++) {
		buffer_puts(out, i ? ", " : "");
		write_quoted(out, table->names[i]);
		buffer_puts(out, ": ");
		write_quoted(out, type_text(arena, &table->types[i]));
	}
	buffer_puts(out, "}");
	write_scales(out, comparison);
	for (size_t i = 0; each_column && i < comparison->count; i++)
		buffer_printf(out, "%s\"%s\"", i ? ", " : ", column_digests: [",
		              HASH(column_digest(table, i, comparison->columns[i], salt)));
	buffer_puts(out, each_column ? "]}" : "}");
	return true;
}
