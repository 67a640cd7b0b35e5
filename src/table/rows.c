#include "table/rows.h"

#include <strings.h>

#include "base/limits.h"
#include "base/text.h"
#include "files/stream.h"

#include "result/messages/csv.def"

const char *const table_format_names[] = {"CSV", "JSON Lines", "Parquet", "text"};
const char *const table_format_keys[] = {"csv", "json", "parquet", "text"};

static bool format_of_name(const char *name, enum table_format *format)
{
	static const struct {
		const char *suffix;
		enum table_format format;
	} suffixes[] = {
		{".csv", FORMAT_CSV},     {".tsv", FORMAT_CSV},      {".json", FORMAT_JSONL},
		{".jsonl", FORMAT_JSONL}, {".ndjson", FORMAT_JSONL}, {".parquet", FORMAT_PARQUET},
	};
	const char *end =
		codec_of_part(name) == CODEC_NONE ? strchr(name, '\0') : strrchr(name, '.');
	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		size_t size = strlen(suffixes[i].suffix);
		*format = suffixes[i].format;
		if ((size_t)(end - name) >= size &&
		    strncasecmp(end - size, suffixes[i].suffix, size) == 0)
			return true;
	}
	return false;
}

static bool starts_with_object(const struct file *file)
{
	struct message ignored;
	struct span lines;
	struct stream *stream =
		stream_open(file, codec_of_part(file->path), LIMIT_LINE_BYTES, &ignored);
	if (!stream)
		return false;
	bool object = stream_lines(stream, &lines) && span_starts(text_trim(lines), "{");
	stream_close(stream, &ignored);
	return object;
}

enum table_format rows_format(const struct file *file)
{
	enum table_format format;
	char magic[4];
	if (format_of_name(file_name(file->path), &format))
		return format;
	if (span_is(file_head(file, magic, sizeof(magic)), "PAR1"))
		return FORMAT_PARQUET;
	return starts_with_object(file) ? FORMAT_JSONL : FORMAT_CSV;
}

struct stream *rows_open(const struct file *file, const struct row_request *request,
                         struct message *why)
{
	return request->to ? stream_open_range(file, request->from, request->to, why)
	                   : stream_open(file, codec_of_part(file->path), request->limit, why);
}

/* Counts the names that `compare` finds equal to `wanted`, and stores where the last one is. */
static size_t count_matches(const char *wanted, const char *const *names, size_t count,
                            int (*compare)(const char *, const char *), size_t *index)
{
	size_t matches = 0;
	for (size_t i = 0; i < count; i++) {
		if (compare(wanted, names[i]) == 0) {
			*index = i;
			matches++;
		}
	}
	return matches;
}

static bool no_column(const struct file *file, const char *wanted, const char *const *names,
                      size_t count, struct message *why)
{
	struct buffer list = {0};
	for (size_t i = 0; i < count; i++)
		buffer_printf(&list, "%s`%s`", i ? ", " : "", names[i]);
	*why = MESSAGE(ROWS_NO_COLUMN, file->path, wanted, buffer_text(&list));
	buffer_free(&list);
	return false;
}

bool rows_select(const struct file *file, const struct row_request *request,
                 const char *const *names, size_t count, size_t *indexes, struct message *why)
{
	for (size_t i = 0; !request->names && i < count; i++)
		indexes[i] = i;
	for (size_t i = 0; request->names && i < request->count; i++) {
		const char *wanted = request->names[i];
		size_t matches = count_matches(wanted, names, count, strcmp, &indexes[i]);
		if (!matches)
			matches = count_matches(wanted, names, count, strcasecmp, &indexes[i]);
		if (!matches)
			return no_column(file, wanted, names, count, why);
		if (matches > 1)
			return FAIL(why, ROWS_TWO_COLUMNS, file->path, wanted);
	}
	return true;
}

bool rows_any_columns(void *context, const char *const *names, size_t count, struct message *why)
{
	(void)context, (void)names, (void)count, (void)why;
	return true;
}
