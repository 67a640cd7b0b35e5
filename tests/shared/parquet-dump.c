/*
 * parquet-dump FILE prints a Parquet file as CSV, for parquet.sh. A null is an empty field. All
 * else is quoted, and as table/value.h stores it: reals with 17 digits, and bytes outside
 * printable ASCII as \xNN.
 */
#include <inttypes.h>
#include <stdio.h>

#include "table/rows.h"

static void print_text(struct span text)
{
	putchar('"');
	for (size_t i = 0; i < text.size; i++) {
		unsigned char byte = (unsigned char)text.data[i];
		if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
			printf("\\x%02x", byte);
		else
			putchar(byte);
	}
	putchar('"');
}

static bool print_names(void *context, const char *const *names, size_t count, struct message *why)
{
	(void)why;
	*(size_t *)context = count;
	for (size_t i = 0; i < count; i++) {
		print_text(span_of(names[i]));
		putchar(i + 1 < count ? ',' : '\n');
	}
	return true;
}

static bool print_row(void *context, const struct value *values, struct message *why)
{
	(void)why;
	for (size_t i = 0, count = *(size_t *)context; i < count; i++) {
		if (values[i].type == VALUE_INTEGER)
			printf("\"%" PRId64 "\"", values[i].integer);
		else if (values[i].type == VALUE_REAL)
			printf("\"%.17g\"", values[i].real);
		else if (values[i].type == VALUE_TEXT)
			print_text(values[i].text);
		putchar(i + 1 < count ? ',' : '\n');
	}
	return true;
}

int main(int argc, char **argv)
{
	if (argc != 2)
		return 2;
	struct arena arena = {0};
	struct file file;
	struct message why;
	size_t columns = 0;
	struct row_request request = {.limit = INT64_MAX};
	struct row_sink sink = {print_names, print_row, &columns};
	bool done =
		file_at(&arena, argv[1], &file, &why) && parquet_rows(&file, &request, &sink, &why);
	arena_free(&arena);
	if (done)
		return 0;
	struct buffer text = {0};
	message_text(&text, &why, LANG_EN);
	fprintf(stderr, "%s: %s\n", why.wording->code, buffer_text(&text));
	buffer_free(&text);
	return 1;
}
