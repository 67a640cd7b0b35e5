/*
 * The framings that Java libraries put round raw lzf, lz4 and snappy blocks. No C library reads
 * them. Each step waits until a whole block has arrived, and then takes it.
 */
#include "files/decoder.h"

#include <lz4.h>
#include <lzf.h>
#include <snappy-c.h>
#include <sys/param.h>
#include <xxhash.h>

#include "base/library.h"
#include "base/limits.h"
#include "files/block.h"

static size_t big_endian(const char *bytes, size_t count)
{
	size_t number = 0;
	for (size_t i = 0; i < count; i++)
		number = number << 8 | (unsigned char)bytes[i];
	return number;
}

static size_t little_endian(const char *bytes, size_t count)
{
	size_t number = 0;
	while (count--)
		number = number << 8 | (unsigned char)bytes[count];
	return number;
}

/* Whether the input starts with the magic bytes, as far as it goes. */
static bool may_start(struct span input, const char *magic)
{
	size_t size = strlen(magic);
	return memcmp(input.data, magic, MIN(input.size, size)) == 0;
}

/* Takes a header and the `size` bytes after it, if they are all there. */
static enum decoded take_block(struct span *input, size_t header, size_t size, struct span *block)
{
	if (size > LIMIT_BLOCK_BYTES)
		return DECODED_TOO_LARGE;
	if (input->size < header + size)
		return DECODED_HUNGRY;
	*block = (struct span){input->data + header, size};
	*input = span_after(*input, header + size);
	return DECODED_SOME;
}

/* Takes a block that follows its own size, in four bytes. */
static enum decoded take_sized_block(struct span *input, struct span *block)
{
	if (input->size < 4)
		return DECODED_HUNGRY;
	return take_block(input, 4, big_endian(input->data, 4), block);
}

/* "ZV", 0 and a size; or "ZV", 1, the size and the decoded size. */
enum decoded framing_lzf(struct decoder *decoder, struct span *input, struct buffer *out)
{
	enum { STORED_HEADER = 5, COMPRESSED_HEADER = 7 };
	(void)decoder;
	const char *header = input->data;
	if (!may_start(*input, "ZV") || (input->size > 2 && (unsigned char)header[2] > 1))
		return DECODED_DAMAGED;
	if (input->size < STORED_HEADER)
		return DECODED_HUNGRY;
	struct span block;
	enum decoded taken = take_block(input, header[2] ? COMPRESSED_HEADER : STORED_HEADER,
	                                big_endian(header + 3, 2), &block);
	if (taken != DECODED_SOME)
		return taken;
	if (!header[2]) {
		buffer_add(out, block);
		return DECODED_SOME;
	}
	unsigned size = (unsigned)big_endian(header + 5, 2);
	/* liblzf reads a byte even of an empty block. */
	if (!block.size || !size ||
	    lzf_decompress(block.data, (unsigned)block.size, buffer_reserve(out, size), size) !=
	            size)
		return DECODED_DAMAGED;
	out->size += size;
	return DECODED_SOME;
}

/* "LZ4Block", a method and level, the size, the decoded size and a checksum. Empty is the end. */
enum decoded framing_lz4_java(struct decoder *decoder, struct span *input, struct buffer *out)
{
	enum { HEADER = 21, STORED = 1, COMPRESSED = 2, SMALLEST_LIMIT = 1024 };
	const uint32_t seed = 0x9747b28c;
	const uint32_t checksum_mask = 0x0fffffff;
	const char *header = input->data;
	if (!may_start(*input, "LZ4Block"))
		return DECODED_DAMAGED;
	if (input->size < HEADER)
		return DECODED_HUNGRY;
	int method = (unsigned char)header[8] >> 4;
	size_t size = little_endian(header + 13, 4);
	if (size > (size_t)SMALLEST_LIMIT << (header[8] & 0xf))
		return DECODED_DAMAGED;
	struct span block;
	enum decoded taken = take_block(input, HEADER, little_endian(header + 9, 4), &block);
	if (taken != DECODED_SOME)
		return taken;
	char *decoded = buffer_reserve(out, size);
	if (method == STORED && block.size == size)
		memcpy(decoded, block.data, size);
	else if (method != COMPRESSED || !block_lz4(block, decoded, size))
		return DECODED_DAMAGED;
	if (little_endian(header + 17, 4) !=
	    (size ? XXH32(decoded, size, seed) & checksum_mask : 0))
		return DECODED_DAMAGED;
	out->size += size;
	decoder->midway = size > 0;
	return DECODED_SOME;
}

static enum decoded add_snappy(struct span block, size_t most, struct buffer *out)
{
	size_t size = 0;
	if (LIBSNAPPY(snappy_uncompressed_length)(block.data, block.size, &size) != SNAPPY_OK ||
	    size > most || !block_snappy(block, buffer_reserve(out, size), size))
		return DECODED_DAMAGED;
	out->size += size;
	return DECODED_SOME;
}

static enum decoded add_lz4(struct span block, size_t most, struct buffer *out)
{
	int size = LZ4_decompress_safe(block.data, buffer_reserve(out, most), (int)block.size,
	                               (int)most);
	if (size < 0)
		return DECODED_DAMAGED;
	out->size += (size_t)size;
	return DECODED_SOME;
}

/* A header, which joined streams repeat, and then sized blocks. */
enum decoded framing_snappy_java(struct decoder *decoder, struct span *input, struct buffer *out)
{
	enum { HEADER = 16 };
	struct span block;
	if (may_start(*input, "\x82SNAPPY")) {
		decoder->begun = input->size >= HEADER;
		return take_block(input, HEADER, 0, &block);
	}
	if (!decoder->begun)
		return DECODED_DAMAGED;
	enum decoded taken = take_sized_block(input, &block);
	return taken == DECODED_SOME ? add_snappy(block, LIMIT_BLOCK_BYTES, out) : taken;
}

/* A decoded size, and then as many sized blocks as it takes to make that up. */
enum decoded framing_hadoop(struct decoder *decoder, struct span *input, struct buffer *out)
{
	struct span block;
	enum decoded result;
	if (decoder->owed) {
		size_t before = out->size;
		result = take_sized_block(input, &block);
		if (result == DECODED_SOME && decoder->codec == CODEC_LZ4_HADOOP)
			result = add_lz4(block, decoder->owed, out);
		else if (result == DECODED_SOME)
			result = add_snappy(block, decoder->owed, out);
		decoder->owed -= out->size - before;
	} else {
		result = take_block(input, 0, 4, &block);
		decoder->owed = result == DECODED_SOME ? big_endian(block.data, 4) : 0;
	}
	decoder->midway = decoder->owed > 0;
	return decoder->owed > LIMIT_BLOCK_BYTES ? DECODED_TOO_LARGE : result;
}
