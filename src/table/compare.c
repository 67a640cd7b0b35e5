#include "table/compare.h"

#include <endian.h>
#include <math.h>
#include <sys/param.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/text.h"
#include "table/nested.h"
#include "table/scale.h"

/*
 * Two doubles a hair apart may round to different 12 digits, so those this close match as well.
 * It is under half a unit of the twelfth digit, so a number of fewer digits never needs it.
 */
#define NOISE 4e-13

/* Adding a few prices over and over rounds the same way each time, so such a sum drifts further. */
#define DRIFT 1e-10

static bool is_ascii(struct span text)
{
	unsigned char all = 0;
	for (size_t i = 0; i < text.size; i++)
		all |= (unsigned char)text.data[i];
	return all < 0x80;
}

bool value_normalise(struct cast cast, struct value *value, const struct type *from,
                     const struct column_rule *rule)
{
	cast.any_order = rule->any_order;
	/* A float stands for the number that Spark shows, whatever format it is written in. */
	if (value->type == VALUE_REAL && from->kind == TYPE_FLOAT &&
	    rule->type.kind == TYPE_DOUBLE && !has_tolerance(&rule->tolerance))
		value->real = shortest_float((float)value->real);
	/* SQL that does arithmetic on Parquet's times gives them as the numbers that it stores. */
	if (type_is_time(from) && type_is_integer(&rule->type)) {
		value_to_epoch(value, from);
		return true;
	}
	bool fits = value_cast(&cast, value, from, &rule->type);
	if (rule->nan_is_null && value->type == VALUE_REAL && isnan(value->real))
		value->type = VALUE_NULL;
	if (value->type != VALUE_TEXT || (fits && rule->type.kind >= TYPE_BINARY))
		return fits;
	if (rule->trimmed)
		value->text = text_trim(value->text);
	if (!is_ascii(value->text) && text_valid_size(value->text) == value->text.size)
		value->text = span_of(text_compose(cast.arena, value->text));
	if (rule->empty_is_null && !value->text.size)
		value->type = VALUE_NULL;
	return fits;
}

double match_allowance(const struct column_rule *rule, double expected)
{
	return fmax(rule->tolerance.absolute, rule->tolerance.relative * fabs(expected)) +
	       NOISE * fabs(expected);
}

double match_reach(const struct column_rule *rule, double expected)
{
	double rounding = (3e-11 + (rule->scale ? 2 * DRIFT : 0)) * fabs(expected);
	return isfinite(expected) ? match_allowance(rule, expected) * 1.001 + rounding : 0;
}

/* The decimal that a double has drifted from, or else its first 12 digits. */
static double round_by_rule(const struct column_rule *rule, double real)
{
	if (rule->scale) {
		double factor = scale_factor(rule->scale);
		double units = rint(real * factor);
		if (fabs(units) < PAST_15_DIGITS &&
		    fabs(real * factor - units) <= DRIFT * fabs(units))
			return units / factor;
	}
	return real_round(real);
}

static bool reals_match(const struct column_rule *rule, double expected, double found)
{
	if (!isfinite(expected) || !isfinite(found))
		return expected == found || (isnan(expected) && isnan(found));
	if (rule->scale && round_by_rule(rule, expected) == round_by_rule(rule, found))
		return true;
	if (rule->exact && decimal_is_long(expected, rule->scale))
		return false;
	return fabs(expected - found) <= match_allowance(rule, expected) ||
	       real_round(expected) == real_round(found);
}

/* In the normal form of a nested value, only a double has a lower-case exponent. */
static bool is_double(struct span number)
{
	return memchr(number.data, 'e', number.size);
}

static bool nested_match(const struct column_rule *rule, struct span expected, struct span found)
{
	while (expected.size || found.size) {
		struct span a;
		struct span b;
		double reals[2];
		if (!span_equal(nested_cut(&expected, &a), nested_cut(&found, &b)))
			return false;
		if (!span_equal(a, b) && !((has_tolerance(&rule->tolerance) || is_double(a)) &&
		                           number_real(a, &reals[0]) && number_real(b, &reals[1]) &&
		                           reals_match(rule, reals[0], reals[1])))
			return false;
	}
	return true;
}

static bool may_hold_doubles(const struct type *type)
{
	bool may = type->kind == TYPE_DOUBLE || type->kind == TYPE_UNKNOWN ||
	           (type_is_nested(type) && !type->count);
	for (size_t i = 0; i < type->count; i++)
		may |= may_hold_doubles(&type->members[i]);
	return may;
}

bool column_is_inexact(const struct column_rule *rule)
{
	return has_tolerance(&rule->tolerance) || may_hold_doubles(&rule->type);
}

bool values_match(const struct column_rule *rule, const struct value *expected,
                  const struct value *found)
{
	if (value_order(expected, found) == 0)
		return true;
	if (!column_is_inexact(rule))
		return false;
	if (type_is_nested(&rule->type))
		return expected->type == VALUE_TEXT && found->type == VALUE_TEXT &&
		       nested_match(rule, expected->text, found->text);
	bool counts = expected->type == VALUE_INTEGER && found->type == VALUE_INTEGER;
	return value_is_number(expected) && value_is_number(found) &&
	       (!counts || has_tolerance(&rule->tolerance)) &&
	       reals_match(rule, value_real(expected), value_real(found));
}

bool rows_match(const struct comparison *comparison, const struct value *expected,
                const struct value *found)
{
	for (size_t i = 0; i < comparison->count; i++)
		if (!values_match(&comparison->columns[i], &expected[i], &found[i]))
			return false;
	return true;
}

bool value_is_inexact(const struct column_rule *rule, const struct value *expected)
{
	/* A digest doesn't say where it came from, so a NaN that is compared with one is null. */
	if (expected->type == VALUE_REAL && isnan(expected->real))
		return true;
	if (!column_is_inexact(rule) || expected->type == VALUE_NULL)
		return false;
	if (has_tolerance(&rule->tolerance))
		return true;
	if (expected->type == VALUE_REAL)
		return decimal_is_long(expected->real, rule->scale) ||
		       (isfinite(expected->real) &&
		        round_by_rule(rule, expected->real * (1 - 1.01 * NOISE)) !=
		                round_by_rule(rule, expected->real * (1 + 1.01 * NOISE)));
	struct span number = span_of("");
	for (struct span rest = expected->text;
	     type_is_nested(&rule->type) && rest.size && !is_double(number);)
		nested_cut(&rest, &number);
	return is_double(number);
}

static inline uint64_t hash_stored(const struct value *value, uint64_t seed)
{
	seed += value->type;
	if (value->type == VALUE_TEXT)
		return XXH3_64bits_withSeed(value->text.data, value->text.size, seed);
	/* A digest made on one machine is compared on another, whatever its byte order. */
	uint64_t bits = value->type == VALUE_NULL ? 0 : htole64((uint64_t)value->integer);
	return XXH3_64bits_withSeed(&bits, sizeof(bits), seed);
}

uint64_t value_hash(const struct column_rule *rule, const struct value *value, uint64_t seed)
{
	if (value->type != VALUE_REAL)
		return hash_stored(value, seed);
	struct value rounded = {VALUE_REAL, .real = rule->type.kind == TYPE_FLOAT
	                                                    ? value->real
	                                                    : round_by_rule(rule, value->real)};
	if (isnan(rounded.real))
		rounded.real = NAN;
	else if (number_whole(rounded.real, &rounded.integer))
		rounded.type = VALUE_INTEGER;
	return hash_stored(&rounded, seed);
}

int value_order(const struct value *a, const struct value *b)
{
	if (a->type == VALUE_INTEGER && b->type == VALUE_INTEGER)
		return ORDER(a->integer, b->integer);
	if (value_is_number(a) && value_is_number(b)) {
		/* As in Spark, NaN is above every other number. */
		int order = ORDER(!!isnan(value_real(a)), !!isnan(value_real(b)));
		return order ? order : ORDER(value_real(a), value_real(b));
	}
	if (a->type != b->type || a->type == VALUE_NULL)
		return ORDER(a->type, b->type);
	size_t shared = MIN(a->text.size, b->text.size);
	int order = shared ? memcmp(a->text.data, b->text.data, shared) : 0;
	return order ? order : ORDER(a->text.size, b->text.size);
}

/* The sequence is a polynomial in this, so that runs of rows can be hashed apart and joined. */
#define PLACE_FACTOR UINT64_C(0x9E3779B97F4A7C15)

void digest_add(struct digest *digest, const struct comparison *comparison, const struct value *row)
{
	uint64_t hash = 0;
	for (size_t i = 0; i < comparison->count; i++)
		hash = value_hash(&comparison->columns[i], &row[i], hash);
	digest->rows++;
	digest->sum += hash;
	digest->sequence = digest->sequence * PLACE_FACTOR + hash;
}

void digest_append(struct digest *digest, const struct digest *later)
{
	uint64_t factor = PLACE_FACTOR;
	for (int64_t power = later->rows; power; power /= 2, factor *= factor)
		if (power % 2)
			digest->sequence *= factor;
	digest->rows += later->rows;
	digest->sum += later->sum;
	digest->sequence += later->sequence;
}

uint64_t digest_finish(const struct digest *digest, bool ordered, uint64_t salt)
{
	const uint64_t words[] = {htole64(digest->sum), htole64(ordered ? digest->sequence : 0),
	                          htole64((uint64_t)digest->rows)};
	return XXH3_64bits_withSeed(words, sizeof(words), salt);
}

uint64_t table_digest(const struct table *table)
{
	uint64_t sum = 0;
	for (size_t row = 0; row < table->rows; row++) {
		uint64_t hash = 0;
		for (size_t column = 0; column < table->columns; column++)
			hash = hash_stored(&table_row(table, row)[column], hash);
		sum += hash;
	}
	return sum;
}
