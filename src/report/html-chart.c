/* A bar chart as one SVG path, which stretches to whatever room the page gives it. */
#include <math.h>
#include <sys/param.h>

#include "report/html.h"

#include "result/messages/html.def"

/* In the units of chart.html. */
enum {
	HEIGHT = 100,
	SLOT = 5,         /* a bar and the gap after it */
	FEWEST_SLOTS = 4, /* so that a lone bar is not a slab */
	MOST_BARS = 200,  /* Spark's default number of partitions; thinner bars would not show */
};

/* Rounds up, so that anything above zero shows. */
static int64_t height_of(int64_t value, int64_t scale)
{
	if (value <= 0)
		return 0;
	return value >= scale ? HEIGHT : (int64_t)ceil((double)value * HEIGHT / (double)scale);
}

void html_chart(struct view *view, const struct html_chart *chart)
{
	uint64_t bars = MIN(chart->count, MOST_BARS);
	view_text(view, "label", chart->label);
	view_text(view, "width", PLAIN(SLOT * MAX(bars, FEWEST_SLOTS)));
	for (uint64_t bar = 0, i = 0; bar < bars; bar++) {
		int64_t largest = 0;
		for (; i < (bar + 1) * chart->count / bars; i++)
			largest = MAX(chart->values[i], largest);
		view_text(view_add(view, "bars"), "top", PLAIN(-height_of(largest, chart->scale)));
	}
	if (bars < chart->count)
		VIEW_SAY(view, "merged", PAGE_CHART_MERGED, GROUPED(chart->count));
	if (chart->line)
		view_text(view, "line", PLAIN(-height_of(chart->line, chart->scale)));
	if (chart->caption.wording)
		view_message(view, "caption", &chart->caption);
}
