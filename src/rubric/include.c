#include "rubric/include.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/limits.h"
#include "rubric/builtin.h"
#include "rubric/upgrade.h"

#include "result/messages/rubric.def"

/* A file whose includes are being read. */
struct including {
	const struct including *outer;
	const char *disk_path; /* NULL if it is built in */
	const char *identity;  /* the same by whatever path it is reached */
	int depth;
};

/* What an included file may hold. All but the first two are maps that join the rubric's. */
static const struct field shared[] = {{"format"}, {"include"},   {"views"}, {"mistakes"},
                                      {"rules"},  {"templates"}, {0}};

uint64_t include_hash(struct span text, uint64_t hash)
{
	while (text.size) {
		struct span line = span_cut(&text, '\n');
		hash = XXH64(line.data, line.size - span_ends(line, "\r"), hash);
	}
	return hash;
}

/* Looked at before all else: a later format may have keys that would only confuse. */
static bool check_format(struct loader *loader, const struct yaml *root)
{
	const struct yaml *node = yaml_find(root, "format");
	int format = RUBRIC_FORMAT;
	if (node && !read_count(loader, node, &format))
		return false;
	return format == RUBRIC_FORMAT ||
	       REJECT(loader, node, OTHER_FORMAT, PLAIN(format), PLAIN(RUBRIC_FORMAT));
}

/*
 * `place` is blamed if the file can't be read; it is NULL for the rubric's own. A built-in library
 * is only outlined, so that what a rubric leaves unused is never parsed.
 */
static struct yaml *parse(struct loader *loader, const struct file *file, const struct yaml *place)
{
	struct span text;
	struct message fault;
	if (!file_read_text(loader->arena, file, &text, &fault)) {
		loader_reject(loader, place, fault);
		return NULL;
	}
	loader->rubric->hash = include_hash(text, loader->rubric->hash);
	struct yaml spot = {.file = arena_text(loader->arena, file->path)};
	struct yaml *root = place && !file->disk_path
	                            ? yaml_outline(loader->arena, text, spot.file)
	                            : yaml_read(loader->arena, text, &spot, &fault);
	if (!root)
		loader_reject(loader, &spot, fault);
	return root && expect_type(loader, root, YAML_MAP) && check_format(loader, root) ? root
	                                                                                 : NULL;
}

/* A name with a dot is a file's, from the folder of the one that names it. */
static bool locate(struct loader *loader, const struct yaml *node, const struct including *outer,
                   struct file *file)
{
	const char *name = NULL;
	struct message fault;
	if (!read_text(loader, node, &name))
		return false;
	if (!strchr(name, '.') || !outer->disk_path) {
		strings names = builtin_libraries(loader->arena);
		return (strings_have_caseless(&names, name) && builtin_file(name, file)) ||
		       REJECT(loader, node, NO_SUCH_LIBRARY, name,
		              arena_join(loader->arena, &names, ", "));
	}
	int folder = *name == '/' ? 0 : (int)(file_name(outer->disk_path) - outer->disk_path);
	const char *path = arena_printf(loader->arena, "%.*s%s", folder, outer->disk_path, name);
	*VEC_PUSH(loader->arena, &loader->rubric->included) = path;
	return file_at(loader->arena, path, file, &fault) || loader_reject(loader, node, fault);
}

static const char *identity_of(struct arena *arena, const struct file *file)
{
	char *real = file->disk_path ? realpath(file->disk_path, NULL) : NULL;
	const char *identity = arena_text(arena, real ? real : file->path);
	free(real);
	return identity;
}

/* Gives `map` the members of `more` whose keys it lacks. */
static void add_missing(struct arena *arena, struct yaml *map, const struct yaml *more)
{
	const struct yaml before = *map;
	EACH (member, more->children)
		if (!yaml_find(&before, member->key))
			*VEC_PUSH(arena, &map->children) = *member;
}

static bool merge(struct loader *loader, struct yaml *root, const struct yaml *library)
{
	if (!expect_keys(loader, library, shared, NULL))
		return false;
	for (const struct field *section = shared + 2; section->key; section++) {
		const struct yaml *more = yaml_find(library, section->key);
		struct yaml *own = yaml_find(root, section->key);
		if (more && !expect_type(loader, more, YAML_MAP))
			return false;
		if (more && !own)
			*VEC_PUSH(loader->arena, &root->children) = *more;
		else if (more && own->type == YAML_MAP)
			add_missing(loader->arena, own, more);
	}
	return true;
}

static bool include_all(struct loader *loader, struct yaml *root, const struct yaml *list,
                        const struct including *outer, strings *done);

static bool include_one(struct loader *loader, struct yaml *root, const struct yaml *node,
                        const struct including *outer, strings *done)
{
	struct file file;
	if (!locate(loader, node, outer, &file))
		return false;
	struct including inner = {outer, file.disk_path, identity_of(loader->arena, &file),
	                          outer->depth + 1};
	for (; outer; outer = outer->outer)
		if (strcmp(outer->identity, inner.identity) == 0 || inner.depth > LIMIT_YAML_DEPTH)
			return REJECT(loader, node, ENDLESS, node->text, PLAIN(LIMIT_YAML_DEPTH));
	if (strings_find(done, inner.identity, NULL))
		return true;
	*VEC_PUSH(loader->arena, done) = inner.identity;
	const struct yaml *library = parse(loader, &file, node);
	return library && merge(loader, root, library) &&
	       include_all(loader, root, yaml_find(library, "include"), &inner, done);
}

static bool include_all(struct loader *loader, struct yaml *root, const struct yaml *list,
                        const struct including *outer, strings *done)
{
	struct yaml_items items = list ? items_of(list) : (struct yaml_items){0};
	EACH (item, items)
		if (!include_one(loader, root, item, outer, done))
			return false;
	return true;
}

struct yaml *include_read(struct loader *loader, const struct file *file)
{
	struct yaml *root = parse(loader, file, NULL);
	if (!root)
		return NULL;
	struct yaml list;
	struct yaml stages = {YAML_SCALAR, .file = root->file, .text = UPGRADE_LIBRARY};
	struct including top = {NULL, file->disk_path, identity_of(loader->arena, file)};
	strings done = {0};
	bool upgraded = upgrade_stage_answers(loader, root);
	return (!yaml_take(root, "include", &list) ||
	        include_all(loader, root, &list, &top, &done)) &&
	                       (!upgraded || include_all(loader, root, &stages, &top, &done))
	               ? root
	               : NULL;
}

bool include_template(struct loader *loader, struct yaml *check)
{
	struct yaml like;
	for (int depth = 0; yaml_take(check, "like", &like); depth++) {
		const struct yaml *template = read_definition(loader, &like, "templates");
		if (!template || !expect_type(loader, template, YAML_MAP))
			return false;
		if (depth == LIMIT_YAML_DEPTH)
			return REJECT(loader, template, ENDLESS, template->key, PLAIN(depth));
		EACH (own, check->children) {
			const struct yaml *more = yaml_find(template, own->key);
			if (!more || more->type != YAML_MAP || own->type != YAML_MAP)
				continue;
			/* Its members may be another template's, so it must grow in a copy. */
			*own = yaml_copy(loader->arena, own);
			add_missing(loader->arena, own, more);
		}
		add_missing(loader->arena, check, template);
	}
	return true;
}
