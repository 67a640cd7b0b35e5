#include <criterion/criterion.h>

#include "evidence/reading.h"

TestSuite(reading, .timeout = 60);

static bool has_median(const struct readings *readings, int64_t median)
{
	EACH (reading, readings->all)
		if (reading->largest && reading->records.median == median)
			return true;
	return false;
}

Test(reading, failed_and_idle_tasks_may_count_or_not)
{
	struct task tasks[] = {
		{.succeeded = true, .measured = true, .records = 0},
		{.succeeded = true, .measured = true, .records = 0},
		{.succeeded = true, .measured = true, .records = 10},
		{.succeeded = true, .measured = true, .records = 20},
		{.succeeded = true, .measured = true, .records = 30},
		{.succeeded = false, .measured = true, .records = 5},
		{.succeeded = true, .measured = true, .records = 90},
	};
	struct stage stage = {.id = 3, .tasks = {tasks, COUNT_OF(tasks)}};
	struct arena arena = {0};
	struct readings readings = readings_of(&arena, &(struct app){.stages = {&stage, 1}});
	cr_expect_eq(readings.all.items[0].records.median, 10);
	cr_expect_eq(readings.all.items[0].records.upper_median, 20);
	cr_expect(has_median(&readings, 20));
	cr_expect_not(has_median(&readings, 30));
	arena_free(&arena);
}

Test(reading, a_stage_that_lacks_tasks_is_not_read)
{
	struct task task = {.succeeded = true, .measured = true, .records = 7};
	struct stage stage = {.lacks_tasks = true, .tasks = {&task, 1}};
	struct arena arena = {0};
	struct readings readings = readings_of(&arena, &(struct app){.stages = {&stage, 1}});
	cr_expect(readings.partial);
	cr_expect_eq(readings.all.count, 0);
	arena_free(&arena);
}
