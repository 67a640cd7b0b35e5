#include "table/parquet/source.h"

#include <sys/param.h>

#include "base/limits.h"
#include "table/parquet/cursor.h"

#include "result/messages/files.def"
#include "result/messages/parquet.def"

/* A file is the magic, the pages, the footer, the footer's size and the magic again. */
#define MAGIC "PAR1"
#define ENCRYPTED_MAGIC "PARE"
enum { MAGIC_SIZE = 4, TRAILER_SIZE = 8, FIRST_READ = 64 * 1024 };

static bool read_tail(struct source *source, int64_t size)
{
	source->tail.size = 0;
	return file_read_at(&source->handle, source->handle.size - size, (size_t)size,
	                    &source->tail, source->why);
}

static bool lacks_trailer(struct source *source)
{
	char room[MAGIC_SIZE];
	if (source->handle.size == 0 ||
	    span_is(file_head(source->handle.file, room, sizeof(room)), MAGIC))
		return FAIL(source->why, FILE_CUT, source->path);
	return FAIL(source->why, PARQUET_OTHER_FORMAT, source->path);
}

static bool find_footer(struct source *source)
{
	int64_t size = source->handle.size;
	if (!read_tail(source, MIN(size, FIRST_READ)))
		return false;
	struct span tail = buffer_span(&source->tail);
	if (span_ends(tail, ENCRYPTED_MAGIC))
		return FAIL(source->why, PARQUET_ENCRYPTED, source->path);
	if (size < MAGIC_SIZE + TRAILER_SIZE || !span_ends(tail, MAGIC))
		return lacks_trailer(source);
	uint32_t footer_size = (uint32_t)little_endian(span_after(tail, tail.size - TRAILER_SIZE));
	source->data_end = size - TRAILER_SIZE - footer_size;
	if (source->data_end < MAGIC_SIZE)
		return FAIL(source->why, PARQUET_BAD_FOOTER, source->path);
	if (footer_size > LIMIT_PARQUET_FOOTER_BYTES)
		return FAIL(source->why, PARQUET_FOOTER_TOO_LARGE, source->path,
		            GROUPED(LIMIT_PARQUET_FOOTER_BYTES));
	size_t needed = footer_size + TRAILER_SIZE;
	if (needed > tail.size && !read_tail(source, (int64_t)needed))
		return false;
	source->footer = (struct span){source->tail.data + source->tail.size - needed, footer_size};
	return true;
}

bool source_open(struct source *source, const struct file *file, int64_t limit, struct message *why)
{
	*source = (struct source){.path = file->path, .why = why, .limit = limit};
	source->page_bytes_left = source->value_bytes_left = limit;
	struct open_file handle;
	if (!file_open(file, &handle, why))
		return false;
	source->handle = handle;
	return find_footer(source);
}

bool source_range(struct source *source, int64_t offset, int64_t size, struct buffer *room,
                  struct span *bytes)
{
	if (offset < MAGIC_SIZE || size > source->data_end - offset)
		return FAIL(source->why, PARQUET_BAD_FOOTER, source->path);
	if (!source_spend(source, &source->page_bytes_left, size))
		return false;
	int64_t tail_start = source->handle.size - (int64_t)source->tail.size;
	if (offset >= tail_start) {
		*bytes = (struct span){source->tail.data + (offset - tail_start), (size_t)size};
		return true;
	}
	room->size = 0;
	if (!file_read_at(&source->handle, offset, (size_t)size, room, source->why))
		return false;
	*bytes = buffer_span(room);
	return true;
}

bool source_too_large(struct source *source)
{
	return FAIL(source->why, FILE_TOO_LARGE, source->path, GROUPED(source->limit));
}

void source_close(struct source *source)
{
	if (source->handle.file)
		file_close(&source->handle);
	buffer_free(&source->tail);
}
