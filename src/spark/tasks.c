/* The event of a task's end, which is most of a large log. */
#include <stdlib.h>

#include "spark/reader.h"

enum { METRICS_BYTES = 1500 }; /* a little more than "Task Metrics" usually takes */

/* Reads keys in the order in which Spark writes them, each from where the last one ended. */
struct fields {
	struct span all, rest;
};

static inline struct scan next_field(struct fields *fields, const char *key)
{
	struct scan scan = event_field(fields->rest, key);
	if (scan.failed)
		return event_field(fields->all, key);
	fields->rest = span_between(scan.at, scan.end);
	return scan;
}

static inline int64_t next_figure(struct fields *fields, const char *key)
{
	struct scan scan = next_field(fields, key);
	int64_t figure = event_take_integer(&scan);
	return scan.failed || figure < 0 ? NOT_LOGGED : figure;
}

static inline int next_index(struct fields *fields, const char *key)
{
	int64_t figure = next_figure(fields, key);
	return figure > INT32_MAX ? NOT_LOGGED : (int)figure;
}

static void take_info(struct reader *reader, struct task *task, struct fields *info)
{
	task->id = next_figure(info, "Task ID");
	task->index = next_index(info, "Index");
	task->attempt = (int)count_sum(next_index(info, "Attempt"), 0);
	task->partition = settings_since(&reader->app->settings, 303)
	                          ? next_index(info, "Partition ID")
	                          : NOT_LOGGED;
	int64_t launched = next_figure(info, "Launch Time");
	task->executor = texts_field(reader, info->all, "Executor ID");
	task->host = texts_field(reader, info->all, "Host");
	struct scan speculative = next_field(info, "Speculative");
	task->speculative = scan_next(&speculative) == 't';
	int64_t finished = next_figure(info, "Finish Time");
	task->launched = count_sum(launched, 0);
	if (launched >= 0 && finished > launched)
		task->milliseconds = finished - launched;
	if (finished > reader->app->last_task)
		reader->app->last_task = finished;
}

static void take_metrics(struct task *task, struct span object)
{
	struct fields metrics = {object, object};
	task->deserialize_ms = next_figure(&metrics, "Executor Deserialize Time");
	task->run_ms = next_figure(&metrics, "Executor Run Time");
	task->result_bytes = next_figure(&metrics, "Result Size");
	task->gc_ms = next_figure(&metrics, "JVM GC Time");
	task->memory_spilled = next_figure(&metrics, "Memory Bytes Spilled");
	task->disk_spilled = next_figure(&metrics, "Disk Bytes Spilled");
	task->fetch_wait_ms = next_figure(&metrics, "Fetch Wait Time");
	int64_t remote = next_figure(&metrics, "Remote Bytes Read");
	task->bytes = count_sum(remote, next_figure(&metrics, "Local Bytes Read"));
	int64_t records = next_figure(&metrics, "Total Records Read");
	task->records = count_sum(records, 0);
	task->shuffle_bytes_written = next_figure(&metrics, "Shuffle Bytes Written");
	task->shuffle_records_written = next_figure(&metrics, "Shuffle Records Written");
	task->input_bytes = next_figure(&metrics, "Bytes Read");
	task->input_records = next_figure(&metrics, "Records Read");
	task->output_bytes = next_figure(&metrics, "Bytes Written");
	task->output_records = next_figure(&metrics, "Records Written");
	task->measured = records != NOT_LOGGED || task->run_ms != NOT_LOGGED;
}

/* Settles which partition the task computed, and gives the place of its updates. */
static struct update place_task(const struct reader *reader, const struct stage *stage,
                                struct task *task)
{
	if (task->partition != NOT_LOGGED)
		return (struct update){0, stage->id, task->partition, BY_PARTITION};
	const struct stage *first = stages_first_attempt(reader, stage->id);
	bool whole = first && first->planned_tasks == stage->planned_tasks;
	if (whole)
		task->partition = task->index;
	return (struct update){0, stage->id, task->index, whole ? BY_FIRST_INDEX : stage->attempt};
}

/* Takes one item of Accumulables. The scan is at its update, and `before` ends there. */
static void take_update(struct app *app, struct span before, struct scan *scan,
                        struct update update)
{
	const char *opening = memrchr(before.data, '{', before.size);
	int64_t accumulator = 0;
	update.value = event_take_integer(scan);
	if (opening && !scan->failed &&
	    event_integer(span_between(opening, scan->end), "ID", &accumulator))
		accumulators_add(app, accumulator, update);
}

/* Spark quotes the updates to operators' metrics. The others come again in Task Metrics. */
static void take_updates(struct app *app, struct span rest, struct update update)
{
	for (struct scan scan; !(scan = event_seek_string(rest, span_of("Update"))).failed;) {
		struct span before = span_between(rest.data, scan.at);
		rest = span_between(scan.at, scan.end);
		take_update(app, before, &scan, update);
	}
}

/* Python's traceback says what went wrong in its last line, and Java's in its first. */
static struct span gist(struct span description)
{
	bool traceback = memmem(description.data, description.size, "Traceback (", 11);
	struct span line = {0};
	while (description.size && (traceback || !line.size)) {
		struct span next = event_cut_line(&description);
		line = next.size ? next : line;
	}
	return line;
}

static const char *error_of(struct reader *reader, struct span event)
{
	static const char *const keys[] = {"Description", "Kill Reason", "Loss Reason", "Message"};
	struct scan scan = event_field(event, "Task End Reason");
	struct span reason = scan_skip(&scan), line = {0};
	for (size_t i = 0; i < COUNT_OF(keys) && !line.size; i++) {
		scan = event_field(reason, keys[i]);
		line = gist(scan_raw_string(&scan));
	}
	struct buffer error = {0};
	scan = event_field(reason, "Class Name");
	buffer_add(&error, scan_raw_string(&scan));
	buffer_puts(&error, error.size && line.size ? ": " : "");
	buffer_add(&error, line);
	const char *kept = texts_keep(reader, buffer_span(&error));
	buffer_free(&error);
	return kept;
}

/* Tasks are on the heap, where growing an array frees the smaller one. */
static void add_task(struct reader *reader, struct stage *stage, struct task *task)
{
	if (stage->tasks.count == stage->tasks.capacity) {
		size_t more = stage->tasks.capacity / 2 + 8;
		if (stage->tasks.count < (size_t)stage->planned_tasks &&
		    more > (size_t)stage->planned_tasks - stage->tasks.count)
			more = (size_t)stage->planned_tasks - stage->tasks.count;
		stage->tasks.capacity += more;
		stage->tasks.items =
			xreallocarray(stage->tasks.items, stage->tasks.capacity, sizeof(*task));
		reader->held += more * sizeof(*task);
	}
	task->order = (int)stage->tasks.count;
	stage->tasks.items[stage->tasks.count++] = *task;
}

bool tasks_ended(struct reader *reader, struct span event)
{
	struct task task = {.reason = texts_field(reader, event, "Reason")};
	struct stage *stage = stages_find(reader, event);
	struct scan scan = event_field(event, "Task Info");
	struct fields info = {span_between(scan.at, scan.end), span_between(scan.at, scan.end)};
	if (strcmp(task.reason, "Resubmitted") == 0)
		return stage; /* a second word on a task that had succeeded, not another attempt */
	take_info(reader, &task, &info);
	if (!stage || !*task.reason || task.index == NOT_LOGGED)
		return false;
	task.succeeded = strcmp(task.reason, "Success") == 0;
	task.error = task.succeeded ? "" : error_of(reader, event);

	struct update place = place_task(reader, stage, &task);
	/* Spark puts the metrics last, and the operators' updates before them. */
	size_t skipped = event.size > METRICS_BYTES ? event.size - METRICS_BYTES : 0;
	scan = next_field(&(struct fields){event, span_after(event, skipped)}, "Task Metrics");
	take_metrics(&task, span_between(scan.at, scan.end));
	if (task.output_records == NOT_LOGGED && !event_is_whole(event))
		return false;
	if (task.succeeded)
		take_updates(
			reader->app,
			span_between(info.all.data, scan.at > info.all.data ? scan.at : scan.end),
			place);
	add_task(reader, stage, &task);
	return true;
}
