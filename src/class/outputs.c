#include "class/outputs.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/text.h"
#include "class/student-names.h"
#include "files/save.h"
#include "files/tree.h"
#include "submission/workspace.h"

#include "result/messages/batch.def"
#include "result/messages/files.def"

#define UNMARKED_SUFFIX SAVE_KEPT "1.0"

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

/* Whether the file at `path`, or each file in that folder, may be written. */
static bool holds_only_ours(const char *path, struct message *why)
{
	struct message absent;
	struct tree *tree = tree_open_shallow(path, &absent);
	if (!tree)
		return save_allowed_keeping(path, kind_of(path), why);
	bool ours = true;
	EACH (file, tree->files)
		ours = ours && save_allowed_keeping(file->disk_path, kind_of(file->path), why);
	tree_free(tree);
	return ours;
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

/* The submission that holds this absolute path; NULL if there is none. `top` is the class's. */
static const char *submission_around(struct arena *arena, const char *path, const char *top)
{
	if (!top || !span_is_below(span_of(path), span_of(top)))
		return NULL;
	const char *name = path + strlen(top) + 1;
	const char *entry = arena_span(arena, span_between(path, name + strcspn(name, "/")));
	return access(entry, F_OK) == 0 && !outputs_were_written(arena, entry) && holds_work(entry)
	               ? entry
	               : NULL;
}

/*
 * The absolute path that `folder` will have once it is made. Each folder on the way is made too,
 * even one that `..` leaves again, so `touched` gets the submission that any of them would change.
 */
static const char *resolve_folder(struct arena *arena, const char *folder, const char *class,
                                  const char **touched)
{
	const char *top = workspace_resolve(arena, class);
	const char *path = workspace_resolve(arena, *folder == '/' ? "/" : ".");
	for (struct span rest = span_of(folder); path && rest.size;) {
		struct span name = span_cut(&rest, '/');
		if (!name.size || span_is(name, "."))
			continue;
		path = span_is(name, "..")
		               ? arena_span(arena,
		                            span_between(path, MAX(file_name(path) - 1, path + 1)))
		               : arena_printf(arena, "%s/%.*s", path, (int)name.size, name.data);
		const char *real = workspace_resolve(arena, path);
		path = real ? real : path;
		if (!real && !*touched)
			*touched = submission_around(arena, path, top);
	}
	if (path && !*touched && !outputs_were_written(arena, path))
		*touched = submission_around(arena, path, top);
	return path ? path : folder;
}

bool outputs_allowed(struct arena *arena, const char *folder, const char *class, bool with_roster,
                     struct message *why)
{
	static const char *const written[] = {OUTPUT_GRADES, OUTPUT_SIMILAR, OUTPUT_PAGE,
	                                      OUTPUT_STUDENTS, OUTPUT_REVIEWS};
	const char *entry = NULL, *real = resolve_folder(arena, folder, class, &entry);
	if (entry)
		return FAIL(why, OUT_IN_SUBMISSION, folder, file_name(entry));
	if (outputs_were_written(arena, real))
		return true;
	/* Messages name the folder as it was typed, where that leads to it. */
	folder = workspace_resolve(arena, folder) ? folder : real;
	for (size_t i = 0; i < COUNT_OF(written); i++)
		if (!holds_only_ours(arena_printf(arena, "%s/%s", folder, written[i]), why))
			return false;
	return !with_roster ||
	       holds_only_ours(arena_printf(arena, "%s/" OUTPUT_ROSTER, folder), why);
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
	struct buffer path = {0}, unmarked = {0};
	buffer_printf(&path, "%s/%s", folder, name);
	/* A class that release 1.0 graded has too many files to keep each beside the new one. */
	const char *slash = strchr(name, '/');
	if (slash)
		buffer_printf(&unmarked, "%s/%.*s" UNMARKED_SUFFIX, folder, (int)(slash - name),
		              name);
	if (kind_of(name) == SAVED_PAGE)
		save_add_page_hash(contents);
	bool fine = save_file_keeping(buffer_text(&path), kind_of(name), buffer_span(contents),
	                              slash ? buffer_text(&unmarked) : NULL, why);
	buffer_free(&unmarked);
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
	return student_with_key(class, key);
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
		if (ends_with(file->path, UNMARKED_SUFFIX))
			SAY_LINE(out, lang, FILES_SET_ASIDE, file->disk_path);
		else if (strstr(file->path, SAVE_KEPT))
			SAY_LINE(out, lang, FILE_SET_ASIDE, file->disk_path);
	tree_free(tree);
}
