/* A rubric's file and those that it includes, as one YAML document. */
#ifndef RUBRIC_INCLUDE_H
#define RUBRIC_INCLUDE_H

#include "rubric/field.h"

/*
 * Reads the file, and adds to its `views`, `mistakes`, `rules` and `templates` those of the files
 * that it includes, where it has none of that name. Sets the rubric's hash and its list of files,
 * the second even on failure. Returns NULL on failure.
 */
struct yaml *include_read(struct loader *loader, const struct file *file);

/* Replaces a check's `like` by the keys of that template. Its own keys win. */
bool include_template(struct loader *loader, struct yaml *check);

#endif
