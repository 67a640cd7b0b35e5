#include "data/install.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "files/save.h"

#include "result/messages/files.def"

/* Writes each file at `path`, followed by what its own path has after the source's. */
static bool write_files(struct arena *arena, const struct generated *generated,
                        const struct source *source, const char *path, struct message *why)
{
	EACH (file, generated->files) {
		const char *own =
			arena_printf(arena, "%s%s", path, file->path + strlen(source->file));
		if (!file_make_parent(arena, own, why) ||
		    !save_file(own, SAVED_DATA, (struct span){file->bytes, (size_t)file->size},
		               why))
			return false;
	}
	return true;
}

/* The files go one level below the temporary folder, whose own mode keeps other users out. */
static bool write_folder(struct arena *arena, const struct generated *generated,
                         const struct source *source, const char *path, struct message *why)
{
	char *temporary = arena_printf(arena, "%.*s" FILE_TEMPORARY "XXXXXX",
	                               (int)(file_name(path) - path), path);
	if (!mkdtemp(temporary))
		return FAIL(why, FILE_WRITE_FAILED, path, strerror(errno));
	const char *draft = arena_printf(arena, "%s/%s", temporary, file_name(path));
	bool written =
		write_files(arena, generated, source, draft, why) &&
		(rename(draft, path) == 0 || FAIL(why, FILE_WRITE_FAILED, path, strerror(errno)));
	rmdir(temporary);
	return written;
}

bool generated_install(const struct generated *generated, const struct source *source,
                       const char *folder, struct message *why)
{
	struct arena arena = {0};
	const char *path = arena_printf(&arena, "%s/%s", folder, source->file);
	bool one_file = strcmp(generated->files.items->path, source->file) == 0;
	bool written =
		file_make_parent(&arena, path, why) &&
		(one_file ? write_files : write_folder)(&arena, generated, source, path, why);
	arena_free(&arena);
	return written;
}

const char *generated_differs(struct generated *generated, const char *folder)
{
	EACH (made, generated->files) {
		const char *path = arena_printf(&generated->arena, "%s/%s", folder, made->path);
		struct file file;
		struct buffer bytes = {0};
		struct message ignored;
		bool same = file_at(&generated->arena, path, &file, &ignored) &&
		            file_read(&file, made->size, &bytes, &ignored) &&
		            span_equal(buffer_span(&bytes),
		                       (struct span){made->bytes, (size_t)made->size});
		buffer_free(&bytes);
		if (!same)
			return path;
	}
	return NULL;
}
