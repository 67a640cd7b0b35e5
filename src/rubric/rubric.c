#include "rubric/rubric.h"

#include <assert.h>
#include <stdlib.h>
#include <strings.h>

#include "rubric/include.h"
#include "sql/sql.h"

static bool read_data(struct loader *loader, const struct yaml *node, void *target)
{
	static const struct field fields[] = {
		{"folder", read_text, offsetof(struct rubric, data_folder)},
		{"tables", read_sources, 0, REQUIRED},
		{0},
	};
	loader->rubric->data_folder = "data";
	return read_fields(loader, node, fields, target);
}

/* Its members are read where they are used. */
static bool read_definitions(struct loader *loader, const struct yaml *node, void *target)
{
	(void)target;
	return expect_type(loader, node, YAML_MAP);
}

static void read_rubric(struct loader *loader, const struct yaml *root)
{
	static const struct field fields[] = {
		{"format", NULL, 0, REQUIRED},
		{"name", read_name, offsetof(struct rubric, name), REQUIRED},
		{"title", read_phrase, offsetof(struct rubric, title), REQUIRED},
		{"workspace", read_text, offsetof(struct rubric, workspace), REQUIRED},
		{"app", read_text, offsetof(struct rubric, app)},
		{"any_source", read_flag, offsetof(struct rubric, any_source)},
		{"copy_of", read_text, offsetof(struct rubric, copy_of)},
		{"data_hash", read_text, offsetof(struct rubric, data_hash)},
		{"include"},
		{"views", read_views},
		{"mistakes", read_definitions},
		{"rules", read_definitions},
		{"templates", read_definitions},
		{"data", read_data, 0, REQUIRED},
		{"expected", read_expected},
		{"refuse_data", read_mistakes, offsetof(struct rubric, unfit)},
		{"steps", read_all_steps, 0, REQUIRED},
		{"exact_charts_after", read_steps, offsetof(struct rubric, charts_after)},
		{0},
	};
	loader->rubric->root = root;
	loader->sql = sql_open(0);
	sql_add_builtins(loader->sql, loader->tables);
	expect_keys(loader, root, fields, NULL);
	/* One at a time, so that a fault in one part does not hide those of the next. */
	for (const struct field *field = fields; field->key; field++)
		if (loader->linting || !loader->faults.count)
			fill_fields(loader, root, (struct field[]){*field, {0}}, loader->rubric);
	if (loader->linting)
		lint_definitions(loader);
	sql_close(loader->sql);
}

/* The loader's rubric is there even if it has faults, which are in its arena. */
static struct loader load(const struct file *file, const struct kind *const *kinds,
                          const struct builtin_table *const *tables, bool linting)
{
	struct rubric *rubric = xcalloc(1, sizeof(*rubric));
	struct loader loader = {rubric, &rubric->arena, kinds, tables, .linting = linting};
	rubric->file = arena_text(&rubric->arena, file->path);
	rubric->query_cache = ARENA_NEW(&rubric->arena, struct query_cache);
	rubric->query_cache->arena = &rubric->arena;
	struct yaml *root = include_read(&loader, file);
	assert(root || loader.faults.count);
	if (root)
		read_rubric(&loader, root);
	return loader;
}

struct rubric *rubric_load(const struct file *file, const struct kind *const *kinds,
                           const struct builtin_table *const *tables, struct message *why)
{
	struct loader loader = load(file, kinds, tables, false);
	if (!loader.faults.count)
		return loader.rubric;
	*why = loader.faults.items[0];
	rubric_free(loader.rubric);
	return NULL;
}

struct rubric *rubric_lint(const struct file *file, const struct kind *const *kinds,
                           const struct builtin_table *const *tables, struct arena *arena,
                           faults *found)
{
	struct loader loader = load(file, kinds, tables, true);
	EACH (fault, loader.faults)
		*VEC_PUSH(arena, found) = *fault;
	if (!loader_has_failed(&loader))
		return loader.rubric;
	rubric_free(loader.rubric);
	return NULL;
}

strings rubric_included(const char *path, const struct kind *const *kinds,
                        const struct builtin_table *const *tables, struct arena *arena)
{
	struct file file;
	strings paths = {0};
	if (!file_at(arena, path, &file, &(struct message){0}))
		return paths;
	struct rubric *rubric = load(&file, kinds, tables, false).rubric;
	EACH (included, rubric->included)
		*VEC_PUSH(arena, &paths) = arena_text(arena, *included);
	rubric_free(rubric);
	return paths;
}

const struct yaml *rubric_definition(const struct rubric *rubric, const char *section,
                                     const char *name)
{
	const struct yaml *map = yaml_find(rubric->root, section);
	return map ? yaml_find(map, name) : NULL;
}

bool rubric_has_table(const struct rubric *rubric, const char *name)
{
	bool found = false;
	EACH (source, rubric->sources)
		found |= strcasecmp(name, source->name) == 0 ||
		         (source->listing && strcasecmp(name, source->listing) == 0);
	EACH (expected, rubric->expected)
		found |= strcasecmp(name, expected->name) == 0;
	return found;
}

const struct yaml *rubric_view(const struct rubric *rubric, const char *name)
{
	const struct yaml *views = yaml_find(rubric->root, "views");
	if (views && views->type == YAML_MAP)
		EACH (view, views->children)
			if (strcasecmp(view->key, name) == 0 && !rubric_has_table(rubric, name) &&
			    yaml_find(views, view->key)->text)
				return view;
	return NULL;
}

strings rubric_data_behind(struct arena *arena, const struct rubric *rubric,
                           const struct target *target)
{
	if (rubric->copy_of)
		return target->made_from;
	strings names = {0};
	if (target->table)
		*VEC_PUSH(arena, &names) = target->table;
	bool from_file = false; /* which may have been made from any of them */
	for (size_t i = rubric->expected.count; i-- > 0;) {
		const struct expected *expected = &rubric->expected.items[i];
		from_file |= !expected->query && strings_have_caseless(&names, expected->name);
		if (!expected->query || !strings_have_caseless(&names, expected->name))
			continue;
		strings read = query_expand(arena, rubric, expected->query, &(arguments){0}).tables;
		EACH (name, read)
			*VEC_PUSH(arena, &names) = *name;
	}
	strings data = {0};
	EACH (source, rubric->sources)
		if (from_file || strings_have_caseless(&names, source->name))
			*VEC_PUSH(arena, &data) = source->name;
	return data;
}

const char *rubric_output_key(const struct rubric *rubric, const struct target *target)
{
	EACH (expected, rubric->expected) {
		if (!target->table || strcasecmp(expected->name, target->table) != 0 ||
		    !expected->columns.count)
			continue;
		EACH (source, rubric->sources)
			if (strings_have_caseless(&source->rollup.by, *expected->columns.items))
				return *expected->columns.items;
	}
	return target->key;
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
	return yaml_blame(&(struct yaml){.file = rubric->file, .line = line}, fault);
}

void rubric_free(struct rubric *rubric)
{
	if (rubric)
		arena_free(&rubric->arena);
	free(rubric);
}
