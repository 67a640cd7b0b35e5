/* Likely slips in SQL that compiles: what would make a rule true, or false, for every student. */
#include <sqlite3.h>
#include <strings.h>

#include "base/text.h"
#include "rubric/field.h"
#include "spark/settings.h"
#include "sql/sql.h"

#include "result/messages/rubric.def"

/* A query or one of its views, being looked through. */
struct inspection {
	struct loader *loader;
	const struct yaml *place;
	const struct expansion *whole;
};

/* What a built-in column can hold. */
struct domain {
	const char *column;
	bool numeric;
	bool open; /* it may hold other text too, but not these in another letter case */
	strings values;
};

const struct builtin_table *loader_builtin(const struct loader *loader, const char *name)
{
	if (rubric_has_table(loader->rubric, name) || rubric_view(loader->rubric, name))
		return NULL;
	name += strncasecmp(name, "builtin_", strlen("builtin_")) == 0 ? strlen("builtin_") : 0;
	for (const struct builtin_table *const *table = loader->tables; *table; table++)
		if (strcasecmp((*table)->name, name) == 0)
			return *table;
	return NULL;
}

/* Whether the query gives this name to something, with AS or in the column list of a WITH. */
static bool is_alias(const char *query, const char *name)
{
	bool listed = false; /* since the last opening parenthesis */
	struct token previous = {0};
	for (struct token token; (token = token_next(&query)).type != TOKEN_END; previous = token) {
		const char *after = query;
		if (token_is(token, "AS") && listed && token_is(previous, ")") &&
		    token_is(token_next(&after), "("))
			return true;
		if (token_is(token, name) && token_is(previous, "AS"))
			return true;
		listed = (listed || token_is(token, name)) && !token_is(token, "(") &&
		         !token_is(token, "SELECT") && !token_is(previous, ")");
	}
	return false;
}

/* The values of a column that holds the rubric's own names; none for any other column. */
static strings rubric_names(const struct loader *loader, const char *column)
{
	const struct rubric *rubric = loader->rubric;
	strings names = {0};
	if (strcmp(column, "step") == 0 || strcmp(column, "credited_to") == 0)
		EACH (step, rubric->steps)
			*VEC_PUSH(loader->arena, &names) = step->id;
	if (strcmp(column, "reads") == 0 && rubric->steps.count) {
		EACH (source, rubric->sources)
			*VEC_PUSH(loader->arena, &names) = source->name;
		EACH (output, rubric->outputs)
			*VEC_PUSH(loader->arena, &names) = output->path;
	}
	return names;
}

static bool add_column(const struct loader *loader, const struct builtin_column *column,
                       struct domain *domain)
{
	static const char *formats[] = {"CSV", "JSON", "Parquet", "Text", "ORC"};
	struct arena *arena = loader->arena;
	domain->open = strcmp(column->name, "format") == 0;
	strings names = domain->open ? (strings){formats, COUNT_OF(formats)}
	                             : rubric_names(loader, column->name);
	if (names.count) {
		domain->values = names;
		return true;
	}
	domain->numeric |= column->type == COLUMN_NUMBER || column->type == COLUMN_FLAG;
	for (const char *const *value = column->values; value && *value; value++)
		if (!strings_have_caseless(&domain->values, *value))
			*VEC_PUSH(arena, &domain->values) = *value;
	return column->values || column->type == COLUMN_NUMBER || column->type == COLUMN_FLAG;
}

/* Of all the columns that the name could mean. False if one of them can hold any text. */
static bool find_domain(const struct inspection *inspection, struct token name,
                        struct domain *domain)
{
	struct loader *loader = inspection->loader;
	*domain = (struct domain){arena_span(loader->arena, name.text)};
	if (name.type != TOKEN_WORD || is_alias(inspection->whole->sql, domain->column))
		return false;
	EACH (table, inspection->whole->tables) {
		const struct builtin_table *builtin = loader_builtin(loader, *table);
		const struct builtin_column *column = NULL;
		for (size_t i = 0; builtin && (column = builtin_column(builtin, i)); i++)
			if (token_is(name, column->name) && !add_column(loader, column, domain))
				return false;
		const char *probe = arena_printf(loader->arena, "SELECT \"%s\" FROM \"%s\"",
		                                 domain->column, *table);
		if (!builtin && sql_check(loader->sql, probe, loader->arena, &(strings){0},
		                          &(struct message){0}))
			return false;
	}
	return domain->numeric || domain->values.count;
}

/* `relation` is LIKE, GLOB, or anything else for equality. */
static void compare(const struct inspection *inspection, struct token column, struct token relation,
                    struct token literal)
{
	struct loader *loader = inspection->loader;
	struct domain domain;
	if (literal.type != TOKEN_STRING || !find_domain(inspection, column, &domain))
		return;
	const char *text = arena_span(loader->arena, literal.text);
	bool like = token_is(relation, "LIKE");
	bool glob = token_is(relation, "GLOB");
	if (domain.numeric && (like || glob || number_real(literal.text, &(double){0})))
		return;
	if (domain.open && (like || glob || !strings_have_caseless(&domain.values, text)))
		return;
	EACH (value, domain.values)
		if ((like   ? sqlite3_strlike(text, *value, 0)
		     : glob ? sqlite3_strglob(text, *value)
		            : strcmp(text, *value)) == 0)
			return;
	const char *near = text_near(text, &domain.values);
	const char *all = arena_join(loader->arena, &domain.values, ", ");
	loader_warn(loader, inspection->place,
	            near                  ? MESSAGE(NEVER_HOLDS_NEAR, domain.column, text, near)
	            : domain.values.count ? MESSAGE(NEVER_HOLDS, domain.column, text, all)
	                                  : MESSAGE(NEVER_HOLDS_TEXT, domain.column, text));
}

/* The next token, unless what follows it makes it part of a larger value or comparison. */
static struct token next_operand(const char **rest)
{
	static const char *const binding[] = {"|", "(", "COLLATE", "ESCAPE", NULL};
	struct token token = token_next(rest);
	const char *after = *rest;
	struct token next = token_next(&after);
	if (token_is(next, ".")) {
		*rest = after;
		return next_operand(rest);
	}
	return token_is_any(next, binding) ? (struct token){TOKEN_MARK} : token;
}

/* Looks at `left = right` and its kin, and at `left IN (...)`. `rest` is what follows `left`. */
static void inspect_comparison(const struct inspection *inspection, struct token before,
                               struct token left, const char *rest)
{
	static const char *const relations[] = {"=", "==", "!=", "<>", "IS", "LIKE", "GLOB", NULL};
	struct token relation = token_next(&rest);
	if (token_is(relation, "NOT"))
		relation = token_next(&rest);
	if (token_is(relation, "IN") && token_is(token_next(&rest), "(")) {
		do
			compare(inspection, left, relation, next_operand(&rest));
		while (token_is(token_next(&rest), ","));
	} else if (token_is(relation, "WHEN")) {
		/* In `CASE left WHEN`, up to the END or to a CASE inside it. */
		for (struct token token = relation;
		     token.type != TOKEN_END && !token_is(token, "END") && !token_is(token, "CASE");
		     token = token_next(&rest))
			if (token_is(token, "WHEN") && token_is(before, "CASE"))
				compare(inspection, left, relation, next_operand(&rest));
	} else if (token_is_any(relation, relations)) {
		const char *after = rest;
		if (token_is(token_next(&after), "NOT"))
			rest = after;
		struct token right = next_operand(&rest);
		compare(inspection, left, relation, right);
		if (relation.type == TOKEN_MARK)
			compare(inspection, right, relation, left);
	}
}

void lint_setting(struct loader *loader, const struct yaml *place, const char *key)
{
	const char *meant = loader->linting ? settings_near_key(loader->arena, key) : NULL;
	if (meant)
		loader_warn(loader, place, MESSAGE(UNKNOWN_SETTING, key, meant));
}

/* Whether the token begins a call that asks for the current time, or for the local time zone. */
static bool reads_clock(struct token token, const char *rest)
{
	static const char *const keywords[] = {"current_date", "current_time", "current_timestamp",
	                                       NULL};
	static const char *const present[] = {"'now'", "'localtime'", "'utc'", NULL};
	if (!token_is_time_function(token) || !token_is(token_next(&rest), "("))
		return token_is_any(token, keywords);
	bool has_format = token_is(token, "strftime");
	bool has_time = false;
	for (int depth = 1; (token = token_next(&rest)).type != TOKEN_END;) {
		depth += token_is(token, "(") - token_is(token, ")");
		if (!depth || token_is_any(token, present))
			return depth || !has_time;
		has_time |= !has_format || (depth == 1 && token_is(token, ","));
	}
	return false;
}

static void inspect(const struct inspection *inspection, const char *query)
{
	struct loader *loader = inspection->loader;
	struct token previous = {0};
	struct token before = {0}; /* the same, but passing over the `t.` of `t.column` */
	for (struct token token; (token = token_next(&query)).type != TOKEN_END; previous = token) {
		const char *rest = query;
		if (!token_is(previous, "|"))
			inspect_comparison(inspection, before, token, query);
		if (!token_is(token, ".") && !token_is(token_next(&rest), "."))
			before = token;
		if (reads_clock(token, query))
			loader_warn(loader, inspection->place, MESSAGE(READS_CLOCK));
		if (token.type != TOKEN_STRING || !span_starts(token.text, "spark."))
			continue;
		const char *key = arena_span(loader->arena, token.text);
		if (!strpbrk(key, "%*") && !ends_with(key, "."))
			lint_setting(loader, inspection->place, key);
	}
}

void lint_query(struct loader *loader, const struct yaml *place, const struct expansion *query)
{
	if (!loader->linting)
		return;
	EACH (piece, query->pieces) {
		bool own = piece->view && !loader_is_builtin(piece->view);
		inspect(&(struct inspection){loader, own ? piece->view : place, query}, piece->sql);
	}
}
