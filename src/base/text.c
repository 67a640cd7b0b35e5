#include "base/text.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <utf8proc.h>

#include "base/simd.h"

enum { NOT_UTF8 = -1, LONGEST_COMPARED = 128, LONGEST_SHOWN = 400, TALLEST_PILE = 200 };

/* Takes one character from the text, or one byte that is NOT_UTF8. */
static inline int32_t take_character(struct span *text)
{
	int32_t character = (unsigned char)text->data[0];
	utf8proc_ssize_t size = 1;
	if (character >= 0x80)
		size = utf8proc_iterate((const uint8_t *)text->data, (utf8proc_ssize_t)text->size,
		                        &character);
	*text = span_after(*text, size > 0 ? (size_t)size : 1);
	return size > 0 ? character : NOT_UTF8;
}

/* The size of the leading ASCII, without NULs; nearly all text is that, so go by blocks. */
static size_t ascii_size(struct span text)
{
	size_t size = 0;
	for (; text.size - size >= 4 * SIMD_WIDTH; size += 4 * SIMD_WIDTH) {
		const char *at = text.data + size;
		simd_bytes ascii = (simd_load(at) > 0) & (simd_load(at + SIMD_WIDTH) > 0) &
		                   (simd_load(at + 2 * SIMD_WIDTH) > 0) &
		                   (simd_load(at + 3 * SIMD_WIDTH) > 0);
		if (simd_mask(ascii) != (1 << SIMD_WIDTH) - 1)
			break;
	}
	for (; text.size - size >= SIMD_WIDTH; size += SIMD_WIDTH) {
		unsigned others = simd_mask(simd_load(text.data + size) <= 0);
		if (others)
			return size + (size_t)__builtin_ctz(others);
	}
	while (size < text.size && (signed char)text.data[size] > 0)
		size++;
	return size;
}

/* From U+1000 to U+CFFF, where most Hangul is, any two continuation bytes make a character. */
static bool starts_with_usual_triple(struct span text)
{
	const unsigned char *bytes = (const unsigned char *)text.data;
	return text.size >= 3 && bytes[0] >= 0xE1 && bytes[0] <= 0xEC &&
	       (bytes[1] & 0xC0) == 0x80 && (bytes[2] & 0xC0) == 0x80;
}

size_t text_valid_size(struct span text)
{
	for (struct span rest = text; rest.size;) {
		size_t valid = text.size - rest.size;
		if ((signed char)rest.data[0] > 0)
			rest = span_after(rest, ascii_size(rest));
		else if (starts_with_usual_triple(rest))
			rest = span_after(rest, 3);
		else if (take_character(&rest) <= 0)
			return valid;
	}
	return text.size;
}

size_t text_line_at(struct span text, size_t offset)
{
	size_t line = 1;
	for (size_t i = 0; i < offset && i < text.size; i++)
		line += text.data[i] == '\n';
	return line;
}

struct span text_without_bom(struct span text)
{
	return span_starts(text, "\xEF\xBB\xBF") ? span_after(text, 3) : text;
}

static bool is_space(int32_t character)
{
	if (character < 0x80)
		return character == ' ' || (character >= '\t' && character <= '\r');
	return character == 0x200B || character == 0xFEFF ||
	       utf8proc_category(character) == UTF8PROC_CATEGORY_ZS;
}

struct span text_trim(struct span text)
{
	/* Nearly all text starts and ends with visible ASCII, and needs no Unicode tables. */
	if (text.size && (signed char)text.data[0] > ' ' &&
	    (signed char)text.data[text.size - 1] > ' ')
		return text;
	for (struct span rest = text; rest.size && is_space(take_character(&rest));)
		text = rest;
	while (text.size) {
		size_t start = text.size - 1;
		while (start && (text.data[start] & 0xC0) == 0x80)
			start--;
		struct span last = span_after(text, start);
		if (!is_space(take_character(&last)) || last.size)
			break;
		text.size = start;
	}
	return text;
}

/* Normalising leaves ASCII and whole Hangul syllables alone, so slow utf8proc can be skipped. */
static bool is_ascii_or_whole_hangul(struct span text)
{
	while ((text = span_after(text, ascii_size(text))).size) {
		int32_t character = take_character(&text);
		if (character < 0xAC00 || character > 0xD7A3)
			return false;
	}
	return true;
}

/*
 * Whether a letter has more combining marks than any language uses. utf8proc would sort them in
 * quadratic time.
 */
static bool piles_up_marks(struct span text)
{
	for (size_t pile = 0; text.size;) {
		const utf8proc_property_t *property = utf8proc_get_property(take_character(&text));
		bool mark = property->category == UTF8PROC_CATEGORY_MN ||
		            property->category == UTF8PROC_CATEGORY_MC ||
		            property->category == UTF8PROC_CATEGORY_LM;
		pile = mark || property->ignorable ? pile + mark : 0;
		if (pile > TALLEST_PILE)
			return true;
	}
	return false;
}

static char *map(struct arena *arena, struct span text, utf8proc_option_t options)
{
	uint8_t *mapped = NULL;
	if (is_ascii_or_whole_hangul(text) || piles_up_marks(text) ||
	    utf8proc_map((const uint8_t *)text.data, (utf8proc_ssize_t)text.size, &mapped,
	                 options | UTF8PROC_STABLE | UTF8PROC_COMPOSE) < 0)
		return arena_span(arena, text);
	char *copy = arena_text(arena, (const char *)mapped);
	free(mapped);
	return copy;
}

char *text_compose(struct arena *arena, struct span text)
{
	return map(arena, text, 0);
}

char *text_plain(struct arena *arena, struct span text)
{
	return map(arena, text, UTF8PROC_COMPAT | UTF8PROC_IGNORE);
}

struct span text_unpercent(struct arena *arena, struct span text)
{
	char *plain = arena_span(arena, text);
	char *end = plain;
	for (const char *at = plain; *at; at++) {
		bool escaped = *at == '%' && isxdigit((unsigned char)at[1]) &&
		               isxdigit((unsigned char)at[2]);
		*end++ = (char)(escaped ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
		at += escaped ? 2 : 0;
	}
	*end = '\0';
	return span_between(plain, end);
}

static bool is_letter_or_digit(int32_t character)
{
	if (character < 0x80)
		return character > 0 && isalnum(character);
	utf8proc_category_t category = utf8proc_category(character);
	return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

char *text_fold(struct arena *arena, struct span text)
{
	char *folded = map(arena, text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
	char *end = folded;
	for (struct span rest = span_of(folded); rest.size;) {
		const char *start = rest.data;
		if (is_letter_or_digit(take_character(&rest)))
			while (start < rest.data)
				*end++ = (char)tolower((unsigned char)*start++);
	}
	*end = '\0';
	return folded;
}

static bool is_invisible(int32_t character)
{
	if (character < 0x80)
		return character < ' ' || character == 0x7F;
	const utf8proc_property_t *property = utf8proc_get_property(character);
	return property->ignorable || property->category == UTF8PROC_CATEGORY_CN ||
	       (property->category >= UTF8PROC_CATEGORY_ZS &&
	        property->category <= UTF8PROC_CATEGORY_CS);
}

/* Takes one character from the text and returns how to show it, perhaps in `spelling`. */
static struct span take_visible(struct span *text, char spelling[static 16])
{
	const char *start = text->data;
	int32_t character = take_character(text);
	if (character == NOT_UTF8)
		snprintf(spelling, 16, "\\x%02X", (unsigned char)*start);
	else if (character == '\n' || character == '\t')
		return span_of(character == '\n' ? "\\n" : "\\t");
	else if (is_invisible(character))
		snprintf(spelling, 16, "<U+%04X>", (unsigned)character);
	else
		return span_between(start, text->data);
	return span_of(spelling);
}

void text_visible(struct buffer *out, struct span text, size_t limit)
{
	const struct span ellipsis = span_of("…");
	size_t start = out->size;
	size_t cut = start;
	while (text.size) {
		char spelling[16];
		if (out->size - start + ellipsis.size <= limit)
			cut = out->size;
		buffer_add(out, take_visible(&text, spelling));
		if (out->size - start > limit) {
			out->size = cut;
			if (limit >= ellipsis.size)
				buffer_add(out, ellipsis);
			return;
		}
	}
}

char *text_shown(struct arena *arena, struct span text)
{
	struct buffer visible = {0};
	text_visible(&visible, text, LONGEST_SHOWN);
	char *shown = arena_span(arena, buffer_span(&visible));
	buffer_free(&visible);
	return shown;
}

static size_t take_width(struct span *text)
{
	int32_t character = take_character(text);
	return character == NOT_UTF8 ? 1 : (size_t)utf8proc_charwidth(character);
}

size_t text_width(struct span text)
{
	size_t width = 0;
	while (text.size)
		width += take_width(&text);
	return width;
}

struct span text_fit(struct span text, size_t width)
{
	size_t used = 0;
	for (struct span rest = text; rest.size;) {
		const char *start = rest.data;
		used += take_width(&rest);
		if (used > width)
			return span_between(text.data, start);
	}
	return text;
}

void text_pad(struct buffer *out, const char *text, size_t width)
{
	size_t used = text_width(span_of(text));
	buffer_puts(out, text);
	buffer_repeat(out, " ", used < width ? width - used : 0);
}

/* Takes a word, with the whole of any `code` that it opens, so that the code can be copied. */
static struct span take_word(struct span *text)
{
	size_t size = 0;
	for (; size < text->size && text->data[size] != ' '; size++) {
		const char *close = text->data[size] == '`' ? memchr(text->data + size + 1, '`',
		                                                     text->size - size - 1)
		                                            : NULL;
		size = close ? (size_t)(close - text->data) : size;
	}
	struct span word = {text->data, size};
	*text = span_after(*text, size + (size < text->size));
	return word;
}

/* Takes the words that fit, and at least one. */
static struct span take_line(struct span *text, size_t width)
{
	struct span line = take_word(text);
	for (struct span rest = *text; rest.size; *text = rest) {
		struct span word = take_word(&rest);
		struct span longer = span_between(line.data, word.data + word.size);
		if (text_width(longer) > width)
			break;
		line = longer;
	}
	return line;
}

void text_wrap(struct buffer *out, struct span text, size_t indent, size_t width)
{
	while (text.size) {
		struct span paragraph = span_cut(&text, '\n');
		while (paragraph.size) {
			buffer_repeat(out, " ", indent);
			buffer_add(out, take_line(&paragraph, width > indent ? width - indent : 1));
			buffer_putc(out, '\n');
		}
	}
}

size_t text_distance(const char *a, const char *b)
{
	size_t size = strlen(b);
	size_t row[LONGEST_COMPARED + 1];
	if (size > LONGEST_COMPARED || strlen(a) > LONGEST_COMPARED)
		return SIZE_MAX;
	for (size_t j = 0; j <= size; j++)
		row[j] = j;
	for (; *a; a++) {
		size_t diagonal = row[0]++;
		for (size_t j = 1; j <= size; j++) {
			bool differ =
				tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]);
			size_t best = MIN(diagonal + differ, MIN(row[j], row[j - 1]) + 1);
			diagonal = row[j];
			row[j] = best;
		}
	}
	return row[size];
}

bool text_resembles(const char *typed, const char *meant)
{
	return text_distance(typed, meant) <= MIN(strlen(meant) / 4, 3);
}

const char *text_nearest(const char *typed, const strings *names)
{
	const char *nearest = NULL;
	size_t least = SIZE_MAX;
	EACH (name, *names) {
		size_t distance = text_distance(typed, *name);
		/* People seldom get the first letter wrong. */
		if (!nearest || distance < least ||
		    (distance == least && *nearest != *typed && **name == *typed)) {
			nearest = *name;
			least = distance;
		}
	}
	return nearest;
}

const char *text_near(const char *typed, const strings *names)
{
	const char *nearest = text_nearest(typed, names);
	/* Two edits from five letters on, because two letters that change places count as two. */
	bool near = nearest && text_distance(typed, nearest) <= MIN((strlen(nearest) + 1) / 3, 3);
	return near ? nearest : NULL;
}
