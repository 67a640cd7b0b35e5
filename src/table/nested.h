/*
 * Arrays, maps and structs, which are held as JSON. In its canonical form a value has no spaces,
 * its members are sorted, a struct's null fields are left out, and each of the values inside is
 * spelled one way. A double, and nothing else, has a lower-case `e`.
 */
#ifndef TABLE_NESTED_H
#define TABLE_NESTED_H

#include "table/cast.h"

/* Stores the canonical form, unless `source` is not JSON of that shape. */
bool nested_cast(const struct cast *cast, struct span source, const struct type *type,
                 struct value *value);

/* Takes from a canonical form all up to its next number, and then that, which may be empty. */
struct span nested_cut(struct span *rest, struct span *number);

/* Whether a JSON value has JSON's own type for this one: a number unquoted, a date as a string. */
bool nested_has_type(struct span source, const struct type *type);

#endif
