/*
 * File events, as hints that it is time to look. A watch covers one folder, goes silent when that
 * is deleted, and may lose events; so nothing relies on them.
 */
#ifndef WATCH_FILE_EVENTS_H
#define WATCH_FILE_EVENTS_H

#include <uv.h>

#include "watch/snapshot.h"

/* Zero-initialise, and set the first three. */
struct file_events {
	uv_loop_t *loop;
	void (*on_change)(void *context);
	void *context;
	struct watcher **watchers; /* in order of key */
	size_t count;
};

/*
 * Watches the paths of the snapshot and nothing else; an empty one closes every watch. Returns 0,
 * or libuv's error if the system refused some.
 */
int file_events_update(struct file_events *file_events, const struct snapshot *snapshot);

#endif
