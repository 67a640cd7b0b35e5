/*
 * Runs numbered tasks in forked workers, so that one that crashes, hangs or eats memory costs only
 * itself. A worker has the caller's memory as it was at the fork, and takes its tasks in rising
 * order. No other thread may be running. Workers end when the caller does, however that happens.
 */
#ifndef CLASS_POOL_H
#define CLASS_POOL_H

#include "result/message.h"

enum loss { LOSS_CRASH, LOSS_TIME, LOSS_MEMORY };

struct pool_limits {
	int64_t workers;
	int64_t seconds;   /* for each task; time for which the caller is stopped does not count */
	int64_t mebibytes; /* for each worker, beyond what it starts with */
};

struct pool_tasks {
	size_t count;
	void *context;
	/* In a worker. */
	void (*work)(void *context, size_t task, struct buffer *reply);
	/* In the caller, one of these two for each task, in any order. False ends the run. */
	bool (*take)(void *context, size_t task, struct span reply, struct message *why);
	bool (*lose)(void *context, size_t task, enum loss loss, int signal, struct message *why);
	/* A few times a second, unless it is NULL. */
	void (*progress)(size_t done, size_t count);
};

bool pool_run(const struct pool_tasks *tasks, const struct pool_limits *limits,
              struct message *why);

#endif
