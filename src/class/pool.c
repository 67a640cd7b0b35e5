/* A task's number goes down a socket, and its reply comes back after its size. */
#include "class/pool.h"

#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

#include "base/heap.h"
#include "base/limits.h"

#include "result/messages/batch.def"

/* A few tasks are queued for each worker, so that it never waits for the parent to be scheduled. */
enum { QUEUE_SIZE = 4, TICKS_A_SECOND = 10, READ_SIZE = 64 * 1024 };

/* The exit status of die(), which in a worker means that memory ran out. */
enum { DIED = 2 };

struct worker {
	struct pool *pool;
	pid_t pid; /* 0 when it has no process */
	int socket;
	uv_poll_t poll;
	size_t queue[QUEUE_SIZE]; /* it is working on the first */
	size_t queued;
	int64_t ticks; /* of the timer, since it began that task */
	struct buffer inbox;
};

struct pool {
	const struct pool_tasks *tasks;
	const struct pool_limits *limits;
	struct worker *workers;
	size_t size;
	size_t next, done;
	uv_loop_t loop;
	uv_timer_t timer;
	bool failed;
	struct message *why;
};

/* A sanitizer reserves terabytes at the start, and has limits of its own. */
static void limit_memory(int64_t mebibytes)
{
	/* NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizers' own name */
	extern void __sanitizer_print_stack_trace(void) __attribute__((weak));
	struct rusage usage;
	struct rlimit limit;
	if (__sanitizer_print_stack_trace || getrusage(RUSAGE_SELF, &usage) != 0 ||
	    getrlimit(RLIMIT_DATA, &limit) != 0)
		return;
	rlim_t wanted = (rlim_t)(mebibytes * MIB + usage.ru_maxrss * 1024);
	limit.rlim_cur = MIN(wanted, limit.rlim_cur);
	setrlimit(RLIMIT_DATA, &limit);
}

static _Noreturn void serve(const struct pool *pool, int socket, pid_t parent)
{
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
		_exit(EXIT_FAILURE);
	for (size_t i = 0; i < pool->size; i++)
		if (pool->workers[i].pid)
			close(pool->workers[i].socket);
	setrlimit(RLIMIT_CORE, &(struct rlimit){0});
	limit_memory(pool->limits->mebibytes);
	heap_keep_freed();
	struct buffer reply = {0};
	for (size_t task; recv(socket, &task, sizeof(task), MSG_WAITALL) == sizeof(task);) {
		buffer_reserve(&reply, sizeof(reply.size));
		reply.size = sizeof(reply.size);
		pool->tasks->work(pool->tasks->context, task, &reply);
		memcpy(reply.data, &reply.size, sizeof(reply.size));
		for (struct span rest = buffer_span(&reply); rest.size;) {
			ssize_t sent = send(socket, rest.data, rest.size, MSG_NOSIGNAL);
			if (sent < 0)
				_exit(EXIT_FAILURE);
			rest = span_after(rest, (size_t)sent);
		}
	}
	_exit(EXIT_SUCCESS);
}

/* A worker that has died is found out when its socket is read. */
static void send_tasks(const struct worker *worker, size_t from)
{
	if (from < worker->queued)
		send(worker->socket, &worker->queue[from], (worker->queued - from) * sizeof(size_t),
		     MSG_NOSIGNAL);
}

/* The last few tasks go one at a time, so that none waits while a worker is idle. */
static void fill_queue(struct worker *worker)
{
	struct pool *pool = worker->pool;
	while (worker->queued < QUEUE_SIZE &&
	       pool->next + worker->queued * pool->size < pool->tasks->count)
		worker->queue[worker->queued++] = pool->next++;
}

static size_t finish_task(struct worker *worker)
{
	assert(worker->queued > 0);
	size_t task = worker->queue[0];
	memmove(worker->queue, worker->queue + 1, --worker->queued * sizeof(size_t));
	worker->ticks = 0;
	worker->pool->done++;
	return task;
}

static void start_worker(struct worker *worker);

static void on_closed(uv_handle_t *poll)
{
	start_worker(poll->data);
}

/* Returns the status that the process ended with. Another takes its place if there is work. */
static int stop_worker(struct worker *worker)
{
	assert(worker->pid > 0); /* 0 would signal our whole process group */
	int status = 0;
	kill(worker->pid, SIGKILL);
	while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	uv_close((uv_handle_t *)&worker->poll, on_closed);
	close(worker->socket);
	worker->pid = 0;
	worker->inbox.size = 0;
	return status;
}

static void stop_all(struct pool *pool)
{
	pool->failed = true;
	for (size_t i = 0; i < pool->size; i++)
		if (pool->workers[i].pid)
			stop_worker(&pool->workers[i]);
}

static void report_lost_task(struct worker *worker, bool timed_out)
{
	struct pool *pool = worker->pool;
	int status = stop_worker(worker);
	bool out_of_memory = WIFEXITED(status) && WEXITSTATUS(status) == DIED;
	if (!pool->tasks->lose(pool->tasks->context, finish_task(worker),
	                       timed_out       ? LOSS_TIME
	                       : out_of_memory ? LOSS_MEMORY
	                                       : LOSS_CRASH,
	                       WIFSIGNALED(status) ? WTERMSIG(status) : 0, pool->why))
		stop_all(pool);
}

static bool take_replies(struct worker *worker)
{
	const struct pool *pool = worker->pool;
	struct span rest = buffer_span(&worker->inbox);
	for (size_t size; rest.size >= sizeof(size); rest = span_after(rest, size)) {
		memcpy(&size, rest.data, sizeof(size));
		assert(size >= sizeof(size));
		if (size > rest.size)
			break;
		struct span reply = span_between(rest.data + sizeof(size), rest.data + size);
		if (!pool->tasks->take(pool->tasks->context, finish_task(worker), reply, pool->why))
			return false;
	}
	memmove(worker->inbox.data, rest.data, rest.size);
	worker->inbox.size = rest.size;
	return true;
}

/* Reads even if libuv reports an error, as a worker that died may have left replies. */
static void on_readable(uv_poll_t *poll, int status, int events)
{
	struct worker *worker = poll->data;
	(void)events;
	ssize_t got;
	do {
		got = read(worker->socket, buffer_reserve(&worker->inbox, READ_SIZE), READ_SIZE);
		worker->inbox.size += got > 0 ? (size_t)got : 0;
	} while (got > 0 && status < 0);
	bool ended = status < 0 || got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR);
	if (!take_replies(worker)) {
		stop_all(worker->pool);
	} else if (ended && worker->queued) {
		report_lost_task(worker, false);
	} else {
		size_t sent = worker->queued;
		fill_queue(worker);
		if (ended || !worker->queued)
			stop_worker(worker);
		else
			send_tasks(worker, sent);
	}
}

static bool spawn(struct worker *worker)
{
	assert(!worker->pid);
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
		return FAIL(worker->pool->why, NO_WORKER, strerror(errno));
	pid_t parent = getpid(), child = fork();
	int error = errno;
	if (child <= 0)
		close(ends[0]);
	if (child == 0)
		serve(worker->pool, ends[1], parent);
	close(ends[1]);
	worker->pid = MAX(child, 0);
	worker->socket = ends[0];
	return child > 0 || FAIL(worker->pool->why, NO_WORKER, strerror(error));
}

static void start_worker(struct worker *worker)
{
	struct pool *pool = worker->pool;
	fill_queue(worker);
	if (pool->failed || !worker->queued)
		return;
	if (!spawn(worker)) {
		stop_all(pool);
		return;
	}
	uv_poll_init(&pool->loop, &worker->poll, worker->socket);
	worker->poll.data = worker;
	uv_poll_start(&worker->poll, UV_READABLE, on_readable);
	send_tasks(worker, 0);
}

/* Time is counted in ticks and not by the clock, so that Ctrl-Z doesn't time a task out. */
static void on_tick(uv_timer_t *timer)
{
	struct pool *pool = timer->data;
	for (size_t i = 0; i < pool->size; i++) {
		struct worker *worker = &pool->workers[i];
		if (worker->pid && ++worker->ticks > pool->limits->seconds * TICKS_A_SECOND)
			report_lost_task(worker, true);
	}
	if (pool->tasks->progress)
		pool->tasks->progress(pool->done, pool->tasks->count);
}

bool pool_run(const struct pool_tasks *tasks, const struct pool_limits *limits, struct message *why)
{
	struct pool pool = {tasks, limits, .why = why};
	int error = uv_loop_init(&pool.loop);
	if (error)
		return FAIL(why, NO_WORKER, uv_strerror(error));
	/* If our parent ignored SIGCHLD, waitpid would get no status. */
	signal(SIGCHLD, SIG_DFL);
	pool.size = MIN(tasks->count, (size_t)limits->workers);
	pool.workers = xcalloc(pool.size, sizeof(*pool.workers));
	for (size_t i = 0; i < pool.size; i++) {
		pool.workers[i].pool = &pool;
		start_worker(&pool.workers[i]);
	}
	uv_timer_init(&pool.loop, &pool.timer);
	pool.timer.data = &pool;
	uv_timer_start(&pool.timer, on_tick, 1000 / TICKS_A_SECOND, 1000 / TICKS_A_SECOND);
	uv_unref((uv_handle_t *)&pool.timer);
	uv_run(&pool.loop, UV_RUN_DEFAULT);
	uv_close((uv_handle_t *)&pool.timer, NULL);
	uv_run(&pool.loop, UV_RUN_DEFAULT);
	uv_loop_close(&pool.loop);
	for (size_t i = 0; i < pool.size; i++)
		buffer_free(&pool.workers[i].inbox);
	free(pool.workers);
	assert(pool.failed || pool.done == tasks->count);
	return !pool.failed;
}
