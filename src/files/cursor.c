#include "files/cursor.h"

#include <errno.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/library.h"
#include "files/decoder.h"

#include "result/messages/files.def"

/* Small, because passing over an entry of a zip reads one piece for its header. */
enum { PIECE_SIZE = 16 * 1024 };

/* Reads the next piece, which is empty at the end of the file. */
static bool next_piece(struct cursor *cursor)
{
	struct message ignored;
	int64_t left = cursor->handle.size - cursor->offset;
	size_t size = (size_t)MIN(left, PIECE_SIZE);
	cursor->piece.size = 0;
	cursor->offset += (int64_t)size;
	return file_read_at(&cursor->handle, cursor->offset - (int64_t)size, size, &cursor->piece,
	                    &ignored);
}

static la_ssize_t read_piece(struct archive *library, void *context, const void **piece)
{
	struct cursor *cursor = context;
	if (!next_piece(cursor)) {
		LIBARCHIVE(archive_set_error)(library, EIO, "%s", strerror(EIO));
		return ARCHIVE_FATAL;
	}
	*piece = cursor->piece.data;
	return (la_ssize_t)cursor->piece.size;
}

static la_int64_t skip(struct archive *library, void *context, la_int64_t wanted)
{
	struct cursor *cursor = context;
	(void)library;
	int64_t left = cursor->handle.size - cursor->offset;
	int64_t skipped = MIN(wanted, left);
	cursor->offset += skipped;
	return skipped;
}

static la_int64_t seek(struct archive *library, void *context, la_int64_t offset, int whence)
{
	struct cursor *cursor = context;
	(void)library;
	int64_t size = cursor->handle.size;
	int64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? cursor->offset : size;
	if (offset < -base || offset > size - base)
		return ARCHIVE_FATAL;
	return cursor->offset = base + offset;
}

static void stop(struct cursor *cursor)
{
	LIBARCHIVE(archive_read_free)(cursor->library);
	cursor->library = NULL;
}

/* libarchive reports a truncated zip as an unknown format, so the two are told apart here. */
static struct message why_not_opened(const struct open_file *handle)
{
	const char *path = handle->file->path;
	char magic[4];
	if (!handle->size)
		return MESSAGE(ARCHIVE_EMPTY, path);
	if (span_is(file_head(handle->file, magic, sizeof(magic)), "PK\3\4"))
		return MESSAGE(ARCHIVE_DAMAGED, path);
	return MESSAGE(ARCHIVE_UNKNOWN, path);
}

bool cursor_rewind(struct cursor *cursor, struct message *why)
{
	stop(cursor);
	cursor->entry = 0;
	cursor->offset = 0;
	struct archive *library = cursor->library = allocated(LIBARCHIVE(archive_read_new)());
	/* With every format on, plain text opens as an archive, and some filters run programs. */
	LIBARCHIVE(archive_read_support_format_zip_seekable)(library);
	LIBARCHIVE(archive_read_support_format_tar)(library);
	LIBARCHIVE(archive_read_support_filter_gzip)(library);
	LIBARCHIVE(archive_read_support_filter_bzip2)(library);
	LIBARCHIVE(archive_read_support_filter_xz)(library);
	LIBARCHIVE(archive_read_support_filter_zstd)(library);
	LIBARCHIVE(archive_read_set_seek_callback)(library, seek);
	if (LIBARCHIVE(archive_read_open2)(library, cursor, NULL, read_piece, skip, NULL) ==
	    ARCHIVE_OK)
		return true;
	stop(cursor);
	return message_fail(why, why_not_opened(&cursor->handle));
}

enum cursor_step cursor_next(struct cursor *cursor, struct archive_entry **header)
{
	/* libarchive turns names into the thread's encoding, and in ASCII loses the Korean ones. */
	if (!cursor->utf8)
		cursor->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
	locale_t before = uselocale(cursor->utf8);
	int status = LIBARCHIVE(archive_read_next_header)(cursor->library, header);
	uselocale(before);
	cursor->entry++;
	if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
		return CURSOR_ENTRY;
	stop(cursor);
	return status == ARCHIVE_EOF ? CURSOR_END : CURSOR_DAMAGED;
}

static bool read_on(struct cursor *cursor, size_t entry)
{
	struct archive_entry *header;
	while (cursor->entry < entry)
		if (cursor_next(cursor, &header) != CURSOR_ENTRY)
			return false;
	return true;
}

/* Moving to the next entry can fail merely because the previous one's data was damaged. */
bool cursor_seek(struct cursor *cursor, size_t entry)
{
	struct message ignored;
	if (cursor->library && cursor->entry < entry && read_on(cursor, entry))
		return true;
	return cursor_rewind(cursor, &ignored) && read_on(cursor, entry);
}

bool cursor_verify(struct cursor *cursor, int64_t most_bytes)
{
	stop(cursor);
	cursor->offset = 0;
	if (!next_piece(cursor) || !span_starts(buffer_span(&cursor->piece), "\x1F\x8B"))
		return true;
	struct decoder decoder = {.codec = CODEC_GZIP};
	struct buffer out = {0};
	struct span input = buffer_span(&cursor->piece);
	enum decoded step = DECODED_SOME;
	/* Some tars pad the compressed file with zeros. */
	while (step == DECODED_SOME && most_bytes >= 0 &&
	       (decoder.midway || !input.size || *input.data)) {
		out.size = 0;
		step = decoder_step(&decoder, &input, &out);
		most_bytes -= (int64_t)out.size;
		if (!input.size && next_piece(cursor))
			input = buffer_span(&cursor->piece);
	}
	decoder_free(&decoder);
	buffer_free(&out);
	return step != DECODED_DAMAGED && !decoder.midway;
}

void cursor_free(struct cursor *cursor)
{
	stop(cursor);
	if (cursor->utf8)
		freelocale(cursor->utf8);
	buffer_free(&cursor->piece);
	file_close(&cursor->handle);
}
