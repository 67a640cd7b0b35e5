/* Reads a file piece by piece, decompressing as it goes, so that it is never held whole. */
#ifndef FILES_STREAM_H
#define FILES_STREAM_H

#include "files/file.h"

enum codec {
	CODEC_NONE,
	CODEC_GZIP, /* or zlib's wrapping, which Hadoop calls deflate */
	CODEC_BZIP2,
	CODEC_ZSTD,
	CODEC_LZF,
	CODEC_LZ4_JAVA, /* the framings of event logs */
	CODEC_SNAPPY_JAVA,
	CODEC_LZ4_HADOOP, /* the framings of part files */
	CODEC_SNAPPY_HADOOP,
	CODEC_UNSUPPORTED, /* one that a plug-in gives Hadoop; stream_open refuses it */
};

/* The codec that a name's suffix stands for. The two differ on .lz4 and .snappy. */
enum codec codec_of_log(const char *name);
enum codec codec_of_part(const char *name);

enum stream_end {
	STREAM_COMPLETE,
	STREAM_CUT,    /* the compressed data stops half-way; all before that was delivered */
	STREAM_FAILED, /* unreadable, damaged or past a limit */
};

struct stream;

/* Fails the stream once it has given `limit` bytes and there are more. NULL on failure. */
struct stream *stream_open(const struct file *file, enum codec codec, int64_t limit,
                           struct message *why);

/*
 * Gives just the lines of an uncompressed file that start at or after byte `start` and before
 * `end`, so that ranges which meet share out every line once.
 */
struct stream *stream_open_range(const struct file *file, int64_t start, int64_t end,
                                 struct message *why);

/*
 * The next run of whole lines, valid until the next call; false when there are no more. Only the
 * last run can lack a final newline. A line may be up to LIMIT_LINE_BYTES long. A stream that
 * fails first gives the whole lines before the fault.
 */
bool stream_lines(struct stream *stream, struct span *lines);

/* Frees the stream and says how it ended so far; `why` is set unless that is STREAM_COMPLETE. */
enum stream_end stream_close(struct stream *stream, struct message *why);

#endif
