#include "table/parquet/schema.h"

#include "base/limits.h"

/* The footer lists the elements depth first. */
struct builder {
	struct arena *arena;
	struct cursor *in;
	size_t unclaimed; /* elements that no group has yet counted among its children */
	size_t leaves;    /* so far */
	bool too_deep;
};

static void set_members(struct arena *arena, struct field *field, struct field *members,
                        size_t count)
{
	struct type *types = arena_array(arena, count, sizeof(*types));
	for (size_t i = 0; i < count; i++)
		types[i] = members[i].type;
	field->members = members;
	field->type.members = types;
	field->type.count = count;
}

/* A repeated element is by itself an array of its type, and never null. */
static struct field array_of(struct arena *arena, struct field item)
{
	struct field array = item;
	array.type = (struct type){TYPE_ARRAY, .name = item.type.name};
	array.storage.logical = LOGICAL_PLAIN;
	array.definition--;
	struct field *member = ARENA_NEW(arena, struct field);
	*member = item;
	set_members(arena, &array, member, 1);
	return array;
}

static bool is_repeated(const struct field *field)
{
	return field->type.kind == TYPE_ARRAY && field->storage.logical == LOGICAL_PLAIN;
}

/*
 * The standard layout wraps each item in a repeated group. In older ones, such as that of Spark's
 * writeLegacyFormat, the repeated group is itself the item, which the format tells by its name.
 */
static bool is_wrapper(const struct field *item)
{
	return item->type.kind == TYPE_STRUCT && item->type.count == 1 &&
	       !is_repeated(item->members) && strcmp(item->type.name, "array") != 0 &&
	       !ends_with(item->type.name, "_tuple");
}

/* A group marked as a list or a map holds one repeated element, and becomes that array. */
static void unwrap(struct arena *arena, struct field *group)
{
	const struct field *array = group->members;
	if (!array || group->type.count != 1 || !is_repeated(array))
		return;
	struct field *item = array->members;
	bool pairs = group->storage.logical == LOGICAL_MAP && item->type.kind == TYPE_STRUCT &&
	             item->type.count == 2;
	group->type.kind = pairs ? TYPE_MAP : TYPE_ARRAY;
	group->repetition = array->repetition;
	set_members(arena, group, pairs || is_wrapper(item) ? item->members : item, pairs ? 2 : 1);
}

static struct field read_field(struct builder *builder, const struct field *parent, int depth);

static void read_members(struct builder *builder, struct field *group, size_t count, int depth)
{
	builder->too_deep |= depth > LIMIT_PARQUET_DEPTH;
	if (count > builder->unclaimed || builder->too_deep) {
		cursor_fail(builder->in);
		return;
	}
	builder->unclaimed -= count;
	struct field *members = arena_array(builder->arena, count, sizeof(*members));
	for (size_t i = 0; i < count; i++)
		members[i] = read_field(builder, group, depth + 1);
	set_members(builder->arena, group, members, count);
	group->leaves = builder->leaves - group->first_leaf;
}

static struct field read_field(struct builder *builder, const struct field *parent, int depth)
{
	struct element element = element_read(builder->in);
	struct field field = {element.type, element.storage,
	                      .definition = parent->definition + (element.repetition != REQUIRED),
	                      .repetition = parent->repetition + (element.repetition == REPEATED),
	                      .first_leaf = builder->leaves};
	field.type.name = arena_span(builder->arena, element.name);
	if (field.type.kind != TYPE_STRUCT)
		builder->leaves += field.leaves = 1;
	else if (element.children)
		read_members(builder, &field, element.children, depth);
	else
		cursor_fail(builder->in); /* with no leaf, nothing could say when it is null */
	if (builder->in->failed)
		return field;
	if (field.storage.logical == LOGICAL_LIST || field.storage.logical == LOGICAL_MAP)
		unwrap(builder->arena, &field);
	return element.repetition == REPEATED ? array_of(builder->arena, field) : field;
}

bool schema_read(struct arena *arena, struct cursor *in, enum thrift_type type, struct field *root)
{
	size_t count = thrift_structs(in, type);
	struct builder builder = {arena, in, .unclaimed = count ? count - 1 : 0};
	*root = (struct field){{TYPE_STRUCT}};
	if (count > LIMIT_PARQUET_FIELDS)
		return false;
	read_members(&builder, root, element_read(in).children, 0);
	if (count == 0 || builder.unclaimed)
		cursor_fail(in);
	return !builder.too_deep;
}
