#include "author/solution.h"

#include <stdlib.h>

#include "submission/output.h"

const char *write_option(struct arena *arena, const struct write *write, const char *name)
{
	const char *options = arena_printf(arena, ", %s, ", write->options ? write->options : "");
	const char *key = arena_printf(arena, ", %s=", name);
	const char *found = strcasestr(options, key);
	if (!found)
		return NULL;
	found += strlen(key);
	return arena_span(arena, span_between(found, strstr(found, ", ")));
}

static struct solved_output *listed(const struct solution *solution, const char *path)
{
	EACH (output, solution->outputs)
		if (strcmp(output->path, path) == 0)
			return output;
	return NULL;
}

/* The solution may have moved, so the output is the longest end of the path that it has. */
static void add_query(struct arena *arena, struct solution *solution, const struct app *app,
                      const struct query *query)
{
	const char *logged = query->write->path;
	const char *slash = strchr(logged, '/');
	while (slash && !output_find(arena, solution->submission, slash + 1).parts.count)
		slash = strchr(slash + 1, '/');
	if (!slash)
		return;
	struct solved_output *output = listed(solution, slash + 1);
	if (output && output->written > query->ended)
		return;
	output = output ? output : VEC_PUSH(arena, &solution->outputs);
	*output = (struct solved_output){slash + 1,        app,         query, query->write,
	                                 &query->settings, query->ended};
	solution->workspace = arena_span(arena, span_between(logged, slash));
}

static void read_table(struct arena *arena, const struct solution *solution,
                       struct solved_output *output)
{
	struct output files = output_find(arena, solution->submission, output->path);
	struct parts *parts = &output->parts;
	*parts = (struct parts){.path = files.entry->path,
	                        .files = {files.parts.items, files.parts.count},
	                        .header = HEADER_NONE,
	                        .limit = INT64_MAX};
	parts->format = parts_format(&parts->files);
	if (parts->format == FORMAT_CSV && output->write) {
		const char *header = write_option(arena, output->write, "header");
		const char *separator = write_option(arena, output->write, "sep");
		separator = separator ? separator : write_option(arena, output->write, "delimiter");
		parts->header =
			header && strcasecmp(header, "true") == 0 ? HEADER_FIRST : HEADER_NONE;
		parts->separator = *(separator ? separator : ",");
	}
	if (parts_table(arena, parts, &output->table, &output->failure))
		output->failure.wording = NULL;
}

/* The log has no path for a saved RDD, so it is the newest with as many files and lines. */
static void add_saved_rdd(struct arena *arena, struct solution *solution, const char *path)
{
	struct solved_output output = {path};
	read_table(arena, solution, &output);
	EACH (app, solution->submission->apps) {
		EACH (job, (*app)->jobs) {
			const struct write *write = job->write;
			if (!write || write->files != (int64_t)output.parts.files.count ||
			    write->rows != (int64_t)output.table.rows)
				continue;
			output.app = *app;
			output.write = write;
			output.settings = &job->settings;
			output.written = job->ended;
		}
	}
	if (output.app)
		*VEC_PUSH(arena, &solution->outputs) = output;
}

static int by_time(const void *left, const void *right)
{
	const struct solved_output *a = left;
	const struct solved_output *b = right;
	return a->written != b->written ? ORDER(a->written, b->written) : strcmp(a->path, b->path);
}

struct solution solution_find(struct arena *arena, const struct submission *submission)
{
	struct solution solution = {submission, submission->place};
	EACH (app, submission->apps)
		EACH (query, (*app)->queries)
			if (query->write && query->state == QUERY_SUCCEEDED)
				add_query(arena, &solution, *app, query);
	EACH (output, solution.outputs)
		read_table(arena, &solution, output);
	EACH (file, submission->tree->files) {
		const char *name = file_name(file->path);
		if (name == file->path || !starts_with(name, "part-00000") ||
		    name[strlen("part-00000")] == '-')
			continue;
		const char *folder = arena_span(arena, span_between(file->path, name - 1));
		if (!listed(&solution, folder))
			add_saved_rdd(arena, &solution, folder);
	}
	VEC_SORT(&solution.outputs, by_time);
	return solution;
}
