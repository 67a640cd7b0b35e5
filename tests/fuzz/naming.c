/* What batch reads of a student's own making: an upload's name, a manifest, a report; a time. */
#include <stdlib.h>

#include "base/text.h"
#include "copying/sketch.h"
#include "lms/moment.h"
#include "lms/moodle-words.h"
#include "lms/platform.h"
#include "submission/manifest.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Each line names an entry, and the whole is the text of any that is a platform's record. */
static void read_as_download(struct arena *arena, const char *names_text, struct span record)
{
	entries all = {0};
	for (struct span rest = span_of(names_text); rest.size && all.count < 20;) {
		struct file *file = ARENA_NEW(arena, struct file);
		*file = (struct file){arena_span(arena, span_cut(&rest, '\n')), FILE_FOLDER};
		const char *name = file->path + (*file->path == '#'); /* YAML passes over these */
		*VEC_PUSH(arena, &all) = platform_read_name(arena, file, name);
		all.items[all.count - 1].text = record;
	}
	if (!platform_read_download(arena, &all, NULL, &(struct message){0}))
		return;
	EACH (entry, all) {
		if (entry->role == ENTRY_WORK && !entry->owners.count)
			abort();
		EACH (owner, entry->owners) {
			const char *key = entry_name_key(arena, owner->name, owner->id);
			if (!*key || *key == '.' || strchr(key, '/') || strlen(key) > 240 ||
			    text_valid_size(span_of(key)) != strlen(key))
				abort();
			entry_names_are_copies(entry->name, entry->own_name);
		}
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct arena arena = {0};
	struct span input = {(const char *)data, size};
	const char *name = arena_span(&arena, input);
	read_as_download(&arena, name, input);
	moment_read(name);
	moodle_read_date(name);
	moodle_read_status(&arena, name, &(struct person){0});

	struct file file = file_in_memory(MANIFEST_NAME, input);
	struct manifest manifest = manifest_read(&arena, &file);
	manifest_fits(&manifest, "lab", 0, &(struct message){0});
	sketch_make(input, &(struct sketch){0});
	arena_free(&arena);
	return 0;
}
