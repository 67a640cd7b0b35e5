#include "watch/file-events.h"

#include <stdlib.h>
#include <xxhash.h>

struct post {
	uv_fs_event_t handle;
	uint64_t key;
	const char *own_name; /* of the status file, if that is in this folder */
	bool doubtful;        /* the last event may have been its own deletion */
	char name[];          /* which events on the watched thing itself carry */
};

struct order {
	uint64_t key;
	const struct mark *mark;
};

typedef VEC(struct order) orders;

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status)
{
	struct post *post = (struct post *)handle;
	struct file_events *file_events = handle->data;
	if (status < 0 || !name || strcmp(name, post->name) == 0)
		post->doubtful |= (events & UV_RENAME) != 0;
	else if (*name == '.' || (post->own_name && strcmp(name, post->own_name) == 0))
		return;
	file_events->alert(file_events->context);
}

static void free_post(uv_handle_t *handle)
{
	free(handle);
}

static void dismiss(struct post *post)
{
	uv_close((uv_handle_t *)&post->handle, free_post);
}

static int start(struct file_events *file_events, const struct order *order, const char *own_name)
{
	const char *name = file_name(order->mark->path);
	size_t size = strlen(name) + 1;
	struct post *post = xcalloc(1, sizeof(*post) + size);
	memcpy(post->name, name, size);
	post->key = order->key;
	post->own_name = order->mark->holds_own ? own_name : NULL;
	uv_fs_event_init(file_events->loop, &post->handle);
	post->handle.data = file_events;
	int error = uv_fs_event_start(&post->handle, on_event, order->mark->path, 0);
	if (error)
		dismiss(post);
	else
		file_events->posts[file_events->count++] = post;
	/* What has gone or can't be read is the grader's to report. */
	return error == UV_ENOENT || error == UV_ENOTDIR || error == UV_EACCES ? 0 : error;
}

/* A folder made anew may get the old one's inode, so a watch lasts only as long as the stamp. */
static void add_orders(struct arena *arena, orders *all, const marks *list)
{
	EACH (mark, *list)
		if (mark->watched)
			*VEC_PUSH(arena, all) = (struct order){
				XXH3_64bits_withSeed(mark->path, strlen(mark->path), mark->stamp),
				mark};
}

static int by_key(const void *a, const void *b)
{
	return ORDER(((const struct order *)a)->key, ((const struct order *)b)->key);
}

int file_events_post(struct file_events *file_events, const struct snapshot *snapshot)
{
	struct arena arena = {0};
	orders wanted = {0};
	add_orders(&arena, &wanted, &snapshot->hot);
	add_orders(&arena, &wanted, &snapshot->cold);
	VEC_SORT(&wanted, by_key);

	struct post **old = file_events->posts;
	size_t old_count = file_events->count;
	size_t at = 0;
	int error = 0;
	file_events->posts = wanted.count ? xcalloc(wanted.count, sizeof(struct post *)) : NULL;
	file_events->count = 0;
	EACH (order, wanted) {
		while (at < old_count && (old[at]->key < order->key || old[at]->doubtful))
			dismiss(old[at++]);
		if (at < old_count && old[at]->key == order->key) {
			file_events->posts[file_events->count++] = old[at++];
		} else {
			int refusal = start(file_events, order, snapshot->own_name);
			error = error ? error : refusal;
		}
	}
	while (at < old_count)
		dismiss(old[at++]);
	free(old);
	arena_free(&arena);
	return error;
}
