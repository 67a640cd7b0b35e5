#include "table/parquet/element.h"

/* The numbers of parquet.thrift. */
enum {
	ELEMENT_TYPE = 1,
	ELEMENT_LENGTH = 2,
	ELEMENT_REPETITION = 3,
	ELEMENT_NAME = 4,
	ELEMENT_CHILDREN = 5,
	ELEMENT_CONVERTED = 6,
	ELEMENT_SCALE = 7,
	ELEMENT_PRECISION = 8,
	ELEMENT_LOGICAL = 10,
};
enum { UNION_DECIMAL = 5, UNION_TIMESTAMP = 8, UNION_INTEGER = 10 };
enum { DECIMAL_SCALE = 1, DECIMAL_PRECISION = 2, TIMESTAMP_UNIT = 2 };
enum { INTEGER_BITS = 1, INTEGER_IS_SIGNED = 2 };

/* The old and the new way to state a logical type. Writers give either or both. */
static const enum logical_type by_converted_type[] = {
	[0] = LOGICAL_STRING,    [1] = LOGICAL_MAP,       [2] = LOGICAL_MAP,
	[3] = LOGICAL_LIST,      [4] = LOGICAL_STRING,    [5] = LOGICAL_DECIMAL,
	[6] = LOGICAL_DATE,      [9] = LOGICAL_MILLIS,    [10] = LOGICAL_MICROS,
	[13] = LOGICAL_UNSIGNED, [14] = LOGICAL_UNSIGNED, [19] = LOGICAL_STRING,
	[21] = LOGICAL_INTERVAL,
};
static const enum logical_type by_union_member[] = {
	[1] = LOGICAL_STRING,  [2] = LOGICAL_MAP,      [3] = LOGICAL_LIST,  [4] = LOGICAL_STRING,
	[5] = LOGICAL_DECIMAL, [6] = LOGICAL_DATE,     [11] = LOGICAL_NULL, [12] = LOGICAL_STRING,
	[14] = LOGICAL_UUID,   [15] = LOGICAL_FLOAT16,
};
static const enum logical_type by_time_unit[] = {
	[1] = LOGICAL_MILLIS, [2] = LOGICAL_MICROS, [3] = LOGICAL_NANOS};

#define LOOK_UP(table, number) ((uint64_t)(number) < COUNT_OF(table) ? (table)[number] : 0)

enum { MOST_DIGITS = 76, UINT64_DIGITS = 20 }; /* the first is what WIDEST_DECIMAL can hold */

static int64_t read_up_to(struct cursor *in, enum thrift_type type, int64_t most)
{
	int64_t number = thrift_count(in, type);
	if (number > most)
		cursor_fail(in);
	return in->failed ? 0 : number;
}

/* Some writers give -1 where the type is not a decimal. */
static int read_digits(struct cursor *in, enum thrift_type type)
{
	int64_t digits = thrift_integer(in, type);
	return digits >= 0 && digits <= MOST_DIGITS ? (int)digits : -1;
}

static enum logical_type read_time_unit(struct cursor *in)
{
	enum logical_type logical = LOGICAL_PLAIN;
	for (struct thrift_field unit = {0}; thrift_next(in, &unit); thrift_skip(in, unit.type))
		logical = LOOK_UP(by_time_unit, unit.id);
	return logical;
}

static void read_union_member(struct cursor *in, int member, struct element *element)
{
	enum logical_type logical = LOOK_UP(by_union_member, member);
	unsigned bits = 0;
	for (struct thrift_field each = {0}; thrift_next(in, &each);)
		if (member == UNION_DECIMAL && each.id == DECIMAL_SCALE)
			element->type.scale = read_digits(in, each.type);
		else if (member == UNION_DECIMAL && each.id == DECIMAL_PRECISION)
			element->type.precision = read_digits(in, each.type);
		else if (member == UNION_TIMESTAMP && each.id == TIMESTAMP_UNIT &&
		         thrift_struct(in, each.type))
			logical = read_time_unit(in);
		else if (member == UNION_INTEGER && each.id == INTEGER_BITS)
			bits = cursor_byte(in);
		else if (member == UNION_INTEGER && each.id == INTEGER_IS_SIGNED &&
		         each.type == THRIFT_FALSE && bits >= 32)
			logical = LOGICAL_UNSIGNED;
		else
			thrift_skip(in, each.type);
	if (logical)
		element->storage.logical = logical;
}

static void read_union(struct cursor *in, struct element *element)
{
	for (struct thrift_field member = {0}; thrift_next(in, &member);)
		if (thrift_struct(in, member.type))
			read_union_member(in, member.id, element);
}

/* Sets the type that Spark would give the leaf; false if its storage can't hold that type. */
static bool choose_type(const struct storage *storage, struct type *type)
{
	static const enum type_kind plain[] = {
		[PHYSICAL_BOOLEAN] = TYPE_BOOLEAN, [PHYSICAL_INT32] = TYPE_INT,
		[PHYSICAL_INT64] = TYPE_LONG,      [PHYSICAL_INT96] = TYPE_TIMESTAMP,
		[PHYSICAL_FLOAT] = TYPE_FLOAT,     [PHYSICAL_DOUBLE] = TYPE_DOUBLE,
		[PHYSICAL_BYTES] = TYPE_BINARY,    [PHYSICAL_FIXED_BYTES] = TYPE_BINARY};
	enum type_kind stored = plain[storage->physical];
	struct type digits = *type;
	*type = (struct type){stored, storage->physical == PHYSICAL_INT96 ? 9 : 0};
	switch (storage->logical) {
	case LOGICAL_STRING:
	case LOGICAL_UUID:
		type->kind = TYPE_STRING;
		return stored == TYPE_BINARY &&
		       (storage->logical == LOGICAL_STRING || storage->width == UUID_SIZE);
	case LOGICAL_UNSIGNED:
		*type = stored == TYPE_INT ? (struct type){TYPE_LONG}
		                           : (struct type){TYPE_DECIMAL, UINT64_DIGITS};
		return stored == TYPE_INT || stored == TYPE_LONG;
	case LOGICAL_DECIMAL:
		*type = (struct type){TYPE_DECIMAL, digits.precision, digits.scale};
		return (stored == TYPE_INT || stored == TYPE_LONG || stored == TYPE_BINARY) &&
		       digits.scale >= 0 && digits.scale <= digits.precision;
	case LOGICAL_DATE:
		type->kind = TYPE_DATE;
		return stored == TYPE_INT;
	case LOGICAL_MILLIS:
	case LOGICAL_MICROS:
	case LOGICAL_NANOS:
		*type = (struct type){TYPE_TIMESTAMP, storage->logical == LOGICAL_MILLIS   ? 3
		                                      : storage->logical == LOGICAL_MICROS ? 6
		                                                                           : 9};
		return stored == TYPE_LONG;
	case LOGICAL_NULL:
		type->kind = TYPE_UNKNOWN;
		return true;
	default:
		return true;
	}
}

static bool describe_leaf(struct element *element, enum physical_type physical, int64_t length)
{
	static const size_t widths[] = {
		[PHYSICAL_BOOLEAN] = 1, [PHYSICAL_INT32] = 4, [PHYSICAL_INT64] = 8,
		[PHYSICAL_INT96] = 12,  [PHYSICAL_FLOAT] = 4, [PHYSICAL_DOUBLE] = 8,
		[PHYSICAL_BYTES] = 0};
	bool fixed = physical == PHYSICAL_FIXED_BYTES;
	element->storage.physical = physical;
	element->storage.width = fixed ? (size_t)length : widths[physical];
	return choose_type(&element->storage, &element->type) &&
	       (!fixed || (length > 0 && length <= INT32_MAX));
}

struct element element_read(struct cursor *in)
{
	struct element element = {.name = span_of("")};
	int64_t physical = -1, length = 0, converted = -1;
	for (struct thrift_field each = {0}; thrift_next(in, &each);)
		if (each.id == ELEMENT_TYPE)
			physical = read_up_to(in, each.type, PHYSICAL_FIXED_BYTES);
		else if (each.id == ELEMENT_LENGTH)
			length = thrift_integer(in, each.type);
		else if (each.id == ELEMENT_REPETITION)
			element.repetition = (enum repetition)read_up_to(in, each.type, REPEATED);
		else if (each.id == ELEMENT_NAME)
			element.name = thrift_binary(in, each.type);
		else if (each.id == ELEMENT_CHILDREN)
			element.children = (size_t)read_up_to(in, each.type, INT32_MAX);
		else if (each.id == ELEMENT_CONVERTED)
			converted = thrift_integer(in, each.type);
		else if (each.id == ELEMENT_SCALE)
			element.type.scale = read_digits(in, each.type);
		else if (each.id == ELEMENT_PRECISION)
			element.type.precision = read_digits(in, each.type);
		else if (each.id == ELEMENT_LOGICAL && thrift_struct(in, each.type))
			read_union(in, &element);
		else
			thrift_skip(in, each.type);
	if (!element.storage.logical)
		element.storage.logical = LOOK_UP(by_converted_type, converted);
	if (element.children || physical < 0)
		element.type = (struct type){TYPE_STRUCT};
	else if (!describe_leaf(&element, (enum physical_type)physical, length))
		cursor_fail(in);
	return element;
}
