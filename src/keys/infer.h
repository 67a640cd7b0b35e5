/*
 * The type that Spark infers for a column of text, and the values that it reads from that text.
 * A rubric's columns are inferred more gently (table/infer.h), to keep an id such as 007 whole.
 */
#ifndef KEYS_INFER_H
#define KEYS_INFER_H

#include "table/rollup-groups.h"

/* Where keys came from, which says how they are held. */
enum origin {
	FROM_PARQUET,     /* as their declared type says */
	FROM_CSV,         /* text */
	FROM_FOLDERS,     /* text */
	FROM_JSON,        /* integers, and the text of strings */
	FROM_JSON_SOURCE, /* text, as it stands in the file */
};

/*
 * Replaces a key by the value that Spark reads from it alone, and returns that value's type.
 * TYPE_UNKNOWN if it fits any. A timestamp stays text, since the session's time zone decides it.
 */
struct type infer_key(struct arena *arena, struct value *key, enum origin origin);

/*
 * Whether the key is a CSV header's, repeated where files were joined. Spark infers the type
 * without it, and then reads it as null unless that is a string.
 */
bool infer_is_heading(const struct value *key, enum origin origin, const char *column);

/* The narrowest type that holds all the keys; TYPE_UNKNOWN if they are all null. */
struct type infer_column(const struct groups *keys, enum origin origin, const char *column);

#endif
