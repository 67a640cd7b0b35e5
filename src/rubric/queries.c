/* The parts of a rubric that hold SQL. Each query is compiled against empty tables. */
#include "rubric/field.h"
#include "sql/sql.h"

#include "result/messages/rubric.def"

static bool compiles(struct loader *loader, const struct yaml *node, const char *query,
                     strings *columns)
{
	struct message fault;
	return sql_check(loader->sql, query, loader->arena, columns, &fault) ||
	       loader_reject(loader, node, fault);
}

static bool store_empty(struct loader *loader, const struct yaml *node, const char *name,
                        const strings *columns)
{
	struct message fault;
	return sql_lend(loader->sql, name, &(struct table){columns->items, columns->count},
	                &fault) ||
	       loader_reject(loader, node, fault);
}

static bool read_key(struct loader *loader, const struct yaml *node, const char **name)
{
	return read_name(loader, &(struct yaml){.line = node->line, .text = node->key}, name);
}

static bool is_taken(const struct rubric *rubric, const char *name)
{
	bool taken = strcasecmp(name, "nodes") == 0 || strcasecmp(name, "found") == 0;
	EACH (source, rubric->sources)
		taken |= strcasecmp(name, source->name) == 0;
	EACH (expected, rubric->expected)
		taken |= strcasecmp(name, expected->name) == 0;
	return taken;
}

static bool define(struct loader *loader, const struct yaml *node, const strings *columns)
{
	const char *name = NULL;
	if (!read_key(loader, node, &name))
		return false;
	if (is_taken(loader->rubric, name))
		return REJECT(loader, node, NAME_TAKEN, node->key);
	return store_empty(loader, node, node->key, columns);
}

static bool read_rollup(struct loader *loader, const struct yaml *node, void *target)
{
	struct rollup {
		struct rollup_request request;
		const char *count;
	} rollup = {.count = "count"};
	static const struct field fields[] = {
		{"by", read_texts, offsetof(struct rollup, request.by), REQUIRED},
		{"count", read_text, offsetof(struct rollup, count)},
		{"sum", read_texts, offsetof(struct rollup, request.sum)},
		{0},
	};
	struct source *source = target;
	if (!read_fields(loader, node, fields, &rollup))
		return false;
	source->rollup = rollup.request;
	EACH (name, rollup.request.by)
		*VEC_PUSH(loader->arena, &source->columns) = *name;
	*VEC_PUSH(loader->arena, &source->columns) = rollup.count;
	EACH (name, rollup.request.sum)
		*VEC_PUSH(loader->arena, &source->columns) = *name;
	return true;
}

static bool read_generator(struct loader *loader, const struct yaml *node, void *target)
{
	struct source *source = target;
	strings columns;
	if (!ends_with(source->file, ".csv") && !ends_with(source->file, ".jsonl"))
		return REJECT(loader, node, CANNOT_GENERATE, source->file);
	return read_text(loader, node, &source->generate) &&
	       compiles(loader, node, source->generate, &columns);
}

static bool read_source(struct loader *loader, const struct yaml *node, struct source *source)
{
	static const struct field fields[] = {
		{"file", read_path, offsetof(struct source, file), REQUIRED},
		{"columns", read_texts, offsetof(struct source, columns)},
		{"rollup", read_rollup},
		{"generate", read_generator},
		{0},
	};
	*source = (struct source){.name = node->key};
	return read_fields(loader, node, fields, source) &&
	       (!yaml_find(node, "columns") != !yaml_find(node, "rollup") ||
	        REJECT(loader, node, ONE_OF_TWO, "columns", "rollup"));
}

bool read_sources(struct loader *loader, const struct yaml *node, void *target)
{
	struct rubric *rubric = target;
	if (!expect_type(loader, node, YAML_MAP))
		return false;
	/* All are read before any is defined, because a generator sees no tables. */
	struct source *sources = arena_array(loader->arena, node->children.count, sizeof(*sources));
	for (size_t i = 0; i < node->children.count; i++)
		if (!read_source(loader, &node->children.items[i], &sources[i]))
			return false;
	for (size_t i = 0; i < node->children.count; i++) {
		if (!define(loader, &node->children.items[i], &sources[i].columns))
			return false;
		*VEC_PUSH(loader->arena, &rubric->sources) = sources[i];
	}
	return true;
}

bool read_expected(struct loader *loader, const struct yaml *node, void *target)
{
	struct rubric *rubric = target;
	if (!expect_type(loader, node, YAML_MAP))
		return false;
	EACH (child, node->children) {
		struct expected expected = {.name = child->key, .line = child->line};
		if (!read_text(loader, child, &expected.query) ||
		    !compiles(loader, child, expected.query, &expected.columns) ||
		    !define(loader, child, &expected.columns))
			return false;
		*VEC_PUSH(loader->arena, &rubric->expected) = expected;
	}
	return true;
}

bool read_library(struct loader *loader, const struct yaml *node, void *target)
{
	static const struct field fields[] = {
		{"code", read_name, offsetof(struct mistake, wording.code)},
		{"when", read_text, offsetof(struct mistake, when)},
		{"gives", read_text, offsetof(struct mistake, gives)},
		{"say", read_phrase, offsetof(struct mistake, wording.text), REQUIRED},
		{"hint", read_phrase, offsetof(struct mistake, wording.hint)},
		{0},
	};
	struct rubric *rubric = target;
	if (!expect_type(loader, node, YAML_MAP))
		return false;
	EACH (child, node->children) {
		struct mistake *mistake = VEC_PUSH(loader->arena, &rubric->mistakes);
		if (!read_key(loader, child, &mistake->name))
			return false;
		mistake->wording.code = mistake->name;
		if (!read_fields(loader, child, fields, mistake))
			return false;
		if (!mistake->when == !mistake->gives)
			return REJECT(loader, child, ONE_OF_TWO, "when", "gives");
		mistake->line = yaml_find(child, mistake->when ? "when" : "gives")->line;
	}
	return true;
}

static bool check_placeholders(struct loader *loader, const struct yaml *place,
                               const struct wording *wording)
{
	for (enum lang lang = 0; lang < LANG_COUNT; lang++) {
		const char *hint = wording->hint.in[lang];
		const char *both = arena_printf(loader->arena, "%s %s", wording->text.in[lang],
		                                hint ? hint : "");
		struct span unknown = message_unknown_parameter(both, wording->parameters);
		if (unknown.size)
			return REJECT(loader, place, UNKNOWN_PLACEHOLDER,
			              arena_span(loader->arena, unknown));
	}
	return true;
}

static bool show_found(struct loader *loader, const struct yaml *node, const strings *found)
{
	if (loader->found == found)
		return true;
	loader->found = found;
	sql_withdraw(loader->sql, "found");
	return !found || store_empty(loader, node, "found", found);
}

/* `found` is the columns of the student's table, or NULL where there is none. */
static bool check_mistake(struct loader *loader, struct mistake *mistake, const strings *found)
{
	const struct yaml place = {.line = mistake->line};
	strings columns;
	if (mistake->wording.parameters && mistake->found == found)
		return true;
	mistake->found = found;
	if (!show_found(loader, &place, found) ||
	    !compiles(loader, &place, mistake->when ? mistake->when : mistake->gives, &columns))
		return false;
	if (mistake->gives && (!found || columns.count != found->count))
		return REJECT(loader, &place, GIVES_OTHER_COLUMNS, mistake->name);
	strings arguments = {columns.items + 1, mistake->when ? columns.count - 1 : 0};
	EACH (name, arguments)
		if (strchr(*name, ','))
			return REJECT(loader, &place, UNNAMED_ARGUMENT, *name);
	mistake->wording.parameters =
		arena_printf(loader->arena, "(%s)", arena_join(loader->arena, &arguments, ", "));
	return check_placeholders(loader, &place, &mistake->wording);
}

bool read_table_mistakes(struct loader *loader, const struct yaml *node, const strings *found,
                         mistakes *list)
{
	strings names = {0};
	EACH (mistake, loader->rubric->mistakes)
		*VEC_PUSH(loader->arena, &names) = mistake->name;
	struct yaml_items items = items_of(node);
	EACH (item, items) {
		size_t index = 0;
		if (!read_choice(loader, item, &names, &index) ||
		    !check_mistake(loader, &loader->rubric->mistakes.items[index], found))
			return false;
		*VEC_PUSH(loader->arena, list) = &loader->rubric->mistakes.items[index];
	}
	return true;
}

bool read_mistakes(struct loader *loader, const struct yaml *node, void *target)
{
	return read_table_mistakes(loader, node, NULL, target);
}

bool check_unused_mistakes(struct loader *loader)
{
	EACH (mistake, loader->rubric->mistakes) {
		/* One that looks at a student's table has no meaning until a check gives it one. */
		bool needs_table = mistake->gives || strcasestr(mistake->when, "found");
		if (!mistake->wording.parameters && !needs_table &&
		    !check_mistake(loader, mistake, NULL))
			return false;
	}
	return true;
}
