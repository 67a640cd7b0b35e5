/* Predicts a shuffle's partitions, without salt and with it. */
#include <stdlib.h>
#include <sys/param.h>

#include "keys/keys.h"
#include "spark/murmur.h"
#include "spark/spread.h"

/* Bounds on the largest partition: times the average, and times the least that salt gives. */
static const double EVEN_ENOUGH = 1.5, NEAR_THE_BEST = 1.1;

static size_t find_largest(const int64_t *rows, size_t count)
{
	size_t largest = 0;
	for (size_t i = 1; i < count; i++)
		if (rows[i] > rows[largest])
			largest = i;
	return largest;
}

static struct forecast forecast_of(int64_t *rows, size_t count)
{
	int64_t median = spread_of(rows, count).median;
	return (struct forecast){rows, count, find_largest(rows, count), median};
}

static size_t salted_partition(const struct keys *keys, uint32_t hash, size_t salt)
{
	return murmur_partition(murmur_int((int32_t)salt, hash), keys->request->partitions);
}

/* The partitions, nulls aside, when each hot key's rows are spread evenly over the salts. */
static int64_t *spread_salts(struct arena *arena, const struct keys *keys, const int64_t *cold,
                             size_t salts)
{
	int64_t *rows = arena_array(arena, keys->request->partitions, sizeof(*rows));
	memcpy(rows, cold, keys->request->partitions * sizeof(*rows));
	EACH (hot, keys->hot) {
		uint32_t hash = murmur_value(&hot->key, &keys->type, MURMUR_SEED);
		int64_t each = hot->rows / (int64_t)salts, spare = hot->rows % (int64_t)salts;
		for (size_t salt = 0; salt < salts && (int64_t)salt < hot->rows; salt++)
			rows[salted_partition(keys, hash, salt)] += each + ((int64_t)salt < spare);
	}
	return rows;
}

static struct salting try_salts(struct arena *arena, const struct keys *keys, const int64_t *cold,
                                size_t salts)
{
	int64_t *rows = spread_salts(arena, keys, cold, salts);
	rows[salted_partition(keys, MURMUR_SEED, 0)] += keys->nulls;
	return (struct salting){salts, forecast_of(rows, keys->request->partitions),
	                        (int64_t)(keys->hot.count * (salts - 1))};
}

static double largest_with_salts(const struct keys *keys, const int64_t *cold, size_t salts)
{
	struct arena arena = {0};
	const int64_t *rows = spread_salts(&arena, keys, cold, salts);
	int64_t largest = rows[find_largest(rows, keys->request->partitions)];
	arena_free(&arena);
	return (double)largest;
}

/* The lowest power of two that is good enough; 1 if salt is not worth its copies. */
static size_t recommend_salts(const struct keys *keys, const int64_t *cold)
{
	double average = (double)(keys->rows - keys->nulls) / (double)keys->request->partitions;
	double best = (double)keys->rows;
	for (size_t salts = 1; salts <= MOST_SALTS; salts *= 2) {
		double largest = largest_with_salts(keys, cold, salts);
		if (largest <= EVEN_ENOUGH * average)
			return salts;
		best = MIN(largest, best);
	}
	size_t salts = 1;
	while (largest_with_salts(keys, cold, salts) > NEAR_THE_BEST * best)
		salts *= 2;
	return salts;
}

/* A key with one row can't be split. */
static bool is_hot(const struct keys *keys, int64_t rows)
{
	return rows > 1 && rows * (int64_t)keys->request->partitions > keys->rows - keys->nulls;
}

/* Fills in the unsalted forecast, lists the hot keys, and adds the others to `cold` with salt 0. */
static void shuffle(struct arena *arena, struct keys *keys, const struct groups *counts,
                    int64_t *cold)
{
	size_t count = keys->request->partitions;
	int64_t *rows = arena_array(arena, count, sizeof(*rows));
	struct key_count *commonest = arena_array(arena, count, sizeof(*commonest)), each;
	for (size_t cursor = 0; groups_next(counts, &cursor, &each.key, &each.rows);) {
		uint32_t hash = murmur_value(&each.key, &keys->type, MURMUR_SEED);
		size_t partition = murmur_partition(hash, count);
		rows[partition] += each.rows;
		if (keys_hottest_first(&each, &commonest[partition]) < 0)
			commonest[partition] = each;
		if (each.key.type == VALUE_NULL)
			continue;
		if (is_hot(keys, each.rows))
			*VEC_PUSH(arena, &keys->hot) = keys_keep(arena, each);
		else
			cold[salted_partition(keys, hash, 0)] += each.rows;
	}
	keys->forecast = forecast_of(rows, count);
	keys->commonest = keys_keep(arena, commonest[keys->forecast.largest]);
	keys->null_partition = murmur_partition(MURMUR_SEED, count);
	VEC_SORT(&keys->hot, keys_hottest_first);
}

void keys_predict(struct arena *arena, struct keys *keys, const struct groups *counts)
{
	int64_t *cold = arena_array(arena, keys->request->partitions, sizeof(*cold));
	shuffle(arena, keys, counts, cold);
	if (keys->request->salts)
		keys->asked = try_salts(arena, keys, cold, keys->request->salts);
	size_t salts = keys->hot.count ? recommend_salts(keys, cold) : 1;
	if (salts > 1)
		keys->recommended = try_salts(arena, keys, cold, salts);
}
