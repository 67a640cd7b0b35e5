#include "data/source.h"

#include <ctype.h>
#include <unistd.h>

#include "table/compare.h"

#include "result/messages/dataset.def"

/* An id such as 007 or 12e3 is text, though it could be read as a number. */
static bool spells_number(struct span text)
{
	struct span digits = span_after(text, span_starts(text, "-"));
	if (!digits.size || !isdigit((unsigned char)digits.data[0]) ||
	    (digits.size > 1 && digits.data[0] == '0' && digits.data[1] != '.'))
		return false;
	int64_t integer = 0;
	double real = 0;
	return number_integer(text, &integer) ||
	       (memchr(text.data, '.', text.size) && number_real(text, &real));
}

static void infer_numbers(struct arena *arena, struct table *table, size_t column)
{
	for (size_t row = 0; row < table->rows; row++) {
		const struct value *cell = &table_row(table, row)[column];
		if (cell->type == VALUE_TEXT && !spells_number(cell->text))
			return;
	}
	column_settle(arena, table, column, true);
}

static bool mixes_types(const struct table *table, size_t column)
{
	bool text = false;
	bool numbers = false;
	for (size_t row = 0; row < table->rows; row++) {
		enum value_type type = table_row(table, row)[column].type;
		text |= type == VALUE_TEXT;
		numbers |= type == VALUE_INTEGER || type == VALUE_REAL;
	}
	return text && numbers;
}

static bool read_rows(struct arena *arena, const struct source *source, const struct file *file,
                      struct table *table, struct message *why)
{
	if (source->rollup.by.count)
		return rollup_files(arena, file, 1, &source->rollup, table, why);
	struct row_request request = {source->columns.items, source->columns.count,
	                              .limit = INT64_MAX};
	struct row_sink sink = table_sink(&(struct table_builder){arena, table, file->path});
	return rows_read(file, &request, &sink, why);
}

bool source_read(struct arena *arena, const struct source *source, const char *folder,
                 struct table *table, struct message *why)
{
	const char *path = arena_printf(arena, "%s/%s", folder, source->file);
	struct file file;
	*table = (struct table){0};
	if (access(path, F_OK) != 0)
		return FAIL(why, DATA_MISSING, path);
	if (!file_at(arena, path, &file, why) || !read_rows(arena, source, &file, table, why))
		return false;
	if (table->rows == 0)
		return FAIL(why, DATA_EMPTY, path);
	table->names = source->columns.items;
	bool untyped = rows_format(&file) == FORMAT_CSV;
	for (size_t column = 0; column < table->columns; column++) {
		if (untyped)
			infer_numbers(arena, table, column);
		else if (mixes_types(table, column))
			return FAIL(why, DATA_MIXED, path, table->names[column]);
	}
	return true;
}
