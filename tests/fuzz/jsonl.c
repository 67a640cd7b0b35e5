/* Reads the input as JSON Lines, and rolls it up on one thread and on three, which must agree. */
#include <stdlib.h>

#include "base/limits.h"
#include "table/rollup.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool take_row(void *context, const struct value *values, struct message *why)
{
	(void)context, (void)why;
	return values != NULL;
}

static bool same_value(const struct value *a, const struct value *b)
{
	if (a->type != b->type)
		return false;
	if (a->type == VALUE_TEXT)
		return span_equal(a->text, b->text);
	return a->type == VALUE_NULL || a->integer == b->integer;
}

static struct table roll_up(struct arena *arena, const struct file *file, size_t threads)
{
	struct rollup_request request = {
		{(const char *[]){"k"}, 1}, {(const char *[]){"n"}, 1}, threads};
	struct table table;
	struct message why;
	return rollup_files(arena, file, 1, &request, &table, &(float *){0}, &why)
	               ? table
	               : (struct table){0};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = {0};
	struct message why;
	struct file file = file_in_memory("a.jsonl", (struct span){(const char *)data, size});
	for (int verbatim = 0; verbatim <= 1; verbatim++)
		jsonl_rows(&file, &(struct row_request){.limit = MIB, .verbatim = verbatim},
		           &(struct row_sink){rows_any_columns, take_row}, &why);
	struct table one = roll_up(&arena, &file, 1), three = roll_up(&arena, &file, 3);
	if (one.rows != three.rows)
		abort();
	for (size_t i = 0; i < one.rows * one.columns; i++)
		if (!same_value(&one.cells[i], &three.cells[i]))
			abort();
	arena_free(&arena);
	return 0;
}
