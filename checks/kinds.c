#include "checks/kinds.h"

#define KIND(name) extern const struct kind name##_kind;
#include "checks/kinds.inc"
#undef KIND

#define KIND(name) &name##_kind,
const struct kind *const kinds[] = {
#include "checks/kinds.inc"
	NULL,
};

const void *kind_parameters(const struct kind *kind, const struct step *step)
{
	EACH (check, step->checks)
		if (check->kind == kind)
			return check->parameters;
	return NULL;
}
