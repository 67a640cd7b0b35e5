/* A YAML document as a small tree, each node with its line. Scalars have no type of their own. */
#ifndef RUBRIC_YAML_H
#define RUBRIC_YAML_H

#include "base/arena.h"
#include "result/message.h"

enum yaml_type { YAML_SCALAR, YAML_LIST, YAML_MAP };

struct yaml {
	enum yaml_type type;
	bool quoted; /* a scalar in quotes or in a block, which is text whatever it looks like */
	const char *file;
	size_t line;
	const char *key;  /* in its parent, if that is a map */
	const char *text; /* of a scalar */
	VEC(struct yaml) children;
	struct span unread;  /* the source of a member of an outline, until yaml_find reads it */
	struct arena *arena; /* where it is then kept */
};

/*
 * Refuses aliases, tags, duplicate keys, a second document and deep nesting. On failure returns
 * NULL, with the reason, and its line in `place`. Every node gets the file that `place` has.
 */
struct yaml *yaml_read(struct arena *arena, struct span text, struct yaml *place,
                       struct message *why);

/*
 * The same for text that is known to be sound, at a fraction of the cost: it only finds where the
 * members of each top-level map are, which must be indented by two spaces. Such a member has no
 * value until yaml_find gives it, so the tree must not be shared between threads.
 */
struct yaml *yaml_outline(struct arena *arena, struct span text, const char *file);

/* The map's child with this key, or NULL. */
struct yaml *yaml_find(const struct yaml *map, const char *key);

/* Moves the child with this key out of the map, to `taken` unless that is NULL. */
bool yaml_take(struct yaml *map, const char *key, struct yaml *taken);

/* Gives the map this child, in place of any that has its key. Returns where it now is. */
struct yaml *yaml_put(struct arena *arena, struct yaml *map, struct yaml child);

/* A copy of the whole tree. It shares the text. */
struct yaml yaml_copy(struct arena *arena, const struct yaml *node);

/* Appends the tree as a document that yaml_read gives back. */
void yaml_write(struct buffer *out, const struct yaml *root);

/* The key of a map's child as a scalar of its own, in the same place. */
struct yaml yaml_key(const struct yaml *member);

/* Puts the node's file and line before a message about it. */
struct message yaml_blame(const struct yaml *node, const struct message *fault);

#endif
