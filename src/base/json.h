/* What cJSON needs beside it to read and write whole documents safely. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <cJSON.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/buffer.h"

/*
 * Parses one value with nothing but white space after it. On failure returns NULL and stores
 * where the error is. The caller frees the value with cJSON_Delete.
 */
cJSON *json_parse(struct span text, size_t *error_offset);

/* A copy of the object's member, or NULL unless that is a string. */
const char *json_text(struct arena *arena, const cJSON *object, const char *key);

/* An integer with all its digits; cJSON's own numbers round at 15. */
cJSON *json_integer(int64_t integer);
void json_add_integer(cJSON *object, const char *key, int64_t integer);

/* Points, given in hundredths, with no more decimals than they need. */
void json_add_points(cJSON *object, const char *key, int64_t hundredths);

/* Appends an empty object to the array, and returns it. */
cJSON *json_push_object(cJSON *array);

/* Appends the document as one line, and frees it. */
void json_finish(struct buffer *out, cJSON *document);

#endif
