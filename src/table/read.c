/* The choice among the readers, apart from rows.c so that each of them links without the rest. */
#include "table/rows.h"

bool rows_read_as(enum table_format format, const struct file *file,
                  const struct row_request *request, const struct row_sink *sink,
                  struct message *why)
{
	static __typeof__(rows_read) *const readers[] = {[FORMAT_CSV] = csv_rows,
	                                                 [FORMAT_JSONL] = jsonl_rows,
	                                                 [FORMAT_PARQUET] = parquet_rows,
	                                                 [FORMAT_TEXT] = text_rows};
	return readers[format](file, request, sink, why);
}

bool rows_read(const struct file *file, const struct row_request *request,
               const struct row_sink *sink, struct message *why)
{
	return rows_read_as(rows_format(file), file, request, sink, why);
}
