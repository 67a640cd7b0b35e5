/* The figures of one attempt at a stage as Spark's web UI has them, with no regard to its plan. */
#include <stdlib.h>

#include "explain/analysis.h"

enum { STRAGGLER_MS = 10000 };

static bool has_figures(const struct task *task)
{
	return task->succeeded && task->measured;
}

/* How much longer than the median task the fullest one ran. */
static int64_t delay_of_fullest(const struct stage *stage, const struct stage_summary *summary,
                                bool by_bytes)
{
	int64_t most = 0;
	EACH (task, stage->tasks) {
		bool fullest = by_bytes ? task->bytes == summary->bytes.max
		                        : task->records == summary->records.max;
		if (has_figures(task) && fullest && task->milliseconds > most)
			most = task->milliseconds;
	}
	return most - summary->milliseconds.median;
}

static enum balance balance_of(const struct stage *stage, struct stage_summary *summary,
                               int64_t min_records)
{
	const struct spread *time = &summary->milliseconds;
	summary->imbalance = explain_ratio(&summary->records);
	if (stage->lacks_tasks)
		return BALANCE_UNKNOWN;
	bool many = summary->records.max >= min_records;
	bool large = summary->bytes.max / BYTES_PER_RECORD >= min_records;
	if (!many && !large)
		return BALANCE_SMALL;
	if (summary->records.count == 1)
		return stage->planned_tasks > 1 ? BALANCE_UNKNOWN : BALANCE_ONE_TASK;
	bool by_records = many && summary->imbalance >= HOT_RATIO;
	bool by_bytes = !by_records && large && explain_ratio(&summary->bytes) >= HOT_RATIO;
	if (by_bytes)
		summary->imbalance = explain_ratio(&summary->bytes);
	if (by_records || by_bytes) {
		int64_t delay = delay_of_fullest(stage, summary, by_bytes);
		return delay >= COSTLY_MS && delay >= time->median / 2 ? BALANCE_COSTLY
		                                                       : BALANCE_SKEWED;
	}
	if (!stage->succeeded)
		return BALANCE_UNKNOWN; /* a hot task is the last to end, or the one that fails */
	bool slow = explain_ratio(time) >= HOT_RATIO && time->max - time->median >= STRAGGLER_MS;
	return slow ? BALANCE_STRAGGLER : BALANCE_EVEN;
}

void measure_shuffle(struct analysis *analysis, const struct stage *stage,
                     struct stage_summary *summary)
{
	size_t most = stage->tasks.count, count = 0;
	int64_t *chart = arena_array(analysis->arena, most, sizeof(*chart));
	int64_t *records = xcalloc(most, 3 * sizeof(*records));
	int64_t *bytes = records + most, *milliseconds = bytes + most;
	EACH (task, stage->tasks) {
		if (!has_figures(task))
			continue;
		chart[count] = records[count] = task->records;
		bytes[count] = task->bytes;
		milliseconds[count++] = task->milliseconds;
	}
	summary->chart = chart;
	summary->records = spread_of(records, count);
	summary->bytes = spread_of(bytes, count);
	summary->milliseconds = spread_of(milliseconds, count);
	summary->balance = balance_of(stage, summary, analysis->min_records);
	free(records);
}
