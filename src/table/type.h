/* The types of columns, as Spark names them. value.h says how a value of each is held. */
#ifndef TABLE_TYPE_H
#define TABLE_TYPE_H

#include <strings.h>

#include "base/arena.h"
#include "base/buffer.h"

enum type_kind {
	TYPE_UNKNOWN, /* not declared, as in CSV and JSON */
	TYPE_BOOLEAN,
	TYPE_INT, /* 32 bits or fewer */
	TYPE_LONG,
	TYPE_FLOAT,
	TYPE_DOUBLE,
	TYPE_DECIMAL,
	TYPE_DATE,
	TYPE_TIMESTAMP, /* with or without a time zone */
	TYPE_STRING,
	TYPE_BINARY,
	TYPE_ARRAY,
	TYPE_MAP,
	TYPE_STRUCT,
	TYPE_JSON, /* any JSON value, as its source text */
};

enum { DECIMAL_DIGITS = 38, ANY_SCALE = -1 };

struct type {
	enum type_kind kind;
	/* A decimal's digits, and those after its point; or the digits of a second in a file's
	 * timestamp. */
	int precision, scale;
	/* An array's element; a map's key and value; a struct's fields. A rubric may give none. */
	const struct type *members;
	size_t count;
	const char *name; /* of a struct's field */
	bool any_width;   /* in a rubric: `integer`, or a decimal of any precision */
};

/* The plain type of a kind, as a temporary that lasts to the end of the block. */
#define TYPE(kind) (&(const struct type){kind})

static inline bool type_is_integer(const struct type *type)
{
	return type->kind == TYPE_INT || type->kind == TYPE_LONG;
}

static inline bool type_is_number(const struct type *type)
{
	return type->kind >= TYPE_INT && type->kind <= TYPE_DECIMAL;
}

static inline bool type_is_time(const struct type *type)
{
	return type->kind == TYPE_DATE || type->kind == TYPE_TIMESTAMP;
}

static inline bool type_is_nested(const struct type *type)
{
	return type->kind >= TYPE_ARRAY;
}

/* A copy of `count` types, members and names included. */
struct type *types_copy(struct arena *arena, const struct type *types, size_t count);

/* Appends the type as Spark's SQL spells it: `bigint`, `decimal(9,2)`, `array<string>`. */
void type_write(struct buffer *out, const struct type *type);
const char *type_text(struct arena *arena, const struct type *type);

/*
 * Reads what type_write gives, and what a rubric may leave open: `integer` for int or bigint,
 * `decimal(*,2)`, and `decimal`, `array`, `map` or `struct` with nothing after them.
 */
bool type_parse(struct arena *arena, struct span text, struct type *type);

/* The struct's field with this name in any letter case, or NULL. */
const struct type *type_field(const struct type *type, struct span name);

/* Whether a file's type is the required one. A struct's fields may be in any order. */
bool type_fits(const struct type *actual, const struct type *required);

#endif
