#include "rubric/upgrade.h"

#include <ctype.h>

/* The scalar under this key, or "". */
static const char *text_at(const struct yaml *map, const char *key)
{
	const struct yaml *node = yaml_find(map, key);
	return node && node->text ? node->text : "";
}

static void set_default(struct arena *arena, struct yaml *check, const char *key, const char *text)
{
	if (!yaml_find(check, key))
		*VEC_PUSH(arena, &check->children) =
			(struct yaml){YAML_SCALAR, .file = check->file, .line = check->line,
		                      .key = key, .text = text};
}

static struct yaml_items list_at(const struct yaml *map, const char *key)
{
	const struct yaml *list = yaml_find(map, key);
	return list ? (struct yaml_items){list->children.items, list->children.count}
	            : (struct yaml_items){0};
}

/* Returns the name of the template that it now uses. */
static const char *upgrade_answer(struct loader *loader, struct yaml *check)
{
	static const char *templates[] = {"largest-stage", "any-stage"};
	static const char *const moved[] = {"prefer", "avoid"};
	struct yaml taken = {YAML_SCALAR, .file = check->file, .line = check->line, .key = "stage",
	                     .text = ""};
	size_t choice = 0;
	yaml_take(check, "stage", &taken);
	read_choice(loader, &taken, &(strings){(const char *[]){"largest", "any"}, 2}, &choice);
	yaml_take(check, "kind", NULL);
	set_default(loader->arena, check, "like", templates[choice]);
	set_default(loader->arena, check, "id", "stage-answer");
	for (size_t i = 0; i < COUNT_OF(moved); i++) {
		struct yaml *keys = yaml_find(check, "keys");
		if (keys && yaml_take(keys, moved[i], &taken))
			*VEC_PUSH(loader->arena, &check->children) = taken;
	}
	return templates[choice];
}

static void upgrade_quotes(struct arena *arena, struct yaml_items steps, const char *answer_step,
                           const char *template)
{
	EACH (step, steps) {
		struct yaml_items checks = list_at(step, "checks");
		EACH (check, checks)
			if (strcmp(text_at(check, "kind"), "quotes") == 0 &&
			    strcmp(text_at(check, "answer"), answer_step) == 0)
				set_default(arena, (struct yaml *)check, "like",
				            arena_printf(arena, "%s-quoted", template));
	}
}

bool upgrade_stage_answers(struct loader *loader, struct yaml *root)
{
	bool any = false;
	struct yaml_items steps = list_at(root, "steps");
	EACH (step, steps) {
		struct yaml_items checks = list_at(step, "checks");
		EACH (check, checks) {
			if (strcmp(text_at(check, "kind"), "stage-answer") != 0)
				continue;
			const char *template = upgrade_answer(loader, (struct yaml *)check);
			upgrade_quotes(loader->arena, steps, text_at(step, "id"), template);
			any = true;
		}
	}
	return any;
}

/* Whether an operand is used as a number, given the token before it and the text after it. */
static bool is_used_as_number(struct token before, const char *rest)
{
	static const char *const arithmetic[] = {"+", "-", "*", "/", "%", NULL};
	static const char *const comparisons[] = {"=",  "==", "!=", "<>",      "<",
	                                          "<=", ">",  ">=", "BETWEEN", NULL};
	struct token next = token_next(&rest);
	struct token second = token_next(&rest);
	return token_is_any(before, arithmetic) || token_is_any(next, arithmetic) ||
	       (token_is_any(next, comparisons) && isdigit((unsigned char)*second.source.data)) ||
	       (token_is(next, ",") && token_is(second, "'unixepoch'"));
}

static bool takes_for_number(const char *query, const char *column)
{
	struct token before = {0};
	bool in_extreme = false; /* min(x) and max(x) stand for x, as t.x does */
	for (struct token token; (token = token_next(&query)).type != TOKEN_END;) {
		const char *rest = query;
		struct token next = token_next(&rest);
		bool extreme =
			(token_is(token, "min") || token_is(token, "max")) && token_is(next, "(");
		if (extreme || token_is(next, ".")) {
			in_extreme |= extreme;
			query = rest;
			continue;
		}
		if (token.type != TOKEN_STRING && span_is_caseless(token.text, column) &&
		    !token_is(next, "(") &&
		    is_used_as_number(before, in_extreme && token_is(next, ")") ? rest : query))
			return true;
		before = token;
		in_extreme = false;
	}
	return false;
}

void upgrade_note_arithmetic(struct loader *loader, const struct expansion *query)
{
	EACH (source, loader->rubric->sources) {
		if (source->types || !source->file || strstr(source->file, ".csv") ||
		    strstr(source->file, ".json"))
			continue;
		EACH (column, source->columns)
			if (strcasestr(query->sql, *column) &&
			    takes_for_number(query->sql, *column))
				*VEC_PUSH(loader->arena, &source->in_arithmetic) = *column;
	}
}
