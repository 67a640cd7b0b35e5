#include "files/block.h"

#include <limits.h>
#include <lz4.h>
#include <snappy-c.h>
#include <zstd.h>

#include "base/library.h"
#include "files/decoder.h"

bool block_snappy(struct span block, char *out, size_t size)
{
	size_t made = size;
	return LIBSNAPPY(snappy_uncompress)(block.data, block.size, out, &made) == SNAPPY_OK &&
	       made == size;
}

void block_preload(void)
{
	(void)LIBSNAPPY(snappy_uncompress);
}

bool block_zstd(struct span block, char *out, size_t size)
{
	size_t made = ZSTD_decompress(out, size, block.data, block.size);
	return !ZSTD_isError(made) && made == size;
}

bool block_lz4(struct span block, char *out, size_t size)
{
	return block.size <= INT_MAX && size <= INT_MAX &&
	       LZ4_decompress_safe(block.data, out, (int)block.size, (int)size) == (int)size;
}

/* For a block that is itself a little stream. */
static bool decode_all(enum codec codec, struct span block, char *out, size_t size)
{
	struct decoder decoder = {.codec = codec};
	struct buffer piece = {0};
	size_t made = 0;
	enum decoded last;
	while ((last = decoder_step(&decoder, &block, &piece)) == DECODED_SOME &&
	       piece.size <= size - made) {
		if (piece.size)
			memcpy(out + made, piece.data, piece.size);
		made += piece.size;
		piece.size = 0;
	}
	buffer_free(&piece);
	decoder_free(&decoder);
	return last == DECODED_HUNGRY && !block.size && !decoder.midway && made == size;
}

bool block_gzip(struct span block, char *out, size_t size)
{
	return decode_all(CODEC_GZIP, block, out, size);
}

bool block_lz4_hadoop(struct span block, char *out, size_t size)
{
	return decode_all(CODEC_LZ4_HADOOP, block, out, size);
}
