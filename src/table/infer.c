#include "table/infer.h"

#include <ctype.h>

#include "table/cast.h"
#include "table/literal.h"
#include "table/scale.h"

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

/* Numbers that all fit 32 bits, though some have over 12 digits, came from floats. */
static bool holds_floats(const struct table *table, size_t column)
{
	bool long_one = false;
	for (size_t row = 0; row < table->rows; row++) {
		const struct value *cell = &table_row(table, row)[column];
		if (cell->type == VALUE_TEXT ||
		    (cell->type == VALUE_REAL && (float)cell->real != cell->real))
			return false;
		long_one |= cell->type == VALUE_REAL && real_round(cell->real) != cell->real;
	}
	return long_one;
}

struct type column_infer(const struct table *table, size_t column, bool numerals)
{
	const struct type *declared = column_type(table, column);
	if (declared->kind != TYPE_UNKNOWN && declared->kind != TYPE_JSON)
		return *declared;
	const unsigned numbers = BIT(TYPE_LONG) | BIT(TYPE_DOUBLE);
	unsigned kinds = 0;
	for (size_t row = 0; row < table->rows; row++) {
		const struct value *cell = &table_row(table, row)[column];
		if (cell->type != VALUE_NULL)
			kinds |= BIT(kind_of(cell, declared->kind == TYPE_JSON, numerals));
	}
	if (kinds & BIT(TYPE_DOUBLE) && !(kinds & ~numbers)) {
		int scale = column_wide_scale(table, column);
		if (scale)
			return (struct type){TYPE_DECIMAL, DECIMAL_DIGITS, scale};
		return (struct type){holds_floats(table, column) ? TYPE_FLOAT : TYPE_DOUBLE};
	}
	if (kinds == (BIT(TYPE_DATE) | BIT(TYPE_TIMESTAMP)))
		return (struct type){TYPE_TIMESTAMP};
	if (__builtin_popcount(kinds) == 1)
		return (struct type){(enum type_kind)__builtin_ctz(kinds)};
	return (struct type){!kinds || (kinds & numbers && !numerals) ? TYPE_UNKNOWN : TYPE_STRING};
}
