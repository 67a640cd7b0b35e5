/* A rubric's steps, their outputs and their checks. */
#include "rubric/include.h"

#include "result/messages/rubric.def"

static const struct target *find_target(const struct rubric *rubric, const char *path)
{
	EACH (target, rubric->outputs)
		if (strcmp(target->path, path) == 0)
			return target;
	return NULL;
}

/* Adds the output at `node`, which may be NULL, to the rubric's, unless it is there already. */
static bool list_output(struct loader *loader, const struct yaml *node)
{
	struct rubric *rubric = loader->rubric;
	struct target target = {rubric->outputs.count, .step = loader->step};
	if (!node || !read_path(loader, node, &target.path))
		return !node;
	if (find_target(rubric, target.path))
		return true;
	*VEC_PUSH(loader->arena, &rubric->outputs) = target;
	/* A step that names no app is taken to go on with that of the nearest step before it. */
	struct step *step = loader->step;
	for (int back = 1; !step->app && back < step->number; back++)
		step->app = step[-back].app;
	return step->app || REJECT(loader, node, STEP_WITHOUT_RUN, step->id);
}

static bool read_output(struct loader *loader, const struct yaml *node, void *target)
{
	const struct target **output = target;
	const char *path = NULL;
	if (!read_text(loader, node, &path))
		return false;
	*output = find_target(loader->rubric, path);
	return *output ||
	       (!loader_has_failed(loader) && REJECT(loader, node, UNDEFINED_NAME, path));
}

static bool read_kind(struct loader *loader, const struct yaml *node, void *target)
{
	strings names = {0};
	size_t index = 0;
	for (const struct kind *const *kind = loader->kinds; *kind; kind++)
		*VEC_PUSH(loader->arena, &names) = (*kind)->name;
	if (!read_choice(loader, node, &names, &index))
		return false;
	const struct kind *kind = loader->kinds[index];
	*(struct check *)target = (struct check){
		.kind = kind,
		.id = kind->name,
		.title = kind->title->text,
		.output = loader->step->output,
		.needs_run = kind->needs_run,
		.parameters = arena_array(loader->arena, 1, kind->size),
	};
	return true;
}

static bool read_parameters(struct loader *loader, const struct yaml *node, struct check *check)
{
	const struct kind *kind = check->kind;
	const struct step *step = loader->step;
	if (kind->needs_output && !check->output)
		return REJECT(loader, yaml_find(node, "kind"), STEP_WITHOUT_RUN, step->id);
	loader->check = check;
	bool fine = fill_fields(loader, node, kind->fields, check->parameters) &&
	            (!kind->finish || kind->finish(loader, node, check->parameters));
	loader->check = NULL;
	loader->arguments = (arguments){0};
	if (check->output && check->output->step != step)
		*VEC_PUSH(loader->arena, &check->needs) = check->output->step;
	if (check->needs_run && !check->output && !step->app)
		return REJECT(loader, yaml_find(node, "kind"), STEP_WITHOUT_APP, step->id);
	return fine;
}

static bool read_check(struct loader *loader, const struct yaml *node)
{
	static const struct field kind[] = {{"kind", read_kind, 0, REQUIRED}, {0}};
	static const struct field common[] = {
		{"kind"},
		{"like"},
		{"id", read_name, offsetof(struct check, id)},
		{"title", read_phrase, offsetof(struct check, title)},
		{"output", read_output, offsetof(struct check, output)},
		{"points", read_points, offsetof(struct check, points), REQUIRED},
		{"hidden", read_flag, offsetof(struct check, hidden)},
		{0},
	};
	struct step *step = loader->step;
	struct check head;
	if (!expect_type(loader, node, YAML_MAP) || !fill_fields(loader, node, kind, &head))
		return false;
	struct check *check = VEC_PUSH(loader->arena, &step->checks);
	*check = head;
	check->source = node;
	bool fine = expect_keys(loader, node, common, check->kind->fields);
	fine &= fill_fields(loader, node, common, check);
	for (const struct check *earlier = step->checks.items; earlier < check; earlier++)
		if (strcmp(earlier->id, check->id) == 0)
			fine = REJECT(loader, node, ID_TAKEN, check->id);
	step->max_score += check->points;
	loader->rubric->max_score += check->points;
	if (loader->rubric->max_score > MOST_POINTS) {
		loader->rubric->max_score = step->max_score = 0;
		fine = REJECT(loader, node, BAD_TOTAL, GROUPED(MOST_POINTS / ONE_POINT));
	}
	if (read_parameters(loader, node, check))
		return fine;
	step->checks.count--; /* so that no later check builds on its half-read parameters */
	return false;
}

static bool expect_items(struct loader *loader, const struct yaml *node)
{
	return expect_type(loader, node, YAML_LIST) &&
	       (node->children.count || REJECT(loader, node, EMPTY_VALUE, node->key));
}

/* Fills in the checks' templates and lists their outputs. Drops a check if that fails. */
static bool prepare_checks(struct loader *loader, struct yaml *checks)
{
	size_t kept = 0;
	EACH (check, checks->children)
		if (include_template(loader, check) &&
		    list_output(loader, yaml_find(check, "output")))
			checks->children.items[kept++] = *check;
	bool fine = kept == checks->children.count;
	checks->children.count = kept;
	return fine;
}

static bool read_step_head(struct loader *loader, const struct yaml *node, struct step *step)
{
	static const struct field fields[] = {
		{"id", read_name, offsetof(struct step, id), REQUIRED},
		{"title", read_phrase, offsetof(struct step, title)},
		{"app", read_text, offsetof(struct step, app)},
		{"output"},
		{"outputs"},
		{"chart", read_phrase, offsetof(struct step, chart)},
		{"checks", NULL, 0, REQUIRED},
		{0},
	};
	const struct rubric *rubric = loader->rubric;
	*step = (struct step){
		.number = (int)(step - rubric->steps.items) + 1, .id = "", .app = rubric->app};
	loader->step = step;
	bool fine = read_fields(loader, node, fields, step);
	if (!step->title.in[LANG_EN])
		step->title.in[LANG_EN] = step->title.in[LANG_KO] = step->id;
	for (const struct step *earlier = rubric->steps.items; earlier < step; earlier++)
		if (*step->id && strcmp(earlier->id, step->id) == 0)
			fine = REJECT(loader, node, ID_TAKEN, step->id);
	const struct yaml *own = yaml_find(node, "output");
	if (own && !step->app)
		fine = REJECT(loader, own, STEP_WITHOUT_RUN, step->id);
	fine &= list_output(loader, own);
	const struct yaml *described = yaml_find(node, "outputs");
	if (described && expect_items(loader, described))
		EACH (output, described->children)
			fine &= list_output(loader, yaml_find(output, "path"));
	struct yaml *checks = yaml_find(node, "checks");
	return checks && expect_items(loader, checks) && prepare_checks(loader, checks) && fine;
}

/* Once all outputs are listed, as the list moves while it grows. */
static bool read_step_output(struct loader *loader, const struct yaml *node, struct step *step)
{
	const struct yaml *output = yaml_find(node, "output");
	if (!output)
		return !step->chart.in[LANG_EN] || REJECT(loader, node, STEP_WITHOUT_RUN, step->id);
	return read_output(loader, output, &step->output) &&
	       (step->output->step == step || REJECT(loader, node, NAME_TAKEN, step->output->path));
}

/* A students' copy states what tracing a run otherwise learns from an output's table check. */
static bool read_described_output(struct loader *loader, const struct yaml *node)
{
	struct description {
		const struct target *path, *like;
		strings from;
		const char *key;
		bool arranged;
	} given = {0};
	static const struct field fields[] = {
		{"path", read_output, offsetof(struct description, path), REQUIRED},
		{"like", read_output, offsetof(struct description, like)},
		{"from", read_texts, offsetof(struct description, from)},
		{"key", read_text, offsetof(struct description, key)},
		{"arranged", read_flag, offsetof(struct description, arranged)},
		{0},
	};
	if (!read_fields(loader, node, fields, &given))
		return false;
	struct target *target = &loader->rubric->outputs.items[given.path->index];
	target->table = given.like ? given.like->path : NULL;
	target->format = FORMAT_COUNT;
	target->arranged = given.arranged;
	target->made_from = given.from;
	target->key = given.key;
	return true;
}

/* Every step is known before any check is read, so that a check can name a later one. */
bool read_all_steps(struct loader *loader, const struct yaml *node, void *target)
{
	struct rubric *rubric = target;
	if (!expect_items(loader, node))
		return false;
	const struct yaml *nodes = node->children.items;
	size_t count = rubric->steps.count = node->children.count;
	struct step *steps = rubric->steps.items =
		arena_array(loader->arena, count, sizeof(*steps));
	bool fine = true;
	for (size_t i = 0; i < count; i++)
		fine &= read_step_head(loader, &nodes[i], &steps[i]);
	for (size_t i = 0; i < count; i++)
		fine &= read_step_output(loader, &nodes[i], &steps[i]);
	for (size_t i = 0; i < count; i++) {
		const struct yaml *checks = yaml_find(&nodes[i], "checks");
		loader->step = &steps[i];
		if (checks && checks->type == YAML_LIST)
			EACH (check, checks->children)
				fine &= read_check(loader, check);
	}
	loader->step = NULL;
	for (size_t i = 0; i < count; i++) {
		const struct yaml *described = yaml_find(&nodes[i], "outputs");
		if (described)
			EACH (output, described->children)
				fine &= read_described_output(loader, output);
	}
	return fine && (rubric->max_score > 0 ||
	                REJECT(loader, node, BAD_TOTAL, GROUPED(MOST_POINTS / ONE_POINT)));
}
