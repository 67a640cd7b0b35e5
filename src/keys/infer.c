#include "keys/infer.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "base/text.h"
#include "table/cast.h"
#include "table/literal.h"

#define DIGITS "0123456789"

/* Java's parseDouble also takes 12D, 7f and 0x1p3. */
static bool read_double(const char *text, double *real)
{
	const char *bare = text + (*text == '-' || *text == '+');
	bool word = strcmp(bare, "NaN") == 0 || strcmp(bare, "Infinity") == 0;
	if (!word && ((!isdigit((unsigned char)*bare) && *bare != '.') ||
	              (strpbrk(bare, "xX") && !strpbrk(bare, "pP"))))
		return false;
	char *end = NULL;
	*real = strtod(text, &end);
	return end > text && (!*end || (!end[1] && strchr("dDfF", *end)));
}

/* Spark infers a decimal only where the exponent leaves no digit after the point. */
static bool has_no_scale(const char *number, enum origin origin)
{
	const char *point = number + strcspn(number, ".eE");
	size_t places = *point == '.' ? strspn(point + 1, DIGITS) : 0;
	const char *letter = strpbrk(number, "eE");
	long exponent = letter ? strtol(letter + 1, NULL, 10) : 0;
	if (origin == FROM_JSON_SOURCE)
		return !*point;
	return origin == FROM_FOLDERS ? exponent >= (long)places : exponent == (long)places;
}

/* Of Java's parsers only the one for doubles allows padding, so to Spark " 7" is a double. */
static struct type read_number(struct arena *arena, struct value *key, enum origin origin)
{
	struct span text = key->text;
	struct value number = {VALUE_INTEGER};
	bool wide = text.size && text.data[0] & 0x80; /* Java takes full-width digits too */
	if (number_integer(wide ? span_of(text_plain(arena, text)) : text, &number.integer)) {
		*key = number;
		bool small = number.integer == (int32_t)number.integer && origin < FROM_JSON;
		return small ? (struct type){TYPE_INT, 10} : (struct type){TYPE_LONG, 20};
	}
	const char *bare = arena_span(arena, span_trim(text));
	if (has_no_scale(bare, origin) && literal_decimal(arena, text, 0, false, &number)) {
		struct span digits = value_text(&number, (char[NUMBER_SIZE]){0});
		size_t precision = digits.size - span_starts(digits, "-");
		if (precision <= DECIMAL_DIGITS) {
			*key = number;
			return (struct type){TYPE_DECIMAL, (int)precision};
		}
	}
	if (origin == FROM_CSV && (span_is(text, "Inf") || span_is(text, "-Inf")))
		bare = arena_printf(arena, "%sinity", bare);
	if (!read_double(bare, &number.real))
		return (struct type){TYPE_STRING};
	*key = (struct value){VALUE_REAL, .real = number.real};
	return (struct type){TYPE_DOUBLE};
}

/* In CSV, 2026-03, 2026-3-1 10 and 10:30 are all timestamps, and a year may have six digits. */
static bool is_loose_timestamp(const char *text)
{
	struct tm time = {.tm_mday = 1};
	size_t year_size = strspn(text, DIGITS);
	if (year_size < 4 || year_size > 6) {
		const char *rest = strptime(text + (*text == 'T'), "%H:%M", &time);
		return rest && (!*rest || *rest == ':');
	}
	const char *rest = strptime(text + year_size - 4, "%Y-%m", &time);
	if (!rest || !*rest)
		return rest;
	rest = strptime(rest, "-%d", &time);
	int day = time.tm_mday;
	timegm(&time);
	return rest && time.tm_mday == day &&
	       (!*rest || (strchr("T ", *rest) && strptime(rest + 1, "%H", &time)));
}

static struct type read_cell(struct arena *arena, struct value *key, enum origin origin)
{
	struct span text = key->text;
	struct type number = read_number(arena, key, origin);
	int64_t micros = 0;
	if (number.kind != TYPE_STRING)
		return number;
	bool time = literal_time(text, &micros);
	if (time && text.size == strlen("yyyy-mm-dd")) {
		*key = (struct value){VALUE_INTEGER, .integer = micros / MICROS_IN_A_DAY};
		return (struct type){TYPE_DATE};
	}
	if (origin == FROM_FOLDERS ? time && !memchr(text.data, 'T', text.size)
	                           : is_loose_timestamp(arena_span(arena, span_trim(text))))
		return (struct type){TYPE_TIMESTAMP};
	bool boolean = origin == FROM_CSV && literal_boolean(text, key);
	return (struct type){boolean ? TYPE_BOOLEAN : TYPE_STRING};
}

static struct type read_json(struct arena *arena, struct value *key)
{
	if (span_starts(key->text, "\"")) {
		value_cast(&(struct cast){arena}, key, TYPE(TYPE_JSON), TYPE(TYPE_STRING));
		return infer_key(arena, key, FROM_JSON);
	}
	if (span_starts(key->text, "{") || span_starts(key->text, "["))
		return (struct type){span_starts(key->text, "{") ? TYPE_STRUCT : TYPE_ARRAY};
	return literal_boolean(key->text, key) ? (struct type){TYPE_BOOLEAN}
	                                       : read_number(arena, key, FROM_JSON_SOURCE);
}

struct type infer_key(struct arena *arena, struct value *key, enum origin origin)
{
	if (key->type == VALUE_INTEGER)
		return (struct type){TYPE_LONG, 20};
	if (key->type == VALUE_NULL || key->text.size == 0) {
		key->type = VALUE_NULL;
		return (struct type){TYPE_UNKNOWN};
	}
	if (origin == FROM_JSON)
		return (struct type){TYPE_STRING};
	return origin == FROM_JSON_SOURCE ? read_json(arena, key) : read_cell(arena, key, origin);
}

/* The narrowest type that holds both. An integer's precision is that of its decimal. */
static struct type widen(struct type a, struct type b, enum origin origin)
{
	if (a.kind == TYPE_UNKNOWN || b.kind == TYPE_UNKNOWN)
		return a.kind ? a : b;
	struct type wider = {a.kind > b.kind ? a.kind : b.kind,
	                     a.precision > b.precision ? a.precision : b.precision};
	if (a.kind == b.kind || (type_is_time(&a) && type_is_time(&b)))
		return wider;
	if (!type_is_number(&a) || !type_is_number(&b))
		return (struct type){TYPE_STRING};
	if (a.kind != TYPE_DOUBLE && b.kind != TYPE_DOUBLE)
		return wider;
	/* For folders Spark takes only a widening that loses no digit. */
	bool exact = a.kind == TYPE_INT || b.kind == TYPE_INT;
	return (struct type){origin != FROM_FOLDERS || exact ? TYPE_DOUBLE : TYPE_STRING};
}

bool infer_is_heading(const struct value *key, enum origin origin, const char *column)
{
	return origin == FROM_CSV && key->type == VALUE_TEXT && span_is(key->text, column);
}

struct type infer_column(const struct groups *keys, enum origin origin, const char *column)
{
	struct type type = {TYPE_UNKNOWN};
	struct value key;
	int64_t rows = 0;
	for (size_t at = 0; type.kind != TYPE_STRING && groups_next(keys, &at, &key, &rows);) {
		if (infer_is_heading(&key, origin, column))
			continue;
		struct arena arena = {0};
		type = widen(type, infer_key(&arena, &key, origin), origin);
		arena_free(&arena);
	}
	return type;
}
