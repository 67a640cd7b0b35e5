#include "report/sparkline.h"

#include <math.h>
#include <sys/param.h>

enum { WIDE_BAR = 2 };

static const char *block(int64_t value, int64_t scale)
{
	static const char *const blocks[] = {"_", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
	const size_t top = COUNT_OF(blocks) - 1;
	double height = scale > 0 ? ceil((double)value / (double)scale * top) : 0;
	return blocks[(size_t)fmax(0, fmin(height, top))];
}

void sparkline(struct buffer *out, const int64_t *values, size_t count, int64_t scale, size_t width)
{
	size_t bars = MIN(count, width);
	bool wide = bars * (WIDE_BAR + 1) <= width;
	for (size_t bar = 0; bar < bars; bar++) {
		int64_t largest = 0;
		for (size_t i = bar * count / bars; i < (bar + 1) * count / bars; i++)
			largest = MAX(values[i], largest);
		buffer_repeat(out, block(largest, scale), wide ? WIDE_BAR : 1);
		buffer_puts(out, wide ? " " : "");
	}
	buffer_repeat(out, " ", width - bars * (wide ? WIDE_BAR + 1 : 1));
}
