/* Writes the rows of a source's query as its file. */
#include "data/source.h"

#include <csv.h>

#include "base/json.h"
#include "sql/sql.h"

struct writer {
	struct buffer *out;
	bool json;
	struct arena arena;
	strings before; /* what stands before each value of a row */
};

static bool needs_care(struct span text)
{
	for (size_t i = 0; i < text.size; i++)
		if ((unsigned char)text.data[i] < ' ' || strchr("\",\\", text.data[i]))
			return true;
	return text.size == 0;
}

static void write_csv_text(struct buffer *out, struct span text)
{
	size_t room = 2 * text.size + 2;
	if (needs_care(text))
		out->size += csv_write(buffer_reserve(out, room), room, text.data, text.size);
	else
		buffer_add(out, text);
}

static void write_json_text(struct buffer *out, struct span text)
{
	if (needs_care(text)) {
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

static bool write_columns(void *context, const char *const *names, size_t count,
                          struct message *why)
{
	struct writer *writer = context;
	struct buffer before = {0};
	(void)why;
	for (size_t i = 0; i < count; i++, before.size = 0) {
		buffer_puts(&before, i ? "," : writer->json ? "{" : "");
		if (writer->json) {
			write_json_text(&before, span_of(names[i]));
			buffer_putc(&before, ':');
		} else {
			buffer_add(writer->out, buffer_span(&before));
			write_csv_text(writer->out, span_of(names[i]));
		}
		*VEC_PUSH(&writer->arena, &writer->before) =
			arena_span(&writer->arena, buffer_span(&before));
	}
	buffer_puts(writer->out, writer->json ? "" : "\n");
	buffer_free(&before);
	return true;
}

static bool write_row(void *context, const struct value *values, struct message *why)
{
	struct writer *writer = context;
	char digits[NUMBER_SIZE];
	(void)why;
	for (size_t i = 0; i < writer->before.count; i++) {
		buffer_puts(writer->out, writer->before.items[i]);
		if (values[i].type == VALUE_TEXT)
			(writer->json ? write_json_text : write_csv_text)(writer->out,
			                                                  values[i].text);
		else if (values[i].type == VALUE_NULL && writer->json)
			buffer_puts(writer->out, "null");
		else
			buffer_add(writer->out, value_text(&values[i], digits));
	}
	buffer_puts(writer->out, writer->json ? "}\n" : "\n");
	return true;
}

bool source_generate(const struct source *source, int64_t seed, struct buffer *out,
                     struct message *why)
{
	struct writer writer = {out, .json = !ends_with(source->file, ".csv")};
	struct sql *sql = sql_open(seed);
	bool made = sql_rows(sql, source->generate,
	                     &(struct row_sink){write_columns, write_row, &writer}, why);
	sql_close(sql);
	arena_free(&writer.arena);
	return made;
}
