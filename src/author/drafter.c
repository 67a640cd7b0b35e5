#include "author/drafter.h"

#include <ctype.h>

#include "base/text.h"
#include "rubric/query.h"

enum { COMMENT_WIDTH = 88 };

const char *drafter_quote(struct drafter *drafter, const char *text)
{
	size_t plain = 0;
	while (isalnum((unsigned char)text[plain]) || (text[plain] && strchr("_-./", text[plain])))
		plain++;
	if (plain && !text[plain] && strcmp(text, "-") != 0)
		return text;
	struct buffer out = {0};
	for (; *text; text++)
		buffer_printf(&out,
		              iscntrl((unsigned char)*text) ? "\\x%02x"
		              : strchr("\"\\", *text)       ? "\\%c"
		                                            : "%c",
		              *text);
	const char *scalar = arena_printf(&drafter->arena, "\"%s\"", buffer_text(&out));
	buffer_free(&out);
	return scalar;
}

void drafter_comment_out(struct drafter *drafter, int indent, struct span lines)
{
	while (lines.size) {
		struct span line = span_cut(&lines, '\n');
		buffer_printf(&drafter->out, "%*s# %.*s\n", indent, "", (int)line.size, line.data);
	}
}

void drafter_comment(struct drafter *drafter, int indent, struct message message)
{
	struct buffer words = {0};
	struct buffer lines = {0};
	message_text(&words, &message, drafter->request->lang);
	text_wrap(&lines, buffer_span(&words), 0, COMMENT_WIDTH);
	drafter_comment_out(drafter, indent, buffer_span(&lines));
	buffer_free(&words);
	buffer_free(&lines);
}

const char *drafter_take(struct drafter *drafter)
{
	const char *text = arena_span(&drafter->arena, buffer_span(&drafter->out));
	buffer_free(&drafter->out);
	return text;
}

const char *drafter_name(struct drafter *drafter, const char *path, strings *taken)
{
	struct arena *arena = &drafter->arena;
	const char *base = file_name(path);
	char *stem = arena_span(arena, (struct span){base, strcspn(base, ".")});
	for (char *at = stem; *at; at++)
		if (!isalnum((unsigned char)*at) && *at != '-')
			*at = '_';
	const char *name = *stem ? stem : "lab";
	for (int n = 2; strings_have_caseless(taken, name); n++)
		name = arena_printf(arena, "%s_%d", stem, n);
	*VEC_PUSH(arena, taken) = name;
	return name;
}

static struct type of_any_width(struct arena *arena, struct type type)
{
	struct type *members = arena_array(arena, type.count, sizeof(*members));
	for (size_t i = 0; i < type.count; i++)
		members[i] = of_any_width(arena, type.members[i]);
	type.members = members;
	type.any_width = true;
	return type;
}

void drafter_types(struct drafter *drafter, int indent, const char *key, const struct table *table,
                   bool lenient)
{
	for (size_t i = 0; i < table->columns; i++) {
		struct type type =
			lenient ? of_any_width(&drafter->arena, table->types[i]) : table->types[i];
		bool known = type.kind != TYPE_UNKNOWN && type.kind != TYPE_JSON;
		const char *text = known ? type_text(&drafter->arena, &type) : "string";
		if ((!known && lenient) || !*table->names[i])
			continue;
		if (key)
			buffer_printf(&drafter->out, "%*s%s:\n", indent, "", key);
		key = NULL;
		buffer_printf(&drafter->out, "%*s  %s: %s\n", indent, "",
		              drafter_quote(drafter, table->names[i]),
		              drafter_quote(drafter, text));
	}
}
