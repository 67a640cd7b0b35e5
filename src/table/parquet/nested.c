/*
 * Each function is given a field, the columns of its leaves, and the repetition level at which
 * the field's value must begin. It steers by the first leaf, and checks that the others agree.
 */
#include "table/parquet/nested.h"

#include "base/limits.h"

static bool write_field(const struct field *field, struct column *columns, unsigned repetition,
                        struct buffer *out);

/* A null or an empty list has one entry in each leaf, all at the same levels. */
static bool skip_absent(const struct field *field, struct column *columns, unsigned repetition)
{
	unsigned definition = columns->definition;
	for (struct column *column = columns; column < columns + field->leaves; column++) {
		if (column->ended || column->repetition != repetition ||
		    column->definition != definition)
			return column_damaged(column);
		if (!column_advance(column))
			return false;
	}
	return true;
}

static bool write_leaf(struct column *column, unsigned repetition, struct buffer *out)
{
	struct value value;
	if (column->ended || column->repetition != repetition)
		return column_damaged(column);
	if (!column_value(column, &value))
		return false;
	value_write_json(out, &value, &column->field->type);
	return column_advance(column);
}

/* Writes a member of a field that is present, or of a list that has an item. */
static bool write_member(const struct field *field, size_t index, struct column *columns,
                         unsigned repetition, struct buffer *out)
{
	const struct field *member = &field->members[index];
	columns += member->first_leaf - field->first_leaf;
	if (columns->definition < field->definition + (field->type.kind != TYPE_STRUCT))
		return column_damaged(columns);
	if (out->size > LIMIT_LINE_BYTES || (int64_t)out->size > columns->source->value_bytes_left)
		return source_too_large(columns->source);
	return write_field(member, columns, repetition, out);
}

static void write_name(struct buffer *out, struct span name)
{
	value_write_key(out, &(struct value){VALUE_TEXT, .text = name},
	                &(struct type){TYPE_STRING});
	buffer_putc(out, ':');
}

static bool write_struct(const struct field *field, struct column *columns, unsigned repetition,
                         struct buffer *out)
{
	for (size_t i = 0; i < field->type.count; i++) {
		buffer_putc(out, i ? ',' : '{');
		write_name(out, span_of(field->members[i].type.name));
		if (!write_member(field, i, columns, repetition, out))
			return false;
	}
	buffer_putc(out, '}');
	return true;
}

/* A key must be a JSON string, so what is not one already is put in quotes. */
static bool write_key(const struct field *map, struct column *columns, unsigned repetition,
                      struct buffer *out)
{
	struct buffer key = {0};
	bool fine = write_member(map, 0, columns, repetition, &key);
	if (span_starts(buffer_span(&key), "\"")) {
		buffer_add(out, buffer_span(&key));
		buffer_putc(out, ':');
	} else {
		write_name(out, buffer_span(&key));
	}
	buffer_free(&key);
	return fine;
}

static bool write_items(const struct field *field, struct column *columns, unsigned repetition,
                        struct buffer *out)
{
	bool map = field->type.kind == TYPE_MAP;
	for (;; repetition = field->repetition) {
		if ((map && !write_key(field, columns, repetition, out)) ||
		    !write_member(field, map, columns, repetition, out))
			return false;
		if (columns->repetition != field->repetition)
			return true;
		buffer_putc(out, ',');
	}
}

static bool write_field(const struct field *field, struct column *columns, unsigned repetition,
                        struct buffer *out)
{
	if (columns->definition < field->definition) {
		buffer_puts(out, "null");
		return skip_absent(field, columns, repetition);
	}
	if (!type_is_nested(&field->type))
		return write_leaf(columns, repetition, out);
	if (field->type.kind == TYPE_STRUCT)
		return write_struct(field, columns, repetition, out);
	const char *brackets = field->type.kind == TYPE_MAP ? "{}" : "[]";
	buffer_putc(out, brackets[0]);
	bool fine = columns->definition > field->definition
	                    ? write_items(field, columns, repetition, out)
	                    : skip_absent(field, columns, repetition);
	buffer_putc(out, brackets[1]);
	return fine;
}

bool nested_next(const struct field *field, struct column *columns, struct buffer *json,
                 struct value *value)
{
	struct source *source = columns->source;
	bool present = columns->definition >= field->definition;
	json->size = 0;
	if (!write_field(field, columns, 0, json))
		return false;
	*value = present ? (struct value){VALUE_TEXT, .text = buffer_span(json)}
	                 : (struct value){VALUE_NULL};
	return source_spend(source, &source->value_bytes_left, (int64_t)json->size);
}
