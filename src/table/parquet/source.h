/* A Parquet file while it is read: its bytes, and how much more of them the limit allows. */
#ifndef TABLE_PARQUET_SOURCE_H
#define TABLE_PARQUET_SOURCE_H

#include "files/file.h"

struct source {
	const char *path;
	struct message *why; /* set by whichever part of the reader fails */
	struct open_file handle;
	struct buffer tail; /* the footer and more: all of a small file */
	struct span footer;
	int64_t data_end; /* where the footer starts */
	int64_t limit;
	/* Limited apart, since a small page can repeat one large value any number of times. */
	int64_t page_bytes_left, value_bytes_left;
};

/* Opens the file and finds its footer. Close the source even if this fails. */
bool source_open(struct source *source, const struct file *file, int64_t limit,
                 struct message *why);

/* Gives a range of the file's pages, read into `room` if it is not at hand. */
bool source_range(struct source *source, int64_t offset, int64_t size, struct buffer *room,
                  struct span *bytes);

/* Says that the file is past its limit, and returns false. */
bool source_too_large(struct source *source);

/* Takes `size` from one of the two allowances. */
static inline bool source_spend(struct source *source, int64_t *left, int64_t size)
{
	if (size > *left)
		return source_too_large(source);
	*left -= size;
	return true;
}

void source_close(struct source *source);

#endif
