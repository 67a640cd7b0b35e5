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
	void (*alert)(void *context);
	void *context;
	struct post **posts; /* in order of key */
	size_t count;
};

/*
 * Watches what the snapshot marked and nothing else; an empty one closes every watch. Returns 0, or
 * libuv's error if the system refused some.
 */
int file_events_post(struct file_events *file_events, const struct snapshot *snapshot);

#endif
