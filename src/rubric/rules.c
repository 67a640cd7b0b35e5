/*
 * Mistakes and rules. One is read and compiled only where a check lists it, with that check's
 * arguments, so that a library costs nothing for what a rubric leaves unused.
 */
#include "rubric/arguments.h"
#include "rubric/upgrade.h"
#include "sql/sql.h"

#include "result/messages/rubric.def"

/* A mistake or a rule as it is written. */
struct definition {
	struct wording wording;
	const char *when, *gives, *holds, *only_if;
	bool flag, wait;
};

static const struct field common_fields[] = {
	{"code", read_name, offsetof(struct definition, wording.code)},
	{"takes"},
	{"accepts"},
	{"only_if", read_text, offsetof(struct definition, only_if)},
	{"say", read_phrase, offsetof(struct definition, wording.text), REQUIRED},
	{"hint", read_phrase, offsetof(struct definition, wording.hint)},
	{"flag", read_flag, offsetof(struct definition, flag)},
	{"wait", read_flag, offsetof(struct definition, wait)},
	{0},
};

static const struct field mistake_fields[] = {
	{"when", read_text, offsetof(struct definition, when)},
	{"gives", read_text, offsetof(struct definition, gives)},
	{0},
};

static const struct field rule_fields[] = {
	{"holds", read_text, offsetof(struct definition, holds), REQUIRED},
	{0},
};

/* Blames the innermost view that is at fault by itself, or else the query. */
static bool reject_query(struct loader *loader, const struct yaml *node,
                         const struct expansion *query, const arguments *given,
                         struct message fault)
{
	for (size_t i = query->tables.count; i--;) {
		const struct yaml *view = rubric_view(loader->rubric, query->tables.items[i]);
		if (!view || (loader_is_builtin(view) && !loader_is_builtin(node)))
			continue;
		const char *sql =
			query_expand(loader->arena, loader->rubric, view->text, given).sql;
		struct message own;
		if (!sql_check(loader->sql, sql, loader->arena, &(strings){0}, &own) &&
		    strcmp(own.arguments, fault.arguments) == 0)
			return loader_reject(loader, view, own);
	}
	return loader_reject(loader, node, fault);
}

static bool compile(struct loader *loader, const struct yaml *node, const struct expansion *query,
                    const arguments *given, strings *columns)
{
	struct message fault;
	if (query->missing)
		return REJECT(loader, node, UNDECLARED_ARGUMENT, query->missing);
	if (!sql_check(loader->sql, query->sql, loader->arena, columns, &fault))
		return reject_query(loader, node, query, given, fault);
	lint_query(loader, node, query);
	if (!loader_is_builtin(node))
		upgrade_note_arithmetic(loader, query);
	return true;
}

static void note_tables(struct loader *loader, const struct expansion *query)
{
	EACH (table, query->tables) {
		if (!strings_have_caseless(&loader->rubric->tables_read, *table))
			*VEC_PUSH(loader->arena, &loader->rubric->tables_read) = *table;
		if (loader->check)
			*VEC_PUSH(loader->arena, &loader->check->tables_read) = *table;
	}
}

/* Appends those that every query gets. */
static void add_implied(struct loader *loader, arguments *given)
{
	EACH (argument, loader->arguments)
		*VEC_PUSH(loader->arena, given) = *argument;
	arguments_add_step(loader->arena, given, loader->check ? loader->step : NULL,
	                   loader->check ? loader->check->output : NULL);
}

bool query_read(struct loader *loader, const struct yaml *node, const char **sql, strings *columns)
{
	arguments given = {0};
	if (!read_text(loader, node, sql))
		return false;
	add_implied(loader, &given);
	struct expansion query = query_expand(loader->arena, loader->rubric, *sql, &given);
	*sql = query.sql;
	note_tables(loader, &query);
	if (!columns && loader_is_builtin(node) && !loader->linting)
		return true;
	return compile(loader, node, &query, &given, columns ? columns : &(strings){0});
}

/* Lists the names that the wording has in braces as its parameters. */
static void name_parameters(struct arena *arena, struct mistake *mistake)
{
	struct wording *wording = &mistake->wording;
	const char *texts[] = {wording->text.in[LANG_EN], wording->text.in[LANG_KO],
	                       wording->hint.in[LANG_EN], wording->hint.in[LANG_KO]};
	wording->parameters = "()";
	for (size_t i = 0; i < COUNT_OF(texts) && texts[i]; i++) {
		for (struct span name;
		     (name = message_unknown_parameter(texts[i], wording->parameters)).size;) {
			*VEC_PUSH(arena, &mistake->parameters) = arena_span(arena, name);
			wording->parameters = arena_printf(
				arena, "(%s)", arena_join(arena, &mistake->parameters, ","));
		}
	}
}

static bool show_found(struct loader *loader, const struct yaml *node, const strings *found)
{
	struct message fault;
	if (loader->found == found)
		return true;
	loader->found = found;
	sql_drop_table(loader->sql, "found");
	return !found ||
	       sql_add_table(loader->sql, "found", &(struct table){found->items, found->count},
	                     &fault) ||
	       loader_reject(loader, node, fault);
}

static bool read_written(struct loader *loader, const struct yaml *node, bool required,
                         struct definition *written)
{
	const struct field *own = required ? rule_fields : mistake_fields;
	if (!expect_keys(loader, node, own, common_fields))
		return false;
	bool fine = read_key(loader, node, &written->wording.code);
	fine &= fill_fields(loader, node, own, written);
	fine &= fill_fields(loader, node, common_fields, written);
	if (fine && !required && !written->when == !written->gives)
		return REJECT(loader, node, ONE_OF_TWO, "when", "gives");
	if (fine && written->flag && written->wait)
		return REJECT(loader, node, ONE_OF_TWO, "flag", "wait");
	return fine;
}

/* Compiles the query, and sees that its columns suit the student's table and the wording. */
static bool validate(struct loader *loader, const struct mistake *mistake,
                     const struct expansion *query, const strings *found)
{
	const struct yaml *place = mistake->place;
	strings columns;
	if (!show_found(loader, place, found) ||
	    !compile(loader, place, query, &mistake->arguments, &columns))
		return false;
	if (mistake->gives && (!found || columns.count != found->count))
		return REJECT(loader, place, GIVES_OTHER_COLUMNS, mistake->name);
	strings values = {columns.items + 1, mistake->when ? columns.count - 1 : 0};
	bool fine = true;
	EACH (name, mistake->parameters)
		if (!strings_have_caseless(&values, *name) &&
		    !argument_find(&mistake->arguments, span_of(*name)))
			fine = REJECT(loader, place, UNKNOWN_PLACEHOLDER, *name);
	return fine;
}

/* Makes the definition at `node` ready to try, as `use` lists it. Returns NULL on failure. */
static struct mistake *instantiate(struct loader *loader, const struct yaml *use,
                                   const struct yaml *node, bool required, const arguments *given,
                                   const strings *found)
{
	struct definition written = {0};
	if (!read_written(loader, node, required, &written))
		return NULL;
	const struct yaml *text = yaml_find(node, required       ? "holds"
	                                          : written.when ? "when"
	                                                         : "gives");
	struct expansion query = query_expand(loader->arena, loader->rubric, text->text, given);
	bool builtin = loader_is_builtin(node);
	struct mistake *mistake = ARENA_NEW(loader->arena, struct mistake);
	*mistake = (struct mistake){.name = node->key,
	                            .place = builtin && !loader_is_builtin(use) ? use : text,
	                            .use = use,
	                            .tables = query.tables,
	                            .required = required,
	                            .effect = written.flag   ? MISTAKE_FLAGS
	                                      : written.wait ? MISTAKE_WAITS
	                                                     : MISTAKE_FAILS,
	                            .wording = written.wording,
	                            .arguments = *given};
	*(written.gives ? &mistake->gives : &mistake->when) = query.sql;
	name_parameters(loader->arena, mistake);
	note_tables(loader, &query);
	/*
	 * Compiling takes time, and most queries run only on wrong work. Those of a students' copy
	 * are known to be sound, and so are built-in ones, unless an author has given them
	 * arguments.
	 */
	bool sound = loader->rubric->copy_of ||
	             (builtin && (loader_is_builtin(use) || !yaml_as_pair(use)));
	bool trusted = sound && !loader->linting && !query.missing;
	if (!trusted && !validate(loader, mistake, &query, found))
		return NULL;
	if (!written.only_if)
		return mistake;
	const struct yaml *place = yaml_find(node, "only_if");
	struct expansion condition =
		query_expand(loader->arena, loader->rubric, written.only_if, given);
	mistake->only_if = condition.sql;
	note_tables(loader, &condition);
	EACH (table, condition.tables)
		*VEC_PUSH(loader->arena, &mistake->tables) = *table;
	return trusted || compile(loader, place, &condition, given, &(strings){0}) ? mistake : NULL;
}

/* An item of a check's list is a name, or `name: arguments`. */
static bool read_use(struct loader *loader, const struct yaml *item, bool required,
                     const strings *found, mistakes *list)
{
	const struct yaml *pair = yaml_as_pair(item);
	struct yaml name = pair ? yaml_key(pair) : *item;
	const char *section = required ? "rules" : "mistakes";
	if (name.text && !rubric_definition(loader->rubric, section, name.text) &&
	    rubric_definition(loader->rubric, required ? "mistakes" : "rules", name.text))
		return required ? REJECT(loader, item, MISTAKE_REQUIRED, name.text)
		                : REJECT(loader, item, RULE_AS_MISTAKE, name.text);
	const struct yaml *node = read_definition(loader, &name, section);
	arguments given = {0};
	if (!node || !arguments_read(loader, item, node, pair, &given))
		return false;
	add_implied(loader, &given);
	struct mistake *mistake = instantiate(loader, item, node, required, &given, found);
	if (!mistake)
		return false;
	mistake->index = loader->rubric->mistakes.count;
	*VEC_PUSH(loader->arena, &loader->rubric->mistakes) = mistake;
	*VEC_PUSH(loader->arena, list) = mistake;
	return true;
}

static bool read_uses(struct loader *loader, const struct yaml *node, bool required,
                      const strings *found, mistakes *list)
{
	bool fine = true;
	struct yaml_items items = items_of(node);
	EACH (item, items)
		fine &= read_use(loader, item, required, found, list);
	return fine;
}

bool read_table_mistakes(struct loader *loader, const struct yaml *node, const strings *found,
                         mistakes *list)
{
	return read_uses(loader, node, false, found, list);
}

bool read_mistakes(struct loader *loader, const struct yaml *node, void *target)
{
	return read_uses(loader, node, false, NULL, target);
}

bool read_requirements(struct loader *loader, const struct yaml *node, void *target)
{
	return read_uses(loader, node, true, NULL, target);
}

bool read_views(struct loader *loader, const struct yaml *node, void *target)
{
	(void)target;
	if (!expect_type(loader, node, YAML_MAP))
		return false;
	bool fine = true;
	const char *name = NULL;
	EACH (view, node->children)
		fine &= read_key(loader, view, &name) && expect_type(loader, view, YAML_SCALAR);
	return fine;
}

/* Whether it can be compiled without a check to give it arguments or the student's table. */
static bool stands_alone(struct loader *loader, const struct yaml *query, const arguments *given)
{
	if (!query || !query->text)
		return false;
	struct expansion expansion =
		query_expand(loader->arena, loader->rubric, query->text, given);
	return !expansion.missing && !strings_have_caseless(&expansion.tables, "found");
}

static bool is_used(const struct rubric *rubric, const struct yaml *definition)
{
	EACH (use, rubric->mistakes)
		if ((*use)->name == definition->key)
			return true;
	return false;
}

/* `key` is that of the query in a mistake or a rule, or NULL for a view. */
static void lint_unused(struct loader *loader, const struct yaml *node, const char *key)
{
	arguments given = {0};
	add_implied(loader, &given);
	if (!key) {
		if (stands_alone(loader, node, &given))
			query_read(loader, node, &(const char *){0}, &(strings){0});
		return;
	}
	/* An answer check would give it these. */
	*VEC_PUSH(loader->arena, &given) = argument_from_text(loader->arena, "file", NULL);
	*VEC_PUSH(loader->arena, &given) = argument_from_text(loader->arena, "key", NULL);
	bool required = strcmp(key, "holds") == 0;
	if (!yaml_find(node, "takes") && stands_alone(loader, yaml_find(node, key), &given))
		instantiate(loader, node, node, required, &given, NULL);
	else
		read_written(loader, node, required, &(struct definition){0});
}

void lint_definitions(struct loader *loader)
{
	static const struct {
		const char *name, *query_key;
	} sections[] = {{"views"}, {"mistakes", "when"}, {"rules", "holds"}};
	for (size_t i = 0; i < COUNT_OF(sections); i++) {
		const struct yaml *map = yaml_find(loader->rubric->root, sections[i].name);
		if (!map || map->type != YAML_MAP)
			continue;
		EACH (node, map->children)
			if ((node->file == loader->rubric->root->file ||
			     !loader_is_builtin(node)) &&
			    !is_used(loader->rubric, node))
				lint_unused(loader, node, sections[i].query_key);
	}
}
