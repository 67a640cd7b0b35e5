#include "author/draft.h"

#include <ctype.h>
#include <errno.h>

#include "author/solution.h"
#include "base/text.h"
#include "checks/document.h"
#include "checks/kinds.h"
#include "evidence/tables.h"
#include "grade/grade.h"
#include "spark/plan.h"
#include "submission/workspace.h"

#include "result/messages/author.def"

enum { COMMENT_WIDTH = 88, STEP_INDENT = 2, CHECK_INDENT = 6, KEY_INDENT = 8 };

struct drafter {
	struct arena arena;
	const struct draft_request *request;
	struct solution solution;
	const char *to_solution; /* its path from the rubric's folder */
	struct buffer out;       /* the part being written */
	strings ids, steps;      /* of each step: its id, and its YAML */
};

/* As a YAML scalar that also stands inside brackets or braces. */
static const char *quoted(struct drafter *drafter, const char *text)
{
	size_t plain = 0;
	while (isalnum((unsigned char)text[plain]) || (text[plain] && strchr("_-./", text[plain])))
		plain++;
	if (plain && !text[plain] && strcmp(text, "-") != 0)
		return text;
	struct buffer out = {0};
	for (; *text; text++)
		buffer_printf(&out,
		              iscntrl((unsigned char)*text) ? "\\x%02x"
		              : strchr("\"\\", *text)       ? "\\%c"
		                                            : "%c",
		              *text);
	const char *scalar = arena_printf(&drafter->arena, "\"%s\"", buffer_text(&out));
	buffer_free(&out);
	return scalar;
}

static const char *quoted_list(struct drafter *drafter, const char *const *items, size_t count)
{
	strings scalars = {0};
	for (size_t i = 0; i < count; i++)
		*VEC_PUSH(&drafter->arena, &scalars) = quoted(drafter, items[i]);
	return arena_printf(&drafter->arena, "[%s]", arena_join(&drafter->arena, &scalars, ", "));
}

static void comment_out(struct buffer *out, struct span lines, int indent)
{
	while (lines.size) {
		struct span line = span_cut(&lines, '\n');
		buffer_printf(out, "%*s# %.*s\n", indent, "", (int)line.size, line.data);
	}
}

static void comment(struct drafter *drafter, int indent, struct message message)
{
	struct buffer words = {0};
	struct buffer lines = {0};
	message_text(&words, &message, drafter->request->lang);
	text_wrap(&lines, buffer_span(&words), 0, COMMENT_WIDTH);
	comment_out(&drafter->out, buffer_span(&lines), indent);
	buffer_free(&words);
	buffer_free(&lines);
}

static const char *take_text(struct drafter *drafter)
{
	const char *text = arena_span(&drafter->arena, buffer_span(&drafter->out));
	buffer_free(&drafter->out);
	return text;
}

/* A name for the file at `path` that is not yet among `taken`, to which it is added. */
static const char *new_name(struct arena *arena, const char *path, strings *taken)
{
	const char *base = file_name(path);
	char *stem = arena_span(arena, (struct span){base, strcspn(base, ".")});
	for (char *at = stem; *at; at++)
		if (!isalnum((unsigned char)*at) && *at != '-')
			*at = '_';
	const char *name = *stem ? stem : "lab";
	for (int n = 2; query_has_name(taken, name); n++)
		name = arena_printf(arena, "%s_%d", stem, n);
	*VEC_PUSH(arena, taken) = name;
	return name;
}

static struct type of_any_width(struct arena *arena, struct type type)
{
	struct type *members = arena_array(arena, type.count, sizeof(*members));
	for (size_t i = 0; i < type.count; i++)
		members[i] = of_any_width(arena, type.members[i]);
	type.members = members;
	type.any_width = true;
	return type;
}

/* With `lenient`, widths and precisions are left open, and so are columns of no one type. */
static void put_types(struct drafter *drafter, int indent, const char *key,
                      const struct table *table, bool lenient)
{
	for (size_t i = 0; i < table->columns; i++) {
		struct type type =
			lenient ? of_any_width(&drafter->arena, table->types[i]) : table->types[i];
		bool known = type.kind != TYPE_UNKNOWN && type.kind != TYPE_JSON;
		const char *text = known ? type_text(&drafter->arena, &type) : "string";
		if (!known && lenient)
			continue;
		if (key)
			buffer_printf(&drafter->out, "%*s%s:\n", indent, "", key);
		key = NULL;
		buffer_printf(&drafter->out, "%*s  %s: %s\n", indent, "",
		              quoted(drafter, table->names[i]), quoted(drafter, text));
	}
}

static void put_source(struct drafter *drafter, const struct file *entry, strings *names)
{
	struct arena rows = {0};
	struct parts parts = {.path = entry->disk_path, .header = HEADER_FIRST, .limit = INT64_MAX};
	struct table table;
	struct message why = MESSAGE(DRAFT_NO_TABLE);
	bool read = partition_files_at(&rows, parts.path, &parts.files, &why) && parts.files.count;
	parts.format = read ? parts_format(&parts.files) : FORMAT_COUNT;
	bool is_text = parts.format == FORMAT_TEXT;
	if (is_text || (read && parts_table(&rows, &parts, &table, &why))) {
		buffer_printf(&drafter->out, "    %s:\n      file: %s\n      format: %s\n",
		              new_name(&drafter->arena, entry->path, names),
		              quoted(drafter, entry->path), table_format_keys[parts.format]);
		if (!is_text)
			put_types(drafter, CHECK_INDENT, "columns", &table, false);
	} else {
		comment(drafter, 2 * STEP_INDENT, MESSAGE(DRAFT_LEFT_OUT, entry->path));
		comment(drafter, 2 * STEP_INDENT, why);
	}
	arena_free(&rows);
}

static bool put_head(struct drafter *drafter, struct message *why)
{
	const struct draft_request *request = drafter->request;
	const char *name = new_name(&drafter->arena, request->output, &(strings){0});
	struct tree *data = tree_open_shallow(request->data, why);
	if (!data)
		return false;
	comment(drafter, 0, MESSAGE(DRAFT_HEAD, request->solution));
	buffer_printf(&drafter->out,
	              "format: %d\nname: %s\ntitle: %s\nworkspace: %s\ninclude: spark\n\n",
	              RUBRIC_FORMAT, name, name, quoted(drafter, drafter->solution.workspace));
	comment(drafter, 0, MESSAGE(DRAFT_DATA));
	buffer_printf(&drafter->out, "data:\n  folder: %s\n  tables:\n",
	              quoted(drafter, workspace_resolve(&drafter->arena, request->data)));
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

static void begin_step(struct drafter *drafter, const char *path)
{
	buffer_printf(&drafter->out, "  - id: %s\n    title: %s\n",
	              new_name(&drafter->arena, path, &drafter->ids), quoted(drafter, path));
}

/* Only those whose default is known: PySpark and notebooks set others by themselves. */
static void put_settings(struct drafter *drafter, const struct settings *settings)
{
	const char *head = "      - kind: settings\n        points: 2\n        values:\n";
	EACH (setting, settings->set) {
		const char *usual =
			settings_value(&(struct settings){settings->version}, setting->key);
		if (!starts_with(setting->key, "spark.sql.") || !usual ||
		    settings_same(setting->key, setting->value, usual))
			continue;
		buffer_printf(&drafter->out, "%s          %s: %s\n", head, setting->key,
		              quoted(drafter, setting->value));
		head = "";
	}
}

/* Gives a CSV with no header the names that the log has for its columns. */
static void put_logged_names(struct drafter *drafter, const struct solved_output *output,
                             struct table *table)
{
	struct arena *arena = &drafter->arena;
	const struct table *folders = &output->parts.folders;
	strings names = {0};
	for (struct span rest = span_of(output->write->columns); rest.size;) {
		const char *name = arena_span(arena, text_trim(span_cut(&rest, ',')));
		if (!query_has_name(&(strings){folders->names, folders->columns}, name))
			*VEC_PUSH(arena, &names) = name;
	}
	if (names.count != output->parts.own)
		return;
	buffer_printf(&drafter->out, ", columns: %s",
	              quoted_list(drafter, names.items, names.count));
	for (size_t i = 0; i < folders->columns; i++)
		*VEC_PUSH(arena, &names) = folders->names[i];
	table->names = names.items;
}

static void put_table(struct drafter *drafter, const struct solved_output *output)
{
	const struct parts *parts = &output->parts;
	struct buffer *out = &drafter->out;
	struct table table = output->table;
	const char *file =
		arena_printf(&drafter->arena, "%s/%s", drafter->to_solution, output->path);
	const char *separator = quoted(drafter, (char[]){parts->separator, '\0'});
	bool is_csv = parts->format == FORMAT_CSV;
	buffer_printf(out, "      - kind: table\n        points: 7\n        format: %s\n",
	              table_format_keys[parts->format]);
	if (is_csv && parts->separator != ',')
		buffer_printf(out, "        separator: %s\n",
		              arena_text(&drafter->arena, separator));
	buffer_printf(out, "        equals: {file: %s", quoted(drafter, file));
	if (is_csv)
		buffer_printf(out, ", separator: %s, header: %s", separator,
		              parts->named ? "true" : "false");
	if (is_csv && !parts->named)
		put_logged_names(drafter, output, &table);
	buffer_puts(out, "}\n");
	if (parts->format != FORMAT_TEXT)
		put_types(drafter, KEY_INDENT,
		          parts->format == FORMAT_PARQUET ? "types" : "compare_as", &table, true);
	if (parts->folders.columns)
		buffer_printf(out, "        # partition_by: %s\n",
		              quoted_list(drafter, parts->folders.names, parts->folders.columns));
	buffer_printf(out, "        # part_files: %zu\n        # ordered: true\n",
	              parts->files.count);
	if (is_csv)
		buffer_puts(out, "        # any_names: true\n");
}

static void suggest_method(struct drafter *drafter, const struct plan *plan)
{
	static const enum node_kind telling[] = {
		NODE_SHUFFLE_JOIN, NODE_BROADCAST_JOIN, NODE_PARTIAL_AGGREGATE,
		NODE_WINDOW,       NODE_UNION,          NODE_CACHE};
	strings rules = {0};
	for (size_t i = 0; i < COUNT_OF(telling); i++) {
		bool used = false;
		EACH (node, plan->nodes)
			used |= node->kind == telling[i];
		if (used)
			*VEC_PUSH(&drafter->arena, &rules) = arena_printf(
				&drafter->arena, "uses-operator: %s", node_kind_names[telling[i]]);
	}
	if (rules.count)
		buffer_printf(&drafter->out, "      # - {kind: method, points: 3, require: [%s]}\n",
		              arena_join(&drafter->arena, &rules, ", "));
}

static void add_output_step(struct drafter *drafter, const struct solved_output *output)
{
	begin_step(drafter, output->path);
	buffer_printf(&drafter->out,
	              "    app: %s\n    output: %s\n    checks:\n      - {kind: app, points: 1}\n",
	              quoted(drafter, output->app->name), quoted(drafter, output->path));
	put_settings(drafter, output->settings);
	if (output->query)
		suggest_method(drafter, output->query->plan);
	if (output->failure.wording)
		comment(drafter, CHECK_INDENT, output->failure);
	else
		put_table(drafter, output);
	*VEC_PUSH(&drafter->arena, &drafter->steps) = take_text(drafter);
}

/* Asks for the headings of the highest level that has several, as one alone is the report's title.
 */
static void add_report_step(struct drafter *drafter, const struct file *file)
{
	struct arena *arena = &drafter->arena;
	struct markdown markdown = markdown_read(arena, file);
	strings headings = {0};
	for (int level = 1; level <= 3 && headings.count < 2; level++) {
		strings own = {0};
		struct passage section;
		EACH (passage, markdown.passages)
			if (passage->heading.level == level &&
			    markdown_section(arena, &markdown, &passage->heading, &section) &&
			    section.has_content)
				*VEC_PUSH(arena, &own) = heading_source(arena, &passage->heading);
		headings = own.count ? own : headings;
	}
	if (!headings.count)
		return;
	const char *path = quoted(drafter, file->path);
	begin_step(drafter, file->path);
	buffer_printf(
		&drafter->out,
		"    checks:\n      - kind: sections\n        points: 4\n        file: %s\n        headings: %s\n"
		"      # - {kind: manual, points: 6, show: %s}\n",
		path, quoted_list(drafter, headings.items, headings.count), path);
	*VEC_PUSH(arena, &drafter->steps) = take_text(drafter);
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

/* Grades the solution by the draft, and writes its steps, commenting out those that fail. */
static bool put_tried_steps(struct drafter *drafter, const char *head, struct buffer *report,
                            struct message *why)
{
	const struct draft_request *request = drafter->request;
	const char *all = arena_printf(&drafter->arena, "%s%s", head,
	                               arena_join(&drafter->arena, &drafter->steps, ""));
	struct file file = file_in_memory(request->output, span_of(all));
	struct rubric *rubric = rubric_load(&file, kinds, evidence_tables, why);
	struct lab *lab = rubric ? lab_open(rubric, request->data, why) : NULL;
	struct evidence *evidence =
		lab ? evidence_gather(rubric, drafter->solution.submission) : NULL;
	struct result *result = evidence ? grade(lab, evidence, why) : NULL;
	for (size_t i = 0; result && i < result->steps.count; i++) {
		const struct finding *cause = result_cause(&result->steps.items[i]);
		buffer_puts(&drafter->out, i ? "\n" : "");
		if (!cause) {
			buffer_puts(&drafter->out, drafter->steps.items[i]);
			continue;
		}
		struct message left_out = MESSAGE(DRAFT_STEP_FAILS, drafter->ids.items[i]);
		comment(drafter, 0, left_out);
		comment_out(&drafter->out, span_of(drafter->steps.items[i]), 0);
		message_line(report, request->lang, left_out);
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
	if (!drafter->solution.outputs.count)
		return FAIL(why, DRAFT_NO_OUTPUTS, drafter->request->solution);
	drafter->to_solution =
		relative_path(arena, arena_printf(arena, "%s/", folder), submission->place);
	if (!put_head(drafter, why))
		return false;
	const char *head = take_text(drafter);
	EACH (solved, drafter->solution.outputs)
		add_output_step(drafter, solved);
	EACH (file, submission->tree->files)
		if (file->type == FILE_REGULAR && ends_with(file->path, ".md") &&
		    !strchr(file->path, '/') && strcasecmp(file->path, "README.md") != 0)
			add_report_step(drafter, file);
	if (!put_tried_steps(drafter, head, report, why))
		return false;
	buffer_printf(text, "%s%s", head, take_text(drafter));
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
