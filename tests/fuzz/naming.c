/* What batch reads of a student's own making: an upload's name, a pack's manifest, a report. */
#include <stdlib.h>

#include "base/text.h"
#include "copying/sketch.h"
#include "lms/entry-name.h"
#include "submission/manifest.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = {0};
	struct span input = {(const char *)data, size};
	const char *name = arena_span(&arena, input);
	struct entry_name naming = entry_name_of(name);
	const char *key = entry_name_key(&arena, arena_span(&arena, naming.student),
	                                 naming.lms ? arena_span(&arena, naming.id) : NULL);
	if (!*key || *key == '.' || strchr(key, '/') || strlen(key) > 240 ||
	    text_valid_size(span_of(key)) != strlen(key))
		abort();
	entry_name_order(name, entry_name_without_count(&arena, naming.own.data));

	struct file file = file_in_memory(MANIFEST_NAME, input);
	struct manifest manifest = manifest_read(&arena, &file);
	manifest_fits(&manifest, "lab", 0, &(struct message){0});
	sketch_make(input, &(struct sketch){0});
	arena_free(&arena);
	return 0;
}
