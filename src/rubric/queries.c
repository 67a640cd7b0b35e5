/* The parts of a rubric that hold SQL. Each query is compiled against empty tables. */
#include "rubric/field.h"
#include "sql/sql.h"

#include "result/messages/rubric.def"

static bool store_empty(struct loader *loader, const struct yaml *node, const char *name,
                        const strings *columns)
{
	struct message fault;
	return sql_lend(loader->sql, name, &(struct table){columns->items, columns->count},
	                &fault) ||
	       loader_reject(loader, node, fault);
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
	return query_read(loader, node, &source->generate, &columns);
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
		if (!query_read(loader, child, &expected.query, &expected.columns) ||
		    !define(loader, child, &expected.columns))
			return false;
		*VEC_PUSH(loader->arena, &rubric->expected) = expected;
	}
	return true;
}
