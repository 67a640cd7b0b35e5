#include "checks/difference.h"

#include <assert.h>
#include <math.h>

#include "base/text.h"
#include "table/selection.h"

#include "result/messages/checks.def"
#include "result/messages/table.def"

enum { MOST_NAMED = 5, MOST_CONTRASTED = 10, MOST_PAIRED = 50 };

struct explanation {
	struct grading *grading;
	const char *path;
	const struct comparison *comparison;
	const struct table *expected, *found;
	size_t key_columns;
	bool explained; /* an earlier error accounts for it all */
};

static const char *cells_text(const struct explanation *explanation, const struct value *row,
                              size_t first, size_t end)
{
	struct arena *arena = explanation->grading->arena;
	strings texts = {0};
	for (size_t i = first; row && i < end; i++) {
		struct buffer text = {0};
		value_write(&text, &row[i], &explanation->comparison->columns[i].type);
		*VEC_PUSH(arena, &texts) =
			row[i].type == VALUE_NULL ? "null" : text_shown(arena, buffer_span(&text));
		buffer_free(&text);
	}
	return row ? arena_join(arena, &texts, ",") : "-";
}

static const char *key_of(const struct explanation *explanation, const struct value *row)
{
	return cells_text(explanation, row, 0, explanation->key_columns);
}

/* The first few keys in the student's rows, each once. */
static const char *keys_of(const struct explanation *explanation, const row_pairs *pairs)
{
	struct arena *arena = explanation->grading->arena;
	strings keys = {0};
	for (size_t i = 0; i < pairs->count && keys.count <= MOST_NAMED; i++) {
		const char *key =
			arena_printf(arena, "`%s`", key_of(explanation, pairs->items[i].found));
		bool full = keys.count == MOST_NAMED;
		if (!keys.count || strcmp(key, keys.items[keys.count - 1]) != 0)
			*VEC_PUSH(arena, &keys) = full ? "…" : key;
	}
	return arena_join(arena, &keys, ", ");
}

/* Records the finding, with the expected and given cells from `first` up to `end` for --reveal. */
static void report_columns(const struct explanation *explanation, const row_pairs *pairs,
                           size_t first, size_t end, struct message message)
{
	(explanation->explained ? grading_note : grading_error)(explanation->grading,
	                                                        explanation->path, message);
	for (size_t i = 0; i < pairs->count && i < MOST_CONTRASTED; i++) {
		const struct row_pair *pair = &pairs->items[i];
		grading_contrast(explanation->grading,
		                 key_of(explanation, pair->found ? pair->found : pair->expected),
		                 cells_text(explanation, pair->expected, first, end),
		                 cells_text(explanation, pair->found, first, end));
	}
}

static void report(const struct explanation *explanation, const row_pairs *pairs,
                   struct message message)
{
	report_columns(explanation, pairs, 0, explanation->expected->columns, message);
}

/* Whether swapped columns could explain the first wrong row; if not, the search is skipped. */
static bool affects_two_columns(const struct explanation *explanation,
                                const struct difference *difference)
{
	size_t wrong = 0;
	const struct row_pair *pair = difference->changed.items;
	for (size_t i = 0; difference->changed.count && i < explanation->comparison->count; i++)
		wrong += !values_match(&explanation->comparison->columns[i], &pair->expected[i],
		                       &pair->found[i]);
	return wrong > 1 || difference->missing.count;
}

static bool report_swap(const struct explanation *explanation, const struct difference *difference)
{
	const struct table *expected = explanation->expected;
	if (expected->rows != explanation->found->rows ||
	    !affects_two_columns(explanation, difference))
		return false;
	const struct column_rule as_text = {.type = {TYPE_STRING}};
	uint64_t *right =
		arena_array(explanation->grading->arena, expected->columns, sizeof(*right));
	for (size_t column = 0; column < expected->columns; column++)
		right[column] = column_digest(expected, column, as_text, 0);
	for (size_t column = 0; column < expected->columns; column++) {
		uint64_t given = column_digest(explanation->found, column, as_text, 0);
		for (size_t other = 0; given != right[column] && other < expected->columns;
		     other++) {
			if (given == right[other]) {
				report(explanation, &difference->changed,
				       MESSAGE(COLUMNS_SWAPPED, explanation->path,
				               expected->names[column], expected->names[other]));
				return true;
			}
		}
	}
	return false;
}

/* How a value differs from the right one, as far as that can be told without giving it away. */
enum mismatch {
	MISMATCH_OTHER,
	MISMATCH_TYPE,
	MISMATCH_ROUNDING,
	MISMATCH_SPACES,
	MISMATCH_EMPTY,
	MISMATCH_ELEMENT_ORDER
};

static bool to_real(struct arena *arena, struct value value, const struct type *type, double *real)
{
	const struct type *from = value_has_type(&value, type) ? type : TYPE(TYPE_STRING);
	bool fits = value_cast(&(struct cast){arena}, &value, from, TYPE(TYPE_DOUBLE));
	*real = value.real;
	return fits && value.type == VALUE_REAL;
}

/* Whether one is the other rounded to some number of places, or to 32 bits. */
static bool differ_by_rounding(double a, double b)
{
	if (a == trunc(a) && b == trunc(b))
		return false;
	for (int places = 0; places < 10; places++) {
		double scale = pow(10, places);
		if (fabs(a - b) * scale <= 0.5001 &&
		    (fabs(remainder(a * scale, 1)) < 1e-6 || fabs(remainder(b * scale, 1)) < 1e-6))
			return true;
	}
	return fabs(a - b) <= 1e-7 * fabs(a);
}

static enum mismatch nested_mismatch(struct arena *arena, const struct column_rule *rule,
                                     struct value expected, struct value found)
{
	const struct cast sorting = {arena, .any_order = true};
	if (!value_cast(&sorting, &found, TYPE(TYPE_STRING), &rule->type))
		return MISMATCH_TYPE;
	value_cast(&sorting, &expected, TYPE(TYPE_STRING), &rule->type);
	return values_match(rule, &expected, &found) ? MISMATCH_ELEMENT_ORDER : MISMATCH_OTHER;
}

static enum mismatch mismatch_of(const struct explanation *explanation, const struct row_pair *pair,
                                 size_t column)
{
	struct arena *arena = explanation->grading->arena;
	const struct column_rule *rule = &explanation->comparison->columns[column];
	struct value expected = pair->expected[column];
	struct value found = pair->found[column];
	double right = 0;
	double given = 0;
	if (type_is_nested(&rule->type))
		return nested_mismatch(arena, rule, expected, found);
	if (type_is_number(&rule->type) && to_real(arena, found, &rule->type, &given))
		return to_real(arena, expected, &rule->type, &right) &&
		                       differ_by_rounding(right, given)
		               ? MISMATCH_ROUNDING
		               : MISMATCH_OTHER;
	if (found.type != VALUE_NULL && !value_has_type(&found, &rule->type))
		return MISMATCH_TYPE;
	if (found.type == VALUE_TEXT && expected.type == VALUE_TEXT)
		return span_equal(text_trim(found.text), text_trim(expected.text)) ? MISMATCH_SPACES
		                                                                   : MISMATCH_OTHER;
	const struct value *text = found.type == VALUE_TEXT ? &found : &expected;
	return text->type == VALUE_TEXT && !text->text.size ? MISMATCH_EMPTY : MISMATCH_OTHER;
}

static struct message explain_mismatch(const struct explanation *explanation,
                                       enum mismatch mismatch, const row_pairs *wrong,
                                       size_t column)
{
	const struct column_rule *rule = &explanation->comparison->columns[column];
	const char *path = explanation->path;
	const char *value = cells_text(explanation, wrong->items->found, column, column + 1);
	switch (mismatch) {
	case MISMATCH_TYPE:
		return type_is_number(&rule->type)
		               ? MESSAGE(TEXT_FOR_NUMBER, path, rule->name, value)
		               : MESSAGE(VALUE_OF_WRONG_TYPE, path, rule->name, value,
		                         type_text(explanation->grading->arena, &rule->type));
	case MISMATCH_ROUNDING:
		return MESSAGE(WRONG_ROUNDING, path, rule->name, value);
	case MISMATCH_SPACES:
		return MESSAGE(WRONG_SPACES, path, rule->name, value);
	case MISMATCH_EMPTY:
		return MESSAGE(EMPTY_FOR_NULL, path, rule->name, keys_of(explanation, wrong));
	case MISMATCH_ELEMENT_ORDER:
		return MESSAGE(WRONG_ELEMENT_ORDER, path, rule->name, keys_of(explanation, wrong));
	default:
		return MESSAGE(WRONG_VALUES, path, rule->name, GROUPED(wrong->count),
		               keys_of(explanation, wrong));
	}
}

/* A kind of mismatch is named only if the first few wrong values all show it. */
static struct message explain_column(const struct explanation *explanation, const row_pairs *wrong,
                                     size_t column)
{
	assert(wrong->count > 0);
	enum mismatch mismatch = mismatch_of(explanation, wrong->items, column);
	for (size_t i = 1; mismatch != MISMATCH_TYPE && i < wrong->count && i < MOST_PAIRED; i++)
		if (mismatch_of(explanation, &wrong->items[i], column) != mismatch)
			mismatch = MISMATCH_OTHER;
	return explain_mismatch(explanation, mismatch, wrong, column);
}

/* A key that is only spelt or rounded wrongly makes its row both missing and extra. */
static bool report_mismatch_in_key(const struct explanation *explanation,
                                   const struct difference *difference)
{
	if (!difference->extra.count || difference->extra.count != difference->missing.count)
		return false;
	EACH (missing, difference->missing) {
		struct row_pair pair = {missing->expected, difference->extra.items->found};
		size_t wrong = 0;
		size_t column = 0;
		for (size_t i = explanation->comparison->count; i-- > 0;) {
			if (!values_match(&explanation->comparison->columns[i], &pair.expected[i],
			                  &pair.found[i])) {
				wrong++;
				column = i;
			}
		}
		enum mismatch mismatch =
			wrong == 1 ? mismatch_of(explanation, &pair, column) : MISMATCH_OTHER;
		if (mismatch != MISMATCH_OTHER) {
			report(explanation, &(row_pairs){&pair, 1},
			       explain_mismatch(explanation, mismatch, &(row_pairs){&pair, 1},
			                        column));
			return true;
		}
	}
	return false;
}

static void report_changed(const struct explanation *explanation, const row_pairs *changed)
{
	for (size_t column = 0; column < explanation->expected->columns; column++) {
		row_pairs wrong = {0};
		EACH (pair, *changed)
			if (!values_match(&explanation->comparison->columns[column],
			                  &pair->expected[column], &pair->found[column]))
				*VEC_PUSH(explanation->grading->arena, &wrong) = *pair;
		if (wrong.count)
			report_columns(explanation, &wrong, column, column + 1,
			               explain_column(explanation, &wrong, column));
	}
}

/* Moves to a list of their own the extra keys that differ from a missing one only in looks. */
static row_pairs take_lookalikes(const struct explanation *explanation,
                                 struct difference *difference)
{
	struct arena *arena = explanation->grading->arena;
	row_pairs lookalikes = {0};
	if (explanation->key_columns > 1 || difference->extra.count > MOST_PAIRED ||
	    difference->missing.count > MOST_PAIRED)
		return lookalikes;
	for (size_t i = difference->extra.count; i-- > 0;) {
		const struct value *found = difference->extra.items[i].found;
		const char *folded = found->type == VALUE_TEXT ? text_fold(arena, found->text) : "";
		EACH (pair, difference->missing) {
			if (!*folded || pair->expected->type != VALUE_TEXT ||
			    strcmp(folded, text_fold(arena, pair->expected->text)) != 0)
				continue;
			*VEC_PUSH(arena, &lookalikes) = (struct row_pair){pair->expected, found};
			*pair = difference->missing.items[--difference->missing.count];
			difference->extra.items[i] =
				difference->extra.items[--difference->extra.count];
			break;
		}
	}
	return lookalikes;
}

void difference_report(struct grading *grading, const struct comparison *comparison,
                       const struct table *expected, const struct table *found,
                       struct difference *difference, size_t key_columns)
{
	const char *path = grading->output->path;
	const struct explanation explanation = {grading,
	                                        path,
	                                        comparison,
	                                        expected,
	                                        found,
	                                        key_columns,
	                                        grading->verdict->status == CHECK_FAIL};
	assert(!difference_is_empty(difference) && key_columns <= comparison->count);
	if (found->rows == 0) {
		report(&explanation, &difference->missing, MESSAGE(NO_ROWS, path));
		return;
	}
	if (difference->misplaced) {
		size_t row = difference->misplaced - 1;
		struct row_pair pair = {table_row(expected, row), table_row(found, row)};
		report(&explanation, &(row_pairs){&pair, 1},
		       MESSAGE(WRONG_ORDER, path, PLAIN(row + 1),
		               key_of(&explanation, pair.found)));
		return;
	}
	if (report_swap(&explanation, difference))
		return;
	if (report_mismatch_in_key(&explanation, difference))
		difference->extra.count = difference->missing.count = 0;
	row_pairs lookalikes = take_lookalikes(&explanation, difference);
	const row_pairs *repeated = &difference->repeated;
	const row_pairs *extra = &difference->extra;
	if (repeated->count)
		report(&explanation, repeated,
		       MESSAGE(DUPLICATE_ROWS, path, GROUPED(repeated->count),
		               keys_of(&explanation, repeated)));
	if (lookalikes.count)
		report(&explanation, &lookalikes,
		       MESSAGE(LOOKALIKE_KEYS, path, keys_of(&explanation, &lookalikes)));
	if (extra->count)
		report(&explanation, extra,
		       MESSAGE(EXTRA_ROWS, path, GROUPED(extra->count),
		               keys_of(&explanation, extra)));
	if (difference->missing.count)
		report(&explanation, &difference->missing,
		       MESSAGE(MISSING_ROWS, path, GROUPED(difference->missing.count)));
	report_changed(&explanation, &difference->changed);
}

void difference_report_count(struct grading *grading, int64_t expected, int64_t found)
{
	const char *path = grading->output->path;
	(grading->verdict->status == CHECK_FAIL ? grading_note : grading_error)(
		grading, path,
		!found             ? MESSAGE(NO_ROWS, path)
		: found < expected ? MESSAGE(MISSING_ROWS, path, GROUPED(expected - found))
		: found > expected ? MESSAGE(TOO_MANY_ROWS, path, GROUPED(found - expected))
				   : MESSAGE(OTHER_DIGEST, path));
}
