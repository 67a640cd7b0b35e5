#include "watch/file-events.h"

#include <stdlib.h>
#include <xxhash.h>

struct watcher {
	uv_fs_event_t handle;
	uint64_t key;
	const char *status_name; /* of the status file, if that is in this folder */
	bool maybe_deleted;      /* the last event may have been its own deletion */
	char name[];             /* of the watched path, as events about the path itself give it */
};

struct wanted_path {
	uint64_t key;
	const struct snapshot_entry *entry;
};

typedef VEC(struct wanted_path) wanted_paths;

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status)
{
	struct watcher *watcher = (struct watcher *)handle;
	struct file_events *file_events = handle->data;
	if (status < 0 || !name || strcmp(name, watcher->name) == 0)
		watcher->maybe_deleted |= (events & UV_RENAME) != 0;
	else if (*name == '.' || (watcher->status_name && strcmp(name, watcher->status_name) == 0))
		return;
	file_events->on_change(file_events->context);
}

static void free_watcher(uv_handle_t *handle)
{
	free(handle);
}

static void stop_watcher(struct watcher *watcher)
{
	uv_close((uv_handle_t *)&watcher->handle, free_watcher);
}

static int start_watcher(struct file_events *file_events, const struct wanted_path *path,
                         const char *status_name)
{
	const char *name = file_name(path->entry->path);
	size_t size = strlen(name) + 1;
	struct watcher *watcher = xcalloc(1, sizeof(*watcher) + size);
	memcpy(watcher->name, name, size);
	watcher->key = path->key;
	watcher->status_name = path->entry->holds_status ? status_name : NULL;
	uv_fs_event_init(file_events->loop, &watcher->handle);
	watcher->handle.data = file_events;
	int error = uv_fs_event_start(&watcher->handle, on_event, path->entry->path, 0);
	if (error)
		stop_watcher(watcher);
	else
		file_events->watchers[file_events->count++] = watcher;
	/* What has gone or can't be read is the grader's to report. */
	return error == UV_ENOENT || error == UV_ENOTDIR || error == UV_EACCES ? 0 : error;
}

/* The key includes the stamp, so a folder that was deleted and made again gets a new watcher. */
static void add_wanted(struct arena *arena, wanted_paths *all, const snapshot_entries *list)
{
	EACH (entry, *list)
		if (entry->watched)
			*VEC_PUSH(arena, all) = (struct wanted_path){
				XXH3_64bits_withSeed(entry->path, strlen(entry->path),
			                             entry->stamp),
				entry};
}

static int by_key(const void *a, const void *b)
{
	return ORDER(((const struct wanted_path *)a)->key, ((const struct wanted_path *)b)->key);
}

int file_events_update(struct file_events *file_events, const struct snapshot *snapshot)
{
	struct arena arena = {0};
	wanted_paths wanted = {0};
	add_wanted(&arena, &wanted, &snapshot->hot);
	add_wanted(&arena, &wanted, &snapshot->cold);
	VEC_SORT(&wanted, by_key);

	struct watcher **old = file_events->watchers;
	size_t old_count = file_events->count;
	size_t at = 0;
	int error = 0;
	file_events->watchers =
		wanted.count ? xcalloc(wanted.count, sizeof(struct watcher *)) : NULL;
	file_events->count = 0;
	EACH (path, wanted) {
		while (at < old_count && (old[at]->key < path->key || old[at]->maybe_deleted))
			stop_watcher(old[at++]);
		if (at < old_count && old[at]->key == path->key) {
			file_events->watchers[file_events->count++] = old[at++];
		} else {
			int refusal = start_watcher(file_events, path, snapshot->status_name);
			error = error ? error : refusal;
		}
	}
	while (at < old_count)
		stop_watcher(old[at++]);
	free(old);
	arena_free(&arena);
	return error;
}
