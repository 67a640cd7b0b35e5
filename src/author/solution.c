#include "author/solution.h"

#include <stdlib.h>

#include "base/json.h"
#include "evidence/script.h"
#include "rubric/query.h"
#include "submission/output.h"

#include "result/messages/author.def"

/* The value of one of a write's options, in any letter case; or NULL. */
static const char *write_option(struct arena *arena, const struct write *write, const char *name)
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
	                        .header = HEADER_IF_WORDS,
	                        .limit = INT64_MAX};
	parts->format = parts_format(&parts->files);
	/* As `to_csv` saves it under a name with no suffix. */
	if (parts->format == FORMAT_TEXT && files.entry->type == FILE_REGULAR)
		parts->format = FORMAT_CSV;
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

void solution_add_saved(struct arena *arena, struct solution *solution, const char *path,
                        struct execution maker)
{
	const struct query *query = maker.query;
	struct solved_output *output = VEC_PUSH(arena, &solution->outputs);
	*output = (struct solved_output){path,
	                                 maker.app,
	                                 query,
	                                 query ? query->write : maker.job->write,
	                                 query ? &query->settings : &maker.job->settings,
	                                 execution_start(maker)};
	read_table(arena, solution, output);
	if (!output->failure.wording && output->table.columns && !*output->table.names[0])
		output->failure = MESSAGE(DRAFT_PANDAS_INDEX, path);
	VEC_SORT(&solution->outputs, by_time);
}

static bool has_string_ending_in(const char *text, const char *name)
{
	for (const char *at = text; *name && (at = strstr(at, name)); at++)
		if (at > text && strchr("\"'/", at[-1]) && strchr("\"'/\\", at[strlen(name)]))
			return true;
	return false;
}

const struct script *solution_script_naming(const struct solution *solution, const char *name)
{
	/* Another script may read the output, so the one that is named after it is preferred. */
	const struct script *found = NULL;
	EACH (script, solution->scripts)
		if (has_string_ending_in(script->text, file_name(name)) &&
		    (!found || starts_with(file_name(script->path), file_name(name))))
			found = script;
	return found;
}

app_list solution_likely_apps(struct arena *arena, const struct solution *solution,
                              const char *path)
{
	const struct script *script = solution_script_naming(solution, path);
	app_list apps = {0};
	for (int named = 1; named >= 0; named--) {
		for (size_t i = solution->submission->apps.count; i-- > 0;) {
			const struct app *app = solution->submission->apps.items[i];
			if ((script && has_string_ending_in(script->text, app->name)) == named)
				*VEC_PUSH(arena, &apps) = app;
		}
	}
	return apps;
}

/* False unless the text is one JSON object. */
static bool add_answer(struct arena *arena, struct solution *solution, const char *path,
                       struct span text)
{
	cJSON *object = json_parse(text, &(size_t){0});
	bool is_object = cJSON_IsObject(object);
	if (is_object)
		*VEC_PUSH(arena, &solution->answers) = (struct solved_answer){path, text};
	cJSON_Delete(object);
	return is_object;
}

static void add_script(struct arena *arena, struct solution *solution, const struct file *file)
{
	const char *dot = strrchr(file_name(file->path), '.');
	struct span text;
	if (dot &&
	    (script_language(span_of(dot + 1)) != SCRIPT_NONE || strcmp(dot, ".ipynb") == 0) &&
	    file_read_text(arena, file, &text, &(struct message){0}))
		*VEC_PUSH(arena, &solution->scripts) =
			(struct script){file->path, arena_span(arena, text)};
}

/* The file's own path; or for a part, that of its folder, above any name=value folders. */
static const char *table_path(struct arena *arena, const char *path)
{
	const char *end = file_name(path);
	if (!starts_with(end, "part-") || end == path)
		return path;
	char *folder = arena_span(arena, span_between(path, end - 1));
	for (char *slash; (slash = strrchr(folder, '/')) && strchr(slash, '=');)
		*slash = '\0';
	return folder;
}

/* Notes a file outside the outputs as an answer or a table, if it is one. */
static void add_loose_file(struct arena *arena, struct solution *solution, const struct file *file)
{
	EACH (output, solution->outputs)
		if (starts_with(file->path, output->path) &&
		    strchr("/", file->path[strlen(output->path)]))
			return;
	const char *path = table_path(arena, file->path);
	struct span text;
	if (path == file->path && ends_with(path, ".json") &&
	    file_read_text(arena, file, &text, &(struct message){0}) &&
	    add_answer(arena, solution, path, text))
		return;
	bool is_table = strchr(file_name(file->path), '.')
	                        ? parts_format(&(file_list){&file, 1}) != FORMAT_TEXT
	                        : solution_script_naming(solution, path) != NULL;
	if (is_table && !strings_have_caseless(&solution->loose_tables, path))
		*VEC_PUSH(arena, &solution->loose_tables) = path;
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
	EACH (file, submission->tree->files)
		if (file->type == FILE_REGULAR)
			add_script(arena, &solution, file);
	EACH (file, submission->tree->files)
		if (file->type == FILE_REGULAR)
			add_loose_file(arena, &solution, file);
	return solution;
}
