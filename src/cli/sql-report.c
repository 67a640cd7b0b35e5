#include "cli/sql-report.h"

#include <math.h>

#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"
#include "lms/sheet.h"

#include "result/messages/sql.def"

/* A column of text is padded to its widest value, but one long value does not widen every line. */
enum { WIDEST_PADDING = 60 };

struct writer {
	struct buffer *out;
	enum sql_format format;
	struct arena arena;
	strings names;
	size_t rows;
	struct buffer cell;
};

/* Whether a terminal would obey some of it. Line ends and tabs are only spaces. */
static bool has_controls(const char *text)
{
	for (const char *at = text; (at = strchr(at, '\xC2')); at++)
		if ((unsigned char)at[1] < 0xA0) /* U+0080 to U+009F */
			return true;
	return strpbrk(text, "\a\b\x0e\x0f\x1b");
}

/*
 * The value as a string, valid until the next call. It is escaped as by text_visible in a table of
 * text, if it is not UTF-8, and in CSV if it has controls.
 */
static const char *cell_text(struct writer *writer, const struct value *value)
{
	char digits[NUMBER_SIZE];
	struct span text = value_text(value, digits);
	writer->cell.size = 0;
	buffer_add(&writer->cell, text);
	if (writer->format == SQL_AS_TEXT || text_valid_size(text) < text.size ||
	    (writer->format == SQL_AS_CSV && has_controls(buffer_text(&writer->cell)))) {
		writer->cell.size = 0;
		text_visible(&writer->cell, text, SIZE_MAX);
	}
	return buffer_text(&writer->cell);
}

static void write_csv_row(struct writer *writer, const struct value *values)
{
	for (size_t i = 0; i < writer->names.count; i++) {
		char digits[NUMBER_SIZE];
		buffer_puts(writer->out, i ? "," : "");
		if (values[i].type != VALUE_TEXT)
			buffer_add(writer->out, value_text(&values[i], digits));
		else if (values[i].text.size)
			sheet_put_cell(writer->out, cell_text(writer, &values[i]));
		else
			buffer_puts(writer->out, "\"\"");
	}
	/* Most CSV readers skip an empty line, so a lone null is written as "". */
	buffer_puts(writer->out,
	            writer->names.count == 1 && values->type == VALUE_NULL ? "\"\"\n" : "\n");
}

static void write_json_row(struct writer *writer, const struct value *values)
{
	cJSON *object = allocated(cJSON_CreateObject());
	for (size_t i = 0; i < writer->names.count; i++) {
		const char *name = writer->names.items[i];
		const struct value *value = &values[i];
		if (value->type == VALUE_NULL ||
		    (value->type == VALUE_REAL && !isfinite(value->real)))
			cJSON_AddNullToObject(object, name);
		else if (value->type == VALUE_TEXT)
			cJSON_AddStringToObject(object, name, cell_text(writer, value));
		else
			cJSON_AddRawToObject(object, name, cell_text(writer, value));
	}
	buffer_puts(writer->out, writer->rows ? ",\n" : "\n");
	json_finish(writer->out, object);
	writer->out->size--; /* its newline, as a comma may follow */
}

/* JSON would lose all but one of the columns that share a name, so later ones get a number. */
static const char *unique_name(struct writer *writer, const char *name)
{
	size_t repeats = 0;
	const char *unique = arena_text(&writer->arena, name);
	for (size_t i = 0; writer->format == SQL_AS_JSON && i < writer->names.count;)
		if (strcmp(writer->names.items[i++], unique) == 0) {
			unique = arena_printf(&writer->arena, "%s:%zu", name, ++repeats);
			i = 0;
		}
	return unique;
}

static bool take_columns(void *context, const char *const *names, size_t count, struct message *why)
{
	(void)why;
	struct writer *writer = context;
	struct value *header = arena_array(&writer->arena, count, sizeof(*header));
	for (size_t i = 0; i < count; i++) {
		header[i] = (struct value){VALUE_TEXT, .text = span_of(names[i])};
		const char *name = unique_name(writer, cell_text(writer, &header[i]));
		*VEC_PUSH(&writer->arena, &writer->names) = name;
	}
	if (writer->format == SQL_AS_CSV)
		write_csv_row(writer, header);
	else
		buffer_putc(writer->out, '[');
	return true;
}

static bool take_row(void *context, const struct value *values, struct message *why)
{
	struct writer *writer = context;
	(writer->format == SQL_AS_CSV ? write_csv_row : write_json_row)(writer, values);
	writer->rows++;
	return writer->out->size <= LIMIT_EVIDENCE_BYTES ||
	       FAIL(why, SQL_RESULT_TOO_LARGE, GROUPED(LIMIT_EVIDENCE_BYTES / MIB));
}

static void finish(struct writer *writer)
{
	if (writer->format == SQL_AS_JSON)
		buffer_puts(writer->out, writer->rows ? "\n]\n" : "]\n");
	buffer_free(&writer->cell);
	arena_free(&writer->arena);
}

/* Row 0 is the header. */
static const char *shown(struct writer *writer, const struct table *table, size_t row,
                         size_t column)
{
	struct value value =
		row ? table_row(table, row - 1)[column] : text_value(table->names[column]);
	return row && value.type == VALUE_NULL ? "NULL" : cell_text(writer, &value);
}

static void write_text(struct writer *writer, const struct table *table)
{
	size_t *widths = arena_array(&writer->arena, table->columns, sizeof(*widths));
	bool *textual = arena_array(&writer->arena, table->columns, sizeof(*textual));
	for (size_t row = 0; row <= table->rows; row++) {
		for (size_t i = 0; i < table->columns; i++) {
			size_t width = text_width(span_of(shown(writer, table, row, i)));
			widths[i] =
				width > widths[i] && width <= WIDEST_PADDING ? width : widths[i];
			textual[i] |= row && table_row(table, row - 1)[i].type == VALUE_TEXT;
		}
	}
	for (size_t row = 0; row <= table->rows; row++) {
		for (size_t i = 0; i < table->columns; i++) {
			const char *text = shown(writer, table, row, i);
			size_t width = text_width(span_of(text));
			size_t padding = width < widths[i] ? widths[i] - width : 0;
			bool last = i + 1 == table->columns;
			buffer_repeat(writer->out, " ", textual[i] ? 0 : padding);
			buffer_puts(writer->out, text);
			buffer_repeat(writer->out, " ", last ? 0 : 2 + (textual[i] ? padding : 0));
		}
		buffer_putc(writer->out, '\n');
	}
}

bool sql_report(struct buffer *out, struct sql *sql, const char *query, enum sql_format format,
                struct message *why)
{
	struct writer writer = {out, format};
	struct table table;
	bool answered =
		format == SQL_AS_TEXT
			? sql_table(sql, query, &writer.arena, &table, why)
			: sql_rows(sql, query, &(struct row_sink){take_columns, take_row, &writer},
	                           why);
	if (answered && format == SQL_AS_TEXT)
		write_text(&writer, &table);
	finish(&writer);
	return answered;
}

void sql_report_tables(struct buffer *out, const struct builtin_table *const *tables,
                       enum sql_format format, size_t width)
{
	struct writer writer = {out, format};
	struct message unused;
	if (format != SQL_AS_TEXT)
		take_columns(&writer, (const char *[]){"table", "column"}, 2, &unused);
	for (; *tables; tables++) {
		strings names = {0};
		for (const struct builtin_column *column;
		     (column = builtin_column(*tables, names.count));)
			*VEC_PUSH(&writer.arena, &names) = column->name;
		if (format == SQL_AS_TEXT) {
			buffer_printf(out, "%s\n", (*tables)->name);
			text_wrap(out, span_of(arena_join(&writer.arena, &names, ", ")), 4, width);
			continue;
		}
		EACH (name, names)
			take_row(&writer,
			         (struct value[]){text_value((*tables)->name), text_value(*name)},
			         &unused);
	}
	finish(&writer);
}
