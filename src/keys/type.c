#include "keys/type.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>
#include <time.h>

#include "spark/murmur.h"
#include "table/parquet/parquet.h"

const char *const key_type_names[] = {
	[KEY_STRING] = "string",
	[KEY_INT] = "int",
	[KEY_LONG] = "long",
	[KEY_DOUBLE] = "double",
	[KEY_DATE] = "date",
	[KEY_BOOLEAN] = "boolean",
	[KEY_FLOAT] = "float",
	[KEY_UNSIGNED] = "unsigned integer",
	[KEY_DECIMAL] = "decimal",
	[KEY_TIMESTAMP] = "timestamp",
	[KEY_NESTED] = "struct or array",
	[KEY_UNKNOWN] = "string",
};

enum { DATE_SIZE = sizeof("yyyy-mm-dd") - 1, SECONDS_IN_A_DAY = 24 * 60 * 60 };

/* Reads the date with which the text starts, as days from 1970. */
static bool read_date(struct span text, int64_t *days)
{
	int64_t year = 0, month = 0, day = 0;
	if (text.size < DATE_SIZE || text.data[4] != '-' || text.data[7] != '-' ||
	    !number_integer((struct span){text.data, 4}, &year) ||
	    !number_integer((struct span){text.data + 5, 2}, &month) ||
	    !number_integer((struct span){text.data + 8, 2}, &day))
		return false;
	struct tm date = {
		.tm_year = (int)year - 1900, .tm_mon = (int)month - 1, .tm_mday = (int)day};
	*days = timegm(&date) / SECONDS_IN_A_DAY;
	return date.tm_mon == month - 1 && date.tm_mday == day;
}

/* What Java passes over around a number. */
static struct span unpadded(struct span text)
{
	while (text.size && (unsigned char)text.data[0] <= ' ')
		text = span_after(text, 1);
	while (text.size && (unsigned char)text.data[text.size - 1] <= ' ')
		text.size--;
	return text;
}

static bool read_real(struct span text, double *real)
{
	text = unpadded(text);
	if (span_is(text, "NaN"))
		*real = NAN;
	else if (span_is(text, "Infinity") || span_is(text, "-Infinity"))
		*real = span_starts(text, "-") ? -INFINITY : INFINITY;
	else
		return number_real(text, real);
	return true;
}

static bool is_word(struct span text, const char *word)
{
	return text.size == strlen(word) && strncasecmp(text.data, word, text.size) == 0;
}

static bool is_digits(struct span text)
{
	size_t at = span_starts(text, "-");
	while (at < text.size && isdigit((unsigned char)text.data[at]))
		at++;
	return at == text.size && at > span_starts(text, "-");
}

static bool fits_int(int64_t integer)
{
	return integer >= INT32_MIN && integer <= INT32_MAX;
}

/* Of Java's parsers only the one for doubles allows padding, so to Spark " 7" is a double. */
static enum key_type type_of_cell(struct span text)
{
	int64_t integer = 0;
	if (number_integer(text, &integer))
		return fits_int(integer) ? KEY_INT : KEY_LONG;
	if (read_real(text, &(double){0}))
		return is_digits(text) ? KEY_DECIMAL : KEY_DOUBLE;
	if (read_date(text, &integer) && text.size == DATE_SIZE)
		return KEY_DATE;
	struct span bare = unpadded(text);
	if (read_date(bare, &integer) &&
	    (bare.size == DATE_SIZE || strchr("T ", bare.data[DATE_SIZE])))
		return KEY_TIMESTAMP;
	return is_word(text, "true") || is_word(text, "false") ? KEY_BOOLEAN : KEY_STRING;
}

/* The reader gives some bare values as text, and then they look like strings that spell them. */
static enum key_type type_of_json(const struct value *key)
{
	if (key->type != VALUE_TEXT)
		return key->type == VALUE_INTEGER ? KEY_LONG : KEY_DOUBLE;
	struct span text = key->text;
	double real = 0;
	if (span_starts(text, "{") || span_starts(text, "["))
		return KEY_NESTED;
	if (span_is(text, "true") || span_is(text, "false"))
		return KEY_BOOLEAN;
	if (is_digits(text) && !number_integer(text, &(int64_t){0}))
		return KEY_DECIMAL;
	return read_real(text, &real) && !isfinite(real) ? KEY_DOUBLE : KEY_STRING;
}

/* The narrowest type that holds both. */
static enum key_type widen(enum key_type a, enum key_type b)
{
	static const struct {
		int family, rank;
	} order[KEY_UNKNOWN] = {
		[KEY_INT] = {1, 0},    [KEY_LONG] = {1, 1}, [KEY_DECIMAL] = {1, 2},
		[KEY_DOUBLE] = {1, 3}, [KEY_DATE] = {2, 0}, [KEY_TIMESTAMP] = {2, 1},
	};
	if (a == KEY_UNKNOWN || a == b)
		return b;
	if (!order[a].family || order[a].family != order[b].family)
		return KEY_STRING;
	return order[a].rank > order[b].rank ? a : b;
}

enum key_type key_type_infer(const struct groups *keys, bool json, bool real_keys)
{
	enum key_type type = real_keys ? KEY_DOUBLE : KEY_UNKNOWN;
	struct value key;
	int64_t rows = 0;
	for (size_t cursor = 0; type != KEY_STRING && groups_next(keys, &cursor, &key, &rows);) {
		if (key.type == VALUE_TEXT && !json)
			type = key.text.size ? widen(type, type_of_cell(key.text)) : type;
		else if (key.type != VALUE_NULL)
			type = widen(type, type_of_json(&key));
	}
	return type;
}

bool key_type_declared(const struct file *file, const char *column, enum key_type *type,
                       struct message *why)
{
	static const enum key_type by_kind[] = {KEY_UNKNOWN,   KEY_BOOLEAN, KEY_INT,     KEY_LONG,
	                                        KEY_FLOAT,     KEY_DOUBLE,  KEY_DECIMAL, KEY_INT,
	                                        KEY_TIMESTAMP, KEY_STRING,  KEY_STRING,  KEY_NESTED,
	                                        KEY_NESTED,    KEY_NESTED};
	struct arena arena = {0};
	struct type declared = {0};
	bool found = parquet_column_type(&arena, file, column, &declared, why);
	arena_free(&arena);
	bool whole = declared.kind == TYPE_DECIMAL && !declared.scale && declared.precision <= 18;
	*type = whole ? KEY_LONG : by_kind[declared.kind];
	return found;
}

bool key_conforms(const struct value *key, enum key_type type)
{
	if (key->type == VALUE_NULL || type > KEY_LAST_HASHED)
		return true;
	if (type == KEY_STRING)
		return key->type == VALUE_TEXT;
	if (type == KEY_DATE)
		return key->type == VALUE_TEXT && type_of_cell(key->text) == KEY_DATE;
	return type != KEY_DOUBLE && key->type == VALUE_INTEGER &&
	       (type == KEY_LONG || fits_int(key->integer));
}

/* What is not finite stays text, which JSON can hold. */
static bool convert_to_double(struct value *key)
{
	double real = key->type == VALUE_INTEGER ? (double)key->integer : key->real;
	if (key->type == VALUE_TEXT && !read_real(key->text, &real))
		return false;
	if (isfinite(real))
		*key = (struct value){VALUE_REAL, .real = real == 0 ? 0 : real};
	else
		*key = (struct value){VALUE_TEXT, .text = span_of(isnan(real) ? "NaN"
		                                                  : real > 0  ? "Infinity"
		                                                              : "-Infinity")};
	return true;
}

/* As Spark's cast does, this makes a boolean 1 or 0, which is also how it is hashed. */
static bool read_integer(struct span text, int64_t *integer)
{
	double real = 0;
	if (number_integer(text, integer))
		return true;
	*integer = is_word(text, "true");
	return *integer || is_word(text, "false") ||
	       (number_real(text, &real) && fabs(real) <= 0x1p53 && number_whole(real, integer));
}

bool key_convert(struct value *key, enum key_type type, char room[static NUMBER_SIZE])
{
	int64_t integer = 0;
	if (key_conforms(key, type))
		return true;
	if (type == KEY_DOUBLE)
		return convert_to_double(key);
	if (type == KEY_STRING)
		*key = (struct value){VALUE_TEXT, .text = key_text(key, room)};
	else if (type != KEY_DATE && key->type == VALUE_TEXT &&
	         read_integer(unpadded(key->text), &integer))
		*key = (struct value){VALUE_INTEGER, .integer = integer};
	return key_conforms(key, type);
}

uint32_t key_hash(const struct value *key, enum key_type type)
{
	if (key->type == VALUE_NULL)
		return MURMUR_SEED;
	if (type == KEY_STRING)
		return murmur_text(key->text, MURMUR_SEED);
	if (type == KEY_LONG)
		return murmur_long(key->integer, MURMUR_SEED);
	struct value number = *key;
	if (type == KEY_DATE)
		read_date(key->text, &number.integer);
	else if (key->type == VALUE_TEXT)
		read_real(key->text, &number.real);
	return type == KEY_DOUBLE ? murmur_double(number.real, MURMUR_SEED)
	                          : murmur_int((int32_t)number.integer, MURMUR_SEED);
}

struct span key_text(const struct value *key, char room[static NUMBER_SIZE])
{
	if (key->type == VALUE_TEXT)
		return key->text;
	return span_of(key->type == VALUE_REAL ? number_shortest(room, key->real)
	                                       : number_plain(room, key->integer));
}
