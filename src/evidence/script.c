#include "evidence/script.h"

#include <assert.h>

const char *const script_language_names[] = {
	[SCRIPT_PYTHON] = "python", [SCRIPT_SCALA] = "scala", [SCRIPT_JAVA] = "java",
	[SCRIPT_SQL] = "sql",       [SCRIPT_R] = "r",         [SCRIPT_NONE] = NULL,
};

enum {
	COMMENT = 1 << 0,
	ONE_LINE = 1 << 1, /* a line end closes it */
	ESCAPES = 1 << 2,  /* a backslash takes the next character with it */
	NESTS = 1 << 3,
	NAME = 1 << 4, /* it is code, though marks mean nothing inside it */
	CHARACTER =
		1 << 5,  /* it opens only before one character and a quote, unlike Scala's 'name */
	GREEDY = 1 << 6, /* of a longer run of quotes, the last ones close it */
};

/* A kind of comment or string. */
struct region {
	const char *opening, *closing;
	int traits;
};

/* The first that fits is taken. */
static const struct region regions[SCRIPT_NONE][12] = {
	[SCRIPT_PYTHON] =
		{
			{"#", "", COMMENT | ONE_LINE},
			{"\"\"\"", "\"\"\"", ESCAPES},
			{"'''", "'''", ESCAPES},
			{"\"", "\"", ESCAPES | ONE_LINE},
			{"'", "'", ESCAPES | ONE_LINE},
		},
	[SCRIPT_SCALA] =
		{
			{"//", "", COMMENT | ONE_LINE},
			{"/*", "*/", COMMENT | NESTS},
			{"\"\"\"", "\"\"\"", GREEDY},
			{"\"", "\"", ESCAPES | ONE_LINE},
			{"'", "'", ESCAPES | ONE_LINE | CHARACTER},
			{"`", "`", NAME | ONE_LINE},
		},
	[SCRIPT_JAVA] =
		{
			{"//", "", COMMENT | ONE_LINE},
			{"/*", "*/", COMMENT},
			{"\"\"\"", "\"\"\"", ESCAPES},
			{"\"", "\"", ESCAPES | ONE_LINE},
			{"'", "'", ESCAPES | ONE_LINE},
		},
	[SCRIPT_SQL] =
		{
			{"--", "", COMMENT | ONE_LINE},
			{"/*+", "*/", NAME}, /* a hint */
			{"/*", "*/", COMMENT | NESTS},
			{"\"", "\"", ESCAPES},
			{"'", "'", ESCAPES},
			{"`", "`", NAME | ONE_LINE},
		},
	[SCRIPT_R] =
		{
			{"#", "", COMMENT | ONE_LINE},
			{"r\"(", ")\"", 0},
			{"R\"(", ")\"", 0},
			{"\"", "\"", ESCAPES},
			{"'", "'", ESCAPES},
			{"`", "`", NAME | ONE_LINE},
		},
};

enum script_language script_language(struct span name)
{
	enum script_language language = 0;
	while (language < SCRIPT_NONE && !span_is_caseless(name, script_language_names[language]))
		language++;
	return span_is_caseless(name, "py") ? SCRIPT_PYTHON : language;
}

static size_t line_end_size(struct span text)
{
	return span_starts(text, "\r\n") ? 2 : span_starts(text, "\n") || span_starts(text, "\r");
}

struct span script_cut_line(struct span *rest)
{
	struct span line = {rest->data, 0};
	while (line.size < rest->size && !line_end_size(span_after(*rest, line.size)))
		line.size++;
	*rest = span_after(*rest, line.size + line_end_size(span_after(*rest, line.size)));
	return line;
}

static bool is_character(struct span after_quote)
{
	size_t size = 1;
	while (size < after_quote.size && (after_quote.data[size] & 0xC0) == 0x80)
		size++;
	return span_starts(after_quote, "\\") ||
	       (size < after_quote.size && after_quote.data[size] == '\'');
}

static const struct region *region_at(struct span text, enum script_language language)
{
	for (const struct region *region = regions[language]; region->opening; region++)
		if (*text.data == *region->opening && span_starts(text, region->opening) &&
		    (!(region->traits & CHARACTER) || is_character(span_after(text, 1))))
			return region;
	return NULL;
}

static bool closes(const struct region *region, struct span text)
{
	return *region->closing && span_starts(text, region->closing) &&
	       !(region->traits & GREEDY && span_starts(span_after(text, 1), region->closing));
}

/* How much of the text, which follows the region's opening, is inside it. */
static size_t inside_size(const struct region *region, struct span text)
{
	struct span rest = text;
	for (size_t depth = 0; rest.size;) {
		size_t step = 1;
		if (closes(region, rest)) {
			if (depth-- == 0)
				break;
			step = strlen(region->closing);
		} else if (region->traits & ONE_LINE && line_end_size(rest)) {
			break;
		} else if (region->traits & NESTS && span_starts(rest, region->opening)) {
			depth++;
			step = strlen(region->opening);
		} else if (region->traits & ESCAPES && *rest.data == '\\' && rest.size > 1) {
			step = span_starts(rest, "\\\r\n") ? 3 : 2;
		}
		rest = span_after(rest, step);
	}
	return text.size - rest.size;
}

/* Appends the text, or only its line ends. Each becomes a LF, so that no two can merge. */
static void add_lines(struct buffer *out, struct span text, bool whole)
{
	while (text.size) {
		size_t before = text.size;
		struct span line = script_cut_line(&text);
		if (whole)
			buffer_add(out, line);
		if (before - text.size > line.size)
			buffer_putc(out, '\n');
	}
}

/* Takes the region that opens the text, and returns what follows it. */
static struct span strip_region(struct buffer *out, struct span text, const struct region *region)
{
	text = span_after(text, strlen(region->opening));
	struct span inside = {text.data, inside_size(region, text)};
	text = span_after(text, inside.size);
	const char *closing = closes(region, text) ? region->closing : "";
	bool comment = region->traits & COMMENT;
	buffer_puts(out, comment ? "" : region->opening);
	add_lines(out, inside, region->traits & NAME);
	buffer_puts(out, comment && *closing ? " " : closing);
	return span_after(text, strlen(closing));
}

void script_strip(struct buffer *out, struct span text, enum script_language language)
{
	assert(language < SCRIPT_NONE);
	while (text.size) {
		struct span rest = text;
		const struct region *region = NULL;
		while (rest.size && !(region = region_at(rest, language)))
			rest = span_after(rest, 1);
		add_lines(out, span_between(text.data, rest.data), true);
		text = region ? strip_region(out, rest, region) : rest;
	}
}
