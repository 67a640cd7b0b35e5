/* Spark's settings: which were in force, their defaults, and what their values mean. */
#ifndef SPARK_SETTINGS_H
#define SPARK_SETTINGS_H

#include <stdint.h>

#include "base/arena.h"

struct setting {
	const char *key, *value;
};

struct settings {
	int version;             /* of Spark, as 305 for 3.5; 0, taken as the newest, if unknown */
	VEC(struct setting) set; /* the explicit ones, as typed, by key; no JVM options */
};

/* Whether the version is this one or later. */
static inline bool settings_since(const struct settings *settings, int version)
{
	return !settings->version || settings->version >= version;
}

/* The value that was set explicitly, or NULL. */
const char *settings_explicit(const struct settings *settings, const char *key);

/* The explicit value, or else that version's default or fallback; NULL if none is known. */
const char *settings_value(const struct settings *settings, const char *key);

/* What settings_value means, for a known key. A value that Spark would refuse gives the default. */
bool settings_flag(const struct settings *settings, const char *key);
double settings_number(const struct settings *settings, const char *key); /* sizes in bytes */

/* All that are in force, by key: those set, and those whose default or fallback is known. */
struct settings settings_in_force(struct arena *arena, const struct settings *settings);

/*
 * Stores what a value means: a size in bytes, a flag as 0 or 1. False if Spark would refuse it,
 * or if the key is not known and the value is neither a flag nor a plain number.
 */
bool settings_meaning(const char *key, const char *value, double *meaning);

/* Whether two values mean the same for this key: 256k and 262144, True and true, -1 and -1b. */
bool settings_same(const char *key, const char *a, const char *b);

/* Whether Spark would accept the value for this key. Anything goes for a key that is not known. */
bool settings_valid(const char *key, const char *value);

/*
 * The setting that overrides `key` in these settings, or NULL: under AQE, initialPartitionNum
 * replaces shuffle.partitions, and adaptive.autoBroadcastJoinThreshold the plain threshold.
 */
const struct setting *settings_override(const struct settings *settings, const char *key);

/* The known key that an unknown one looks like a slip for, or NULL. */
const char *settings_near_key(struct arena *arena, const char *key);

/* A setting that looks like a slip for `key` and is not itself a key of Spark's; or NULL. */
const struct setting *settings_misspelt(const struct settings *settings, const char *key);

#endif
