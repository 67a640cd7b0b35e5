/* Numbers in prose and in a Markdown report. No text hides a number that follows it. */
#include <stdlib.h>

#include "base/prose.h"
#include "submission/markdown.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_numbers(struct arena *arena, struct span text)
{
	int64_t integer;
	prose_grouped_integer(text, &integer);
	prose_has_phrase(text, span_of("max"));
	const char *longer = arena_printf(arena, "%s; 115,903", arena_span(arena, text));
	reals numbers = prose_numbers(arena, span_of(longer));
	if (!numbers.count || numbers.items[numbers.count - 1] != 115903)
		abort();
}

static void read_report(struct arena *arena, struct span text)
{
	struct file file = file_in_memory("report.md", text);
	struct markdown markdown = markdown_read(arena, &file);
	struct passage section;
	if (markdown_section(arena, &markdown, &(struct heading){2, "모양"}, &section))
		read_numbers(arena, span_of(section.text));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = {0};
	struct span text = {(const char *)data, size};
	read_numbers(&arena, text);
	read_report(&arena, text);
	arena_free(&arena);
	return 0;
}
