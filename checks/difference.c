#include "checks/difference.h"

#include "base/text.h"
#include "table/compare.h"

#include "result/messages/checks.def"

enum { MOST_NAMED = 5, MOST_CONTRASTED = 10, MOST_PAIRED = 50 };

struct account {
	struct grading *grading;
	const char *path;
	const struct table *expected, *found;
	size_t key_columns;
	bool explained; /* a known mistake accounts for it all */
};

static const char *cells(const struct account *account, const struct value *row, size_t first,
                         size_t end)
{
	struct arena *arena = account->grading->arena;
	strings texts = {0};
	for (size_t i = first; row && i < end; i++) {
		char digits[NUMBER_SIZE];
		*VEC_PUSH(arena, &texts) = row[i].type == VALUE_NULL
		                                   ? "null"
		                                   : text_shown(arena, value_text(&row[i], digits));
	}
	return row ? arena_join(arena, &texts, ",") : "-";
}

static const char *key_of(const struct account *account, const struct value *row)
{
	return cells(account, row, 0, account->key_columns);
}

/* The first few keys in the student's rows, each once. */
static const char *keys_of(const struct account *account, const row_pairs *pairs)
{
	struct arena *arena = account->grading->arena;
	strings keys = {0};
	for (size_t i = 0; i < pairs->count && keys.count <= MOST_NAMED; i++) {
		const char *key =
			arena_printf(arena, "`%s`", key_of(account, pairs->items[i].found));
		bool full = keys.count == MOST_NAMED;
		if (!keys.count || strcmp(key, keys.items[keys.count - 1]) != 0)
			*VEC_PUSH(arena, &keys) = full ? "…" : key;
	}
	return arena_join(arena, &keys, ", ");
}

/* Contrasts the columns from `first` up to `end`. */
static void report_columns(const struct account *account, const row_pairs *pairs, size_t first,
                           size_t end, struct message message)
{
	(account->explained ? grading_note : grading_error)(account->grading, account->path,
	                                                    message);
	for (size_t i = 0; i < pairs->count && i < MOST_CONTRASTED; i++) {
		const struct row_pair *pair = &pairs->items[i];
		grading_contrast(account->grading,
		                 key_of(account, pair->found ? pair->found : pair->expected),
		                 cells(account, pair->expected, first, end),
		                 cells(account, pair->found, first, end));
	}
}

static void report(const struct account *account, const row_pairs *pairs, struct message message)
{
	report_columns(account, pairs, 0, account->expected->columns, message);
}

static bool report_swap(const struct account *account, const row_pairs *changed)
{
	const struct table *expected = account->expected;
	uint64_t *right = arena_array(account->grading->arena, expected->columns, sizeof(*right));
	for (size_t column = 0; column < expected->columns; column++)
		right[column] = column_digest(expected, column);
	for (size_t column = 0; column < expected->columns; column++) {
		uint64_t given = column_digest(account->found, column);
		for (size_t other = 0; given != right[column] && other < expected->columns;
		     other++) {
			if (given == right[other]) {
				report(account, changed,
				       MESSAGE(COLUMNS_SWAPPED, account->path,
				               expected->names[column], expected->names[other]));
				return true;
			}
		}
	}
	return false;
}

static struct message explain_column(const struct account *account, const row_pairs *wrong,
                                     size_t column)
{
	const char *name = account->expected->names[column];
	const struct row_pair *first = wrong->items;
	if (first->found[column].type == VALUE_TEXT && column_is_numeric(account->expected, column))
		return MESSAGE(TEXT_FOR_NUMBER, account->path, name,
		               cells(account, first->found, column, column + 1));
	return MESSAGE(WRONG_VALUES, account->path, name, GROUPED(wrong->count),
	               keys_of(account, wrong));
}

static void report_changed(const struct account *account, const row_pairs *changed)
{
	for (size_t column = account->key_columns; column < account->expected->columns; column++) {
		row_pairs wrong = {0};
		EACH (pair, *changed)
			if (value_order(&pair->expected[column], &pair->found[column]) != 0)
				*VEC_PUSH(account->grading->arena, &wrong) = *pair;
		if (wrong.count)
			report_columns(account, &wrong, column, column + 1,
			               explain_column(account, &wrong, column));
	}
}

/* Moves to a list of their own the extra keys that differ from a missing one only in looks. */
static row_pairs take_lookalikes(const struct account *account, struct difference *difference)
{
	struct arena *arena = account->grading->arena;
	row_pairs lookalikes = {0};
	if (account->key_columns > 1 || difference->extra.count > MOST_PAIRED ||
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

void difference_report(struct grading *grading, const struct table *expected,
                       const struct table *found, size_t key_columns)
{
	const char *path = grading->output->path;
	const struct account account = {grading,     path,
	                                expected,    found,
	                                key_columns, grading->verdict->status == CHECK_FAIL};
	struct difference difference =
		table_difference(grading->arena, expected, found, key_columns);
	if (found->rows == 0) {
		report(&account, &difference.missing, MESSAGE(NO_ROWS, path));
		return;
	}
	if (report_swap(&account, &difference.changed))
		return;
	row_pairs lookalikes = take_lookalikes(&account, &difference);
	const row_pairs *repeated = &difference.repeated;
	const row_pairs *extra = &difference.extra;
	if (repeated->count)
		report(&account, repeated,
		       MESSAGE(DUPLICATE_ROWS, path, GROUPED(repeated->count),
		               keys_of(&account, repeated)));
	if (lookalikes.count)
		report(&account, &lookalikes,
		       MESSAGE(LOOKALIKE_KEYS, path, keys_of(&account, &lookalikes)));
	if (extra->count)
		report(&account, extra,
		       MESSAGE(EXTRA_ROWS, path, GROUPED(extra->count), keys_of(&account, extra)));
	if (difference.missing.count)
		report(&account, &difference.missing,
		       MESSAGE(MISSING_ROWS, path, GROUPED(difference.missing.count)));
	report_changed(&account, &difference.changed);
}
