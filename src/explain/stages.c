/* Measures each stage's tasks, and judges how evenly they shared the work. */
#include <stdlib.h>

#include "explain/explain.h"

enum {
	MOST_LEADING = 5,
	BYTES_PER_RECORD = 100, /* turns the least records that count into the least bytes */
	COSTLY_MS = 1000,       /* a hot task's delay that is worth acting on */
	STRAGGLER_MS = 10000,   /* more, since the first tasks are slow while a JVM warms up */
};

const char *const balance_names[] = {
	[BALANCE_SMALL] = "small",         [BALANCE_EVEN] = "even",
	[BALANCE_ONE_TASK] = "one-task",   [BALANCE_UNKNOWN] = "unknown",
	[BALANCE_STRAGGLER] = "straggler", [BALANCE_SKEWED] = "skewed",
	[BALANCE_COSTLY] = "costly",
};

double explain_ratio(const struct spread *spread)
{
	return (double)spread->max / (double)(spread->median ? spread->median : 1);
}

static bool counts(const struct task *task)
{
	return task->succeeded && task->measured;
}

static bool read_records(const struct stage *stage)
{
	EACH (task, stage->tasks)
		if (counts(task) && task->records)
			return true;
	return false;
}

static void measure(struct arena *arena, const struct stage *stage, struct stage_facts *facts)
{
	size_t most = stage->tasks.count, count = 0;
	int64_t *chart = arena_array(arena, most, sizeof(*chart));
	int64_t *records = xcalloc(most, 3 * sizeof(*records));
	int64_t *bytes = records + most, *milliseconds = bytes + most;
	EACH (task, stage->tasks) {
		if (!counts(task))
			continue;
		chart[count] = records[count] = task->records;
		bytes[count] = task->bytes;
		milliseconds[count++] = task->milliseconds;
	}
	facts->chart = chart;
	facts->records = spread_of(records, count);
	facts->bytes = spread_of(bytes, count);
	facts->milliseconds = spread_of(milliseconds, count);
	free(records);
}

static void find_hot_tasks(const struct stage *stage, struct stage_facts *facts)
{
	const struct spread *spread = explain_telling(facts);
	EACH (task, stage->tasks) {
		int64_t read = facts->by_bytes ? task->bytes : task->records;
		int64_t delay = task->milliseconds - facts->milliseconds.median;
		/* Beside a median of nothing, every task that read anything would be hot. */
		if (counts(task) && read / HOT_RATIO >= spread->median && read >= spread->max / 10)
			facts->hot_tasks++;
		if (counts(task) && read == spread->max && delay > facts->delay)
			facts->delay = delay;
	}
}

static enum balance balance_of(const struct stage *stage, struct stage_facts *facts,
                               int64_t min_records)
{
	if (stage->lacks_tasks)
		return BALANCE_UNKNOWN;
	bool many = facts->records.max >= min_records;
	bool large = facts->bytes.max / BYTES_PER_RECORD >= min_records;
	if (!many && !large)
		return BALANCE_SMALL;
	if (facts->records.count == 1)
		return stage->planned_tasks > 1 ? BALANCE_UNKNOWN : BALANCE_ONE_TASK;
	bool by_records = many && explain_ratio(&facts->records) >= HOT_RATIO;
	facts->by_bytes = !by_records && large && explain_ratio(&facts->bytes) >= HOT_RATIO;
	const struct spread *time = &facts->milliseconds;
	if (by_records || facts->by_bytes) {
		find_hot_tasks(stage, facts);
		return facts->delay >= COSTLY_MS && facts->delay >= time->median / 2
		               ? BALANCE_COSTLY
		               : BALANCE_SKEWED;
	}
	if (!stage->succeeded)
		return BALANCE_UNKNOWN; /* a hot task is the last to end, or the one that fails */
	bool slow = explain_ratio(time) >= HOT_RATIO && time->max - time->median >= STRAGGLER_MS;
	return slow ? BALANCE_STRAGGLER : BALANCE_EVEN;
}

/* A stage that could not be judged, or has one task, is no worse than an even one. */
static enum balance rank(const struct stage_facts *stage)
{
	bool plain = stage->balance == BALANCE_ONE_TASK || stage->balance == BALANCE_UNKNOWN;
	return plain ? BALANCE_EVEN : stage->balance;
}

static int compare_worst_first(const void *left, const void *right)
{
	const struct stage_facts *a = left, *b = right;
	double first = explain_ratio(explain_telling(a)),
	       second = explain_ratio(explain_telling(b));
	if (rank(a) != rank(b))
		return ORDER(rank(b), rank(a));
	if (first != second)
		return ORDER(second, first);
	if (a->records.max != b->records.max)
		return ORDER(b->records.max, a->records.max);
	return a->id != b->id ? ORDER(a->id, b->id) : ORDER(a->attempt, b->attempt);
}

static bool are_alike(const struct stage_facts *a, const struct stage_facts *b)
{
	return a->work == b->work && strcmp(a->key, b->key) == 0 &&
	       explain_is_skewed(a) == explain_is_skewed(b) &&
	       a->join.split.verdict == b->join.split.verdict;
}

/* The worst of each kind of trouble; or if there is none, the busiest, to show how it did. */
static void choose_leaders(struct app_facts *facts)
{
	struct stage_facts *leaders[MOST_LEADING], *busiest = NULL;
	size_t count = 0;
	EACH (stage, facts->stages) {
		if (!busiest || stage->records.max > busiest->records.max)
			busiest = stage;
		stage->leading = stage->balance >= BALANCE_STRAGGLER && count < MOST_LEADING;
		for (size_t i = 0; i < count && stage->leading; i++)
			stage->leading = !are_alike(stage, leaders[i]);
		if (stage->leading)
			leaders[count++] = stage;
	}
	if (busiest && !count)
		busiest->leading = true;
	facts->busiest = busiest;
}

void explain_stages(struct arena *arena, const struct app *app, int64_t min_records,
                    struct app_facts *facts)
{
	EACH (stage, app->stages) {
		facts->incomplete |= stage->lacks_tasks;
		facts->running |= !app->ended && !stage->succeeded && !stage->failed;
		if (!read_records(stage))
			continue;
		struct stage_facts *own = VEC_PUSH(arena, &facts->stages);
		*own = (struct stage_facts){.id = stage->id,
		                            .attempt = stage->attempt,
		                            .query = stage->query,
		                            .finished = stage->succeeded,
		                            .lacks_tasks = stage->lacks_tasks,
		                            .operation = "",
		                            .key = ""};
		measure(arena, stage, own);
		own->balance = balance_of(stage, own, min_records);
	}
	explain_work(arena, app, facts);
	VEC_SORT(&facts->stages, compare_worst_first);
	choose_leaders(facts);
}
