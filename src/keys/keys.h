/* What `keys` computes: a column's hottest keys, and what a shuffle by it would look like. */
#ifndef KEYS_KEYS_H
#define KEYS_KEYS_H

#include "table/rollup-groups.h"

enum { MOST_TOP = 100000, MOST_PARTITIONS = 100000, MOST_SALTS = 65536 };

struct keys_request {
	strings paths; /* files, and Spark's output folders */
	const char *column;
	enum type_kind type; /* TYPE_UNKNOWN: as Spark would infer it from the first path */
	size_t top;
	size_t partitions; /* 0 for no prediction */
	size_t salts;      /* 0 for none; needs partitions */
	const char *since; /* the path of an earlier JSON result, or NULL */
};

struct key_count {
	struct value key;
	int64_t rows;
};

typedef VEC(struct key_count) key_counts;

/* The records that each partition gets. */
struct forecast {
	int64_t *rows;
	size_t count;
	size_t largest; /* an index */
	int64_t median; /* the low one */
};

/* A shuffle by the key and a salt, which is random for the hot keys and 0 for the rest. */
struct salting {
	size_t salts; /* 0 if there is none */
	struct forecast forecast;
	int64_t copies; /* the rows that the other side gains, if it has one for each hot key */
};

struct growth {
	struct key_count now; /* the key may be null */
	int64_t before;
	bool at_most; /* the earlier result did not list the key, so `before` is only a bound */
};

struct keys {
	const struct keys_request *request;
	struct type type; /* without members; TYPE_UNKNOWN only while every key is null */
	int64_t rows, nulls;
	size_t distinct; /* null aside */
	key_counts top;  /* most rows first, then the lower key; without null */

	struct forecast forecast;
	struct key_count commonest; /* the commonest key of the largest partition; it may be null */
	size_t null_partition;
	key_counts hot; /* those that alone have more rows than the average partition */
	struct salting asked, recommended;

	int64_t rows_before;
	VEC(struct growth) growing; /* in both rows and share */
};

/* The result lives in the arena, and borrows the request. */
bool keys_diagnose(struct arena *arena, const struct keys_request *request, struct keys *keys,
                   struct message *why);

/* Its steps, in count.c, shuffle.c and since.c. keys_count also sets keys->type. */
bool keys_count(struct keys *keys, struct groups *counts, struct message *why);
void keys_predict(struct arena *arena, struct keys *keys, const struct groups *counts);
bool keys_compare(struct arena *arena, struct keys *keys, struct message *why);

/* The order of `top`, as a comparator for qsort. */
int keys_hottest_first(const void *left, const void *right);

/* A copy that no longer borrows its text. */
struct key_count keys_keep(struct arena *arena, struct key_count count);

/* How a key that is not null is written in a result: as people read it, if that is UTF-8. */
char *keys_name(struct arena *arena, const struct value *key, const struct type *type);

const char *keys_type_name(const struct type *type);

#endif
