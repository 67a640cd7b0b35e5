/* Any bytes as a Parquet file. Every value is written out, so that the sanitizer sees it read. */
#include "base/limits.h"
#include "table/rows.h"

struct seen {
	size_t columns;
	strings names;
	const struct type *types;
	struct arena arena;
	struct buffer copy;
};

static bool take_columns(void *context, const char *const *names, size_t count, struct message *why)
{
	(void)why;
	struct seen *seen = context;
	seen->columns = count;
	seen->names = (strings){0};
	for (size_t i = 0; i < count; i++)
		*VEC_PUSH(&seen->arena, &seen->names) = arena_text(&seen->arena, names[i]);
	return true;
}

static void take_types(void *context, const struct type *types, size_t count)
{
	struct seen *seen = context;
	seen->types = types_copy(&seen->arena, types, count);
}

static bool take_row(void *context, const struct value *values, struct message *why)
{
	(void)why;
	struct seen *seen = context;
	seen->copy.size = 0;
	for (size_t i = 0; i < seen->columns; i++)
		value_write_json(&seen->copy, &values[i], &seen->types[i]);
	return true;
}

static bool take_rows(void *context, const struct value *value, int64_t count, struct message *why)
{
	(void)count;
	return take_row(context, value, why);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* A request by name reaches the columns of a file that has an unsupported one too. */
	static const char *const named[] = {"uuid", "int96", "wide", "scaled", "narrow", "uint64"};
	const struct row_request requests[] = {{.limit = MIB / 8},
	                                       {named, COUNT_OF(named), .limit = MIB / 8}};
	struct file file = file_in_memory("fuzz.parquet", (struct span){(const char *)data, size});
	struct seen seen = {0};
	struct row_sink sink = {take_columns, take_row, &seen, take_rows, take_types};
	struct message why;
	for (size_t i = 0; i < COUNT_OF(requests); i++)
		if (parquet_rows(&file, &requests[i], &sink, &why))
			break;
	strings all = seen.names;
	parquet_rows(
		&file,
		&(struct row_request){all.items, all.count, .limit = MIB / 8, .as_numbers = all},
		&sink, &why);
	/* One column alone is counted by its dictionary. */
	parquet_rows(&file, &(struct row_request){&(const char *){"user"}, 1, .limit = MIB / 8},
	             &sink, &why);
	arena_free(&seen.arena);
	buffer_free(&seen.copy);
	return 0;
}
