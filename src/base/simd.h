/* Sixteen bytes compared at once, in the compiler's vector type, which every processor can have. */
#ifndef BASE_SIMD_H
#define BASE_SIMD_H

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { SIMD_WIDTH = 16, SIMD_BLOCK = 64 };

typedef signed char simd_bytes __attribute__((vector_size(SIMD_WIDTH)));

static inline simd_bytes simd_load(const char *bytes)
{
	simd_bytes loaded;
	memcpy(&loaded, bytes, sizeof(loaded));
	return loaded;
}

/* Turns the result of a comparison into a bit for each lane, the first lane lowest. */
static inline unsigned simd_mask(simd_bytes matches)
{
#ifdef __SSE2__
	return (unsigned)_mm_movemask_epi8((__m128i)matches);
#else
	/* Each lane keeps its own bit, and a multiplication adds up eight bytes. */
	const uint64_t ones = 0x0101010101010101;
	uint64_t halves[2];
	matches &= (simd_bytes){1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128};
	memcpy(halves, &matches, sizeof(halves));
	return (unsigned)(halves[0] * ones >> 56 | halves[1] * ones >> 56 << 8);
#endif
}

/* The block at `at`, or its copy in `spare`, padded, if the text ends inside it. */
static inline const char *simd_block(const char *at, const char *end, char padding,
                                     char spare[static SIMD_BLOCK])
{
	if (end - at >= SIMD_BLOCK)
		return at;
	return memcpy(memset(spare, padding, SIMD_BLOCK), at, (size_t)(end - at));
}

/* A bit for each of a block's bytes that equals `byte` once the bits of `ignored` are set in it. */
static inline uint64_t simd_block_mask(const char *block, signed char byte, signed char ignored)
{
	uint64_t mask = 0;
#pragma GCC unroll 4
	for (int i = 0; i < SIMD_BLOCK; i += SIMD_WIDTH)
		mask |= (uint64_t)simd_mask((simd_load(block + i) | ignored) == byte) << i;
	return mask;
}

/* Sets each bit that has an odd number of set bits at or below it: of quotes, what they enclose. */
static inline uint64_t simd_parity(uint64_t bits)
{
#pragma GCC unroll 6
	for (int shift = 1; shift < SIMD_BLOCK; shift *= 2)
		bits ^= bits << shift;
	return bits;
}

#endif
