/* Reads lines of text as rows. */
#include <stdlib.h>

#include "base/limits.h"
#include "base/text.h"
#include "files/stream.h"
#include "table/rows.h"

#include "result/messages/table.def"

struct reader {
	const struct file *file;
	const struct row_sink *sink;
	char separator;
	size_t count;
	struct value *cells;
	size_t line;
};

static bool read_line(struct reader *reader, struct span line, struct message *why)
{
	if (reader->line++ == 0)
		line = text_without_bom(line);
	if (line.size > LIMIT_FIELD_BYTES)
		return FAIL(why, TEXT_LONG_LINE, reader->file->path, PLAIN(reader->line),
		            GROUPED(LIMIT_FIELD_BYTES));
	struct span rest = line;
	for (size_t i = 0; i + 1 < reader->count; i++) {
		if (!memchr(rest.data, reader->separator, rest.size)) {
			char start[100] = {0};
			struct span shown = text_fit(line, sizeof(start) / 4);
			memcpy(start, shown.data, shown.size < sizeof(start) ? shown.size : 0);
			return FAIL(why, TEXT_FEW_FIELDS, reader->file->path, PLAIN(reader->line),
			            start, PLAIN(reader->count),
			            ((char[]){reader->separator, '\0'}));
		}
		reader->cells[i] =
			(struct value){VALUE_TEXT, .text = span_cut(&rest, reader->separator)};
	}
	reader->cells[reader->count - 1] = (struct value){VALUE_TEXT, .text = rest};
	return reader->sink->row(reader->sink->context, reader->cells, why);
}

/* As for Spark, a CR alone ends a line too. */
static bool read_up_to_lf(struct reader *reader, struct span text, struct message *why)
{
	do
		if (!read_line(reader, span_cut(&text, '\r'), why))
			return false;
	while (text.size);
	return true;
}

bool text_rows(const struct file *file, const struct row_request *request,
               const struct row_sink *sink, struct message *why)
{
	struct stream *stream = rows_open(file, request, why);
	if (!stream)
		return false;
	size_t count = request->separator && request->count ? request->count : 1;
	struct reader reader = {file, sink, request->separator, count,
	                        xcalloc(count, sizeof(struct value))};
	bool fine = sink->columns(sink->context, NULL, count, why);
	for (struct span lines; fine && stream_lines(stream, &lines);)
		while (fine && lines.size)
			fine = read_up_to_lf(&reader, span_cut(&lines, '\n'), why);
	free(reader.cells);
	struct message fault;
	bool complete = stream_close(stream, &fault) == STREAM_COMPLETE;
	return fine && (complete || message_fail(why, fault));
}
