#include <criterion/criterion.h>
#include <signal.h>
#include <unistd.h>

#include "class/pool.h"

TestSuite(pool, .timeout = 60);

enum { TASKS = 40, LARGE_REPLY = 1 << 20 };
enum outcome { UNHEARD, ANSWERED, CRASHED, HUNG, STARVED };

struct trial {
	enum outcome planned[TASKS], heard[TASKS];
	size_t refused; /* the task whose reply ends the run, from 1 */
};

static void work(void *context, size_t task, struct buffer *reply)
{
	enum outcome planned = ((struct trial *)context)->planned[task];
	if (planned == CRASHED)
		raise(SIGKILL);
	if (planned == HUNG)
		raise(SIGSTOP);
	if (planned == STARVED)
		_exit(2);
	buffer_repeat(reply, "x", task == 1 ? LARGE_REPLY : task);
}

static bool take(void *context, size_t task, struct span reply, struct message *why)
{
	struct trial *trial = context;
	(void)why;
	cr_expect_eq(reply.size, task == 1 ? LARGE_REPLY : task);
	cr_expect_eq(trial->heard[task], UNHEARD);
	trial->heard[task] = ANSWERED;
	return task + 1 != trial->refused;
}

static bool lose(void *context, size_t task, enum loss loss, int signal, struct message *why)
{
	struct trial *trial = context;
	(void)why;
	cr_expect_eq(trial->heard[task], UNHEARD);
	cr_expect_eq(signal, loss == LOSS_MEMORY ? 0 : SIGKILL);
	trial->heard[task] = loss == LOSS_CRASH ? CRASHED : loss == LOSS_TIME ? HUNG : STARVED;
	return true;
}

static bool run(struct trial *trial, int workers, int seconds)
{
	struct message why;
	return pool_run(&(struct pool_tasks){TASKS, trial, work, take, lose},
	                &(struct pool_limits){workers, seconds, 1024}, &why);
}

static void expect_as_planned(const struct trial *trial)
{
	for (size_t i = 0; i < TASKS; i++)
		cr_expect_eq(trial->heard[i], trial->planned[i] ? trial->planned[i] : ANSWERED,
		             "task %zu", i);
}

Test(pool, a_death_costs_only_its_task)
{
	for (int workers = 1; workers <= 64; workers *= 4) {
		struct trial trial = {
			{[0] = CRASHED, [6] = CRASHED, CRASHED, STARVED, [39] = CRASHED}};
		cr_assert(run(&trial, workers, 50));
		expect_as_planned(&trial);
	}
}

Test(pool, so_does_a_hang)
{
	struct trial trial = {{[5] = HUNG}};
	cr_assert(run(&trial, 2, 2));
	expect_as_planned(&trial);
}

Test(pool, a_refusal_ends_the_run)
{
	struct trial trial = {.refused = 3};
	cr_assert_not(run(&trial, 1, 50));
	cr_expect_eq(trial.heard[3], UNHEARD);
}
