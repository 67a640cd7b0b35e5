#include "watch/snapshot.h"

#include <dirent.h>
#include <sys/stat.h>
#include <xxhash.h>

/* Cold entries checked in one sweep: about forty logs. It bounds the cost of idling. */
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

void snapshot_begin(struct snapshot *snapshot, const char *home, const char *status_file)
{
	arena_free(&snapshot->arena);
	*snapshot = (struct snapshot){.home = home, .next_cold = snapshot->next_cold};
	if (!status_file)
		return;
	snapshot->status_name = file_name(status_file);
	snapshot->status_stamp = snapshot_stamp(status_file);
	snapshot->status_folder_stamp = snapshot_stamp(
		arena_printf(&snapshot->arena, "%.*s.", (int)(snapshot->status_name - status_file),
	                     status_file));
}

static const char *absolute(struct snapshot *snapshot, const char *path)
{
	return *path == '/' ? arena_text(&snapshot->arena, path)
	                    : arena_printf(&snapshot->arena, "%s/%s", snapshot->home, path);
}

static void add_entry(struct snapshot *snapshot, snapshot_entries *list,
                      struct snapshot_entry entry, const struct file *file)
{
	if (file->stamp && file->stamp == snapshot->status_stamp)
		return;
	bool folder = file->type == FILE_FOLDER;
	entry.watched |= folder;
	entry.holds_status = folder && file->stamp == snapshot->status_folder_stamp;
	entry.stamp = entry.holds_status ? stamp_of_names(entry.path) : file->stamp;
	snapshot->digest += entry.stamp;
	*VEC_PUSH(&snapshot->arena, list) = entry;
}

struct file snapshot_add(struct snapshot *snapshot, const char *path)
{
	struct snapshot_entry entry = {absolute(snapshot, path)};
	struct file file = look_at(entry.path);
	entry.watched = file.stamp && file.type == FILE_REGULAR;
	add_entry(snapshot, &snapshot->hot, entry, &file);
	return file;
}

void snapshot_add_tree(struct snapshot *snapshot, const struct tree *tree, const bool *cold)
{
	for (size_t i = 0; i < tree->files.count; i++) {
		const struct file *file = &tree->files.items[i];
		if (!file->disk_path)
			continue;
		/* A refused file's listed stamp may be that of a link, and not of its target. */
		if (file->type == FILE_REFUSED)
			snapshot_add(snapshot, file->disk_path);
		else
			add_entry(snapshot, cold && cold[i] ? &snapshot->cold : &snapshot->hot,
			          (struct snapshot_entry){absolute(snapshot, file->disk_path)},
			          file);
	}
}

static bool has_changed(const struct snapshot_entry *entry)
{
	return entry->stamp != (entry->holds_status ? stamp_of_names : snapshot_stamp)(entry->path);
}

bool snapshot_changed(struct snapshot *snapshot)
{
	EACH (entry, snapshot->hot)
		if (has_changed(entry))
			return true;
	for (size_t i = 0; i < COLD_AT_A_TIME && i < snapshot->cold.count; i++) {
		size_t next = snapshot->next_cold++ % snapshot->cold.count;
		if (has_changed(&snapshot->cold.items[next]))
			return true;
	}
	return false;
}

void snapshot_free(struct snapshot *snapshot)
{
	arena_free(&snapshot->arena);
}
