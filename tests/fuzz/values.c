/* Reads the first line as a type and the rest as a value, whose normal form must be stable. */
#include <stdlib.h>

#include "table/compare.h"
#include "table/infer.h"
#include "table/nested.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void try_value(struct arena *arena, struct span text, const struct column_rule *rule)
{
	struct value value = {VALUE_TEXT, .text = text};
	const struct value given = value;
	if (!value_normalise((struct cast){arena}, &value, TYPE(TYPE_UNKNOWN), rule) ||
	    value.type == VALUE_NULL)
		return;
	values_match(rule, &value, &given);
	value_is_inexact(rule, &value);

	struct buffer json = {0};
	value_write_json(&json, &value, &rule->type);
	nested_has_type(buffer_span(&json), &rule->type);
	struct value again = {VALUE_TEXT, .text = buffer_span(&json)};
	if (!value_normalise((struct cast){arena}, &again, TYPE(TYPE_JSON), rule) ||
	    !values_match(rule, &value, &again))
		abort();
	buffer_free(&json);
}

/* As a cell of an expected file, whose type and scale must be guessed. */
static void try_cell(struct span text)
{
	struct table table = {NULL, 1, 1, &(struct value){VALUE_TEXT, .text = text}};
	struct type type = column_infer(&table, 0, true);
	column_holds_decimals(&table, 0, column_scale(&table, 0, &type, &(double){0}));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = {0};
	struct span rest = {(const char *)data, size};
	struct column_rule rule = {0};
	if (type_parse(&arena, span_cut(&rest, '\n'), &rule.type))
		try_value(&arena, rest, &rule);
	try_cell(rest);
	arena_free(&arena);
	return 0;
}
