#include "table/cast.h"

#include <float.h>
#include <math.h>

#include "base/scan.h"
#include "base/text.h"
#include "table/literal.h"
#include "table/nested.h"

const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static double times_power_of_ten(double real, int power)
{
	const int most = COUNT_OF(powers_of_ten) - 1;
	for (; power > most; power -= most)
		real *= powers_of_ten[most];
	for (; power < -most; power += most)
		real /= powers_of_ten[most];
	return power < 0 ? real / powers_of_ten[-power] : real * powers_of_ten[power];
}

double real_round(double real)
{
	if (!isnormal(real))
		return real;
	/* The binary exponent gives the decimal one, or one less than it. */
	int shift = 11 - (int)floor(ilogb(real) * (M_LN2 / M_LN10));
	double digits = times_power_of_ten(real, shift);
	if (fabs(digits) >= 1e12)
		digits = times_power_of_ten(real, --shift);
	digits = rint(digits);
	return fabs(digits) == 1e12 ? times_power_of_ten(digits / 10, 1 - shift)
	                            : times_power_of_ten(digits, -shift);
}

/* Converts between booleans, integers and floats. Leaves the value as it is on failure. */
static bool cast_number(struct value *value, const struct type *to)
{
	bool real = value->type == VALUE_REAL;
	double number = real ? value->real : (double)value->integer;
	int64_t integer = value->integer;
	if (to->kind == TYPE_FLOAT || to->kind == TYPE_DOUBLE) {
		value->type = VALUE_REAL;
		value->real = to->kind == TYPE_FLOAT ? (float)number : number;
		return true;
	}
	if (isnan(number)) { /* how pandas holds a null among integers */
		value->type = VALUE_NULL;
		return true;
	}
	/* Fractions that add up to a whole number may miss it, but not by half a cent. */
	if (real && !number_whole(number, &integer) &&
	    (to->kind == TYPE_UNKNOWN || !number_whole(rint(number), &integer) ||
	     real_round(number) != real_round(rint(number)) || fabs(number - rint(number)) > 0.005))
		return to->kind == TYPE_UNKNOWN;
	if (to->kind == TYPE_BOOLEAN && integer != 0 && integer != 1)
		return false;
	value->type = VALUE_INTEGER;
	value->integer = integer;
	return true;
}

static bool cast_time(struct value *value, struct span text, const struct type *to)
{
	int64_t micros = 0;
	if (!literal_time(text, &micros) || (to->kind == TYPE_DATE && micros % MICROS_IN_A_DAY))
		return false;
	*value = (struct value){VALUE_INTEGER, .integer = to->kind == TYPE_DATE
	                                                          ? micros / MICROS_IN_A_DAY
	                                                          : micros};
	return true;
}

static bool cast_text(const struct cast *cast, struct value *value, const struct type *to)
{
	if (to->kind == TYPE_STRING || to->kind == TYPE_BINARY)
		return true;
	struct span text = text_trim(value->text);
	struct value number;
	if (type_is_nested(to))
		return nested_cast(cast, text, to, value);
	if (to->kind == TYPE_DECIMAL)
		return literal_decimal(cast->arena, text, to->scale, cast->rounds, value);
	if (type_is_time(to))
		return cast_time(value, text, to);
	/* SQLite has only 1 and 0 for the result of a comparison. */
	if ((to->kind == TYPE_BOOLEAN || type_is_integer(to)) && literal_boolean(text, value))
		return true;
	if (!literal_number(text, &number) ||
	    (to->kind == TYPE_UNKNOWN && number.type == VALUE_REAL && !isfinite(number.real)) ||
	    !cast_number(&number, to))
		return to->kind == TYPE_UNKNOWN;
	*value = number;
	return true;
}

static bool cast_json(const struct cast *cast, struct value *value, const struct type *to)
{
	struct span source = value->text;
	int64_t millis = 0;
	if (to->kind == TYPE_JSON)
		return nested_cast(cast, source, to, value);
	if (!span_starts(source, "\"")) {
		/* pandas writes times as milliseconds since 1970. */
		if (!type_is_time(to) || !number_integer(source, &millis) ||
		    fabs((double)millis) > 1e15)
			return cast_text(cast, value, to);
		*value = (struct value){VALUE_INTEGER, .integer = millis * 1000};
		return value_cast(cast, value, TYPE(TYPE_TIMESTAMP), to);
	}
	value->text = (struct span){source.data + 1, source.size - 2};
	if (memchr(source.data, '\\', source.size)) {
		char *text = arena_array(cast->arena, source.size, 1);
		char *end = scan_unescape(value->text, text);
		if (!end)
			return false;
		value->text = span_between(text, end);
	}
	return to->kind == TYPE_BINARY ? literal_base64(cast->arena, value->text, &value->text)
	                               : cast_text(cast, value, to);
}

/* Writes the value as text and reads that as the other type, which works between any two. */
static bool cast_by_spelling(const struct cast *cast, struct value *value, const struct type *from,
                             const struct type *to)
{
	struct buffer spelling = {0};
	/* 15 digits leave out a double's rounding error, unless the cents lie beyond them. */
	if (value->type == VALUE_REAL && to->kind == TYPE_DECIMAL && cast->rounds &&
	    fabs(value->real) < 1e13)
		buffer_printf(&spelling, "%.*g", DBL_DIG, value->real);
	else
		value_write(&spelling, value, from);
	*value = (struct value){VALUE_TEXT,
	                        .text = span_of(arena_span(cast->arena, buffer_span(&spelling)))};
	buffer_free(&spelling);
	return cast_text(cast, value, to);
}

static bool holds_plain_numbers(const struct type *type)
{
	return type->kind <= TYPE_DOUBLE;
}

bool value_cast(const struct cast *cast, struct value *value, const struct type *from,
                const struct type *to)
{
	if (value->type == VALUE_NULL)
		return true;
	if (from->kind == TYPE_JSON)
		return cast_json(cast, value, to);
	if (from->kind == to->kind && from->scale == to->scale && from->kind != TYPE_UNKNOWN &&
	    !type_is_nested(to))
		return true;
	if (value->type == VALUE_TEXT && from->kind != TYPE_DECIMAL) {
		if (cast_text(cast, value, to))
			return true;
		/* An empty cell of CSV is a null of any type, but the empty string of a typed file
		 * is not. */
		if (from->kind == TYPE_UNKNOWN && !text_trim(value->text).size)
			value->type = VALUE_NULL;
		return value->type == VALUE_NULL;
	}
	if (holds_plain_numbers(from) && holds_plain_numbers(to) && cast_number(value, to))
		return true;
	/* Both operands are exact, so the quotient is the double nearest to the decimal. */
	if (from->kind == TYPE_DECIMAL && to->kind == TYPE_DOUBLE && value->type == VALUE_INTEGER &&
	    fabs((double)value->integer) < 0x1p53 &&
	    (size_t)from->scale < COUNT_OF(powers_of_ten)) {
		*value = (struct value){VALUE_REAL, .real = (double)value->integer /
		                                            powers_of_ten[from->scale]};
		return true;
	}
	return cast_by_spelling(cast, value, from, to);
}

const struct type *column_type(const struct table *table, size_t column)
{
	static const struct type unknown = {TYPE_UNKNOWN};
	return table->types ? &table->types[column] : &unknown;
}

void value_to_epoch(struct value *value, const struct type *type)
{
	int64_t micros = value->integer;
	if (value->type != VALUE_INTEGER || type->kind != TYPE_TIMESTAMP)
		return;
	if (type->precision == 3)
		value->integer = micros / 1000;
	else if (type->precision == 9 && __builtin_mul_overflow(micros, 1000, &value->integer))
		*value = (struct value){VALUE_REAL, .real = (double)micros * 1000};
}

void value_for_sql(struct arena *arena, struct value *value, const struct type *type)
{
	if (type->kind == TYPE_DECIMAL)
		value_cast(&(struct cast){arena}, value, type,
		           type->scale ? TYPE(TYPE_DOUBLE) : TYPE(TYPE_LONG));
	else if (type_is_time(type))
		value_cast(&(struct cast){arena}, value, type, TYPE(TYPE_STRING));
}

struct table table_for_sql(struct arena *arena, const struct table *table)
{
	struct table plain = {table->names, table->columns, table->rows, table->cells};
	size_t cells = table->rows * table->columns;
	for (size_t column = 0; cells && column < table->columns; column++) {
		const struct type *type = column_type(table, column);
		if (type->kind < TYPE_DECIMAL || type->kind > TYPE_TIMESTAMP)
			continue;
		if (plain.cells == table->cells)
			plain.cells = memcpy(arena_array(arena, cells, sizeof(struct value)),
			                     table->cells, cells * sizeof(struct value));
		for (size_t row = 0; row < table->rows; row++)
			value_for_sql(arena, &table_row(&plain, row)[column], type);
	}
	return plain;
}
