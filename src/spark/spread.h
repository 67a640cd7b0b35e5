/* How one figure is spread over a stage's tasks. */
#ifndef SPARK_SPREAD_H
#define SPARK_SPREAD_H

#include <stddef.h>
#include <stdint.h>

/* All zero when there are no values. */
struct spread {
	size_t count;
	int64_t max;
	int64_t median;       /* the low one, at (count - 1) / 2 */
	int64_t upper_median; /* at count / 2, as Spark's web UI shows it */
	double total;
};

struct spread spread_of(const int64_t *values, size_t count);

#endif
