#include "spark/spread.h"

#include <sys/param.h>

/*
 * The value that sorting would put at `place`, by halving the range that it lies in. That is
 * faster than sorting, most of all for values that are alike, and has no bad case.
 */
static int64_t value_at(const int64_t *values, size_t count, size_t place, int64_t low,
                        int64_t high)
{
	while (low < high) {
		int64_t middle = low + (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
		size_t up_to_middle = 0;
		for (size_t i = 0; i < count; i++)
			up_to_middle += values[i] <= middle;
		if (up_to_middle > place)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

struct spread spread_of(const int64_t *values, size_t count)
{
	if (count == 0)
		return (struct spread){0};
	struct spread spread = {count, values[0]};
	int64_t least = values[0];
	for (size_t i = 0; i < count; i++) {
		spread.max = MAX(values[i], spread.max);
		least = MIN(values[i], least);
		spread.total += (double)values[i];
	}
	spread.median = value_at(values, count, (count - 1) / 2, least, spread.max);
	/* The upper median is the low one again, or else the next larger value. */
	size_t up_to_median = 0;
	int64_t next = spread.max;
	for (size_t i = 0; i < count; i++) {
		up_to_median += values[i] <= spread.median;
		next = values[i] > spread.median && values[i] < next ? values[i] : next;
	}
	spread.upper_median = up_to_median > count / 2 ? spread.median : next;
	return spread;
}
