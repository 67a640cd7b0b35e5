/* The types of columns, as Spark names them. value.h says how a value of each is held. */
#ifndef TABLE_TYPE_H
#define TABLE_TYPE_H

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
};

enum { DECIMAL_DIGITS = 38 };

struct type {
	enum type_kind kind;
	int precision, scale; /* of a decimal: all its digits, and those after the point */
	/* An array's element; a map's key and value; a struct's fields. */
	const struct type *members;
	size_t count;
	const char *name; /* of a struct's field */
};

static inline bool type_is_nested(const struct type *type)
{
	return type->kind >= TYPE_ARRAY;
}

/* A copy of `count` types, members and names included. */
struct type *types_copy(struct arena *arena, const struct type *types, size_t count);

/* Appends the type as Spark's SQL spells it: `bigint`, `decimal(9,2)`, `array<string>`. */
void type_write(struct buffer *out, const struct type *type);

#endif
