#include "class/outputs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/text.h"
#include "files/file.h"
#include "lms/name-index.h"

#include "result/messages/batch.def"

static const char *const subfolders[] = {OUTPUT_STUDENTS, OUTPUT_REVIEWS};

static void sweep(const char *folder)
{
	DIR *listing = opendir(folder);
	if (!listing)
		return;
	for (const struct dirent *entry; (entry = readdir(listing));)
		if (starts_with(entry->d_name, FILE_TEMPORARY) && ends_with(entry->d_name, ".tmp"))
			unlinkat(dirfd(listing), entry->d_name, 0);
	closedir(listing);
}

static bool prepare(const char *folder, struct message *why)
{
	struct arena arena = {0};
	bool fine = true;
	sweep(folder);
	for (size_t i = 0; fine && i < COUNT_OF(subfolders); i++) {
		const char *path = arena_printf(&arena, "%s/%s", folder, subfolders[i]);
		fine = file_make_folder(path, why);
		sweep(path);
	}
	arena_free(&arena);
	return fine;
}

/* Some network file systems have no locks, and that must not stop a run. */
static bool lock(int descriptor, const char *folder, struct message *why)
{
	return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
	       FAIL(why, OUT_IN_USE, folder);
}

int outputs_open(const char *folder, struct message *why)
{
	if (!file_make_folder(folder, why))
		return -1;
	int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (descriptor < 0) {
		*why = file_error(folder, errno);
	} else if (!lock(descriptor, folder, why) || !prepare(folder, why)) {
		close(descriptor);
		return -1;
	}
	return descriptor;
}

/* Reading a file costs far less than replacing it, and a regrade changes few. */
static bool holds(const char *path, struct span contents)
{
	struct buffer old = {0};
	struct message ignored;
	struct file file = {path, .disk_path = path, .no_follow = true};
	bool same = file_read(&file, (int64_t)contents.size, &old, &ignored) &&
	            span_equal(buffer_span(&old), contents);
	buffer_free(&old);
	return same;
}

bool outputs_write(const char *folder, const char *name, struct buffer *contents,
                   struct message *why)
{
	struct buffer path = {0};
	buffer_printf(&path, "%s/%s", folder, name);
	bool fine = holds(buffer_text(&path), buffer_span(contents)) ||
	            file_replace(buffer_text(&path), buffer_span(contents), why);
	buffer_free(&path);
	buffer_free(contents);
	return fine;
}

static bool is_in_class(const students *class, const char *name)
{
	char key[sizeof(((struct dirent *)NULL)->d_name)];
	snprintf(key, sizeof(key), "%s", name);
	char *suffix = strrchr(key, '.');
	if (suffix)
		*suffix = '\0';
	return name_index_student(class, key);
}

static int by_text(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

strings outputs_left_over(struct arena *arena, const char *folder, const students *class)
{
	strings files = {0};
	for (size_t i = 0; i < COUNT_OF(subfolders); i++) {
		DIR *listing = opendir(arena_printf(arena, "%s/%s", folder, subfolders[i]));
		if (!listing)
			continue;
		for (const struct dirent *entry; (entry = readdir(listing));)
			if (*entry->d_name != '.' && !is_in_class(class, entry->d_name))
				*VEC_PUSH(arena, &files) =
					arena_printf(arena, "%s/%s", subfolders[i],
				                     text_shown(arena, span_of(entry->d_name)));
		closedir(listing);
	}
	VEC_SORT(&files, by_text);
	return files;
}
