#include "grade/other-data.h"

#include <stdlib.h>

#include "data/generate.h"
#include "evidence/chain.h"

/* A byte order mark, a header's line end and a last one. */
enum { SLACK_BYTES = 8 };

/* A table of up to so many rows is generated in a few milliseconds. */
enum { SMALL_TABLE_ROWS = 20000 };

struct data_size {
	bool measured;
	const char *name; /* as it ends the location in a scan's text; NULL for a folder */
	int64_t bytes, lines;
};

static int64_t count_lines(const struct source *source, const struct table *table)
{
	size_t count_column = source->rollup.by.count;
	int64_t lines = count_column ? 0 : (int64_t)table->rows;
	for (size_t row = 0; count_column && row < table->rows; row++)
		lines += table_row(table, row)[count_column].integer;
	return lines;
}

/* -1 unless the source is a single file. */
static int64_t count_bytes(struct lab *lab, const struct source *source)
{
	struct message ignored;
	if (!lab->is_own) {
		struct file file;
		const char *path = arena_printf(&lab->arena, "%s/%s", lab->folder, source->file);
		return file_at(&lab->arena, path, &file, &ignored) && file.type == FILE_REGULAR
		               ? file.size
		               : -1;
	}
	struct generated generated = {0};
	bool single = source_generate(source, lab->seed, GENERATE_ALL, &generated, &ignored) &&
	              generated.files.count == 1 &&
	              strcmp(generated.files.items->path, source->file) == 0;
	int64_t bytes = single ? generated.files.items->size : -1;
	generated_free(&generated);
	return bytes;
}

void other_data_measure(struct lab *lab, bool large)
{
	size_t count = lab->rubric->sources.count;
	if (!lab->is_own && !lab->folder)
		return;
	if (!lab->sizes)
		lab->sizes = arena_array(&lab->arena, count, sizeof(*lab->sizes));
	for (size_t i = 0; i < count; i++) {
		const struct source *source = &lab->rubric->sources.items[i];
		struct data_size *size = &lab->sizes[i];
		if (size->measured)
			continue;
		size->lines = count_lines(source, &lab->sources[i]);
		size->measured = !lab->is_own || large || size->lines <= SMALL_TABLE_ROWS;
		if (size->measured && (size->bytes = count_bytes(lab, source)) >= 0)
			size->name = arena_printf(&lab->arena, "/%s]", file_name(source->file));
	}
}

bool other_data_was_read(const struct lab *lab, struct run run)
{
	if (!run.chain || !lab->sizes)
		return false;
	EACH (node, run.chain->nodes) {
		if (node->input != INPUT_DATA || !node->planned)
			continue;
		int64_t bytes = plan_measure(node->app, node->query->plan, node->planned,
		                             METRIC_SCANNED_BYTES)
		                        .max;
		for (size_t i = 0; bytes > 0 && i < lab->rubric->sources.count; i++) {
			const struct data_size *file = &lab->sizes[i];
			int64_t gap = llabs(bytes - file->bytes);
			/* Other line ends don't make it other data. */
			if (file->name && strstr(node->planned->text, file->name) &&
			    gap > SLACK_BYTES && llabs(gap - file->lines) > SLACK_BYTES)
				return true;
		}
	}
	return false;
}
