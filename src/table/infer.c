#include "table/infer.h"

#include <ctype.h>

#include "table/cast.h"
#include "table/literal.h"

#define BIT(kind) (1U << (kind))

static enum type_kind kind_of_numeral(struct span text)
{
	struct span digits = span_after(text, span_starts(text, "-"));
	if (!digits.size || !isdigit((unsigned char)digits.data[0]) ||
	    (digits.size > 1 && digits.data[0] == '0' && digits.data[1] != '.'))
		return TYPE_STRING;
	if (number_integer(text, &(int64_t){0}))
		return TYPE_LONG;
	return memchr(text.data, '.', text.size) && number_real(text, &(double){0}) ? TYPE_DOUBLE
	                                                                            : TYPE_STRING;
}

bool column_spells_numbers(const struct table *table, size_t column)
{
	for (size_t row = 0; row < table->rows; row++) {
		const struct value *cell = &table_row(table, row)[column];
		if (cell->type == VALUE_TEXT && kind_of_numeral(cell->text) == TYPE_STRING)
			return false;
	}
	return true;
}

/* Brackets alone don't make JSON: [deleted] is a string. */
static bool is_nested(struct span text)
{
	if (!span_starts(text, "[") && !span_starts(text, "{"))
		return false;
	struct arena arena = {0};
	bool nested = value_cast(&(struct cast){&arena}, &(struct value){VALUE_TEXT, .text = text},
	                         TYPE(TYPE_STRING), TYPE(TYPE_JSON));
	arena_free(&arena);
	return nested;
}

static enum type_kind kind_of_text(struct span text, bool numerals)
{
	if (span_is(text, "true") || span_is(text, "false"))
		return TYPE_BOOLEAN;
	if (literal_time(text, &(int64_t){0}))
		return text.size == strlen("2026-01-31") ? TYPE_DATE : TYPE_TIMESTAMP;
	if (is_nested(text))
		return TYPE_JSON;
	return numerals ? kind_of_numeral(text) : TYPE_STRING;
}

static enum type_kind kind_of(const struct value *value, bool json, bool numerals)
{
	if (value->type == VALUE_INTEGER)
		return TYPE_LONG;
	if (value->type == VALUE_REAL)
		return TYPE_DOUBLE;
	struct span text = value->text;
	if (json && span_starts(text, "\""))
		return kind_of_text((struct span){text.data + 1, text.size - 2}, false);
	enum type_kind kind = kind_of_text(text, json || numerals);
	bool exponent = json && kind == TYPE_STRING && strpbrk(text.data, "eENI");
	return exponent ? TYPE_DOUBLE : kind;
}

static bool is_declared(const struct type *stored)
{
	return stored->kind != TYPE_UNKNOWN && stored->kind != TYPE_JSON;
}

void inference_add(struct inference *inference, const struct value *value)
{
	if (value->type == VALUE_NULL || is_declared(inference->stored))
		return;
	enum type_kind kind =
		kind_of(value, inference->stored->kind == TYPE_JSON, inference->numerals);
	inference->kinds |= BIT(kind);
	if (kind == TYPE_DOUBLE)
		numerals_add(&inference->fractions, value);
	inference->not_floats |= value->type == VALUE_TEXT ||
	                         (value->type == VALUE_REAL && (float)value->real != value->real);
	if (value->type == VALUE_REAL && !inference->not_floats)
		inference->long_float |= real_round(value->real) != value->real;
}

struct type inference_type(const struct inference *inference)
{
	const unsigned numbers = BIT(TYPE_LONG) | BIT(TYPE_DOUBLE), kinds = inference->kinds;
	if (is_declared(inference->stored))
		return *inference->stored;
	int scale = kinds == BIT(TYPE_DOUBLE) ? numerals_wide_scale(&inference->fractions) : 0;
	if (scale)
		return (struct type){TYPE_DECIMAL, DECIMAL_DIGITS, scale};
	/* Numbers that all fit 32 bits, though some have over 12 digits, came from floats. */
	if (kinds & BIT(TYPE_DOUBLE) && !(kinds & ~numbers))
		return (struct type){inference->long_float && !inference->not_floats ? TYPE_FLOAT
		                                                                     : TYPE_DOUBLE};
	if (kinds == (BIT(TYPE_DATE) | BIT(TYPE_TIMESTAMP)))
		return (struct type){TYPE_TIMESTAMP};
	if (__builtin_popcount(kinds) == 1)
		return (struct type){(enum type_kind)__builtin_ctz(kinds)};
	return (struct type){!kinds || (kinds & numbers && !inference->numerals) ? TYPE_UNKNOWN
	                                                                         : TYPE_STRING};
}

struct type column_infer(const struct table *table, size_t column, bool numerals)
{
	struct inference inference = {column_type(table, column), numerals};
	for (size_t row = 0; !is_declared(inference.stored) && row < table->rows; row++)
		inference_add(&inference, &table_row(table, row)[column]);
	return inference_type(&inference);
}
