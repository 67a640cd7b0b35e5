#include "report/columns.h"

#include <sys/param.h>

#include "base/text.h"

void columns_fit(struct columns *columns, const char *const *cells)
{
	size_t total = 0;
	for (size_t i = 0; i < MOST_COLUMNS && cells[i]; i++) {
		size_t width = text_width(span_of(cells[i]));
		columns->widths[i] = MAX(width, columns->widths[i]);
		total += COLUMN_GAP + columns->widths[i];
	}
	columns->width = MAX(total, columns->width);
}

void columns_write(struct buffer *out, const struct columns *columns, const char *const *cells)
{
	buffer_repeat(out, " ", COLUMN_GAP);
	text_pad(out, cells[0], columns->widths[0]);
	for (size_t i = 1; i < MOST_COLUMNS && cells[i]; i++) {
		buffer_repeat(out, " ",
		              COLUMN_GAP + columns->widths[i] - text_width(span_of(cells[i])));
		buffer_puts(out, cells[i]);
	}
}
