/* Sixteen bytes compared at once, in the compiler's vector type, which every processor can have. */
#ifndef BASE_SIMD_H
#define BASE_SIMD_H

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { SIMD_WIDTH = 16 };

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
	/* Each lane keeps its own bit, and a multiplication adds up eight simd_bytes. */
	const uint64_t ones = 0x0101010101010101;
	uint64_t halves[2];
	matches &= (simd_bytes){1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128};
	memcpy(halves, &matches, sizeof(halves));
	return (unsigned)(halves[0] * ones >> 56 | halves[1] * ones >> 56 << 8);
#endif
}

#endif
