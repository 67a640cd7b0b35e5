/*
 * Long strings and whole objects are passed over in blocks of 64 bytes, each turned into masks
 * with a bit for each byte, so that the time depends little on what the block holds.
 */
#include "base/scan.h"

#include <utf8proc.h>

#include "base/number.h"

/*
 * The quotes that are not escaped. `carry` is 1 when the block before ended in a backslash that
 * escapes this one's first byte. A byte is escaped after a run of backslashes of odd length, and
 * the subtraction's borrow tells the runs that start on odd bits from those on even ones.
 */
static inline uint64_t block_quotes(const char *block, uint64_t *carry)
{
	const uint64_t odd = 0xAAAAAAAAAAAAAAAA;
	uint64_t backslashes = simd_block_mask(block, '\\', 0) & ~*carry;
	uint64_t marks = (((backslashes << 1) | odd) - backslashes) ^ odd;
	uint64_t escaped = (marks ^ backslashes) | *carry;
	*carry = (marks & backslashes) >> 63;
	return simd_block_mask(block, '"', 0) & ~escaped;
}

const char *scan_string_end(const char *at, const char *end)
{
	/* Most strings hold no quote, and then libc is fastest. */
	const char *quote = memchr(at, '"', (size_t)(end - at));
	if (!quote || quote == at || quote[-1] != '\\')
		return quote;
	while (quote > at && quote[-1] == '\\')
		quote--;
	char spare[SIMD_BLOCK];
	uint64_t carry = 0;
	for (at = quote;; at += SIMD_BLOCK) {
		uint64_t quotes = block_quotes(simd_block(at, end, ' ', spare), &carry);
		if (quotes)
			return at + __builtin_ctzll(quotes);
		if (end - at <= SIMD_BLOCK)
			return NULL;
	}
}

/* Just past the bracket that closes the one at `at`, or NULL. */
static const char *brackets_end(const char *at, const char *end)
{
	char spare[SIMD_BLOCK];
	uint64_t carry = 0, quoted = 0;
	for (size_t depth = 0;; at += SIMD_BLOCK) {
		const char *block = simd_block(at, end, ' ', spare);
		quoted = simd_parity(block_quotes(block, &carry)) ^ -(quoted >> 63);
		/* Square brackets differ from curly ones in one bit. */
		uint64_t opening = simd_block_mask(block, '{', '{' ^ '[') & ~quoted;
		uint64_t closing = simd_block_mask(block, '}', '{' ^ '[') & ~quoted;
		for (uint64_t left = opening | closing; left; left &= left - 1) {
			int place = __builtin_ctzll(left);
			depth += (opening >> place & 1) * 2 - 1;
			if (depth == 0)
				return at + place + 1;
		}
		if (end - at <= SIMD_BLOCK)
			return NULL;
	}
}

static const char *digits_end(const char *at, const char *end)
{
	const char *start = at;
	while (at < end && *at >= '0' && *at <= '9')
		at++;
	return at > start ? at : NULL;
}

static const char *number_end(const char *at, const char *end)
{
	at = digits_end(at + (*at == '-'), end);
	if (at && at < end && *at == '.')
		at = digits_end(at + 1, end);
	if (at && at < end && (*at == 'e' || *at == 'E'))
		at = digits_end(at + 1 + (at + 1 < end && (at[1] == '+' || at[1] == '-')), end);
	return at;
}

static const char *word_end(const char *at, const char *end)
{
	static const char *const words[] = {"null", "false",    "true",
	                                    "NaN",  "Infinity", "-Infinity"};
#pragma GCC unroll 6
	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (span_starts(span_between(at, end), words[i]))
			return at + strlen(words[i]);
	return NULL;
}

const char *scan_unquoted_end(const char *at, const char *end)
{
	if (at == end)
		return NULL;
	if (*at == '{' || *at == '[')
		return brackets_end(at, end);
	const char *number = number_end(at, end);
	return number ? number : word_end(at, end);
}

int64_t scan_integer(struct scan *scan)
{
	int64_t integer = 0;
	bool quoted = scan_next(scan) == '"';
	struct scan plain = {scan->at + quoted, scan->end};
	if (scan_plain_integer(&plain, &integer) && (!quoted || *plain.at == '"')) {
		scan->at = plain.at + quoted;
		return integer;
	}
	struct span text = quoted ? scan_raw_string(scan) : scan_skip(scan);
	return number_integer(text, &integer) ? integer : scan_fail(scan);
}

/* -1 for any other byte than a digit. */
static inline int32_t hex_value(unsigned char digit)
{
	static const char successors[256] = {
		['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
		12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16,
	};
	return successors[digit] - 1;
}

/* Takes a \uXXXX escape and returns its number, which is negative if it is malformed. */
static inline int32_t take_code_unit(struct span *raw)
{
	if (raw->size < 6 || !span_starts(*raw, "\\u"))
		return -1;
	const unsigned char *digits = (const unsigned char *)raw->data + 2;
	*raw = span_after(*raw, 6);
	return hex_value(digits[0]) * 0x1000 | hex_value(digits[1]) * 0x100 |
	       hex_value(digits[2]) * 0x10 | hex_value(digits[3]);
}

/* Takes one escape, or two that make a surrogate pair. Returns the character, or less than 0. */
static int32_t take_escape(struct span *raw)
{
	static const char letters[8] = "\"\\/bfnrt", meanings[8] = "\"\\/\b\f\n\r\t";
	const char *letter = raw->size > 1 && raw->data[1] != 'u'
	                             ? memchr(letters, raw->data[1], sizeof(letters))
	                             : NULL;
	if (letter) {
		*raw = span_after(*raw, 2);
		return meanings[letter - letters];
	}
	int32_t unit = take_code_unit(raw);
	if (unit < 0xD800 || unit > 0xDFFF)
		return unit;
	struct span rest = *raw;
	int32_t low = take_code_unit(&rest);
	if (unit > 0xDBFF || low < 0xDC00 || low > 0xDFFF)
		return '?'; /* as Java encodes half a pair */
	*raw = rest;
	return 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00);
}

char *scan_unescape(struct span raw, char *out)
{
	while (raw.size) {
		if (raw.data[0] != '\\') {
			const char *backslash = memchr(raw.data, '\\', raw.size);
			size_t plain = backslash ? (size_t)(backslash - raw.data) : raw.size;
			out = (char *)memcpy(out, raw.data, plain) + plain;
			raw = span_after(raw, plain);
			continue;
		}
		int32_t character = take_escape(&raw);
		if (character < 0)
			return NULL;
		out += utf8proc_encode_char(character, (uint8_t *)out);
	}
	return out;
}

char *scan_string(struct scan *scan, struct arena *arena)
{
	struct span raw = scan_raw_string(scan);
	char *text = arena_array(arena, raw.size + 1, 1);
	if (scan_unescape(raw, text))
		return text;
	scan_fail(scan);
	return arena_text(arena, "");
}
