#include "table/scale.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <sys/param.h>

#include "table/cast.h"
#include "table/nested.h"

double scale_factor(int scale)
{
	assert(scale >= 0 && scale <= MOST_SCALE);
	return powers_of_ten[scale];
}

int real_scale(double real)
{
	for (int scale = LEAST_SCALE; scale <= MOST_SCALE; scale++) {
		double units = fabs(real) * scale_factor(scale);
		/* Any double may be near 15 digits by chance, so few scales get that many. */
		if (!(units < (scale <= 4 ? PAST_15_DIGITS : PAST_15_DIGITS / 10)))
			return scale == LEAST_SCALE ? scale : 0;
		/* A small balance keeps the rounding error of the large amounts that made it. */
		if (fabs(units - rint(units)) <= fmax(2 * DBL_EPSILON * units, 1e-4))
			return scale;
	}
	return 0;
}

static int wider_scale(int scale, double real, double *largest)
{
	int own = real_scale(real);
	*largest = isfinite(real) ? fmax(*largest, fabs(real)) : *largest;
	return own ? MAX(scale, own) : 0;
}

int column_scale(const struct table *table, size_t column, const struct type *type, double *most)
{
	struct arena scratch = {0};
	double largest = 0;
	int scale = table->cells ? LEAST_SCALE : 0;
	for (size_t row = 0; scale && row < table->rows; row++) {
		struct value value = table_row(table, row)[column];
		value_cast(&(struct cast){&scratch}, &value, column_type(table, column), type);
		if (value.type == VALUE_REAL)
			scale = wider_scale(scale, value.real, &largest);
		while (scale && value.type == VALUE_TEXT && value.text.size) {
			struct span number;
			double real = 0;
			nested_cut(&value.text, &number);
			if (number_real(number, &real))
				scale = wider_scale(scale, real, &largest);
		}
		cast_recycle(&scratch);
	}
	arena_free(&scratch);
	*most = scale ? largest * scale_factor(scale) : 0;
	return scale;
}

bool decimal_is_long(double real, int scale)
{
	double units = fabs(real) * scale_factor(scale);
	return scale && units >= PAST_12_DIGITS && units < PAST_15_DIGITS;
}

bool column_lacks_digits(const struct table *table, size_t column, int scale)
{
	const double factor = pow(10, scale);
	for (size_t row = 0; row < table->rows; row++) {
		const struct value *value = &table_row(table, row)[column];
		if (value->type != VALUE_REAL || !isfinite(value->real))
			continue;
		double size = fabs(value->real);
		/* From 2^46, doubles are over a cent apart. Below, the further places may be zeros.
		 */
		if (size >= 0x1p46 || (size * factor >= PAST_15_DIGITS && !real_scale(size) &&
		                       real_round(size) != size))
			return true;
	}
	return false;
}

/* The digits after the point. */
static struct span fraction_of(struct span numeral)
{
	span_cut(&numeral, '.');
	return numeral;
}

static bool has_exponent(struct span numeral)
{
	return memchr(numeral.data, 'e', numeral.size) || memchr(numeral.data, 'E', numeral.size);
}

bool column_holds_decimals(const struct table *table, size_t column, int scale)
{
	for (size_t row = 0; row < table->rows; row++) {
		struct value value = table_row(table, row)[column];
		if (value.type == VALUE_REAL)
			return false;
		while (value.type == VALUE_TEXT && value.text.size) {
			struct span number;
			nested_cut(&value.text, &number);
			struct span fraction = fraction_of(span_trim(number));
			while (span_ends(fraction, "0"))
				fraction.size--;
			if (has_exponent(number) || fraction.size > (size_t)scale)
				return false;
		}
	}
	return true;
}

void numerals_add(struct numerals *numerals, const struct value *value)
{
	if (numerals->uneven || value->type != VALUE_TEXT || has_exponent(value->text) ||
	    (numerals->most_digits && fraction_of(value->text).size != numerals->places)) {
		numerals->uneven = true;
		return;
	}
	numerals->places = fraction_of(value->text).size;
	size_t digits = 0;
	for (size_t i = 0; i < value->text.size; i++)
		digits += value->text.data[i] >= (digits ? '0' : '1');
	numerals->most_digits = MAX(numerals->most_digits, MAX(digits, 1));
}

int numerals_wide_scale(const struct numerals *numerals)
{
	size_t places = numerals->places, digits = numerals->most_digits;
	/* A double is written with up to 17 digits, though seldom with just two after the point. */
	bool wide =
		!numerals->uneven && digits > (places == LEAST_SCALE ? DBL_DIG : DBL_DECIMAL_DIG);
	return wide && digits <= DECIMAL_DIGITS && places <= DECIMAL_DIGITS ? (int)places : 0;
}
