/* Reads the input as CSV in both dialects, and then as a value that each has quoted. */
#include <stdlib.h>

#include "base/limits.h"
#include "base/text.h"
#include "table/csv.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool take_columns(void *context, const char *const *names, size_t count, struct message *why)
{
	(void)names, (void)why;
	*(size_t *)context = count;
	return true;
}

static bool take_row(void *context, const struct value *values, struct message *why)
{
	(void)why;
	for (size_t i = 0; i < *(size_t *)context; i++)
		if (values[i].type == VALUE_TEXT &&
		    text_valid_size(values[i].text) != values[i].text.size)
			abort();
	return true;
}

static void read_rows(const char *path, struct span text)
{
	size_t columns = 0;
	struct message why;
	struct file file = file_in_memory(path, text);
	csv_rows(&file, &(struct row_request){.headless = text.size % 2, .limit = MIB},
	         &(struct row_sink){take_columns, take_row, &columns}, &why);
}

static bool hash_first_cell(void *context, const struct value *values, struct message *why)
{
	(void)why;
	uint64_t *hash = context;
	*hash = *hash * 31 + values->type;
	for (size_t i = 0; values->type == VALUE_TEXT && i < values->text.size; i++)
		*hash = *hash * 31 + (unsigned char)values->text.data[i];
	return true;
}

/* A column that is asked for alone takes a short cut, which must not change what it holds. */
static void read_verbatim(struct span text)
{
	static const char *const names[] = {"k", "k"};
	struct file file = file_in_memory("keys.csv", text);
	struct message why;
	uint64_t hashes[2] = {0};
	bool fine = true;
	for (size_t i = 0; i < 2; i++)
		fine &= csv_rows(
			&file, &(struct row_request){names, i + 1, .limit = MIB, .verbatim = true},
			&(struct row_sink){rows_any_columns, hash_first_cell, &hashes[i]}, &why);
	if (fine && hashes[0] != hashes[1])
		abort();
}

static void read_back(const char *path, char escape, struct span value)
{
	struct buffer text = {0};
	buffer_puts(&text, "x,\"");
	for (size_t i = 0; i < value.size; i++) {
		if (value.data[i] == '"' || value.data[i] == escape)
			buffer_putc(&text, escape);
		buffer_putc(&text, value.data[i]);
	}
	buffer_puts(&text, "\",y\n");
	struct message why;
	struct csv_record record;
	struct row_request request = {.limit = INT64_MAX, .verbatim = escape == '\\'};
	struct file file = file_in_memory(path, buffer_span(&text));
	struct csv_reader *reader = csv_open(&file, &request, &why);
	if (!csv_next(reader, &record) || record.count != 3 ||
	    !span_equal(record.cells[1].text, request.verbatim ? value : text_trim(value)))
		abort();
	csv_close(reader, &why);
	buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span text = {(const char *)data, size};
	read_rows("part-0.csv", text);
	read_rows("typed.csv", text);
	read_verbatim(text);
	if (text_valid_size(text) == size && size < LIMIT_FIELD_BYTES) {
		read_back("part-0.csv", '\\', text);
		read_back("typed.csv", '"', text);
	}
	return 0;
}
