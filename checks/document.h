/* What the checks on a Markdown report share. */
#ifndef CHECKS_DOCUMENT_H
#define CHECKS_DOCUMENT_H

#include "grade/grading.h"
#include "submission/markdown.h"

/* The report at this path; or NULL, with the reason. */
const struct markdown *document_at(struct evidence *evidence, const char *path,
                                   struct message *why);

/* A heading as it is typed, with its marks. */
const char *heading_source(struct arena *arena, const struct heading *heading);

field_reader read_heading; /* struct heading */

#endif
