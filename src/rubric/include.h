/* A rubric's file and those that it includes, as one YAML document. */
#ifndef RUBRIC_INCLUDE_H
#define RUBRIC_INCLUDE_H

#include "rubric/field.h"

/*
 * Reads the file, and adds to its `views`, `mistakes`, `rules` and `templates` those of the files
 * that it includes, where it has none of that name. Sets the rubric's hash and its list of files,
 * even on failure. Returns NULL on failure.
 */
struct yaml *include_read(struct loader *loader, const struct file *file);

/* Adds a file's contents to a rubric's hash, whichever way its lines end. */
uint64_t include_hash(struct span text, uint64_t hash);

/* Replaces a check's `like` by the keys of that template. Its own keys win. */
bool include_template(struct loader *loader, struct yaml *check);

#endif
