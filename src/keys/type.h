/* The type that Spark would give a key column, and what the column's values are in that type. */
#ifndef KEYS_TYPE_H
#define KEYS_TYPE_H

#include "table/rollup-groups.h"

enum key_type {
	KEY_STRING,
	KEY_INT,
	KEY_LONG,
	KEY_DOUBLE,
	KEY_DATE,
	KEY_LAST_HASHED = KEY_DATE,
	/* These can be counted, but what the readers give is not enough to hash them. */
	KEY_BOOLEAN,
	KEY_FLOAT,
	KEY_UNSIGNED,
	KEY_DECIMAL,
	KEY_TIMESTAMP,
	KEY_NESTED,
	KEY_UNKNOWN,
};

enum { KEY_TYPES_TO_CHOOSE = KEY_LONG + 1 };

extern const char *const key_type_names[];

/*
 * What Spark infers from these keys, which came from JSON, or else from CSV or folder names.
 * KEY_UNKNOWN if all are null.
 */
enum key_type key_type_infer(const struct groups *keys, bool json, bool real_keys);

/* What a Parquet file declares. */
bool key_type_declared(const struct file *file, const char *column, enum key_type *type,
                       struct message *why);

/* Whether the key needs no conversion. */
bool key_conforms(const struct value *key, enum key_type type);

/* Converts the key, so that all spellings of a value are alike; false if the type lacks it. */
bool key_convert(struct value *key, enum key_type type, char room[static NUMBER_SIZE]);

/* Spark's hash of a key that conforms. */
uint32_t key_hash(const struct value *key, enum key_type type);

/* The text of a key that is not null. */
struct span key_text(const struct value *key, char room[static NUMBER_SIZE]);

#endif
