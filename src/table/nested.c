#include "table/nested.h"

#include <math.h>
#include <stdlib.h>

#include "base/limits.h"
#include "base/scan.h"
#include "base/text.h"
#include "table/literal.h"

struct writer {
	const struct cast *cast;
	struct buffer out;
	int depth;
};

static const struct type any_json = {TYPE_JSON};

static bool write_value(struct writer *writer, struct scan *scan, const struct type *type);

/* Where no type is declared, a leaf has the one that it looks like. */
static struct type guess_type(const struct cast *cast, struct span source)
{
	struct value number;
	if (span_starts(source, "\"")) {
		struct span text = {source.data + 1, source.size - 2};
		bool time = text.size > strlen("2026-01-31") && literal_time(text, &(int64_t){0});
		return (struct type){time ? TYPE_TIMESTAMP : TYPE_STRING};
	}
	bool fraction = literal_number(source, &number) && number.type == VALUE_REAL &&
	                (!isfinite(number.real) ||
	                 !value_cast(cast, &number, TYPE(TYPE_DOUBLE), TYPE(TYPE_LONG)));
	return (struct type){fraction ? TYPE_DOUBLE : TYPE_LONG};
}

static bool write_leaf(struct writer *writer, struct span source, struct type type, bool is_key)
{
	struct value value = {VALUE_TEXT, .text = source};
	if (type.kind == TYPE_UNKNOWN || type_is_nested(&type))
		type = guess_type(writer->cast, source);
	if (!value_cast(writer->cast, &value, &any_json, &type) || value.type == VALUE_NULL)
		return false;
	if (type.kind == TYPE_STRING && text_valid_size(value.text) == value.text.size)
		value.text = span_of(text_compose(writer->cast->arena, value.text));
	if (is_key)
		value_write_key(&writer->out, &value, &type);
	else if (type.kind == TYPE_DOUBLE && value.type == VALUE_REAL && isfinite(value.real))
		buffer_printf(&writer->out, "%.16e", value.real);
	else if (type.kind == TYPE_FLOAT && value.type == VALUE_REAL && isfinite(value.real))
		buffer_printf(&writer->out, "%.9G", value.real + 0.0);
	else
		value_write_json(&writer->out, &value, &type);
	return true;
}

static int by_bytes(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Joins the items that lie from `start` on, each ended by a NUL, and closes them. */
static void join_items(struct buffer *out, size_t start, bool sort, char closing)
{
	struct arena arena = {0};
	strings items = {0};
	for (struct span rest = span_after(buffer_span(out), start); rest.size;)
		*VEC_PUSH(&arena, &items) = arena_span(&arena, span_cut(&rest, '\0'));
	if (sort)
		VEC_SORT(&items, by_bytes);
	out->size = start;
	buffer_puts(out, arena_join(&arena, &items, ","));
	buffer_putc(out, closing);
	arena_free(&arena);
}

static bool write_array(struct writer *writer, struct scan *scan, const struct type *type)
{
	buffer_putc(&writer->out, '[');
	size_t start = writer->out.size;
	for (scan_array(scan); scan_item(scan); buffer_putc(&writer->out, '\0'))
		if (!write_value(writer, scan, type->count ? type->members : &any_json))
			return false;
	join_items(&writer->out, start, writer->cast->any_order, ']');
	return true;
}

/* Writes a member's key, and gives the type of its value; NULL if the key is not of its type. */
static const struct type *write_key(struct writer *writer, struct span key, const struct type *type)
{
	struct span quoted = {key.data - 1, key.size + 2};
	if (type->kind == TYPE_MAP && type->count)
		return write_leaf(writer, quoted, type->members[0], true) ? &type->members[1]
		                                                          : NULL;
	struct value name = {VALUE_TEXT, .text = quoted};
	if (!value_cast(writer->cast, &name, &any_json, TYPE(TYPE_STRING)))
		return NULL;
	const struct type *field = type_field(type, name.text);
	if (field)
		name.text = span_of(field->name);
	value_write_key(&writer->out, &name, TYPE(TYPE_STRING));
	return field ? field : &any_json;
}

static bool write_object(struct writer *writer, struct scan *scan, const struct type *type)
{
	buffer_putc(&writer->out, '{');
	size_t start = writer->out.size;
	struct span key;
	for (scan_object(scan); scan_member(scan, &key);) {
		if (type->kind != TYPE_MAP && scan_peek(scan) == SCAN_NULL) {
			if (!span_is(scan_skip(scan), "null"))
				return false;
			continue;
		}
		const struct type *member = write_key(writer, key, type);
		buffer_putc(&writer->out, ':');
		if (!member || !write_value(writer, scan, member))
			return false;
		buffer_putc(&writer->out, '\0');
	}
	join_items(&writer->out, start, true, '}');
	return true;
}

/* SQLite's JSON functions quote a JSON value that has passed through a subquery. */
static bool write_quoted(struct writer *writer, struct span source, const struct type *type)
{
	struct value value = {VALUE_TEXT, .text = source};
	if (!value_cast(writer->cast, &value, &any_json, type))
		return false;
	value_write_json(&writer->out, &value, type);
	return true;
}

static bool write_value(struct writer *writer, struct scan *scan, const struct type *type)
{
	enum scan_type next = scan_peek(scan);
	bool open = type->kind == TYPE_JSON || type->kind == TYPE_UNKNOWN;
	if (next != SCAN_ARRAY && next != SCAN_OBJECT) {
		struct span source = scan_skip(scan);
		if (span_is(source, "null"))
			buffer_puts(&writer->out, "null");
		else if (next == SCAN_INVALID || scan->failed)
			return false;
		else if (open || !type_is_nested(type))
			return write_leaf(writer, source, *type, false);
		else
			return writer->depth && next == SCAN_STRING &&
			       write_quoted(writer, source, type);
		return true;
	}
	if (writer->depth == LIMIT_JSON_DEPTH ||
	    (!open &&
	     (!type_is_nested(type) || (next == SCAN_ARRAY) != (type->kind == TYPE_ARRAY))))
		return false;
	writer->depth++;
	bool fine = (next == SCAN_ARRAY ? write_array : write_object)(writer, scan, type);
	writer->depth--;
	return fine;
}

bool nested_cast(const struct cast *cast, struct span source, const struct type *type,
                 struct value *value)
{
	struct writer writer = {cast};
	struct scan scan = scan_start(source);
	bool fine = write_value(&writer, &scan, type) && scan_finished(&scan);
	if (fine)
		*value = (struct value){
			VALUE_TEXT,
			.text = span_of(arena_span(cast->arena, buffer_span(&writer.out)))};
	buffer_free(&writer.out);
	return fine;
}

struct span nested_cut(struct span *rest, struct span *number)
{
	struct scan scan = scan_start(*rest);
	const char *start = scan.at;
	while (scan.at < scan.end && *scan.at != '-' && (*scan.at < '0' || *scan.at > '9')) {
		if (*scan.at == '"')
			scan_skip(&scan);
		else
			scan.at++;
	}
	struct span before = span_between(start, scan.at);
	*number = scan_skip(&scan);
	*rest = span_between(scan.at, scan.end);
	return before;
}

static bool leaf_has_type(struct span source, const struct type *type)
{
	bool quoted = span_starts(source, "\"");
	struct span text = quoted ? (struct span){source.data + 1, source.size - 2} : source;
	struct value value;
	if (type->kind == TYPE_BOOLEAN)
		return span_is(source, "true") || span_is(source, "false");
	if (type_is_integer(type))
		return number_integer(source, &(int64_t){0});
	/* JSON has no NaN or Infinity, so Spark quotes them. */
	if (type_is_number(type))
		return literal_number(text, &value) &&
		       (!quoted || (value.type == VALUE_REAL && !isfinite(value.real)));
	if (type->kind == TYPE_DATE || type->kind == TYPE_TIMESTAMP)
		return literal_time(text, &(int64_t){0}) &&
		       (text.size == strlen("2026-01-31")) == (type->kind == TYPE_DATE);
	return quoted;
}

bool nested_has_type(struct span source, const struct type *type)
{
	if (type->kind == TYPE_UNKNOWN || type->kind == TYPE_JSON || span_is(source, "null"))
		return true;
	if (!type_is_nested(type))
		return leaf_has_type(source, type);
	struct scan scan = scan_start(source);
	struct span key = {0};
	bool array = type->kind == TYPE_ARRAY;
	(array ? scan_array : scan_object)(&scan);
	while (array ? scan_item(&scan) : scan_member(&scan, &key)) {
		const struct type *member = !type->count ? &any_json
		                            : type->kind == TYPE_STRUCT
		                                    ? type_field(type, key)
		                                    : &type->members[type->count - 1];
		struct span inner = scan_skip(&scan);
		if (!member || scan.failed || !nested_has_type(inner, member))
			return false;
	}
	return scan_finished(&scan);
}
