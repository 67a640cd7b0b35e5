/* The steps of a draft: one for each of the solution's outputs, JSON answers and reports. */
#include "author/drafter.h"
#include "base/text.h"
#include "checks/document.h"
#include "rubric/query.h"
#include "spark/plan.h"

#include "result/messages/author.def"

static const char *quoted_list(struct drafter *drafter, const char *const *items, size_t count)
{
	strings scalars = {0};
	for (size_t i = 0; i < count; i++)
		*VEC_PUSH(&drafter->arena, &scalars) = drafter_quote(drafter, items[i]);
	return arena_printf(&drafter->arena, "[%s]", arena_join(&drafter->arena, &scalars, ", "));
}

void drafter_begin_step(struct drafter *drafter, const char *path)
{
	buffer_printf(&drafter->out, "  - id: %s\n    title: %s\n",
	              drafter_name(drafter, path, &drafter->ids), drafter_quote(drafter, path));
}

struct draft_step *drafter_end_step(struct drafter *drafter)
{
	struct draft_step *step = VEC_PUSH(&drafter->arena, &drafter->steps);
	step->id = drafter->ids.items[drafter->ids.count - 1];
	step->yaml = drafter_take(drafter);
	return step;
}

static bool is_streamed(const struct solved_output *output)
{
	return output->write && output->write->kind == WRITE_STREAM;
}

/* Whether Spark and notebooks set it by themselves, or it is about the machine and not the work. */
static bool is_incidental(const char *key)
{
	static const char *const prefixes[] = {
		"app.",
		"driver.",
		"eventLog.",
		"executor.",
		"hadoop.",
		"home",
		"jars",
		"local.",
		"log.",
		"master",
		"pyspark.",
		"rdd.compress",
		"repl.",
		"scheduler.mode",
		"serializer.objectStreamReset",
		"sql.artifact.",
		"sql.catalogImplementation",
		"sql.streaming.checkpointLocation",
		"sql.warehouse.",
		"submit.",
		"ui.",
	};
	if (!starts_with(key, "spark."))
		return true;
	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (starts_with(key + strlen("spark."), prefixes[i]))
			return true;
	return false;
}

enum choice { NOT_CHOSEN, PERHAPS_CHOSEN, CHOSEN };

/* One whose default we don't know, and that the app began with, may be the cluster's own. */
static enum choice choice_of(const struct solution *solution, const struct solved_output *output,
                             const struct setting *setting)
{
	const char *key = setting->key;
	/* A stream turns AQE off, and sets keys of its own. */
	if (is_incidental(key) ||
	    (is_streamed(output) && strcmp(key, "spark.sql.adaptive.enabled") == 0))
		return NOT_CHOSEN;
	const char *usual = settings_value(&(struct settings){output->settings->version}, key);
	if (usual)
		return settings_same(key, setting->value, usual) ? NOT_CHOSEN : CHOSEN;
	EACH (script, solution->scripts)
		if (strstr(script->text, key))
			return CHOSEN;
	const char *at_start = settings_explicit(&output->app->settings, key);
	if (at_start && strcmp(at_start, setting->value) == 0)
		return PERHAPS_CHOSEN;
	return is_streamed(output) ? NOT_CHOSEN : CHOSEN;
}

/* Those that were only perhaps chosen are comments, and so is the check if it has no others. */
static void put_settings(struct drafter *drafter, const struct solved_output *output)
{
	static const char *const heads[] = {
		[CHOSEN] = "      - kind: settings\n        points: 2\n        values:\n",
		[PERHAPS_CHOSEN] =
			"      # - kind: settings\n      #   points: 2\n      #   values:\n",
	};
	const char *margin = NULL;
	for (enum choice choice = CHOSEN; choice >= PERHAPS_CHOSEN; choice--) {
		EACH (setting, output->settings->set) {
			if (choice_of(&drafter->solution, output, setting) != choice)
				continue;
			buffer_puts(&drafter->out, margin ? "" : heads[choice]);
			margin = choice == CHOSEN ? "          " : "      #     ";
			buffer_printf(&drafter->out, "%s%s: %s\n", margin,
			              drafter_quote(drafter, setting->key),
			              drafter_quote(drafter, setting->value));
		}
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
		if (!strings_have_caseless(&(strings){folders->names, folders->columns}, name))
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

/* Right work may sum fractions, or collect a list, in another order than the solution did. */
static void suggest_leeway(struct drafter *drafter, const struct table *table)
{
	strings arrays = {0};
	bool has_fractions = false;
	for (size_t i = 0; i < table->columns; i++) {
		has_fractions |=
			table->types[i].kind == TYPE_DOUBLE || table->types[i].kind == TYPE_FLOAT;
		if (table->types[i].kind == TYPE_ARRAY)
			*VEC_PUSH(&drafter->arena, &arrays) = table->names[i];
	}
	if (has_fractions)
		buffer_puts(&drafter->out, "        # tolerance: 0.005\n");
	if (arrays.count)
		buffer_printf(&drafter->out, "        # any_order: %s\n",
		              quoted_list(drafter, arrays.items, arrays.count));
}

static void put_table(struct drafter *drafter, const struct solved_output *output)
{
	const struct parts *parts = &output->parts;
	struct buffer *out = &drafter->out;
	struct table table = output->table;
	const char *file =
		arena_printf(&drafter->arena, "%s/%s", drafter->to_solution, output->path);
	const char *separator = drafter_quote(drafter, (char[]){parts->separator, '\0'});
	bool is_csv = parts->format == FORMAT_CSV;
	buffer_printf(out, "      - kind: table\n        points: 7\n        format: %s\n",
	              table_format_keys[parts->format]);
	bool logged_csv = is_csv && output->write; /* or else its form is found as for any output */
	if (logged_csv && parts->separator != ',')
		buffer_printf(out, "        separator: %s\n",
		              arena_text(&drafter->arena, separator));
	buffer_printf(out, "        equals: {file: %s", drafter_quote(drafter, file));
	if (is_csv && !logged_csv && !ends_with(file, ".csv"))
		buffer_puts(out, ", format: csv");
	if (logged_csv)
		buffer_printf(out, ", separator: %s, header: %s", separator,
		              parts->named ? "true" : "false");
	if (logged_csv && !parts->named)
		put_logged_names(drafter, output, &table);
	buffer_puts(out, "}\n");
	if (parts->format != FORMAT_TEXT)
		drafter_types(drafter, KEY_INDENT,
		              parts->format == FORMAT_PARQUET ? "types" : "compare_as", &table,
		              true);
	suggest_leeway(drafter, &table);
	if (parts->folders.columns)
		buffer_printf(out, "        # partition_by: %s\n",
		              quoted_list(drafter, parts->folders.names, parts->folders.columns));
	if (output->write && !is_streamed(output))
		buffer_printf(out, "        # part_files: %zu\n", parts->files.count);
	if (!is_streamed(output))
		buffer_puts(out, "        # ordered: true\n");
	if (is_csv)
		buffer_puts(out, "        # any_names: true\n");
}

static void suggest_method(struct drafter *drafter, const struct solved_output *output)
{
	static const enum node_kind telling[] = {
		NODE_SHUFFLE_JOIN, NODE_BROADCAST_JOIN, NODE_PARTIAL_AGGREGATE,
		NODE_WINDOW,       NODE_UNION,          NODE_CACHE};
	strings rules = {0};
	if (is_streamed(output))
		*VEC_PUSH(&drafter->arena, &rules) = "streamed";
	if (output->write && output->write->kind == WRITE_RDD)
		*VEC_PUSH(&drafter->arena, &rules) = "saved-from-rdd";
	for (size_t i = 0; output->query && i < COUNT_OF(telling); i++) {
		bool used = false;
		EACH (node, output->query->plan->nodes)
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
	const struct script *script = solution_script_naming(&drafter->solution, output->path);
	drafter_begin_step(drafter, output->path);
	buffer_printf(&drafter->out, "    app: %s\n    output: %s\n    checks:\n",
	              drafter_quote(drafter, output->app->name),
	              drafter_quote(drafter, output->path));
	if (script)
		buffer_printf(&drafter->out, "      # - {kind: files, points: 1, paths: %s}\n",
		              drafter_quote(drafter, script->path));
	buffer_puts(&drafter->out, "      - {kind: app, points: 1}\n");
	put_settings(drafter, output);
	suggest_method(drafter, output);
	if (!output->failure.wording)
		put_table(drafter, output);
	drafter_end_step(drafter)->unused = output->failure;
}

/* Asks for the headings of the highest level that has several. One alone is the report's title. */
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
	const char *path = drafter_quote(drafter, file->path);
	drafter_begin_step(drafter, file->path);
	buffer_printf(
		&drafter->out,
		"    checks:\n      - kind: sections\n        points: 4\n        file: %s\n        headings: %s\n"
		"      # - {kind: manual, points: 6, show: %s}\n",
		path, quoted_list(drafter, headings.items, headings.count), path);
	drafter_end_step(drafter);
}

void drafter_add_steps(struct drafter *drafter)
{
	EACH (output, drafter->solution.outputs)
		add_output_step(drafter, output);
	EACH (answer, drafter->solution.answers)
		drafter_add_answer_step(drafter, answer);
	EACH (file, drafter->solution.submission->tree->files)
		if (file->type == FILE_REGULAR && ends_with(file->path, ".md") &&
		    !strchr(file->path, '/') && strcasecmp(file->path, "README.md") != 0)
			add_report_step(drafter, file);
}
