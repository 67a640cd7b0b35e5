#include "lms/name-index.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/text.h"

/* Whether it ends as a second copy's name does: kim-2, or kim (2). */
static bool ends_in_copy_number(const char *name)
{
	return fnmatch("*[-~][0-9]", name, 0) == 0 || fnmatch("*([0-9])", name, 0) == 0;
}

static bool is_zero_fraction(const char *text)
{
	return (*text == '.' || *text == ',') && !text[1 + strspn(text + 1, "0")];
}

/* Folding joins digits, but a spreadsheet's 101.0 is not 1010, and a second copy of 1 is not 12. */
static const char *fold(struct arena *arena, const char *name)
{
	if (ends_in_copy_number(name))
		return arena_printf(arena, "%s-", text_fold(arena, span_of(name)));
	size_t digits = strspn(name, "0123456789");
	const char *rest = name + digits;
	bool whole = digits && is_zero_fraction(rest);
	return text_fold(arena, whole ? span_between(name, rest) : span_of(name));
}

/* A spreadsheet drops a number's leading zeros, and may add .0 to it. */
static const char *fold_id(struct arena *arena, const char *id)
{
	char *plain = text_plain(arena, text_trim(span_of(id)));
	for (char *at = plain; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	size_t digits = strspn(plain, "0123456789");
	if (digits && (!plain[digits] || is_zero_fraction(plain + digits))) {
		plain[digits] = '\0';
		while (plain[0] == '0' && plain[1])
			plain++;
	}
	return plain;
}

static const char *fold_for(struct arena *arena, const struct name_index *index, const char *name)
{
	return index->of_ids ? fold_id(arena, name) : fold(arena, name);
}

void name_index_add(struct arena *arena, struct name_index *index, const char *name, size_t owner)
{
	const char *folded = fold_for(arena, index, name);
	if (*folded)
		*VEC_PUSH(arena, index) = (struct alias){folded, owner, arena_text(arena, name)};
}

static int by_name(const void *left, const void *right)
{
	const struct alias *a = left, *b = right;
	int order = strcmp(a->folded, b->folded);
	return order ? order : ORDER(a->owner, b->owner);
}

void name_index_sort(struct name_index *index)
{
	VEC_SORT(index, by_name);
}

/* How many aliases sort before this one. */
static size_t count_before(const struct name_index *index, struct alias alias)
{
	size_t low = 0, high = index->count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (by_name(&index->items[middle], &alias) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Among aliases that are in their owners' order. `spelling` is NULL for any. */
static enum match sole_owner(const struct alias *alias, const struct alias *end,
                             const char *spelling, size_t *owner)
{
	enum match match = MATCH_NONE;
	for (; alias < end; alias++) {
		if (spelling && strcmp(alias->spelling, spelling) != 0)
			continue;
		if (match == MATCH_ONE && alias->owner != *owner)
			return MATCH_SEVERAL;
		match = MATCH_ONE;
		*owner = alias->owner;
	}
	return match;
}

enum match name_index_find(const struct name_index *index, const char *name, size_t *owner)
{
	struct arena arena = {0};
	const char *folded = fold_for(&arena, index, name);
	size_t first = count_before(index, (struct alias){folded, 0});
	size_t end = count_before(index, (struct alias){folded, SIZE_MAX});
	arena_free(&arena);
	if (first == end)
		return MATCH_NONE;
	const struct alias *from = index->items + first, *to = index->items + end;
	enum match exact = index->of_ids ? sole_owner(from, to, name, owner) : MATCH_NONE;
	return exact != MATCH_NONE ? exact : sole_owner(from, to, NULL, owner);
}
