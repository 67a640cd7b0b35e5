#include "table/type.h"

static const char *const kind_names[] = {
	[TYPE_UNKNOWN] = "any",     [TYPE_BOOLEAN] = "boolean", [TYPE_INT] = "int",
	[TYPE_LONG] = "bigint",     [TYPE_FLOAT] = "float",     [TYPE_DOUBLE] = "double",
	[TYPE_DECIMAL] = "decimal", [TYPE_DATE] = "date",       [TYPE_TIMESTAMP] = "timestamp",
	[TYPE_STRING] = "string",   [TYPE_BINARY] = "binary",   [TYPE_ARRAY] = "array",
	[TYPE_MAP] = "map",         [TYPE_STRUCT] = "struct",
};

struct type *types_copy(struct arena *arena, const struct type *types, size_t count)
{
	struct type *copies = arena_array(arena, count, sizeof(*copies));
	for (size_t i = 0; i < count; i++) {
		copies[i] = types[i];
		if (types[i].count)
			copies[i].members = types_copy(arena, types[i].members, types[i].count);
		if (types[i].name)
			copies[i].name = arena_text(arena, types[i].name);
	}
	return copies;
}

void type_write(struct buffer *out, const struct type *type)
{
	buffer_puts(out, kind_names[type->kind]);
	if (type->kind == TYPE_DECIMAL)
		buffer_printf(out, "(%d,%d)", type->precision, type->scale);
	for (size_t i = 0; i < type->count; i++) {
		buffer_putc(out, i ? ',' : '<');
		if (type->kind == TYPE_STRUCT)
			buffer_printf(out, "%s:", type->members[i].name);
		type_write(out, &type->members[i]);
	}
	if (type->count)
		buffer_putc(out, '>');
}
