/*
 * One cell. It is stored in one of SQLite's four ways, and its column's type says what it means:
 *
 *	boolean             INTEGER  0 or 1
 *	int, bigint         INTEGER
 *	float, double       REAL     a float widened exactly
 *	decimal             INTEGER  unscaled: 12.50 of scale 2 is 1250; past 64 bits, TEXT
 *	date                INTEGER  days since 1970
 *	timestamp           INTEGER  microseconds since 1970 in UTC, rounded down
 *	string, binary      TEXT     the bytes
 *	array, map, struct  TEXT     JSON
 *
 * In that JSON, what is not nested is as value_write_json has it. A map is an object, as a struct
 * is, with value_write_key for its keys. Members may be in any order, and nulls may be left out.
 *
 * A decimal of ANY_SCALE is held at scale 38. Any column may hold TEXT that is not of its type,
 * where value_cast has failed. In a column of unknown type a value means what it is stored as.
 */
#ifndef TABLE_VALUE_H
#define TABLE_VALUE_H

#include "base/number.h"
#include "table/type.h"

enum value_type { VALUE_NULL, VALUE_INTEGER, VALUE_REAL, VALUE_TEXT };

struct value {
	enum value_type type;
	union {
		int64_t integer;
		double real;
		struct span text;
	};
};

static inline bool value_is_number(const struct value *value)
{
	return value->type == VALUE_INTEGER || value->type == VALUE_REAL;
}

/* A number as it is stored, so a decimal comes unscaled. */
static inline double value_real(const struct value *number)
{
	return number->type == VALUE_INTEGER ? (double)number->integer : number->real;
}

/* A value as it is stored, as text, which may lie in `digits`. Null is empty. */
struct span value_text(const struct value *value, char digits[static NUMBER_SIZE]);

/* False for null, and for text in a column of booleans, numbers or times. */
bool value_has_type(const struct value *value, const struct type *type);

/* Appends a value as people read it: true, 12.50, 2026-01-31 23:59:59.5. Null is empty. */
void value_write(struct buffer *out, const struct value *value, const struct type *type);

/* Appends it as JSON, with binary in base64, as Spark writes it. A key is always a string. */
void value_write_json(struct buffer *out, const struct value *value, const struct type *type);
void value_write_key(struct buffer *out, const struct value *value, const struct type *type);

/* The double with the fewest digits that rounds to this float: 0.1, not 0.10000000149. */
double shortest_float(float real);

extern const char base64_letters[];

#endif
