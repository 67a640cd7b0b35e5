#include "class/outputs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/text.h"
#include "files/save.h"
#include "files/tree.h"
#include "lms/name-index.h"
#include "submission/workspace.h"

#include "result/messages/batch.def"
#include "result/messages/files.def"

static const char *const subfolders[] = {OUTPUT_STUDENTS, OUTPUT_REVIEWS};

static enum saved_kind kind_of(const char *name)
{
	return ends_with(name, ".html")   ? SAVED_PAGE
	       : ends_with(name, ".json") ? SAVED_RESULT
	                                  : SAVED_RECORDED;
}

bool outputs_were_written(struct arena *arena, const char *folder)
{
	struct file page;
	struct message absent;
	return file_at(arena, arena_printf(arena, "%s/" OUTPUT_PAGE, folder), &page, &absent) &&
	       save_recognises(&page, SAVED_PAGE);
}

/* One of ours that was edited passes too, as outputs_write sets it aside. */
static bool may_write(struct arena *arena, const char *path, struct message *why)
{
	struct file file;
	struct message absent;
	return (file_at(arena, path, &file, &absent) && save_recognises(&file, kind_of(path))) ||
	       save_allowed(path, kind_of(path), why);
}

/* Whether the file at `path`, or each file in that folder, may be written. */
static bool holds_only_ours(struct arena *arena, const char *path, struct message *why)
{
	struct message absent;
	struct tree *tree = tree_open_shallow(path, &absent);
	if (!tree)
		return may_write(arena, path, why);
	bool ours = true;
	EACH (file, tree->files)
		ours = ours && may_write(arena, file->disk_path, why);
	tree_free(tree);
	return ours;
}

/* The entry of the class that `folder` is or would be made in; NULL if there is none. */
static const char *entry_around(struct arena *arena, const char *folder, const char *class)
{
	char *existing = arena_printf(arena, *folder == '/' ? "%s" : "./%s", folder);
	const char *real, *top = workspace_resolve(arena, class);
	while (!(real = workspace_resolve(arena, existing)) && strchr(existing, '/'))
		*strrchr(existing, '/') = '\0';
	if (!top || !real || !span_is_below(span_of(real), span_of(top)))
		return NULL;
	const char *name = real + strlen(top) + 1;
	return arena_span(arena, span_between(real, name + strcspn(name, "/")));
}

/* Whether it has a file that is not ours. A run that was stopped early leaves only ours. */
static bool holds_work(const char *folder)
{
	struct message unreadable;
	struct tree *tree = tree_open(folder, &unreadable);
	bool found = !tree;
	for (size_t i = 0; !found && i < tree->files.count; i++) {
		const struct file *file = &tree->files.items[i];
		found = file->type != FILE_FOLDER && !save_recognises(file, kind_of(file->path));
	}
	tree_free(tree);
	return found;
}

bool outputs_allowed(struct arena *arena, const char *folder, const char *class, bool with_roster,
                     struct message *why)
{
	static const char *const written[] = {OUTPUT_GRADES, OUTPUT_SIMILAR, OUTPUT_PAGE,
	                                      OUTPUT_STUDENTS, OUTPUT_REVIEWS};
	if (outputs_were_written(arena, folder))
		return true;
	const char *entry = entry_around(arena, folder, class);
	if (entry && holds_work(entry))
		return FAIL(why, OUT_IN_SUBMISSION, folder, file_name(entry));
	for (size_t i = 0; i < COUNT_OF(written); i++)
		if (!holds_only_ours(arena, arena_printf(arena, "%s/%s", folder, written[i]), why))
			return false;
	return !with_roster ||
	       holds_only_ours(arena, arena_printf(arena, "%s/" OUTPUT_ROSTER, folder), why);
}

static void remove_temporaries(const char *folder)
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
	remove_temporaries(folder);
	for (size_t i = 0; fine && i < COUNT_OF(subfolders); i++) {
		const char *path = arena_printf(&arena, "%s/%s", folder, subfolders[i]);
		fine = file_make_folder(path, why);
		remove_temporaries(path);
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

bool outputs_write(const char *folder, const char *name, struct buffer *contents,
                   struct message *why)
{
	struct buffer path = {0};
	buffer_printf(&path, "%s/%s", folder, name);
	if (kind_of(name) == SAVED_PAGE)
		save_add_page_hash(contents);
	bool fine =
		save_file_keeping(buffer_text(&path), kind_of(name), buffer_span(contents), why);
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
	VEC_SORT(&files, strings_order);
	return files;
}

void outputs_list_kept(struct buffer *out, const char *folder, enum lang lang)
{
	struct message unreadable;
	struct tree *tree = tree_open_shallow(folder, &unreadable);
	if (!tree)
		return;
	EACH (file, tree->files)
		if (strstr(file->path, SAVE_KEPT))
			SAY_LINE(out, lang, FILE_SET_ASIDE, file->disk_path);
	tree_free(tree);
}
