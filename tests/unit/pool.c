#include <criterion/criterion.h>
#include <signal.h>
#include <unistd.h>

#include "class/pool.h"

TestSuite(pool, .timeout = 60);

enum { TASKS = 40, LARGE_REPLY = 1 << 20 };
enum outcome { UNHEARD, ANSWERED, CRASHED, HUNG, STARVED };

struct grading {
	enum outcome planned[TASKS], heard[TASKS];
	size_t refused; /* the task whose reply ends the run, from 1 */
};

static void work(void *context, size_t task, struct buffer *reply)
{
	enum outcome planned = ((struct grading *)context)->planned[task];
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
	struct grading *grading = context;
	(void)why;
	cr_expect_eq(reply.size, task == 1 ? LARGE_REPLY : task);
	cr_expect_eq(grading->heard[task], UNHEARD);
	grading->heard[task] = ANSWERED;
	return task + 1 != grading->refused;
}

static bool lose(void *context, size_t task, enum loss loss, int signal, struct message *why)
{
	struct grading *grading = context;
	(void)why;
	cr_expect_eq(grading->heard[task], UNHEARD);
	cr_expect_eq(signal, loss == LOSS_MEMORY ? 0 : SIGKILL);
	grading->heard[task] = loss == LOSS_CRASH ? CRASHED : loss == LOSS_TIME ? HUNG : STARVED;
	return true;
}

static bool run(struct grading *grading, int workers, int seconds)
{
	struct message why;
	return pool_run(&(struct pool_tasks){TASKS, grading, work, take, lose},
	                &(struct pool_limits){workers, seconds, 1024}, &why);
}

static void expect_as_planned(const struct grading *grading)
{
	for (size_t i = 0; i < TASKS; i++)
		cr_expect_eq(grading->heard[i],
		             grading->planned[i] ? grading->planned[i] : ANSWERED, "task %zu", i);
}

Test(pool, a_death_costs_only_its_task)
{
	for (int workers = 1; workers <= 64; workers *= 4) {
		struct grading grading = {
			{[0] = CRASHED, [6] = CRASHED, CRASHED, STARVED, [39] = CRASHED}};
		cr_assert(run(&grading, workers, 50));
		expect_as_planned(&grading);
	}
}

Test(pool, so_does_a_hang)
{
	struct grading grading = {{[5] = HUNG}};
	cr_assert(run(&grading, 2, 2));
	expect_as_planned(&grading);
}

Test(pool, a_refusal_ends_the_run)
{
	struct grading grading = {.refused = 3};
	cr_assert_not(run(&grading, 1, 50));
	cr_expect_eq(grading.heard[3], UNHEARD);
}
