/* Reads the parameters of a table check. */
#include "base/text.h"
#include "checks/table.h"
#include "checks/tolerance.h"

#include "result/messages/rubric.def"
#include "result/messages/table.def"

static struct expected_use *use_at(const struct loader *loader, size_t index)
{
	return &loader->rubric->expected_uses.items[index];
}

static const struct expected *first_expected(const struct loader *loader,
                                             const struct table_check *check)
{
	return &loader->rubric->expected.items[use_at(loader, check->equals.items[0])->expected];
}

/* Finds the expected table that the node names, or adds the query or files that it holds. */
static bool find_expected(struct loader *loader, const struct yaml *node, size_t *index)
{
	struct rubric *rubric = loader->rubric;
	if (node->type != YAML_MAP &&
	    (node->type != YAML_SCALAR ||
	     !strpbrk(arena_span(loader->arena, text_trim(span_of(node->text))), " \n("))) {
		strings names = {0};
		EACH (expected, rubric->expected)
			if (!expected->in_check)
				*VEC_PUSH(loader->arena, &names) = expected->name;
		return read_choice(loader, node, &names, index);
	}
	struct expected expected = {
		arena_printf(loader->arena, "%s.%s", loader->step->id, loader->check->id),
		.in_check = true};
	if (!read_expected_table(loader, node, &expected))
		return false;
	*index = rubric->expected.count;
	*VEC_PUSH(loader->arena, &rubric->expected) = expected;
	return true;
}

static bool read_equals(struct loader *loader, const struct yaml *node, struct table_check *check)
{
	struct rubric *rubric = loader->rubric;
	struct yaml_items items = items_of(node);
	EACH (item, items) {
		size_t index = 0;
		if (!find_expected(loader, item, &index))
			return false;
		*VEC_PUSH(loader->arena, &check->equals) = rubric->expected_uses.count;
		*VEC_PUSH(loader->arena, &rubric->expected_uses) = (struct expected_use){index};
		const struct expected *first = first_expected(loader, check);
		if (rubric->expected.items[index].columns.count != first->columns.count)
			return REJECT(loader, item, OTHER_COLUMNS,
			              rubric->expected.items[index].name, first->name);
	}
	check->layout.columns = first_expected(loader, check)->columns;
	/* Expected files with no header have the columns _c0, _c1..., which no header matches. */
	check->form.by_position |=
		check->layout.columns.count && strcmp(check->layout.columns.items[0], "_c0") == 0;
	return true;
}

/* Finds the expected column that a key or an item names. */
static struct column_rule *rule_for(struct loader *loader, const struct yaml *name,
                                    const struct table_check *check,
                                    const struct comparison *comparison)
{
	size_t index = 0;
	return read_choice(loader, name, &check->layout.columns, &index)
	               ? &comparison->columns[index]
	               : NULL;
}

static bool read_tolerances(struct loader *loader, const struct yaml *node,
                            const struct table_check *check, struct expected_use *use)
{
	if (!tolerance_is_by_column(node, &check->layout.columns))
		return tolerance_read(loader, node, &use->tolerance);
	bool fine = true;
	EACH (child, node->children) {
		struct yaml name = yaml_key(child);
		struct column_rule *rule = rule_for(loader, &name, check, &use->comparison);
		fine &= rule && tolerance_read(loader, child, &rule->tolerance);
	}
	return fine;
}

static bool read_rule_types(struct loader *loader, const struct yaml *node,
                            const struct table_check *check, const struct comparison *comparison)
{
	struct typed_columns columns = {0};
	if (!node || !read_typed_columns(loader, node, &columns))
		return !node;
	bool fine = true;
	for (size_t i = 0; i < columns.names.count; i++) {
		struct yaml name = yaml_key(&node->children.items[i]);
		struct column_rule *rule = rule_for(loader, &name, check, comparison);
		if (rule)
			rule->type = columns.types[i];
		fine &= rule != NULL;
	}
	return fine;
}

/* Gives each of the check's expected tables the same rules. */
static bool read_comparison(struct loader *loader, const struct yaml *map,
                            const struct table_check *check)
{
	const strings *names = &check->layout.columns;
	enum table_format format = check->form.format;
	struct expected_use rules = {
		.comparison = {arena_array(loader->arena, names->count, sizeof(struct column_rule)),
	                       names->count}};
	for (size_t i = 0; i < names->count; i++)
		rules.comparison.columns[i] = (struct column_rule){
			names->items[i], .trimmed = format == FORMAT_CSV,
			.empty_is_null = format == FORMAT_CSV || format == FORMAT_TEXT ||
		                         strings_have_caseless(&check->layout.partition_by,
		                                               names->items[i])};
	bool fine = read_rule_types(loader, yaml_find(map, "types"), check, &rules.comparison);
	fine &= read_rule_types(loader, yaml_find(map, "compare_as"), check, &rules.comparison);
	const struct yaml *node = yaml_find(map, "tolerance");
	fine &= !node || read_tolerances(loader, node, check, &rules);
	node = yaml_find(map, "ordered");
	fine &= !node || read_flag(loader, node, &rules.comparison.ordered);
	node = yaml_find(map, "any_order");
	struct yaml_items items = node ? items_of(node) : (struct yaml_items){0};
	EACH (item, items) {
		struct column_rule *rule = rule_for(loader, item, check, &rules.comparison);
		if (rule)
			rule->any_order = true;
		fine &= rule != NULL;
	}
	EACH (index, check->equals) {
		rules.expected = use_at(loader, *index)->expected;
		*use_at(loader, *index) = rules;
	}
	return fine;
}

static bool read_extra_columns(struct loader *loader, const struct yaml *node, void *target)
{
	bool allowed = true;
	bool fine = read_flag(loader, node, &allowed);
	*(bool *)target = !allowed;
	return fine;
}

static bool read_header(struct loader *loader, const struct yaml *node, void *target)
{
	struct layout *layout = target;
	bool wanted = true;
	bool fine = node->type == YAML_LIST ? read_texts(loader, node, &layout->header_names)
	                                    : read_flag(loader, node, &wanted);
	layout->header = wanted ? HEADER_EXACT : HEADER_FORBIDDEN;
	return fine;
}

static bool read_partition_by(struct loader *loader, const struct yaml *node, void *target)
{
	struct layout *layout = target;
	layout->checks_partitions = true;
	return (node->type == YAML_LIST && !node->children.count) ||
	       read_texts(loader, node, &layout->partition_by);
}

static bool read_sorted_by(struct loader *loader, const struct yaml *node, void *target)
{
	struct layout *layout = target;
	if (!read_texts(loader, node, &layout->sorted_by))
		return false;
	layout->descending = arena_array(loader->arena, layout->sorted_by.count, sizeof(bool));
	EACH (key, layout->sorted_by) {
		const char *space = strrchr(*key, ' ');
		bool descending = space && strcasecmp(space, " desc") == 0;
		layout->descending[key - layout->sorted_by.items] = descending;
		if (descending || (space && strcasecmp(space, " asc") == 0))
			*key = arena_span(loader->arena, text_trim(span_between(*key, space)));
	}
	return true;
}

/* The keys without a reader depend on the expected columns, so table_finish reads them. */
const struct field table_fields[] = {
	{"equals"},
	{"format", read_format, offsetof(struct table_check, form.format), REQUIRED},
	{"separator", read_separator, offsetof(struct table_check, form.separator)},
	{"any_names", read_flag, offsetof(struct table_check, form.any_names)},
	{"by_position", read_flag, offsetof(struct table_check, form.by_position)},
	{"types", read_typed_columns, offsetof(struct table_check, layout.types)},
	{"extra_columns", read_extra_columns,
         offsetof(struct table_check, layout.only_these_columns)},
	{"header", read_header, offsetof(struct table_check, layout)},
	{"partition_by", read_partition_by, offsetof(struct table_check, layout)},
	{"part_files", read_count, offsetof(struct table_check, layout.part_files)},
	{"sorted_by", read_sorted_by, offsetof(struct table_check, layout)},
	{"key_columns", read_count, offsetof(struct table_check, key_columns)},
	{"require", read_requirements, offsetof(struct table_check, required)},
	{"compare_as"},
	{"tolerance"},
	{"ordered"},
	{"any_order"},
	{"mistakes"},
	{0},
};

static bool check_without_equals(struct loader *loader, const struct yaml *map,
                                 struct layout *layout)
{
	static const char *const need_equals[] = {"any_names",  "by_position", "key_columns",
	                                          "compare_as", "tolerance",   "ordered",
	                                          "any_order",  "mistakes"};
	layout->columns = layout->types.names;
	for (size_t i = 0; i < COUNT_OF(need_equals); i++)
		if (yaml_find(map, need_equals[i]))
			return REJECT(loader, yaml_find(map, need_equals[i]), NEEDS_EQUALS,
			              need_equals[i]);
	if (layout->header && !layout->header_names.count)
		return REJECT(loader, yaml_find(map, "header"), NEEDS_EQUALS, "header");
	if (layout->only_these_columns && !layout->columns.count)
		return REJECT(loader, yaml_find(map, "extra_columns"), NEEDS_EQUALS,
		              "extra_columns");
	return layout->columns.count || layout->header || layout->checks_partitions ||
	       layout->part_files || layout->sorted_by.count ||
	       REJECT(loader, map, MISSING_KEY, "equals");
}

/* Whether the names in `partition_by` or `sorted_by` are all expected columns. */
static bool check_column_names(struct loader *loader, const struct yaml *node, const strings *names,
                               const struct layout *layout)
{
	bool fine = true;
	EACH (name, *names) {
		struct yaml item = {
			.file = node->file, .line = node->line, .key = node->key, .text = *name};
		fine &= read_choice(loader, &item, &layout->columns, &(size_t){0});
	}
	return fine;
}

bool table_finish(struct loader *loader, const struct yaml *node, void *target)
{
	struct table_check *check = target;
	struct layout *layout = &check->layout;
	const struct yaml *equals = yaml_find(node, "equals");
	const struct yaml *known = yaml_find(node, "mistakes");
	enum table_format format = check->form.format;
	check->output = loader->check->output;
	/* The search for an output's run needs its table, its format and if its layout counts. */
	struct target *output = &loader->rubric->outputs.items[check->output->index];
	output->arranged |= layout->part_files || layout->sorted_by.count;
	if (check->form.separator && format != FORMAT_CSV && format != FORMAT_TEXT)
		return REJECT(loader, yaml_find(node, "separator"), KEY_NOT_FOR_FORMAT, "separator",
		              table_format_keys[format]);
	if (layout->header && format != FORMAT_CSV &&
	    (format != FORMAT_PARQUET || layout->header != HEADER_EXACT))
		return REJECT(loader, yaml_find(node, "header"), KEY_NOT_FOR_FORMAT, "header",
		              table_format_keys[format]);
	if (!equals)
		return check_without_equals(loader, node, layout);
	if (!read_equals(loader, equals, check))
		return false;
	loader->check->judges_values = true;
	bool fine = read_comparison(loader, node, check);
	output->table = first_expected(loader, check)->name;
	output->format = format;
	output->arranged |= use_at(loader, check->equals.items[0])->comparison.ordered;
	fine &= check_column_names(loader, yaml_find(node, "sorted_by"), &layout->sorted_by,
	                           layout);
	fine &= check_column_names(loader, yaml_find(node, "partition_by"), &layout->partition_by,
	                           layout);
	if (layout->header == HEADER_EXACT && !layout->header_names.count)
		EACH (name, layout->columns)
			if (!strings_have_caseless(&layout->partition_by, *name))
				*VEC_PUSH(loader->arena, &layout->header_names) = *name;
	if (!check->key_columns && layout->columns.count)
		check->key_columns = 1;
	if ((size_t)check->key_columns > layout->columns.count)
		return REJECT(loader, yaml_find(node, "key_columns"), NOT_A_COUNT, "key_columns",
		              PLAIN(check->key_columns), PLAIN(layout->columns.count));
	return (!known || read_table_mistakes(loader, known, &layout->columns, &check->mistakes)) &&
	       fine;
}
