#include "sql/functions.h"

#include <endian.h>
#include <stdlib.h>

#include "spark/murmur.h"
#include "sql/virtual-table.h"

struct number {
	double real;
	int64_t integer; /* the same, exactly, if it is one; else 0 */
};

/* In SQLite's memory, so that its limit holds. */
struct numbers {
	struct number *items;
	size_t count, capacity;
};

static void median_step(sqlite3_context *context, int count, sqlite3_value **arguments)
{
	(void)count;
	struct numbers *all = sqlite3_aggregate_context(context, sizeof(*all));
	int type = sqlite3_value_numeric_type(arguments[0]);
	if (type == SQLITE_NULL)
		return;
	if (type != SQLITE_INTEGER && type != SQLITE_FLOAT) {
		sqlite3_result_error(context, "a median needs numbers", -1);
		return;
	}
	if (all && all->count == all->capacity) {
		size_t capacity = 2 * all->capacity + 16;
		struct number *items = sqlite3_realloc64(all->items, capacity * sizeof(*items));
		if (items)
			*all = (struct numbers){items, all->count, capacity};
	}
	if (!all || all->count == all->capacity)
		sqlite3_result_error_nomem(context);
	else
		all->items[all->count++] = (struct number){
			sqlite3_value_double(arguments[0]),
			type == SQLITE_INTEGER ? sqlite3_value_int64(arguments[0]) : 0};
}

static int compare_numbers(const void *left, const void *right)
{
	const struct number *a = left, *b = right;
	return a->real != b->real ? ORDER(a->real, b->real) : ORDER(a->integer, b->integer);
}

static void finish_median(sqlite3_context *context, bool high)
{
	struct numbers *all = sqlite3_aggregate_context(context, 0);
	if (!all || !all->count)
		return;
	VEC_SORT(all, compare_numbers);
	struct number middle = all->items[(all->count - !high) / 2];
	if (middle.integer || middle.real == 0)
		sqlite3_result_int64(context, middle.integer);
	else
		sqlite3_result_double(context, middle.real);
	sqlite3_free(all->items);
}

static void low_median(sqlite3_context *context)
{
	finish_median(context, false);
}

static void high_median(sqlite3_context *context)
{
	finish_median(context, true);
}

static uint32_t hash_of(int count, sqlite3_value **arguments)
{
	uint32_t hash = MURMUR_SEED;
	for (int i = 0; i < count; i++) {
		struct value value = value_from_sql(arguments[i]);
		if (value.type == VALUE_INTEGER)
			hash = murmur_long(value.integer, hash);
		else if (value.type == VALUE_REAL)
			hash = murmur_double(value.real, hash);
		else if (value.type == VALUE_TEXT)
			hash = murmur_text(value.text, hash);
	}
	return hash;
}

static void spark_hash(sqlite3_context *context, int count, sqlite3_value **arguments)
{
	sqlite3_result_int(context, (int32_t)hash_of(count, arguments));
}

static void spark_partition(sqlite3_context *context, int count, sqlite3_value **arguments)
{
	int64_t partitions = count > 1 ? sqlite3_value_int64(arguments[0]) : 0;
	if (count > 1 && sqlite3_value_type(arguments[0]) == SQLITE_NULL)
		return;
	if (partitions <= 0 || partitions > INT32_MAX)
		sqlite3_result_error(context, "spark_partition() needs a positive count and a key",
		                     -1);
	else
		sqlite3_result_int64(context,
		                     (int64_t)murmur_partition(hash_of(count - 1, arguments + 1),
		                                               (size_t)partitions));
}

/* Spark hashes an INT as it would hash its four bytes. */
static void spark_int(sqlite3_context *context, int count, sqlite3_value **arguments)
{
	(void)count;
	uint32_t bytes = htole32((uint32_t)sqlite3_value_int64(arguments[0]));
	if (sqlite3_value_type(arguments[0]) != SQLITE_NULL)
		sqlite3_result_blob(context, &bytes, sizeof(bytes), SQLITE_TRANSIENT);
}

void functions_register(sqlite3 *db)
{
	sum_register(db);
	sqlite3_create_function(db, "low_median", 1, PURE_FUNCTION, NULL, NULL, median_step,
	                        low_median);
	sqlite3_create_function(db, "high_median", 1, PURE_FUNCTION, NULL, NULL, median_step,
	                        high_median);
	sqlite3_create_function(db, "spark_hash", -1, PURE_FUNCTION, NULL, spark_hash, NULL, NULL);
	sqlite3_create_function(db, "spark_partition", -1, PURE_FUNCTION, NULL, spark_partition,
	                        NULL, NULL);
	sqlite3_create_function(db, "spark_int", 1, PURE_FUNCTION, NULL, spark_int, NULL, NULL);
}
