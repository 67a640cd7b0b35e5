#include "evidence/inputs.h"

#include "base/limits.h"

static bool has_execution(const executions *list, struct execution execution)
{
	EACH (listed, *list)
		if (listed->query == execution.query && listed->job == execution.job)
			return true;
	return false;
}

/* Whether the path has these whole names in it, as /a/out/counts/part-0 has out/counts. */
static bool passes_through(const char *path, const char *names)
{
	size_t size = strlen(names);
	for (const char *at = path; size && (at = strstr(at, names)); at++)
		if ((at == path || at[-1] == '/') && (!at[size] || at[size] == '/'))
			return true;
	return false;
}

static const struct source *source_at(const struct rubric *rubric, const char *path)
{
	EACH (source, rubric->sources)
		if (passes_through(path, source->file))
			return source;
	return NULL;
}

static const struct target *output_at(const struct rubric *rubric, const char *path)
{
	EACH (target, rubric->outputs)
		if (passes_through(path, target->path))
			return target;
	return NULL;
}

/* One scan's search. */
struct search {
	struct tracer *tracer;
	const struct step *step;
	const struct file_read *read;
	struct chain_node *leaf;
	size_t earlier; /* how many writes had ended when it began */
	executions writers;
	int64_t bytes; /* that they wrote */
};

static void take_write(struct search *search, const struct logged_write *write, int64_t files)
{
	const struct target *target = write_target(write);
	if (target && target->step != search->step) {
		search->leaf->input = INPUT_OUTPUT;
		search->leaf->output = target;
		return;
	}
	executions writers =
		writes_appended(search->tracer->arena, &search->tracer->writes, write, files);
	EACH (writer, writers) {
		if (has_execution(&search->writers, *writer))
			continue;
		*VEC_PUSH(search->tracer->arena, &search->writers) = *writer;
		if (writer->query)
			search->bytes = count_sum(search->bytes, writer->query->write->bytes);
	}
}

/* The newest write to the path, or to a folder above it: a scan may name a partition or a part. */
static const struct logged_write *write_at(const struct search *search, const char *path)
{
	for (size_t i = search->earlier; i-- > 0;) {
		const struct logged_write *write = &search->tracer->writes.items[i];
		const char *written = write->write->path;
		if (write->done && *written &&
		    (strcmp(path, written) == 0 || span_is_below(span_of(path), span_of(written))))
			return write;
	}
	return NULL;
}

/* The newest write to each folder below the path, as to staged/part=hot and staged/part=rest. */
static bool take_writes_below(struct search *search, const char *path)
{
	size_t before = search->writers.count;
	for (size_t i = search->earlier; i-- > 0 && search->writers.count < LIMIT_APPENDS;) {
		const struct logged_write *write = &search->tracer->writes.items[i];
		if (span_is_below(span_of(write->write->path), span_of(path)) &&
		    write_at(search, write->write->path) == write)
			take_write(search, write, INT64_MAX);
	}
	return search->writers.count > before;
}

/*
 * Whether the scan found other files in the folder than the write left there, as when pandas has
 * written over them. Line ends may have changed.
 */
static bool was_replaced(const struct file_read *read, const char *path, const struct write *write)
{
	bool comparable = read->paths.count == 1 && read->bytes != NOT_LOGGED && write->counted &&
	                  write->kind == WRITE_BATCH && strcmp(path, write->path) == 0 &&
	                  strcmp(write->mode, "Append") != 0 && !*write->partition_columns;
	int64_t line_ends = read->files == write->files ? count_sum(write->rows, write->files) : 0;
	return comparable && (read->bytes > count_sum(write->bytes, line_ends) ||
	                      write->bytes > count_sum(read->bytes, line_ends));
}

/* Whether the path says what was read. */
static bool take_path(struct search *search, const char *path)
{
	const struct rubric *rubric = search->tracer->rubric;
	struct chain_node *leaf = search->leaf;
	bool in_data = rubric->data_folder && *rubric->data_folder == '/' &&
	               span_is_below(span_of(path), span_of(rubric->data_folder));
	const struct target *output = in_data ? NULL : output_at(rubric, path);
	const struct logged_write *write = in_data ? NULL : write_at(search, path);
	if (write && was_replaced(search->read, path, write->write))
		write = NULL;
	const struct source *source = source_at(rubric, path);
	if (output && output->step != search->step) {
		leaf->input = INPUT_OUTPUT;
		leaf->output = output;
	} else if (write) {
		take_write(search, write,
		           search->read->files > 0 ? search->read->files : INT64_MAX);
	} else if (in_data || (source && !output)) {
		leaf->input = INPUT_DATA;
		leaf->source = source;
	} else {
		return take_writes_below(search, path);
	}
	return true;
}

/* Most scans log their bytes. An RDD's has only its records, and perhaps its format. */
static bool figures_agree(const struct search *search, const struct write *write)
{
	const struct file_read *read = search->read;
	if (read->bytes != NOT_LOGGED && write->kind == WRITE_BATCH)
		return write->bytes == read->bytes - search->bytes;
	bool other_format = read->scope && starts_with(read->scope, "Scan ") &&
	                    !strcasestr(read->scope, write->format);
	return write->rows == read->rows && !other_format;
}

/* The files were renamed since, or the log lacks their path. So the figures must agree. */
static void take_by_figures(struct search *search)
{
	for (size_t i = search->earlier; i-- > 0;) {
		const struct logged_write *write = &search->tracer->writes.items[i];
		if (write->done && write->write->rows > 0 && figures_agree(search, write->write) &&
		    !has_execution(&search->writers, write->execution)) {
			take_write(search, write, 1);
			return;
		}
	}
}

executions inputs_find(struct tracer *tracer, const struct step *step, const struct file_read *read,
                       struct chain_node *leaf)
{
	struct search search = {tracer, step, read, leaf, tracer->writes.count};
	while (search.earlier && tracer->writes.items[search.earlier - 1].ended > read->time)
		search.earlier--;
	bool all_named = read->paths.count && !read->abridged, all_told = all_named;
	EACH (path, read->paths)
		all_told &= take_path(&search, *path);
	if (!leaf->input && !all_told)
		take_by_figures(&search);
	if (!leaf->input && !search.writers.count)
		leaf->input = all_named && tracer->rubric->sources.count ? INPUT_FILE : INPUT_DATA;
	return search.writers;
}
