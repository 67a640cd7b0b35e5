#include "lms/entry.h"

#include <xxhash.h>

#include "base/text.h"

#define DIGITS "0123456789"

/* Together and with a suffix, these two stay within the 255 bytes of a file's name. */
enum { LONGEST_NAME = 180, LONGEST_ID = 40 };

/* In digits, which then fit 64 bits. */
enum { LONGEST_NUMBER = 18 };

void entry_add_owner(struct arena *arena, struct entry *entry, struct owner owner)
{
	*VEC_PUSH(arena, &entry->owners) = owner;
}

bool entry_take_number(const char **at, struct span *number)
{
	*number = (struct span){*at, strspn(*at, DIGITS)};
	if (!number->size || number->size > LONGEST_NUMBER || **at == '0' ||
	    number->data[number->size] != '_')
		return false;
	*at += number->size + 1;
	return true;
}

int entry_name_order(const char *a, const char *b)
{
	struct arena arena = {0};
	int order = strverscmp(arena_span(&arena, archive_stem(a)),
	                       arena_span(&arena, archive_stem(b)));
	arena_free(&arena);
	return order ? order : strcmp(a, b);
}

char *entry_name_without_count(struct arena *arena, const char *name)
{
	const char *dash = strrchr(name, '-');
	const char *after = dash ? dash + 1 + strspn(dash + 1, DIGITS) : NULL;
	if (!dash || after == dash + 1 || *after != '.')
		return arena_text(arena, name);
	return arena_printf(arena, "%.*s%s", (int)(dash - name), name, after);
}

/* Without an archive's suffix, nor the -2 or (2) of a second copy. */
static const char *original_stem(struct arena *arena, const char *name)
{
	char *stem = arena_span(arena, archive_stem(entry_name_without_count(arena, name)));
	char *bracket = strrchr(stem, '(');
	size_t digits = bracket ? strspn(bracket + 1, DIGITS) : 0;
	if (digits && strcmp(bracket + 1 + digits, ")") == 0)
		*bracket = '\0';
	return arena_span(arena, text_trim(span_of(stem)));
}

bool entry_names_are_copies(const char *a, const char *b)
{
	struct arena arena = {0};
	bool same = strcmp(original_stem(&arena, a), original_stem(&arena, b)) == 0;
	arena_free(&arena);
	return same;
}

char *entry_name_key(struct arena *arena, const char *student, const char *id)
{
	struct buffer key = {0};
	text_visible(&key, text_trim(span_of(student)), LONGEST_NAME);
	if (id && strcmp(id, student) != 0) {
		buffer_putc(&key, '_');
		text_visible(&key, span_of(id), LONGEST_ID);
	}
	if (!key.size)
		buffer_putc(&key, '_');
	for (size_t i = 0; i < key.size; i++)
		if (strchr("/\\:*?\"<>|", key.data[i]) || (i == 0 && key.data[i] == '.'))
			key.data[i] = '_';
	char *copy = arena_span(arena, buffer_span(&key));
	buffer_free(&key);
	return copy;
}

char *entry_long_key(struct arena *arena, const struct student *student)
{
	const char *name = student->download_name, *id = student->lms_id,
		   *identity = id ? id : name;
	return arena_printf(arena, "%s~%.6s", entry_name_key(arena, name, id),
	                    HASH(XXH3_64bits(identity, strlen(identity))));
}
