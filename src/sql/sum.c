/*
 * sum() and total() that keep track of their rounding errors, as SQLite's own do only from 3.43.
 * Without that, a million amounts add up to a total that is cents away from the true one.
 */
#include <math.h>

#include "sql/functions.h"
#include "table/rollup-sum.h"

struct total {
	int64_t count, integer;
	double real, error;
	bool fractional, overflowed; /* either means that `integer` is not the sum */
};

static void add_real(struct total *total, double real)
{
	total->error += addition_error(total->real, real);
	total->real += real;
}

/* `sign` is -1 for a row that leaves a window. */
static inline void add(sqlite3_context *context, sqlite3_value *value, int sign)
{
	struct total *total = sqlite3_aggregate_context(context, sizeof(*total));
	int type = sqlite3_value_numeric_type(value);
	if (!total || type == SQLITE_NULL)
		return;
	total->count += sign;
	if (type != SQLITE_INTEGER) {
		total->fractional = true;
		add_real(total, sign * sqlite3_value_double(value));
		return;
	}
	int64_t integer = sqlite3_value_int64(value);
	int64_t sum = 0;
	if (sign > 0 ? __builtin_add_overflow(total->integer, integer, &sum)
	             : __builtin_sub_overflow(total->integer, integer, &sum)) {
		total->overflowed = true;
		add_real(total, sign * (double)integer);
	} else {
		total->integer = sum;
	}
}

static void step(sqlite3_context *context, int count, sqlite3_value **arguments)
{
	(void)count;
	add(context, arguments[0], 1);
}

static void step_back(sqlite3_context *context, int count, sqlite3_value **arguments)
{
	(void)count;
	add(context, arguments[0], -1);
}

static void give_total(sqlite3_context *context)
{
	const struct total *so_far = sqlite3_aggregate_context(context, 0);
	struct total total = so_far ? *so_far : (struct total){0};
	add_real(&total, (double)total.integer);
	sqlite3_result_double(context, total.real + (isfinite(total.error) ? total.error : 0));
}

static void give_sum(sqlite3_context *context)
{
	const struct total *total = sqlite3_aggregate_context(context, 0);
	if (!total || !total->count)
		return;
	if (total->fractional)
		give_total(context);
	else if (total->overflowed)
		sqlite3_result_error(context, "integer overflow", -1);
	else
		sqlite3_result_int64(context, total->integer);
}

void sum_register(sqlite3 *db)
{
	sqlite3_create_window_function(db, "sum", 1, PURE_FUNCTION, NULL, step, give_sum, give_sum,
	                               step_back, NULL);
	sqlite3_create_window_function(db, "total", 1, PURE_FUNCTION, NULL, step, give_total,
	                               give_total, step_back, NULL);
}
