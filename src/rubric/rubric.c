#include "rubric/rubric.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/text.h"
#include "rubric/field.h"
#include "sql/sql.h"

#include "result/messages/rubric.def"

static bool read_kind(struct loader *loader, const struct yaml *node, void *target)
{
	strings names = {0};
	size_t index = 0;
	for (const struct kind *const *kind = loader->kinds; *kind; kind++)
		*VEC_PUSH(loader->arena, &names) = (*kind)->name;
	if (!read_choice(loader, node, &names, &index))
		return false;
	const struct kind *kind = loader->kinds[index];
	*(struct check *)target =
		(struct check){kind, kind->name, kind->title->text,
	                       .parameters = arena_array(loader->arena, 1, kind->size)};
	return true;
}

static const struct target *find_target(const struct rubric *rubric, const char *path)
{
	EACH (target, rubric->outputs)
		if (strcmp(target->path, path) == 0)
			return target;
	return NULL;
}

/* Adds the `output` of a step or a check to the rubric's, unless it is there already. */
static bool list_output(struct loader *loader, const struct yaml *map)
{
	struct rubric *rubric = loader->rubric;
	const struct yaml *node = map->type == YAML_MAP ? yaml_find(map, "output") : NULL;
	struct target target = {rubric->outputs.count, .step = loader->step};
	if (!node)
		return true;
	if (!read_path(loader, node, &target.path))
		return false;
	if (find_target(rubric, target.path))
		return true;
	*VEC_PUSH(loader->arena, &rubric->outputs) = target;
	return loader->step->app || REJECT(loader, node, STEP_WITHOUT_RUN, loader->step->id);
}

static bool read_output(struct loader *loader, const struct yaml *node, void *target)
{
	const char *path = NULL;
	if (!read_text(loader, node, &path))
		return false;
	*(const struct target **)target = find_target(loader->rubric, path);
	return true;
}

static bool read_check(struct loader *loader, const struct yaml *node, struct check *check)
{
	static const struct field kind[] = {{"kind", read_kind, 0, REQUIRED}, {0}};
	static const struct field common[] = {
		{"kind"},
		{"id", read_name, offsetof(struct check, id)},
		{"title", read_phrase, offsetof(struct check, title)},
		{"output", read_output, offsetof(struct check, output)},
		{"points", read_points, offsetof(struct check, points), REQUIRED},
		{0},
	};
	if (!expect_type(loader, node, YAML_MAP) || !fill_fields(loader, node, kind, check) ||
	    !expect_keys(loader, node, common, check->kind->fields) ||
	    !fill_fields(loader, node, common, check))
		return false;
	const struct step *step = loader->step;
	check->output = check->output ? check->output : step->output;
	if ((check->kind->needs_run && !check->output && !step->app) ||
	    (check->kind->needs_output && !check->output))
		return REJECT(loader, yaml_find(node, "kind"), STEP_WITHOUT_RUN, step->id);
	if (check->output && check->output->step != step)
		*VEC_PUSH(loader->arena, &check->needs) = check->output->step;
	for (const struct check *earlier = loader->step->checks.items; earlier < check; earlier++)
		if (strcmp(earlier->id, check->id) == 0)
			return REJECT(loader, node, ID_TAKEN, check->id);
	loader->check = check;
	bool read = fill_fields(loader, node, check->kind->fields, check->parameters);
	loader->check = NULL;
	return read;
}

static bool expect_items(struct loader *loader, const struct yaml *node)
{
	return expect_type(loader, node, YAML_LIST) &&
	       (node->children.count || REJECT(loader, node, EMPTY_VALUE, node->key));
}

static bool read_checks(struct loader *loader, const struct yaml *node, int *points)
{
	if (!expect_items(loader, node))
		return false;
	EACH (child, node->children) {
		struct check *check = VEC_PUSH(loader->arena, &loader->step->checks);
		if (!read_check(loader, child, check))
			return false;
		loader->step->max_score += check->points;
		*points += check->points;
		if (*points > MOST_POINTS)
			return REJECT(loader, child, BAD_TOTAL, GROUPED(MOST_POINTS / ONE_POINT));
	}
	return true;
}

static bool read_step_head(struct loader *loader, const struct yaml *node, struct step *step)
{
	static const struct field fields[] = {
		{"id", read_name, offsetof(struct step, id), REQUIRED},
		{"title", read_phrase, offsetof(struct step, title), REQUIRED},
		{"app", read_text, offsetof(struct step, app)},
		{"output"},
		{"chart", read_phrase, offsetof(struct step, chart)},
		{"checks", NULL, 0, REQUIRED},
		{0},
	};
	loader->step = step;
	step->number = (int)(step - loader->rubric->steps.items) + 1;
	step->app = loader->rubric->app;
	if (!read_fields(loader, node, fields, step))
		return false;
	for (const struct step *earlier = loader->rubric->steps.items; earlier < step; earlier++)
		if (strcmp(earlier->id, step->id) == 0)
			return REJECT(loader, node, ID_TAKEN, step->id);
	if (!list_output(loader, node))
		return false;
	EACH (check, yaml_find(node, "checks")->children)
		if (!list_output(loader, check))
			return false;
	return true;
}

static bool read_step_output(struct loader *loader, const struct yaml *node, struct step *step)
{
	const struct yaml *output = yaml_find(node, "output");
	if (!output)
		return !step->chart.in[LANG_EN] || REJECT(loader, node, STEP_WITHOUT_RUN, step->id);
	return read_output(loader, output, &step->output) &&
	       (step->output->step == step || REJECT(loader, node, NAME_TAKEN, step->output->path));
}

/* Every step is known before any check is read, so that a check can name a later one. */
static bool read_all_steps(struct loader *loader, const struct yaml *node, void *target)
{
	struct rubric *rubric = target;
	int points = 0;
	if (!expect_items(loader, node))
		return false;
	rubric->steps.count = node->children.count;
	rubric->steps.items = arena_array(loader->arena, node->children.count, sizeof(struct step));
	for (size_t i = 0; i < node->children.count; i++)
		if (!read_step_head(loader, &node->children.items[i], &rubric->steps.items[i]))
			return false;
	for (size_t i = 0; i < node->children.count; i++)
		if (!read_step_output(loader, &node->children.items[i], &rubric->steps.items[i]))
			return false;
	for (size_t i = 0; i < node->children.count; i++) {
		loader->step = &rubric->steps.items[i];
		if (!read_checks(loader, yaml_find(&node->children.items[i], "checks"), &points))
			return false;
	}
	loader->rubric->max_score = points;
	return points > 0 || REJECT(loader, node, BAD_TOTAL, GROUPED(MOST_POINTS / ONE_POINT));
}

static bool read_data(struct loader *loader, const struct yaml *node, void *target)
{
	static const struct field fields[] = {
		{"folder", read_text, offsetof(struct rubric, data_folder), REQUIRED},
		{"tables", read_sources, 0, REQUIRED},
		{0},
	};
	return read_fields(loader, node, fields, target);
}

/* Looked at before all else: a later format may have keys that would only confuse. */
static bool check_format(struct loader *loader, const struct yaml *root)
{
	const struct yaml *node = yaml_find(root, "format");
	int format = RUBRIC_FORMAT;
	if (node && !read_count(loader, node, &format))
		return false;
	return format == RUBRIC_FORMAT ||
	       REJECT(loader, node, OTHER_FORMAT, PLAIN(format), PLAIN(RUBRIC_FORMAT));
}

static bool read_rubric(struct loader *loader, const struct yaml *root)
{
	static const struct field fields[] = {
		{"format", NULL, 0, REQUIRED},
		{"name", read_name, offsetof(struct rubric, name), REQUIRED},
		{"title", read_phrase, offsetof(struct rubric, title), REQUIRED},
		{"workspace", read_text, offsetof(struct rubric, workspace), REQUIRED},
		{"app", read_text, offsetof(struct rubric, app)},
		{"data", read_data, 0, REQUIRED},
		{"expected", read_expected},
		{"mistakes", read_library},
		{"refuse_data", read_mistakes, offsetof(struct rubric, unfit)},
		{"steps", read_all_steps, 0, REQUIRED},
		{"exact_charts_after", read_steps, offsetof(struct rubric, charts_after)},
		{0},
	};
	loader->sql = sql_open(0);
	bool read = check_format(loader, root) &&
	            read_fields(loader, root, fields, loader->rubric) &&
	            check_unused_mistakes(loader);
	sql_close(loader->sql);
	return read;
}

/* The same on every system, whatever it ends lines with. */
static uint64_t hash_lines(struct span text)
{
	uint64_t hash = 0;
	while (text.size) {
		struct span line = span_cut(&text, '\n');
		hash = XXH64(line.data, line.size - span_ends(line, "\r"), hash);
	}
	return hash;
}

static bool read_file(struct loader *loader, const struct file *file)
{
	struct span text;
	if (!file_read_text(loader->arena, file, &text, loader->why))
		return false;
	loader->rubric->hash = hash_lines(text);
	struct yaml place = {0};
	struct message fault;
	const struct yaml *root = yaml_read(loader->arena, text, &place.line, &fault);
	return root ? read_rubric(loader, root) : loader_reject(loader, &place, fault);
}

struct rubric *rubric_load(const struct file *file, const struct kind *const *kinds,
                           struct message *why)
{
	struct rubric *rubric = xcalloc(1, sizeof(*rubric));
	rubric->file = arena_text(&rubric->arena, file->path);
	if (read_file(&(struct loader){rubric, &rubric->arena, kinds, .why = why}, file))
		return rubric;
	rubric_free(rubric);
	return NULL;
}

bool rubric_names_path(const struct rubric *rubric, const char *path)
{
	EACH (step, rubric->steps)
		EACH (named, step->paths)
			if (strcmp(*named, path) == 0)
				return true;
	return false;
}

struct message rubric_blame(const struct rubric *rubric, size_t line, const struct message *fault)
{
	struct message blamed = *fault;
	struct buffer place = {0};
	text_visible(&place, span_of(rubric->file), sizeof(blamed.place) - NUMBER_SIZE);
	if (line)
		buffer_printf(&place, ":%zu", line);
	memcpy(blamed.place, buffer_text(&place), place.size + 1);
	buffer_free(&place);
	return blamed;
}

void rubric_free(struct rubric *rubric)
{
	if (rubric)
		arena_free(&rubric->arena);
	free(rubric);
}
