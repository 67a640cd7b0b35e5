#include "table/type.h"

#include <ctype.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"

static const char *const kind_names[] = {
	[TYPE_UNKNOWN] = "any",     [TYPE_BOOLEAN] = "boolean", [TYPE_INT] = "int",
	[TYPE_LONG] = "bigint",     [TYPE_FLOAT] = "float",     [TYPE_DOUBLE] = "double",
	[TYPE_DECIMAL] = "decimal", [TYPE_DATE] = "date",       [TYPE_TIMESTAMP] = "timestamp",
	[TYPE_STRING] = "string",   [TYPE_BINARY] = "binary",   [TYPE_ARRAY] = "array",
	[TYPE_MAP] = "map",         [TYPE_STRUCT] = "struct",   [TYPE_JSON] = "json",
};

struct type *types_copy(struct arena *arena, const struct type *types, size_t count)
{
	struct type *copies = arena_array(arena, count, sizeof(*copies));
	for (size_t i = 0; i < count; i++) {
		copies[i] = types[i];
		if (types[i].count)
			copies[i].members = types_copy(arena, types[i].members, types[i].count);
		if (types[i].name)
			copies[i].name = arena_text(arena, types[i].name);
	}
	return copies;
}

static bool is_name_byte(char byte)
{
	return isalnum((unsigned char)byte) || byte == '_' || byte & 0x80;
}

static void write_field_name(struct buffer *out, const char *name)
{
	bool plain = *name;
	for (const char *at = name; *at; at++)
		plain &= is_name_byte(*at);
	buffer_printf(out, plain ? "%s:" : "`%s`:", name);
}

void type_write(struct buffer *out, const struct type *type)
{
	buffer_puts(out,
	            type_is_integer(type) && type->any_width ? "integer" : kind_names[type->kind]);
	if (type->kind == TYPE_DECIMAL && type->scale != ANY_SCALE)
		buffer_printf(out, "(%s,%d)", type->any_width ? "*" : PLAIN(type->precision),
		              type->scale);
	for (size_t i = 0; i < type->count; i++) {
		buffer_putc(out, i ? ',' : '<');
		if (type->kind == TYPE_STRUCT)
			write_field_name(out, type->members[i].name);
		type_write(out, &type->members[i]);
	}
	if (type->count)
		buffer_putc(out, '>');
}

const char *type_text(struct arena *arena, const struct type *type)
{
	struct buffer out = {0};
	type_write(&out, type);
	const char *text = arena_span(arena, buffer_span(&out));
	buffer_free(&out);
	return text;
}

static bool take_mark(struct span *rest, char mark)
{
	*rest = text_trim(*rest);
	bool there = rest->size && rest->data[0] == mark;
	*rest = span_after(*rest, there);
	return there;
}

static struct span take_word(struct span *rest)
{
	if (take_mark(rest, '`'))
		return span_cut(rest, '`');
	struct span word = {rest->data, 0};
	while (word.size < rest->size && is_name_byte(rest->data[word.size]))
		word.size++;
	*rest = span_after(*rest, word.size);
	return word;
}

static bool take_kind(struct span *rest, struct type *type)
{
	struct span word = take_word(rest);
	type->kind = TYPE_LONG;
	type->any_width = span_is_caseless(word, "integer");
	if (type->any_width || span_is_caseless(word, "long"))
		return true;
	for (type->kind = 0; type->kind < COUNT_OF(kind_names); type->kind++)
		if (span_is_caseless(word, kind_names[type->kind]))
			return true;
	return false;
}

static bool take_digits(struct span *rest, struct type *type)
{
	int64_t precision = DECIMAL_DIGITS;
	int64_t scale = 0;
	if (!take_mark(rest, '(')) {
		*type = (struct type){TYPE_DECIMAL, DECIMAL_DIGITS, ANY_SCALE, .any_width = true};
		return true;
	}
	type->any_width = take_mark(rest, '*');
	if ((!type->any_width && !number_integer(take_word(rest), &precision)) ||
	    (take_mark(rest, ',') && !number_integer(take_word(rest), &scale)))
		return false;
	type->precision = (int)precision;
	type->scale = (int)scale;
	return take_mark(rest, ')') && precision > 0 && precision <= DECIMAL_DIGITS && scale >= 0 &&
	       scale <= precision;
}

static bool take_type(struct arena *arena, struct span *rest, int depth, struct type *type)
{
	*type = (struct type){0};
	if (depth > LIMIT_JSON_DEPTH || !take_kind(rest, type))
		return false;
	if (type->kind == TYPE_DECIMAL)
		return take_digits(rest, type);
	if (!type_is_nested(type) || type->kind == TYPE_JSON || !take_mark(rest, '<'))
		return true;
	VEC(struct type) members = {0};
	do {
		const char *name =
			type->kind == TYPE_STRUCT ? arena_span(arena, take_word(rest)) : NULL;
		struct type *member = VEC_PUSH(arena, &members);
		if ((name && !take_mark(rest, ':')) || !take_type(arena, rest, depth + 1, member))
			return false;
		member->name = name;
	} while (take_mark(rest, ','));
	type->members = members.items;
	type->count = members.count;
	return take_mark(rest, '>') &&
	       (type->kind == TYPE_STRUCT || type->count == (type->kind == TYPE_MAP ? 2 : 1));
}

bool type_parse(struct arena *arena, struct span text, struct type *type)
{
	return take_type(arena, &text, 0, type) && !text_trim(text).size;
}

const struct type *type_field(const struct type *type, struct span name)
{
	const struct type *field = NULL;
	for (size_t i = 0; i < type->count; i++) {
		const char *own = type->members[i].name;
		if (field ? span_is(name, own) : span_is_caseless(name, own))
			field = &type->members[i];
	}
	return field;
}

bool type_fits(const struct type *actual, const struct type *required)
{
	if (required->kind == TYPE_UNKNOWN || required->kind == TYPE_JSON)
		return true;
	if (type_is_integer(required) && required->any_width)
		return type_is_integer(actual);
	if (actual->kind != required->kind || (required->count && actual->count != required->count))
		return false;
	if (required->kind == TYPE_DECIMAL)
		return (required->any_width || actual->precision == required->precision) &&
		       (required->scale == ANY_SCALE || actual->scale == required->scale);
	for (size_t i = 0; i < required->count; i++) {
		const struct type *wanted = &required->members[i];
		const struct type *member = required->kind == TYPE_STRUCT
		                                    ? type_field(actual, span_of(wanted->name))
		                                    : &actual->members[i];
		if (!member || !type_fits(member, wanted))
			return false;
	}
	return true;
}
