#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { ALIGNMENT = 8, BLOCK_SIZE = 16 * 1024 };

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

/* Under AddressSanitizer each allocation is a block, so that it sees where each one ends. */
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define SHARES_BLOCKS false
#else
#define SHARES_BLOCKS true
#endif

struct arena_block {
	struct arena_block *previous;
	_Alignas(ALIGNMENT) char bytes[];
};

static char *add_block(struct arena *arena, size_t size)
{
	struct arena_block *block = xmalloc(sizeof(*block) + size);
	block->previous = arena->blocks;
	arena->blocks = block;
	arena->size += size;
	return block->bytes;
}

static bool has_own_block(size_t size)
{
	return !SHARES_BLOCKS || size >= BLOCK_SIZE / 4;
}

static char *take(struct arena *arena, size_t size)
{
	if (has_own_block(size))
		return add_block(arena, size);
	size = (size + ALIGNMENT) & ~(size_t)(ALIGNMENT - 1);
	if (size > arena->left) {
		arena->next = add_block(arena, BLOCK_SIZE);
		arena->left = BLOCK_SIZE;
	}
	arena->left -= size;
	arena->next += size;
	return arena->next - size;
}

static size_t checked_size(size_t count, size_t size)
{
	size_t total = 0;
	if (__builtin_mul_overflow(count, size, &total) || total > (size_t)-1 / 2)
		die("out of memory");
	return total;
}

void *arena_array(struct arena *arena, size_t count, size_t size)
{
	size_t total = checked_size(count, size);
	return memset(take(arena, total), 0, total);
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size)
{
	*capacity = count ? count * 2 : 4;
	void *larger = take(arena, checked_size(*capacity, size));
	return count ? memcpy(larger, items, count * size) : larger;
}

void *arena_enlarge(struct arena *arena, void *bytes, size_t size, size_t larger)
{
	if (!size || !has_own_block(size))
		return size ? memcpy(take(arena, larger), bytes, size) : take(arena, larger);
	struct arena_block **link = &arena->blocks;
	while ((*link)->bytes != bytes)
		link = &(*link)->previous;
	*link = xreallocarray(*link, 1, sizeof(**link) + larger);
	arena->size += larger - size;
	return (*link)->bytes;
}

char *arena_span(struct arena *arena, struct span span)
{
	char *copy = take(arena, span.size + 1);
	if (span.size)
		memcpy(copy, span.data, span.size);
	copy[span.size] = '\0';
	return copy;
}

char *arena_text(struct arena *arena, const char *text)
{
	return arena_span(arena, span_of(text));
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list arguments;
	char *text = NULL;
	va_start(arguments, format);
	int size = vasprintf(&text, format, arguments);
	va_end(arguments);
	char *copy = arena_text(arena, allocated(size < 0 ? NULL : text));
	free(text);
	return copy;
}

static bool find_by(int (*compare)(const char *, const char *), const strings *names,
                    const char *name, size_t *index)
{
	for (size_t i = 0; i < names->count; i++) {
		if (compare(names->items[i], name) != 0)
			continue;
		if (index)
			*index = i;
		return true;
	}
	return false;
}

bool strings_find(const strings *names, const char *name, size_t *index)
{
	return find_by(strcmp, names, name, index);
}

bool strings_find_caseless(const strings *names, const char *name, size_t *index)
{
	return find_by(strcasecmp, names, name, index);
}

int strings_order(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

char *arena_join(struct arena *arena, const strings *parts, const char *separator)
{
	size_t size = 1;
	EACH (part, *parts)
		size += strlen(*part) + strlen(separator);
	char *joined = arena_array(arena, size, 1);
	char *end = joined;
	EACH (part, *parts)
		end = stpcpy(stpcpy(end, part == parts->items ? "" : separator), *part);
	return joined;
}

void arena_free(struct arena *arena)
{
	for (struct arena_block *block = arena->blocks, *previous; block; block = previous) {
		previous = block->previous;
		free(block);
	}
	*arena = (struct arena){0};
}
