/* Follows the symbolic links of an archive within its tree, as the system would on disk. */
#include "files/listing.h"

#include "base/limits.h"

#include "result/messages/files.def"

enum { LONGEST_CHAIN = 8 };

typedef VEC(struct file) file_list;

/* The path that the link names, or NULL if that is outside the tree. */
static const char *target_path(struct arena *arena, const struct file *link)
{
	if (*link->link == '/')
		return NULL;
	struct span folder = span_between(link->path, file_name(link->path));
	struct span rest =
		span_of(arena_printf(arena, "%s%s", arena_span(arena, folder), link->link));
	strings parts = {0};
	while (rest.size) {
		struct span part = span_cut(&rest, '/');
		if (span_is(part, "..") && !parts.count)
			return NULL;
		if (span_is(part, ".."))
			parts.count--;
		else if (part.size && !span_is(part, "."))
			*VEC_PUSH(arena, &parts) = arena_span(arena, part);
	}
	return arena_join(arena, &parts, "/");
}

/* Copies the target, and all that is below it, to the link's path. */
static void copy_target(struct tree *tree, const struct file *link, const struct file *target,
                        file_list *copies)
{
	size_t count = 1 + tree_below(tree, target->path).count;
	size_t dropped = strlen(target->path);
	for (size_t i = 0; i < count; i++) {
		struct file *copy = VEC_PUSH(&tree->arena, copies);
		*copy = target[i];
		copy->path = arena_printf(&tree->arena, "%s%s", link->path, copy->path + dropped);
	}
}

/* From here on `link` is a path from the root, which stays right when the link is copied. */
static void resolve_target(struct tree *tree, struct file *link)
{
	struct arena scratch = {0};
	const char *path = target_path(&scratch, link);
	link->link = path ? arena_text(&tree->arena, path) : NULL;
	if (!path)
		listing_refuse(tree, link, MESSAGE(FILE_LINK_OUTSIDE, link->path));
	arena_free(&scratch);
}

/* A link to another link waits for a later round. */
static void follow_once(struct tree *tree, file_list *copies)
{
	EACH (link, tree->files) {
		const struct file *target = link->link ? tree_find(tree, link->link) : NULL;
		if (target && !target->link && !listing_is_below(link->path, target->path) &&
		    copies->count <= LIMIT_FILES)
			copy_target(tree, link, target, copies);
	}
}

bool links_resolve(struct tree *tree, const char *name, struct message *why)
{
	EACH (file, tree->files)
		if (file->link)
			resolve_target(tree, file);
	for (int round = 0; round < LONGEST_CHAIN; round++) {
		file_list copies = {0};
		follow_once(tree, &copies);
		if (!copies.count)
			break;
		EACH (copy, copies)
			*VEC_PUSH(&tree->arena, &tree->files) = *copy;
		if (!listing_finish(tree, name, LIMIT_FILES, why))
			return false;
	}
	EACH (file, tree->files)
		file->link = NULL;
	return true;
}
