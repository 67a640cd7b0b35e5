#include "checks/tolerance.h"

#include "result/messages/table.def"

static bool read_allowance(struct loader *loader, const struct yaml *node, void *target)
{
	const char *text = NULL;
	return read_text(loader, node, &text) &&
	       ((number_real(span_of(text), target) && *(double *)target >= 0) ||
	        REJECT(loader, node, NOT_A_TOLERANCE, text));
}

bool tolerance_read(struct loader *loader, const struct yaml *node, struct tolerance *tolerance)
{
	static const struct field fields[] = {
		{"absolute", read_allowance, offsetof(struct tolerance, absolute)},
		{"relative", read_allowance, offsetof(struct tolerance, relative)},
		{"share", read_allowance, offsetof(struct tolerance, relative)},
		{0},
	};
	return node->type == YAML_MAP ? read_fields(loader, node, fields, tolerance)
	                              : read_allowance(loader, node, &tolerance->absolute);
}

bool tolerance_is_by_column(const struct yaml *node, const strings *columns)
{
	if (node->type != YAML_MAP || !node->children.count)
		return false;
	const char *first = node->children.items->key;
	return strings_have_caseless(columns, first) ||
	       (strcmp(first, "absolute") != 0 && strcmp(first, "relative") != 0 &&
	        strcmp(first, "share") != 0);
}
