#include "author/draft.h"

#include <errno.h>
#include <unistd.h>

#include "author/drafter.h"
#include "base/limits.h"
#include "checks/kinds.h"
#include "evidence/tables.h"
#include "grade/grade.h"
#include "submission/workspace.h"
#include "table/infer.h"

#include "result/messages/author.def"

enum { MANY_CELLS = 1000000 };

/* A sink that learns the types of a table's columns, and keeps no row. */
struct typing {
	struct inference *columns;
	struct table table; /* with no cells */
};

static bool infer_row(void *context, const struct value *row, struct message *why)
{
	(void)why;
	struct typing *typing = context;
	for (size_t i = 0; i < typing->table.columns; i++)
		inference_add(&typing->columns[i], &row[i]);
	typing->table.rows++;
	return true;
}

/* Gives the table its names, types and number of rows. */
static bool infer_types(struct arena *arena, struct parts *parts, struct table *table,
                        struct message *why)
{
	if (!parts_open(arena, parts, why))
		return false;
	size_t count = parts->names.count;
	struct type *types = arena_array(arena, count, sizeof(*types));
	struct typing typing = {arena_array(arena, count, sizeof(*typing.columns)),
	                        {parts->names.items, count, .types = types}};
	for (size_t i = 0; i < count; i++)
		typing.columns[i] =
			(struct inference){&parts->types[i], parts->types[i].kind != TYPE_JSON};
	for (size_t file = 0; file < parts->files.count; file++)
		if (!parts_rows(parts, file, &(struct row_sink){NULL, infer_row, &typing}, why))
			return false;
	for (size_t i = 0; i < count; i++)
		types[i] = inference_type(&typing.columns[i]);
	*table = typing.table;
	if (!table->rows)
		return FAIL(why, DRAFT_NO_TABLE);
	return table->rows * count <= LIMIT_OUTPUT_CELLS ||
	       FAIL(why, DRAFT_NEEDS_ROLLUP, GROUPED((int64_t)table->rows));
}

static void put_source(struct drafter *drafter, const struct file *entry, strings *names)
{
	struct arena *arena = &drafter->arena;
	struct parts parts = {.path = entry->disk_path, .header = HEADER_FIRST, .limit = INT64_MAX};
	struct table table = {0};
	struct message why = MESSAGE(DRAFT_NO_TABLE);
	bool read = partition_files_at(arena, parts.path, &parts.files, &why) && parts.files.count;
	parts.format = read ? parts_format(&parts.files) : FORMAT_COUNT;
	if (!read || !(parts.format == FORMAT_TEXT || infer_types(arena, &parts, &table, &why))) {
		drafter_comment(drafter, 2 * STEP_INDENT, MESSAGE(DRAFT_LEFT_OUT, entry->path));
		drafter_comment(drafter, 2 * STEP_INDENT, why);
		return;
	}
	if (table.rows * table.columns > MANY_CELLS)
		drafter_comment(drafter, 2 * STEP_INDENT,
		                MESSAGE(DRAFT_LARGE_TABLE, GROUPED((int64_t)table.rows)));
	buffer_printf(&drafter->out, "    %s:\n      file: %s\n      format: %s\n",
	              drafter_name(drafter, entry->path, names),
	              drafter_quote(drafter, entry->path), table_format_keys[parts.format]);
	drafter_types(drafter, CHECK_INDENT, "columns", &table, false);
}

static bool put_head(struct drafter *drafter, struct message *why)
{
	const struct draft_request *request = drafter->request;
	const char *name = drafter_name(drafter, request->output, &(strings){0});
	struct tree *data = tree_open_shallow(request->data, why);
	if (!data)
		return false;
	drafter_comment(drafter, 0, MESSAGE(DRAFT_HEAD, request->solution));
	buffer_printf(
		&drafter->out, "format: %d\nname: %s\ntitle: %s\nworkspace: %s\ninclude: spark\n\n",
		RUBRIC_FORMAT, name, name, drafter_quote(drafter, drafter->solution.workspace));
	drafter_comment(drafter, 0, MESSAGE(DRAFT_DATA));
	buffer_printf(&drafter->out, "data:\n  folder: %s\n  tables:\n",
	              drafter_quote(drafter, workspace_resolve(&drafter->arena, request->data)));
	/* Data must not hide the built-in tables that rules are most often about. */
	strings names = {0};
	*VEC_PUSH(&drafter->arena, &names) = "found";
	for (const struct builtin_table *const *table = evidence_tables; *table; table++)
		*VEC_PUSH(&drafter->arena, &names) = (*table)->name;
	size_t reserved = names.count;
	EACH (entry, data->files)
		if (entry->type != FILE_REFUSED && *entry->path != '_')
			put_source(drafter, entry, &names);
	tree_free(data);
	buffer_puts(&drafter->out, "\nsteps:\n");
	return names.count > reserved || FAIL(why, DRAFT_NO_DATA, request->data);
}

/* Both paths are absolute and resolved, and the first ends with a slash. */
static const char *relative_path(struct arena *arena, const char *from, const char *to)
{
	struct buffer path = {0};
	const char *end = arena_printf(arena, "%s/", to);
	size_t shared = 0;
	for (size_t i = 0; from[i] && from[i] == end[i]; i++)
		shared = from[i] == '/' ? i + 1 : shared;
	if (shared <= 1)
		return to;
	for (const char *at = from + shared; *at; at++)
		buffer_puts(&path, *at == '/' ? "../" : "");
	buffer_puts(&path, end + shared);
	const char *text =
		path.size ? arena_span(arena, (struct span){path.data, path.size - 1}) : ".";
	buffer_free(&path);
	return text;
}

static struct rubric *load(struct drafter *drafter, const char *head, const char *steps,
                           struct message *why)
{
	const char *text = arena_printf(&drafter->arena, "%s%s", head, steps);
	struct file file = file_in_memory(drafter->request->output, span_of(text));
	return rubric_load(&file, kinds, evidence_tables, why);
}

/* Adds one of the loose tables as an output, if this app may have made it. */
static bool try_maker(struct drafter *drafter, const char *head, const char *path,
                      const struct app *app)
{
	const char *step = arena_printf(
		&drafter->arena,
		"  - {id: a, title: a, app: %s, output: %s, checks: [{kind: app, points: 1}]}\n",
		drafter_quote(drafter, app->name), drafter_quote(drafter, path));
	struct rubric *rubric = load(drafter, head, step, &(struct message){0});
	if (!rubric)
		return false;
	struct evidence *evidence = evidence_gather(rubric, drafter->solution.submission);
	struct run run = evidence_origin(evidence, rubric->outputs.items)->run;
	if (run.app)
		solution_add_saved(&drafter->arena, &drafter->solution, path,
		                   (struct execution){run.app, run.query, run.job});
	evidence_free(evidence);
	rubric_free(rubric);
	return run.app != NULL;
}

/* Whether the data has the end of this path, as when the solution holds it, or a copy of it. */
static bool is_data(struct drafter *drafter, const char *path)
{
	for (struct span rest = span_of(path); rest.size; span_cut(&rest, '/'))
		if (access(arena_printf(&drafter->arena, "%s/%s", drafter->request->data,
		                        rest.data),
		           F_OK) == 0)
			return true;
	return false;
}

/* Finds the tables that pandas saved, or that were moved, the way that grading will. */
static void find_saved_tables(struct drafter *drafter, const char *head)
{
	const struct solution *solution = &drafter->solution;
	EACH (path, solution->loose_tables) {
		if (is_data(drafter, *path))
			continue;
		app_list apps = solution_likely_apps(&drafter->arena, solution, *path);
		EACH (app, apps)
			if (try_maker(drafter, head, *path, *app))
				break;
	}
}

/* No step of a draft reads the data, so its tables are left empty. */
static struct lab *open_without_data(const struct rubric *rubric, struct message *why)
{
	struct lab *lab = lab_new(rubric);
	bool fine = true;
	for (size_t i = 0; fine && i < rubric->sources.count; i++) {
		const strings *columns = &rubric->sources.items[i].columns;
		fine = lab_add_source(
			lab, i, &(struct source_contents){{columns->items, columns->count}}, why);
	}
	if (fine && lab_solve(lab, why))
		return lab;
	lab_free(lab);
	return NULL;
}

/* Grades the solution by the draft, and writes its steps, commenting out those that fail. */
static bool put_tried_steps(struct drafter *drafter, const char *head, struct buffer *report,
                            struct message *why)
{
	const struct draft_request *request = drafter->request;
	EACH (step, drafter->steps)
		buffer_puts(&drafter->out, step->yaml);
	struct rubric *rubric = load(drafter, head, drafter_take(drafter), why);
	struct lab *lab = rubric ? open_without_data(rubric, why) : NULL;
	struct evidence *evidence =
		lab ? evidence_gather(rubric, drafter->solution.submission) : NULL;
	struct result *result = evidence ? grade(lab, evidence, why) : NULL;
	for (size_t i = 0; result && i < result->steps.count; i++) {
		const struct draft_step *step = &drafter->steps.items[i];
		const struct finding *cause = result_cause(&result->steps.items[i]);
		struct message unused = cause ? MESSAGE(DRAFT_STEP_FAILS, step->id) : step->unused;
		buffer_puts(&drafter->out, i ? "\n" : "");
		if (!unused.wording) {
			buffer_puts(&drafter->out, step->yaml);
			if (step->remark.wording)
				message_line(report, request->lang, step->remark);
			continue;
		}
		drafter_comment(drafter, 0, unused);
		drafter_comment_out(drafter, 0, span_of(step->yaml));
		message_line(report, request->lang, unused);
		if (cause)
			message_line(report, request->lang, cause->message);
	}
	bool graded = result != NULL;
	result_free(result);
	evidence_free(evidence);
	lab_free(lab);
	rubric_free(rubric);
	return graded;
}

static bool draft(struct drafter *drafter, const struct submission *submission, struct buffer *text,
                  struct buffer *report, struct message *why)
{
	struct arena *arena = &drafter->arena;
	const char *output = drafter->request->output;
	const char *folder = workspace_resolve(
		arena, arena_printf(arena, "%.*s.", (int)(file_name(output) - output), output));
	if (!folder)
		return message_fail(why, file_error(output, ENOENT));
	if (!submission->place)
		return FAIL(why, DRAFT_NOT_A_FOLDER, drafter->request->solution);
	drafter->solution = solution_find(arena, submission);
	if (!drafter->solution.outputs.count && !drafter->solution.loose_tables.count)
		return FAIL(why, DRAFT_NO_OUTPUTS, drafter->request->solution);
	drafter->to_solution =
		relative_path(arena, arena_printf(arena, "%s/", folder), submission->place);
	if (!put_head(drafter, why))
		return false;
	const char *head = drafter_take(drafter);
	find_saved_tables(drafter, head);
	if (!drafter->solution.outputs.count)
		return FAIL(why, DRAFT_NO_OUTPUTS, drafter->request->solution);
	drafter_add_steps(drafter);
	if (!put_tried_steps(drafter, head, report, why))
		return false;
	buffer_printf(text, "%s%s", head, drafter_take(drafter));
	return true;
}

bool draft_write(const struct draft_request *request, struct buffer *text, struct buffer *report,
                 struct message *why)
{
	struct drafter drafter = {.request = request};
	struct submission *submission = submission_open(&(struct rubric){.workspace = ""},
	                                                request->solution, request->events, why);
	if (submission)
		submission_read_logs(submission, NULL);
	bool drafted = submission && draft(&drafter, submission, text, report, why);
	submission_free(submission);
	buffer_free(&drafter.out);
	arena_free(&drafter.arena);
	return drafted;
}
