/* The table `tasks`. */
#include "evidence/tables.h"

static void fill(struct rows *rows)
{
	EACH (app, rows->scope->apps)
		EACH (stage, (*app)->stages)
			EACH (task, stage->tasks)
				ADD_ROW(rows, .app = *app, .stage = stage, .task = task);
}

/* Attempts at one index are neighbours, in the order in which they ended. */
static struct value latest(const struct cell *cell)
{
	const struct task *task = cell->row->task;
	const struct task *end = cell->row->stage->tasks.items + cell->row->stage->tasks.count;
	for (const struct task *later = task + 1;
	     task->succeeded && later < end && later->index == task->index; later++)
		if (later->succeeded)
			return count_value(false);
	return count_value(task->succeeded);
}

static struct value milliseconds(const struct cell *cell)
{
	return cell->row->task->launched ? count_value(cell->row->task->milliseconds) : NULL_VALUE;
}

static struct value records_read(const struct cell *cell)
{
	return cell->row->task->measured ? count_value(cell->row->task->records) : NULL_VALUE;
}

static struct value bytes_read(const struct cell *cell)
{
	return cell->row->task->measured ? count_value(cell->row->task->bytes) : NULL_VALUE;
}

static const struct builtin_column columns[] = {
	MEMBER("app", app, key),
	MEMBER("stage", stage, id),
	MEMBER("attempt", stage, attempt),
	MEMBER("task", task, id),
	MEMBER("job", stage, job),
	MEMBER("query", stage, query),
	MEMBER("task_index", task, index),
	MEMBER("partition", task, partition),
	MEMBER("retry", task, attempt),
	MEMBER("ok", task, succeeded),
	{"latest", COLUMN_FLAG, latest},
	MEMBER("speculative", task, speculative),
	MEMBER("reason", task, reason),
	MEMBER("error", task, error),
	MEMBER("executor", task, executor),
	MEMBER("host", task, host),
	TIME("started", task, launched),
	{"ms", COLUMN_NUMBER, milliseconds},
	MEMBER("run_ms", task, run_ms),
	MEMBER("gc_ms", task, gc_ms),
	MEMBER("deserialize_ms", task, deserialize_ms),
	MEMBER("fetch_wait_ms", task, fetch_wait_ms),
	MEMBER("input_records", task, input_records),
	MEMBER("input_bytes", task, input_bytes),
	{"shuffle_records_read", COLUMN_NUMBER, records_read},
	{"shuffle_bytes_read", COLUMN_NUMBER, bytes_read},
	MEMBER("shuffle_records_written", task, shuffle_records_written),
	MEMBER("shuffle_bytes_written", task, shuffle_bytes_written),
	MEMBER("output_records", task, output_records),
	MEMBER("output_bytes", task, output_bytes),
	MEMBER("spilled_bytes", task, disk_spilled),
	MEMBER("spilled_memory_bytes", task, memory_spilled),
	MEMBER("result_bytes", task, result_bytes),
	{0},
};

const struct builtin_table tasks_table = {"tasks", fill, {columns}};
