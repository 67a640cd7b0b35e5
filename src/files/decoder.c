/* The table of codecs, and those whose libraries read a stream themselves. */
#include "files/decoder.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/limits.h"

enum { STEP_SIZE = 32 * 1024, LARGEST_SPARE = 4 << 20, GZIP_OR_ZLIB = MAX_WBITS + 32 };

static unsigned offered(struct span input)
{
	return input.size < UINT_MAX ? (unsigned)input.size : UINT_MAX;
}

/* Accounts for what a library took and made. `ended` is whether that closed a frame or member. */
static enum decoded advance(struct decoder *decoder, struct span *input, size_t taken,
                            struct buffer *out, size_t made, bool ended)
{
	if (!taken && !made && !ended)
		return DECODED_HUNGRY;
	*input = span_after(*input, taken);
	out->size += made;
	decoder->midway = !ended;
	return DECODED_SOME;
}

static enum decoded step_gzip(struct decoder *decoder, struct span *input, struct buffer *out)
{
	z_stream *zlib = decoder->library;
	if (!zlib) {
		zlib = decoder->library = xcalloc(1, sizeof(*zlib));
		if (inflateInit2(zlib, GZIP_OR_ZLIB) != Z_OK)
			die("out of memory");
	}
	zlib->next_in = (const Bytef *)input->data;
	zlib->avail_in = offered(*input);
	zlib->next_out = (Bytef *)buffer_reserve(out, STEP_SIZE);
	zlib->avail_out = STEP_SIZE;
	int status = inflate(zlib, Z_NO_FLUSH);
	if (status == Z_MEM_ERROR)
		die("out of memory");
	if (status == Z_STREAM_END)
		inflateReset(zlib);
	else if (status != Z_OK && status != Z_BUF_ERROR)
		return DECODED_DAMAGED;
	return advance(decoder, input, offered(*input) - zlib->avail_in, out,
	               STEP_SIZE - zlib->avail_out, status == Z_STREAM_END);
}

static void free_gzip(void *library)
{
	inflateEnd(library);
	free(library);
}

static enum decoded step_bzip2(struct decoder *decoder, struct span *input, struct buffer *out)
{
	/* This library can't be reset, so each of several joined streams gets a new state. */
	if (!decoder->midway) {
		decoder_free(decoder);
		decoder->library = xcalloc(1, sizeof(bz_stream));
		if (BZ2_bzDecompressInit(decoder->library, 0, 0) != BZ_OK)
			die("out of memory");
	}
	bz_stream *bzip2 = decoder->library;
	bzip2->next_in = (char *)input->data;
	bzip2->avail_in = offered(*input);
	bzip2->next_out = buffer_reserve(out, STEP_SIZE);
	bzip2->avail_out = STEP_SIZE;
	int status = BZ2_bzDecompress(bzip2);
	if (status == BZ_MEM_ERROR)
		die("out of memory");
	if (status != BZ_OK && status != BZ_STREAM_END)
		return DECODED_DAMAGED;
	return advance(decoder, input, offered(*input) - bzip2->avail_in, out,
	               STEP_SIZE - bzip2->avail_out, status == BZ_STREAM_END);
}

static void free_bzip2(void *library)
{
	BZ2_bzDecompressEnd(library);
	free(library);
}

/* A new context asks the processor what it can do, which in a virtual machine is slow. */
static ZSTD_DCtx *_Atomic spare_zstd;

static enum decoded step_zstd(struct decoder *decoder, struct span *input, struct buffer *out)
{
	if (!decoder->library) {
		ZSTD_DCtx *spare = atomic_exchange(&spare_zstd, NULL);
		decoder->library = spare ? spare : allocated(ZSTD_createDCtx());
		ZSTD_DCtx_setParameter(decoder->library, ZSTD_d_windowLogMax,
		                       __builtin_ctzll(LIMIT_BLOCK_BYTES));
	}
	ZSTD_inBuffer from = {input->data, input->size, 0};
	/* A whole block, as Spark's end with whole lines, of which none then has to be moved. */
	ZSTD_outBuffer to = {buffer_reserve(out, ZSTD_BLOCKSIZE_MAX), ZSTD_BLOCKSIZE_MAX, 0};
	size_t status = ZSTD_decompressStream(decoder->library, &to, &from);
	if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
		return DECODED_TOO_LARGE;
	if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
		die("out of memory");
	if (ZSTD_isError(status))
		return DECODED_DAMAGED;
	return advance(decoder, input, from.pos, out, to.pos, status == 0);
}

static void free_zstd(void *library)
{
	ZSTD_DCtx_reset(library, ZSTD_reset_session_only);
	bool small = ZSTD_sizeof_DCtx(library) <= LARGEST_SPARE;
	ZSTD_freeDCtx(small ? atomic_exchange(&spare_zstd, library) : library);
}

static const struct {
	const char *name;
	enum decoded (*step)(struct decoder *decoder, struct span *input, struct buffer *out);
	void (*free)(void *library);
} codecs[] = {
	[CODEC_GZIP] = {"gzip", step_gzip, free_gzip},
	[CODEC_BZIP2] = {"bzip2", step_bzip2, free_bzip2},
	[CODEC_ZSTD] = {"zstd", step_zstd, free_zstd},
	[CODEC_LZF] = {"lzf", framing_lzf},
	[CODEC_LZ4_JAVA] = {"lz4 (lz4-java)", framing_lz4_java},
	[CODEC_SNAPPY_JAVA] = {"snappy (snappy-java)", framing_snappy_java},
	[CODEC_LZ4_HADOOP] = {"lz4 (Hadoop)", framing_hadoop},
	[CODEC_SNAPPY_HADOOP] = {"snappy (Hadoop)", framing_hadoop},
};

enum decoded decoder_step(struct decoder *decoder, struct span *input, struct buffer *out)
{
	if (!input->size && !decoder->midway)
		return DECODED_HUNGRY;
	return codecs[decoder->codec].step(decoder, input, out);
}

const char *decoder_name(const struct decoder *decoder)
{
	return codecs[decoder->codec].name;
}

void decoder_free(struct decoder *decoder)
{
	if (decoder->library)
		codecs[decoder->codec].free(decoder->library);
	decoder->library = NULL;
}
