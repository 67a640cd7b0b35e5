#include "rubric/arguments.h"

#include "sql/builtin-table.h"

#include "result/messages/rubric.def"

/* A SELECT is a subquery, a bare number or boolean is itself, and anything else is a string. */
static const char *literal(struct arena *arena, const struct yaml *node, const char *text)
{
	const char *rest = text;
	struct token first = token_next(&rest);
	double number = 0;
	if (starts_with(text, "SELECT ") || starts_with(text, "WITH "))
		return arena_printf(arena, "(%s\n)", text);
	if (!node->quoted && (number_real(span_of(text), &number) ||
	                      (!*rest && (token_is(first, "true") || token_is(first, "false")))))
		return text;
	return argument_from_text(arena, "", text).sql;
}

/* The values of a built-in column that is named as in `nodes.kind`; none if it can hold any. */
static strings values_of(struct loader *loader, struct span name)
{
	const char *table_name = arena_span(loader->arena, span_cut(&name, '.'));
	const struct builtin_table *table =
		loader_builtin(loader, arena_printf(loader->arena, "builtin_%s", table_name));
	const struct builtin_column *column = NULL;
	strings values = {0};
	for (size_t i = 0; table && (column = builtin_column(table, i)); i++)
		if (span_is(name, column->name))
			for (const char *const *value = column->values; value && *value; value++)
				*VEC_PUSH(loader->arena, &values) = *value;
	return values;
}

/* A slip in an argument would make the rule true, or false, for everyone, so it bars grading. */
static bool check_argument(struct loader *loader, const struct yaml *item, const char *sql,
                           const struct yaml *accepted)
{
	const char *what = NULL;
	if (!accepted || *sql == '(' || !read_text(loader, accepted, &what))
		return !accepted || *sql == '(';
	if (strcmp(what, "number") == 0)
		return *sql != '\'' ||
		       REJECT(loader, item, ARGUMENT_NOT_A_NUMBER, accepted->key, item->text);
	if (strcmp(what, "file") == 0)
		return read_path(loader, item, &(const char *){0});
	strings choices = values_of(loader, span_of(what));
	if (strcmp(what, "table") == 0)
		EACH (source, loader->rubric->sources)
			*VEC_PUSH(loader->arena, &choices) = source->name;
	return choices.count ? read_choice(loader, item, &choices, &(size_t){0})
	                     : REJECT(loader, accepted, UNDEFINED_NAME, what);
}

/* A list is its values with commas between them. `accepted` says what each must be, or is NULL. */
static bool read_argument(struct loader *loader, const struct yaml *node, const char *name,
                          const struct yaml *accepted, arguments *given)
{
	struct arena *arena = loader->arena;
	strings texts = {0};
	strings literals = {0};
	struct yaml_items items = {node, 1};
	if (node->type == YAML_LIST)
		items = (struct yaml_items){node->children.items, node->children.count};
	EACH (item, items) {
		const char **text = VEC_PUSH(arena, &texts);
		if (!read_text(loader, item, text))
			return false;
		const char *sql = *VEC_PUSH(arena, &literals) = literal(arena, item, *text);
		if (!check_argument(loader, item, sql, accepted))
			return false;
	}
	bool is_file = accepted && accepted->text && strcmp(accepted->text, "file") == 0 &&
	               texts.count == 1 && *literals.items[0] == '\'';
	*VEC_PUSH(arena, given) = (struct argument){name, arena_join(arena, &literals, ", "),
	                                            arena_join(arena, &texts, ", "), is_file};
	return true;
}

bool arguments_read(struct loader *loader, const struct yaml *use, const struct yaml *definition,
                    const struct yaml *values, arguments *given)
{
	const struct yaml *takes = yaml_find(definition, "takes");
	const struct yaml *accepts = yaml_find(definition, "accepts");
	struct yaml_items items = takes ? items_of(takes) : (struct yaml_items){0};
	struct field *keys = arena_array(loader->arena, items.count + 1, sizeof(*keys));
	for (size_t i = 0; i < items.count; i++) {
		const struct yaml *pair = yaml_as_pair(&items.items[i]);
		if (!(pair ? read_key : read_name)(loader, pair ? pair : &items.items[i],
		                                   &keys[i].key))
			return false;
	}
	if (values && !takes)
		return REJECT(loader, values, TAKES_NOTHING, values->key);
	bool named = values && values->type == YAML_MAP;
	if ((named && !expect_keys(loader, values, keys, NULL)) ||
	    (accepts && !expect_keys(loader, accepts, keys, NULL)))
		return false;
	for (size_t i = 0; i < items.count; i++) {
		const struct yaml *value = named ? yaml_find(values, keys[i].key)
		                           : i   ? NULL
		                                 : values;
		/* What the check gives to all its queries comes before a default. */
		if (!value && argument_find(&loader->arguments, span_of(keys[i].key)))
			continue;
		value = value ? value : yaml_as_pair(&items.items[i]);
		if (!value)
			return REJECT(loader, use, ARGUMENT_NOT_GIVEN,
			              values ? values->key : use->text, keys[i].key);
		if (!read_argument(loader, value, keys[i].key,
		                   accepts ? yaml_find(accepts, keys[i].key) : NULL, given))
			return false;
	}
	return true;
}
