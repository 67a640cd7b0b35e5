#include "rubric/field.h"

#include "base/text.h"

#include "result/messages/rubric.def"

enum { LARGEST_COUNT = 100000 };

static const char *subject(const struct yaml *node)
{
	return node->key ? node->key : "-";
}

/* Whether SQL, or a check, misses a table only because its definition was at fault. */
static bool names_faulty_table(const struct rubric *rubric, const struct message *fault)
{
	const char *colon = strstr(fault->arguments, "no such table: ");
	const char *name = colon ? strchr(colon, ':') + 2 : fault->arguments;
	const struct yaml *tables = rubric_definition(rubric, "data", "tables");
	bool unknown = colon || fault->wording == &M_UNKNOWN_NAME ||
	               fault->wording == &M_NOT_AMONG || fault->wording == &M_UNDEFINED_NAME;
	return unknown && !rubric_has_table(rubric, name) &&
	       (rubric_definition(rubric, "expected", name) || (tables && yaml_find(tables, name)));
}

void loader_record(struct loader *loader, const struct yaml *node, const struct message *fault)
{
	struct message blamed = !node        ? *fault
	                        : node->file ? yaml_blame(node, fault)
	                                     : rubric_blame(loader->rubric, node->line, fault);
	EACH (earlier, loader->faults)
		if (earlier->wording == blamed.wording &&
		    strcmp(earlier->place, blamed.place) == 0 &&
		    memcmp(earlier->arguments, blamed.arguments, sizeof(blamed.arguments)) == 0)
			return;
	if (!loader_has_failed(loader) || !loader->rubric->root ||
	    !names_faulty_table(loader->rubric, fault))
		*VEC_PUSH(loader->arena, &loader->faults) = blamed;
}

void loader_warn(struct loader *loader, const struct yaml *node, struct message fault)
{
	size_t before = loader->faults.count;
	if (loader->linting)
		loader_record(loader, node, &fault);
	loader->warnings += loader->faults.count - before;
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
	bool fine = true;
	EACH (child, map->children) {
		if (strings_find(&keys, child->key, NULL))
			continue;
		const char *near = text_near(child->key, &keys);
		const char *all = arena_join(loader->arena, &keys, ", ");
		fine = near ? REJECT(loader, child, MISSPELT_KEY, child->key, near, all)
		            : REJECT(loader, child, UNKNOWN_KEY, child->key, all);
	}
	return fine;
}

/* Whether the map has a key that expect_keys has taken for a slip for this one. */
static bool has_misspelt(const struct yaml *map, const char *key)
{
	EACH (child, map->children)
		if (child->key && text_near(child->key, &(strings){&key, 1}))
			return true;
	return false;
}

bool fill_fields(struct loader *loader, const struct yaml *map, const struct field *fields,
                 void *target)
{
	bool fine = true;
	bool whole = true; /* a reader that is given the whole struct can rely on it */
	for (const struct field *field = fields; field->key; field++) {
		const struct yaml *node = yaml_find(map, field->key);
		if (!node && field->presence == REQUIRED) {
			if (!loader_has_failed(loader) || !has_misspelt(map, field->key))
				REJECT(loader, map, MISSING_KEY, field->key);
			fine = whole = false;
		} else if (node && field->read && (whole || field->offset) &&
		           !field->read(loader, node, (char *)target + field->offset)) {
			fine = false;
			whole &= field->offset || field->presence == OPTIONAL;
		}
	}
	return fine;
}

bool read_fields(struct loader *loader, const struct yaml *map, const struct field *fields,
                 void *target)
{
	bool known = expect_keys(loader, map, fields, NULL);
	return map->type == YAML_MAP && fill_fields(loader, map, fields, target) && known;
}

struct yaml_items items_of(const struct yaml *node)
{
	if (node->type == YAML_LIST && node->children.count)
		return (struct yaml_items){node->children.items, node->children.count};
	return (struct yaml_items){node, 1};
}

bool read_text(struct loader *loader, const struct yaml *node, void *target)
{
	*(const char **)target = "";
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
	bool fine = true;
	EACH (item, items)
		fine &= read(loader, item, VEC_PUSH(loader->arena, list));
	return fine;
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
	if (strings_find(names, name, index))
		return true;
	*index = 0;
	const char *near = text_near(name, names);
	return near ? REJECT(loader, node, UNKNOWN_NAME, name, near)
	            : REJECT(loader, node, NOT_AMONG, name, arena_join(loader->arena, names, ", "));
}

const struct yaml *read_definition(struct loader *loader, const struct yaml *node,
                                   const char *section)
{
	const struct yaml *map = yaml_find(loader->rubric->root, section);
	strings names = {0};
	size_t index = 0;
	if (map && map->type == YAML_MAP)
		EACH (member, map->children)
			*VEC_PUSH(loader->arena, &names) = member->key;
	return read_choice(loader, node, &names, &index) && map ? yaml_find(map, names.items[index])
	                                                        : NULL;
}

bool read_key(struct loader *loader, const struct yaml *node, void *target)
{
	struct yaml key = yaml_key(node);
	return read_name(loader, &key, target);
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
	if (loader_is_builtin(node))
		return true;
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

bool read_steps(struct loader *loader, const struct yaml *node, void *target)
{
	step_list *list = target;
	struct yaml_items items = items_of(node);
	EACH (item, items)
		if (!read_step(loader, item, VEC_PUSH(loader->arena, list)))
			return false;
	return true;
}
