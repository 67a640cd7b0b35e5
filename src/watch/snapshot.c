#include "watch/snapshot.h"

#include <dirent.h>
#include <sys/stat.h>
#include <xxhash.h>

/* Enough for forty logs. With more, each waits its turn, and idling costs the same. */
enum { COLD_AT_A_TIME = 128 };

static struct file look_at(const char *path)
{
	struct stat status;
	return stat(path, &status) == 0 ? file_from_status(&status) : (struct file){0};
}

uint64_t snapshot_stamp(const char *path)
{
	return look_at(path).stamp;
}

/* Unlike the folder's own stamp, this stays the same when a file in it is replaced. */
static uint64_t stamp_of_names(const char *path)
{
	DIR *folder = opendir(path);
	if (!folder)
		return 0;
	struct stat status;
	uint64_t stamp = fstat(dirfd(folder), &status) == 0 ? status.st_ino : 0;
	for (const struct dirent *entry; (entry = readdir(folder));)
		if (*entry->d_name != '.')
			stamp += XXH3_64bits(entry->d_name, strlen(entry->d_name));
	closedir(folder);
	return stamp;
}

void snapshot_begin(struct snapshot *snapshot, const char *home, const char *own)
{
	arena_free(&snapshot->arena);
	*snapshot = (struct snapshot){.home = home, .next_cold = snapshot->next_cold};
	if (!own)
		return;
	snapshot->own_name = file_name(own);
	snapshot->own_stamp = snapshot_stamp(own);
	snapshot->own_folder_stamp = snapshot_stamp(
		arena_printf(&snapshot->arena, "%.*s.", (int)(snapshot->own_name - own), own));
}

static const char *absolute(struct snapshot *snapshot, const char *path)
{
	return *path == '/' ? arena_text(&snapshot->arena, path)
	                    : arena_printf(&snapshot->arena, "%s/%s", snapshot->home, path);
}

static void add_mark(struct snapshot *snapshot, marks *list, struct mark mark,
                     const struct file *file)
{
	if (file->stamp && file->stamp == snapshot->own_stamp)
		return;
	bool folder = file->type == FILE_FOLDER;
	mark.watched |= folder;
	mark.holds_own = folder && file->stamp == snapshot->own_folder_stamp;
	mark.stamp = mark.holds_own ? stamp_of_names(mark.path) : file->stamp;
	snapshot->digest += mark.stamp;
	*VEC_PUSH(&snapshot->arena, list) = mark;
}

struct file snapshot_add(struct snapshot *snapshot, const char *path)
{
	struct mark mark = {absolute(snapshot, path)};
	struct file file = look_at(mark.path);
	mark.watched = file.stamp && file.type == FILE_REGULAR;
	add_mark(snapshot, &snapshot->hot, mark, &file);
	return file;
}

void snapshot_add_tree(struct snapshot *snapshot, const struct tree *tree, const bool *cold)
{
	for (size_t i = 0; i < tree->files.count; i++) {
		const struct file *file = &tree->files.items[i];
		if (!file->disk_path)
			continue;
		if (file->type == FILE_REFUSED) /* its stamp may be a link's own */
			snapshot_add(snapshot, file->disk_path);
		else
			add_mark(snapshot, cold && cold[i] ? &snapshot->cold : &snapshot->hot,
			         (struct mark){absolute(snapshot, file->disk_path)}, file);
	}
}

static bool has_changed(const struct mark *mark)
{
	return mark->stamp != (mark->holds_own ? stamp_of_names : snapshot_stamp)(mark->path);
}

bool snapshot_changed(struct snapshot *snapshot)
{
	EACH (mark, snapshot->hot)
		if (has_changed(mark))
			return true;
	for (size_t i = 0; i < COLD_AT_A_TIME && i < snapshot->cold.count; i++)
		if (has_changed(
			    &snapshot->cold.items[snapshot->next_cold++ % snapshot->cold.count]))
			return true;
	return false;
}

void snapshot_free(struct snapshot *snapshot)
{
	arena_free(&snapshot->arena);
}
