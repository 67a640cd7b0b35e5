/* Work on other threads. If none can be started, the thread that waits does the work. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MOST_THREADS = 8 };

/* One call, made in the background. Set the first two members, and zero the rest. */
struct background {
	void (*run)(void *context);
	void *context;
	pthread_t thread;
	bool started;
};

void background_start(struct background *background);

/* Returns when the call has been made. One that was never started is made now. */
void background_finish(struct background *background);

/* How many cores this process may run on; 1 or more. */
size_t parallel_cores(void);

/* How many threads suit this much work, if each should get at least `least` of it; 1 or more. */
size_t parallel_threads(int64_t work, int64_t least);

/* Calls `run` with each index below `count`, on up to `threads` threads, this one among them. */
void parallel_for(size_t count, size_t threads, void (*run)(void *context, size_t index),
                  void *context);

#endif
