/* A script in each language. Its code must be no longer than it, with the same line ends. */
#include <stdint.h>
#include <stdlib.h>

#include "evidence/script.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static size_t line_ends(struct span text)
{
	size_t count = 0;
	while (text.size) {
		size_t before = text.size;
		size_t line = script_cut_line(&text).size;
		count += before - text.size > line;
	}
	return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span text = {(const char *)data, size};
	for (enum script_language language = 0; language < SCRIPT_NONE; language++) {
		struct buffer code = {0};
		script_strip(&code, text, language);
		if (code.size > size || line_ends(buffer_span(&code)) != line_ends(text))
			abort();
		buffer_free(&code);
	}
	return 0;
}
