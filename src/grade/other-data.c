#include "grade/other-data.h"

#include <stdlib.h>

#include "data/generate.h"
#include "evidence/chain.h"

/* A byte order mark, a header's line end and a last one. */
enum { SLACK_BYTES = 8 };

/* A table of up to so many rows is generated in a few milliseconds. */
enum { SMALL_TABLE_ROWS = 20000 };

/* Every choice among a table's partitions is tried, so more than this leave it unjudged. */
enum { MOST_PARTITIONS = 12 };

struct data_size {
	bool measured;
	const char *name; /* as it ends a scan's location */
	/* Of its one file, or of each partition of a folder of Parquet; none if it can't be judged.
	 */
	VEC(int64_t) bytes;
	int64_t lines;
};

static int64_t count_lines(const struct source *source, const struct table *table)
{
	size_t count_column = source->rollup.by.count;
	int64_t lines = count_column ? 0 : (int64_t)table->rows;
	for (size_t row = 0; count_column && row < table->rows; row++)
		lines += table_row(table, row)[count_column].integer;
	return lines;
}

/* `files` are in order of path. A job may rightly read just some of a folder's text files. */
static void add_sizes(struct arena *arena, file_list files, struct data_size *size)
{
	EACH (file, files)
		if (files.count > 1 && !ends_with((*file)->path, ".parquet"))
			return;
	struct span folder = {0};
	EACH (each, files) {
		const struct file *file = *each;
		struct span own = span_between(file->path, file_name(file->path));
		if (each == files.items || !span_equal(own, folder))
			*VEC_PUSH(arena, &size->bytes) = 0;
		size->bytes.items[size->bytes.count - 1] += file->size;
		folder = own;
	}
	if (size->bytes.count > MOST_PARTITIONS)
		size->bytes.count = 0;
}

static void measure(struct lab *lab, const struct source *source, struct data_size *size)
{
	struct arena *arena = &lab->arena;
	struct generated generated = {0};
	struct message ignored;
	file_list files = {0};
	bool listed =
		lab->is_own
			? source_generate(source, lab->seed, GENERATE_ALL, &generated, &ignored)
			: partition_files_at(
				  arena, arena_printf(arena, "%s/%s", lab->folder, source->file),
				  &files, &ignored);
	EACH (file, generated.files)
		*VEC_PUSH(arena, &files) = file;
	if (listed)
		add_sizes(arena, files, size);
	generated_free(&generated);
}

/* Whether some of the table's partitions come to this size. */
static bool could_be(const struct data_size *size, int64_t bytes)
{
	for (unsigned choice = 1; choice < 1U << size->bytes.count; choice++) {
		int64_t gap = bytes;
		for (size_t i = 0; i < size->bytes.count; i++)
			gap -= choice >> i & 1 ? size->bytes.items[i] : 0;
		/* Other line ends don't make it other data. */
		if (llabs(gap) <= SLACK_BYTES || llabs(llabs(gap) - size->lines) <= SLACK_BYTES)
			return true;
	}
	return false;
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
		size->name = arena_printf(&lab->arena, "/%s]", file_name(source->file));
		size->lines = count_lines(source, &lab->sources[i]);
		size->measured = !lab->is_own || large || size->lines <= SMALL_TABLE_ROWS;
		if (size->measured)
			measure(lab, source, size);
	}
}

/* Several tables may have one name, in different folders, and then any of them will do. */
static bool is_other_data(const struct lab *lab, const char *location, int64_t bytes)
{
	bool named = false;
	for (size_t i = 0; i < lab->rubric->sources.count; i++) {
		const struct data_size *size = &lab->sizes[i];
		if (!ends_with(location, size->name))
			continue;
		if (!size->bytes.count || could_be(size, bytes))
			return false;
		named = true;
	}
	return named;
}

bool other_data_was_read(const struct lab *lab, struct run run)
{
	if (!run.chain || !lab->sizes)
		return false;
	EACH (node, run.chain->nodes) {
		const struct file_scan *scan = node->planned ? node->planned->scan : NULL;
		/* A scan of several paths logs only the size of them all. */
		if (node->input != INPUT_DATA || !scan || strstr(scan->location, ", "))
			continue;
		int64_t bytes = plan_measure(node->app, node->query->plan, node->planned,
		                             METRIC_SCANNED_BYTES)
		                        .max;
		if (bytes > 0 && is_other_data(lab, scan->location, bytes))
			return true;
	}
	return false;
}
