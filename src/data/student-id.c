#include "data/student-id.h"

#include <stdlib.h>
#include <utf8proc.h>
#include <xxhash.h>

#include "base/limits.h"

const char *student_id(struct arena *arena, const char *typed)
{
	/* This turns every other kind of space into an ASCII one, or drops it. */
	uint8_t *folded = strlen(typed) <= LIMIT_STUDENT_ID_BYTES
	                          ? utf8proc_NFKC_Casefold((const uint8_t *)typed)
	                          : NULL;
	if (!folded)
		return NULL;
	size_t size = 0;
	bool printable = true;
	for (const uint8_t *at = folded; *at; at++) {
		if (strchr(" \t\r\n", *at))
			continue;
		printable &= *at > ' ' && *at != 0x7F;
		folded[size++] = *at;
	}
	const char *id = arena_span(arena, (struct span){(const char *)folded, size});
	free(folded);
	return size && printable ? id : NULL;
}

int64_t student_seed(int64_t course_seed, const char *id, int attempt)
{
	uint64_t hash = (uint64_t)course_seed;
	for (int i = 0; i <= attempt; i++)
		hash = XXH64(id, strlen(id), hash);
	return -1 - (int64_t)(hash >> 1);
}
