#include "table/write.h"

#include <csv.h>

#include "base/json.h"
#include "table/cast.h"
#include "table/parquet/write.h"

#include "result/messages/setup.def"

static bool needs_quoting(struct span text, char separator)
{
	for (size_t i = 0; i < text.size; i++) {
		char byte = text.data[i];
		if ((unsigned char)byte < ' ' || byte == '"' || byte == '\\' || byte == separator)
			return true;
	}
	return text.size == 0;
}

static void write_csv_text(struct buffer *out, struct span text, char separator)
{
	size_t room = 2 * text.size + 2;
	if (needs_quoting(text, separator))
		out->size += csv_write(buffer_reserve(out, room), room, text.data, text.size);
	else
		buffer_add(out, text);
}

static void write_json_text(struct buffer *out, struct span text)
{
	if (needs_quoting(text, '"')) {
		struct arena scratch = {0};
		json_finish(out,
		            allocated(cJSON_CreateStringReference(arena_span(&scratch, text))));
		arena_free(&scratch);
		out->size--; /* its newline */
		return;
	}
	buffer_putc(out, '"');
	buffer_add(out, text);
	buffer_putc(out, '"');
}

/* Writes CSV's header, and makes the text that stands before each value. */
static void begin_lines(struct table_writer *writer)
{
	struct buffer before = {0};
	for (size_t i = 0; i < writer->names.count; i++, before.size = 0) {
		struct span name = span_of(writer->names.items[i]);
		if (writer->format == FORMAT_JSONL) {
			buffer_putc(&before, i ? ',' : '{');
			write_json_text(&before, name);
			buffer_putc(&before, ':');
		} else if (i) {
			buffer_putc(&before, writer->separator);
		}
		if (writer->format == FORMAT_CSV) {
			buffer_add(&writer->out, buffer_span(&before));
			write_csv_text(&writer->out, name, writer->separator);
		}
		*VEC_PUSH(&writer->arena, &writer->before) =
			arena_span(&writer->arena, buffer_span(&before));
	}
	buffer_puts(&writer->out, writer->format == FORMAT_CSV ? "\n" : "");
	buffer_free(&before);
}

/* A value of a declared type is spelt as Spark does. Any other, such as n/a, stays as it is. */
static void write_value(struct table_writer *writer, struct value value, const struct type *type)
{
	bool json = writer->format == FORMAT_JSONL;
	struct value typed = value;
	bool is_text = type->kind == TYPE_UNKNOWN || type->kind == TYPE_STRING ||
	               (!json && type_is_nested(type));
	if (!is_text && value_cast(&(struct cast){&writer->arena, .rounds = true}, &typed,
	                           TYPE(TYPE_UNKNOWN), type))
		(json ? value_write_json : value_write)(&writer->out, &typed, type);
	else if (value.type == VALUE_TEXT && json)
		write_json_text(&writer->out, value.text);
	else if (value.type == VALUE_TEXT && writer->format == FORMAT_CSV)
		write_csv_text(&writer->out, value.text, writer->separator);
	else if (value.type == VALUE_NULL && json)
		buffer_puts(&writer->out, "null");
	else
		buffer_add(&writer->out, value_text(&value, (char[NUMBER_SIZE]){0}));
}

static void begin_parquet(struct table_writer *writer, const struct value *first)
{
	static const enum type_kind kinds[] = {[VALUE_NULL] = TYPE_STRING,
	                                       [VALUE_INTEGER] = TYPE_LONG,
	                                       [VALUE_REAL] = TYPE_DOUBLE,
	                                       [VALUE_TEXT] = TYPE_STRING};
	struct type *types = types_copy(&writer->arena, writer->types, writer->names.count);
	for (size_t i = 0; i < writer->names.count; i++)
		if (types[i].kind == TYPE_UNKNOWN)
			types[i].kind = kinds[first[i].type];
	writer->rows = (struct table){writer->names.items, writer->names.count, .types = types};
}

static bool add_parquet_row(struct table_writer *writer, const struct value *row,
                            struct message *why)
{
	struct table *rows = &writer->rows;
	if (!rows->rows)
		begin_parquet(writer, row);
	table_append(&writer->arena, rows, row);
	for (size_t i = 0; i < rows->columns; i++) {
		const struct type *type = &rows->types[i];
		struct value *value = &table_row(rows, rows->rows - 1)[i];
		bool writable = parquet_can_write(type);
		if (writable && value_cast(&(struct cast){&writer->arena, .rounds = true}, value,
		                           TYPE(TYPE_UNKNOWN), type))
			continue;
		const char *name = type_text(&writer->arena, type);
		const char *text =
			arena_span(&writer->arena, value_text(&row[i], (char[NUMBER_SIZE]){0}));
		rows->rows--;
		return writable ? FAIL(why, GENERATED_BAD_VALUE, writer->path, rows->names[i], name,
		                       text)
		                : FAIL(why, GENERATED_BAD_TYPE, writer->path, rows->names[i], name);
	}
	return true;
}

bool table_writer_add(struct table_writer *writer, const struct value *row, struct message *why)
{
	if (writer->format == FORMAT_PARQUET)
		return add_parquet_row(writer, row, why);
	if (!writer->before.count)
		begin_lines(writer);
	for (size_t i = 0; i < writer->before.count; i++) {
		buffer_puts(&writer->out, writer->before.items[i]);
		write_value(writer, row[i], &writer->types[i]);
	}
	buffer_puts(&writer->out, writer->format == FORMAT_JSONL ? "}\n" : "\n");
	return true;
}

struct buffer table_writer_finish(struct table_writer *writer)
{
	if (writer->rows.rows)
		parquet_write(&writer->out, &writer->rows);
	arena_free(&writer->arena);
	return writer->out;
}
