/* The arguments that a check gives to a mistake or a rule. */
#ifndef RUBRIC_ARGUMENTS_H
#define RUBRIC_ARGUMENTS_H

#include "rubric/field.h"

/* In a list, `name: value` is a map with one member. Returns that member, or NULL. */
static inline const struct yaml *yaml_as_pair(const struct yaml *item)
{
	return item->type == YAML_MAP && item->children.count == 1 ? item->children.items : NULL;
}

/*
 * The definition's `takes` lists names, each perhaps with a default. `values` is a map of them, or
 * else the value of the first, or NULL.
 */
bool arguments_read(struct loader *loader, const struct yaml *use, const struct yaml *definition,
                    const struct yaml *values, arguments *given);

#endif
