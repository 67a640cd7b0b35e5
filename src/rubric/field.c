#include "rubric/field.h"

#include "base/text.h"

#include "result/messages/rubric.def"

enum { LARGEST_COUNT = 100000 };

static const char *subject(const struct yaml *node)
{
	return node->key ? node->key : "-";
}

bool expect_type(struct loader *loader, const struct yaml *node, enum yaml_type type)
{
	if (node->type == type)
		return true;
	if (type == YAML_SCALAR)
		return REJECT(loader, node, NOT_A_SCALAR, subject(node));
	if (type == YAML_LIST)
		return REJECT(loader, node, NOT_A_LIST, subject(node));
	return REJECT(loader, node, NOT_A_MAP, subject(node));
}

static bool find_name(const strings *names, const char *name, size_t *index)
{
	for (*index = 0; *index < names->count; ++*index)
		if (strcmp(names->items[*index], name) == 0)
			return true;
	return false;
}

bool expect_keys(struct loader *loader, const struct yaml *map, const struct field *fields,
                 const struct field *more)
{
	if (!expect_type(loader, map, YAML_MAP))
		return false;
	strings keys = {0};
	for (; fields->key; fields++)
		*VEC_PUSH(loader->arena, &keys) = fields->key;
	for (; more && more->key; more++)
		*VEC_PUSH(loader->arena, &keys) = more->key;
	size_t index = 0;
	EACH (child, map->children)
		if (!find_name(&keys, child->key, &index))
			return REJECT(loader, child, UNKNOWN_KEY, child->key,
			              text_nearest(child->key, &keys),
			              arena_join(loader->arena, &keys, ", "));
	return true;
}

bool fill_fields(struct loader *loader, const struct yaml *map, const struct field *fields,
                 void *target)
{
	for (const struct field *field = fields; field->key; field++) {
		const struct yaml *node = yaml_find(map, field->key);
		if (!node && field->presence == REQUIRED)
			return REJECT(loader, map, MISSING_KEY, field->key);
		if (node && field->read &&
		    !field->read(loader, node, (char *)target + field->offset))
			return false;
	}
	return true;
}

bool read_fields(struct loader *loader, const struct yaml *map, const struct field *fields,
                 void *target)
{
	return expect_keys(loader, map, fields, NULL) && fill_fields(loader, map, fields, target);
}

struct yaml_items items_of(const struct yaml *node)
{
	if (node->type == YAML_LIST && node->children.count)
		return (struct yaml_items){node->children.items, node->children.count};
	return (struct yaml_items){node, 1};
}

bool read_text(struct loader *loader, const struct yaml *node, void *target)
{
	if (node->type == YAML_LIST && !node->children.count)
		return REJECT(loader, node, EMPTY_VALUE, subject(node));
	if (!expect_type(loader, node, YAML_SCALAR))
		return false;
	struct span text = text_trim(span_of(node->text));
	*(const char **)target = arena_span(loader->arena, text);
	return text.size || REJECT(loader, node, EMPTY_VALUE, subject(node));
}

static bool read_strings(struct loader *loader, const struct yaml *node, field_reader *read,
                         strings *list)
{
	struct yaml_items items = items_of(node);
	EACH (item, items)
		if (!read(loader, item, VEC_PUSH(loader->arena, list)))
			return false;
	return true;
}

bool read_texts(struct loader *loader, const struct yaml *node, void *target)
{
	return read_strings(loader, node, read_text, target);
}

bool read_choice(struct loader *loader, const struct yaml *node, const strings *names,
                 size_t *index)
{
	const char *name = NULL;
	if (!read_text(loader, node, &name))
		return false;
	if (names->count == 0)
		return REJECT(loader, node, UNDEFINED_NAME, name);
	return find_name(names, name, index) ||
	       REJECT(loader, node, UNKNOWN_NAME, name, text_nearest(name, names));
}

bool read_name(struct loader *loader, const struct yaml *node, void *target)
{
	const char **name = target;
	const char *allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
	return read_text(loader, node, name) &&
	       (strspn(*name, allowed) == strlen(*name) || REJECT(loader, node, NOT_A_NAME, *name));
}

bool read_count(struct loader *loader, const struct yaml *node, void *target)
{
	const char *text = NULL;
	int64_t count = 0;
	if (!read_text(loader, node, &text))
		return false;
	if (!number_integer(span_of(text), &count) || count < 0 || count > LARGEST_COUNT)
		return REJECT(loader, node, NOT_A_COUNT, subject(node), text, PLAIN(LARGEST_COUNT));
	*(int *)target = (int)count;
	return true;
}

bool read_points(struct loader *loader, const struct yaml *node, void *target)
{
	const char *text = NULL;
	double number = 0;
	if (!read_text(loader, node, &text))
		return false;
	return (number_real(span_of(text), &number) && number >= 0 &&
	        points_from(number, target)) ||
	       REJECT(loader, node, NOT_POINTS, text, PLAIN(MOST_POINTS / ONE_POINT));
}

bool read_flag(struct loader *loader, const struct yaml *node, void *target)
{
	const char *spellings[] = {"false", "true", "False", "True", "FALSE", "TRUE"};
	size_t index = 0;
	bool known = read_choice(loader, node, &(strings){spellings, COUNT_OF(spellings)}, &index);
	*(bool *)target = index % 2;
	return known;
}

/* A rubric's own words go to terminals and pages as they are. */
static bool read_words(struct loader *loader, const struct yaml *node, void *target)
{
	const char **words = target;
	if (!read_text(loader, node, words))
		return false;
	struct buffer visible = {0};
	for (struct span rest = span_of(*words); rest.size;) {
		text_visible(&visible, span_of(text_compose(loader->arena, span_cut(&rest, '\n'))),
		             SIZE_MAX);
		buffer_puts(&visible, !rest.size ? "" : "\n");
	}
	*words = arena_span(loader->arena, buffer_span(&visible));
	buffer_free(&visible);
	return true;
}

bool read_phrase(struct loader *loader, const struct yaml *node, void *target)
{
	static const struct field fields[] = {
		{"en", read_words, offsetof(struct phrase, in[LANG_EN]), REQUIRED},
		{"ko", read_words, offsetof(struct phrase, in[LANG_KO]), REQUIRED},
		{0},
	};
	struct phrase *phrase = target;
	if (node->type == YAML_MAP)
		return read_fields(loader, node, fields, phrase);
	for (enum lang lang = 0; lang < LANG_COUNT; lang++)
		if (!read_words(loader, node, &phrase->in[lang]))
			return false;
	return true;
}

bool read_path(struct loader *loader, const struct yaml *node, void *target)
{
	const char **path = target;
	if (!read_text(loader, node, path))
		return false;
	if (**path == '.' || **path == '/' || ends_with(*path, "/") || strstr(*path, "/.") ||
	    strstr(*path, "//") || strchr(*path, '\\'))
		return REJECT(loader, node, NOT_A_PATH, *path);
	if (loader->step)
		*VEC_PUSH(loader->arena, &loader->step->paths) = *path;
	return true;
}

bool read_paths(struct loader *loader, const struct yaml *node, void *target)
{
	return read_strings(loader, node, read_path, target);
}

bool read_step(struct loader *loader, const struct yaml *node, void *target)
{
	strings ids = {0};
	size_t index = 0;
	EACH (step, loader->rubric->steps)
		*VEC_PUSH(loader->arena, &ids) = step->id;
	if (!read_choice(loader, node, &ids, &index))
		return false;
	const struct step *step = &loader->rubric->steps.items[index];
	*(const struct step **)target = step;
	if (loader->check)
		*VEC_PUSH(loader->arena, &loader->check->needs) = step;
	return true;
}

bool read_run(struct loader *loader, const struct yaml *node, void *target)
{
	const struct step **step = target;
	return read_step(loader, node, step) &&
	       ((*step)->output || REJECT(loader, node, STEP_WITHOUT_RUN, (*step)->id));
}

bool read_steps(struct loader *loader, const struct yaml *node, void *target)
{
	step_list *list = target;
	struct yaml_items items = items_of(node);
	EACH (item, items)
		if (!read_step(loader, item, VEC_PUSH(loader->arena, list)))
			return false;
	return true;
}
