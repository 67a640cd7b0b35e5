#include "files/stream.h"

#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>

#include "base/limits.h"
#include "files/decoder.h"

#include "result/messages/files.def"

/* Small enough that a run of lines and its compressed input both fit the processor's cache. */
enum { RUN_SIZE = 96 * 1024, READ_SIZE = 64 * 1024 };

/* Bytes not yet consumed. They lie in `store` or, if the file is in memory, in the file. */
struct queue {
	struct span bytes;
	struct buffer store;
};

struct stream {
	struct file file;
	struct open_file handle;
	int64_t offset; /* of the next byte to read from the file */
	struct decoder decoder;
	struct queue compressed, text;
	int64_t position; /* of the first byte in `text`, among all the decoded bytes */
	int64_t limit;    /* no byte at or past this position may be given */
	int64_t stop;     /* no line that starts at or past it is wanted */
	bool mid_line;    /* the first line belongs to an earlier range */
	bool drained;     /* `text` will get no more */
	enum stream_end end;
	struct message why;
};

static const struct {
	const char *suffix;
	enum codec of_log, of_part;
} suffixes[] = {
	{".zstd", CODEC_ZSTD, CODEC_ZSTD},
	{".zst", CODEC_ZSTD, CODEC_ZSTD},
	{".gz", CODEC_GZIP, CODEC_GZIP},
	{".deflate", CODEC_GZIP, CODEC_GZIP},
	{".bz2", CODEC_BZIP2, CODEC_BZIP2},
	{".lzf", CODEC_LZF, CODEC_LZF},
	{".lz4", CODEC_LZ4_JAVA, CODEC_LZ4_HADOOP},
	{".snappy", CODEC_SNAPPY_JAVA, CODEC_SNAPPY_HADOOP},
	{".lzo", CODEC_NONE, CODEC_UNSUPPORTED},
	{".lzo_deflate", CODEC_NONE, CODEC_UNSUPPORTED},
	{".br", CODEC_NONE, CODEC_UNSUPPORTED},
	{".xz", CODEC_NONE, CODEC_UNSUPPORTED},
};

static bool drop_suffix(struct span *name, const char *suffix)
{
	size_t size = strlen(suffix);
	if (name->size < size || strncasecmp(name->data + name->size - size, suffix, size) != 0)
		return false;
	name->size -= size;
	return true;
}

enum codec codec_of_log(const char *name)
{
	struct span rest = span_of(name);
	drop_suffix(&rest, ".inprogress");
	drop_suffix(&rest, ".compact");
	for (size_t i = 0; i < COUNT_OF(suffixes); i++)
		if (drop_suffix(&rest, suffixes[i].suffix))
			return suffixes[i].of_log;
	return CODEC_NONE;
}

enum codec codec_of_part(const char *name)
{
	struct span rest = span_of(name);
	for (size_t i = 0; i < COUNT_OF(suffixes); i++)
		if (drop_suffix(&rest, suffixes[i].suffix))
			return suffixes[i].of_part;
	return CODEC_NONE;
}

struct stream *stream_open(const struct file *file, enum codec codec, int64_t limit,
                           struct message *why)
{
	if (codec == CODEC_UNSUPPORTED) {
		*why = MESSAGE(FILE_UNSUPPORTED_CODEC, file->path);
		return NULL;
	}
	struct stream *stream = xmalloc(sizeof(*stream));
	*stream = (struct stream){.file = *file,
	                          .decoder.codec = codec,
	                          .compressed.bytes = span_of(""),
	                          .text.bytes = span_of(""),
	                          .limit = limit,
	                          .stop = INT64_MAX};
	if (file_open(&stream->file, &stream->handle, why))
		return stream;
	free(stream);
	return NULL;
}

struct stream *stream_open_range(const struct file *file, int64_t start, int64_t end,
                                 struct message *why)
{
	struct stream *stream = stream_open(file, CODEC_NONE, INT64_MAX, why);
	if (stream) {
		/* The byte before the range tells whether a line starts with it. */
		stream->mid_line = start > 0;
		stream->offset = stream->position = start - stream->mid_line;
		stream->stop = end;
	}
	return stream;
}

static void end_early(struct stream *stream, enum stream_end end, struct message why)
{
	stream->drained = true;
	stream->end = end;
	stream->why = why;
}

/* Moves the waiting bytes to the front of the store, so that more can be appended to it. */
static struct buffer *rewind_queue(struct queue *queue)
{
	if (queue->bytes.size && queue->bytes.data != queue->store.data)
		memmove(queue->store.data, queue->bytes.data, queue->bytes.size);
	queue->store.size = queue->bytes.size;
	return &queue->store;
}

/* Adds the file's next piece to the queue; false when there is none. */
static bool read_piece(struct stream *stream, struct queue *queue, int64_t most)
{
	int64_t left = stream->handle.size - stream->offset;
	if (left <= 0)
		return false;
	size_t size = (size_t)MIN(left, most);
	bool fine = true;
	if (stream->file.disk_path) {
		fine = file_read_at(&stream->handle, stream->offset, size, rewind_queue(queue),
		                    &stream->why);
		queue->bytes = buffer_span(&queue->store);
	} else {
		const char *piece = stream->file.bytes + stream->offset;
		queue->bytes = span_between(piece - queue->bytes.size, piece + size);
	}
	stream->offset += (int64_t)size;
	if (!fine)
		stream->end = STREAM_FAILED;
	return fine;
}

static void feed_decoder(struct stream *stream)
{
	if (read_piece(stream, &stream->compressed, READ_SIZE))
		return;
	stream->drained = true;
	if (stream->end != STREAM_FAILED &&
	    (stream->decoder.midway || stream->compressed.bytes.size))
		end_early(stream, STREAM_CUT, MESSAGE(FILE_CUT, stream->file.path));
}

static void decode_run(struct stream *stream)
{
	const char *path = stream->file.path;
	struct buffer *out = rewind_queue(&stream->text);
	if (!out->data)
		buffer_reserve(out, (size_t)4 * RUN_SIZE); /* growing step by step would copy it */
	for (size_t enough = out->size + RUN_SIZE; !stream->drained && out->size < enough;) {
		enum decoded step = decoder_step(&stream->decoder, &stream->compressed.bytes, out);
		if (step == DECODED_HUNGRY)
			feed_decoder(stream);
		else if (step == DECODED_DAMAGED)
			end_early(stream, STREAM_FAILED,
			          MESSAGE(FILE_DAMAGED, path, decoder_name(&stream->decoder)));
		else if (step == DECODED_TOO_LARGE)
			end_early(stream, STREAM_FAILED,
			          MESSAGE(FILE_BLOCK_TOO_LARGE, path, GROUPED(LIMIT_BLOCK_BYTES)));
	}
	stream->text.bytes = buffer_span(out);
}

/* Decodes about one run's worth of bytes onto the end of the text. */
static void fill(struct stream *stream)
{
	if (stream->decoder.codec != CODEC_NONE)
		decode_run(stream);
	else
		stream->drained = !read_piece(stream, &stream->text, RUN_SIZE) ||
		                  stream->offset == stream->handle.size;
	int64_t allowed = stream->limit > stream->position ? stream->limit - stream->position : 0;
	if ((int64_t)stream->text.bytes.size > allowed) {
		stream->text.bytes.size = (size_t)allowed;
		end_early(stream, STREAM_FAILED,
		          MESSAGE(FILE_TOO_LARGE, stream->file.path, GROUPED(stream->limit)));
	}
}

/* Reads on until the text starts with whole lines, and returns their size; 0 at the end. */
static size_t gather(struct stream *stream)
{
	struct span *text = &stream->text.bytes;
	for (size_t searched = 0;; fill(stream)) {
		if (stream->drained && stream->end != STREAM_FAILED)
			return text->size;
		const char *newline = memrchr(text->data + searched, '\n', text->size - searched);
		if (newline)
			return (size_t)(newline + 1 - text->data);
		searched = text->size;
		if (searched > LIMIT_LINE_BYTES)
			end_early(stream, STREAM_FAILED,
			          MESSAGE(FILE_LINE_TOO_LONG, stream->file.path,
			                  GROUPED(LIMIT_LINE_BYTES)));
		if (stream->drained)
			return 0;
	}
}

/* The size of the lines up to the end of the one that holds byte `offset`. */
static size_t through_line(struct span lines, size_t offset)
{
	const char *newline = memchr(lines.data + offset, '\n', lines.size - offset);
	return newline ? (size_t)(newline + 1 - lines.data) : lines.size;
}

bool stream_lines(struct stream *stream, struct span *lines)
{
	for (bool wanted = false; !wanted; stream->mid_line = false) {
		size_t size = stream->position < stream->stop ? gather(stream) : 0;
		if (!size)
			return false;
		*lines = (struct span){stream->text.bytes.data, size};
		int64_t left = stream->stop - stream->position;
		wanted = !stream->mid_line;
		if (!wanted)
			lines->size = through_line(*lines, 0);
		else if (left < (int64_t)size)
			lines->size = through_line(*lines, (size_t)left - 1);
		stream->text.bytes = span_after(stream->text.bytes, lines->size);
		stream->position += (int64_t)lines->size;
	}
	return true;
}

enum stream_end stream_close(struct stream *stream, struct message *why)
{
	enum stream_end end = stream->end;
	if (end != STREAM_COMPLETE)
		*why = stream->why;
	file_close(&stream->handle);
	decoder_free(&stream->decoder);
	buffer_free(&stream->compressed.store);
	buffer_free(&stream->text.store);
	free(stream);
	return end;
}
