#include "base/parallel.h"

#include <sched.h>
#include <stdatomic.h>
#include <sys/param.h>

static void *run_background(void *context)
{
	struct background *background = context;
	background->run(background->context);
	return NULL;
}

/*
 * Linux may queue a new thread behind its creator, and leave it there for longer than a whole
 * check takes while another core sleeps. Barring it from this core for a moment moves it.
 */
static void send_to_another_core(pthread_t thread)
{
	cpu_set_t all, others;
	int own = sched_getcpu();
	if (own < 0 || sched_getaffinity(0, sizeof(all), &all) != 0)
		return;
	others = all;
	CPU_CLR(own, &others);
	if (pthread_setaffinity_np(thread, sizeof(others), &others) == 0)
		pthread_setaffinity_np(thread, sizeof(all), &all);
}

void background_start(struct background *background)
{
	background->started =
		pthread_create(&background->thread, NULL, run_background, background) == 0;
	if (background->started)
		send_to_another_core(background->thread);
}

void background_finish(struct background *background)
{
	if (background->started)
		pthread_join(background->thread, NULL);
	else
		run_background(background);
}

size_t parallel_cores(void)
{
	cpu_set_t allowed;
	return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? (size_t)CPU_COUNT(&allowed)
	                                                            : 1;
}

size_t parallel_threads(int64_t work, int64_t least)
{
	int64_t wanted = work / least < MOST_THREADS ? work / least : MOST_THREADS;
	if (wanted < 2)
		return 1;
	int64_t cores = (int64_t)parallel_cores();
	return (size_t)MIN(cores, wanted);
}

struct loop {
	void (*run)(void *context, size_t index);
	void *context;
	size_t count;
	atomic_size_t next;
};

static void take_turns(void *context)
{
	struct loop *loop = context;
	for (size_t index; (index = loop->next++) < loop->count;)
		loop->run(loop->context, index);
}

void parallel_for(size_t count, size_t threads, void (*run)(void *context, size_t index),
                  void *context)
{
	struct loop loop = {run, context, count};
	struct background helpers[MOST_THREADS - 1];
	size_t started = 0;
	for (; started + 1 < threads && started < MOST_THREADS - 1; started++) {
		helpers[started] = (struct background){take_turns, &loop};
		background_start(&helpers[started]);
	}
	take_turns(&loop);
	while (started)
		background_finish(&helpers[--started]);
}
