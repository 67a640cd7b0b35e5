/*
 * The event of a task's end, which is most of a large log. It is first parsed, which needs nothing
 * but its text and so can be done ahead on any thread, and then added to the app.
 */
#include <stdlib.h>

#include "spark/reader.h"

enum { METRICS_BYTES = 1500 }; /* a little more than "Task Metrics" usually takes */

struct task_event {
	const char *line;
	struct task task; /* without its texts */
	struct span reason, executor, host;
	int64_t finished;
	size_t first_update, end_update;
	bool whole;
};

struct task_update {
	int64_t accumulator, value;
};

/* Reads keys in the order in which Spark writes them, each from where the last one ended. */
struct fields {
	const char *start, *at, *end;
};

static struct fields fields_of(struct span text)
{
	return (struct fields){text.data, text.data, text.data + text.size};
}

/* What follows the key, which is empty if there is none. */
static inline struct span next_field(struct fields *fields, const char *key)
{
	const char *value = event_seek(span_between(fields->at, fields->end), span_of(key));
	if (value)
		fields->at = value;
	else
		value = event_seek(span_between(fields->start, fields->end), span_of(key));
	return span_between(value ? value : fields->end, fields->end);
}

static inline int64_t next_figure(struct fields *fields, const char *key)
{
	int64_t figure = NOT_LOGGED;
	event_integer_at(next_field(fields, key).data, fields->end, &figure);
	return figure < 0 ? NOT_LOGGED : figure;
}

static inline int next_index(struct fields *fields, const char *key)
{
	int64_t figure = next_figure(fields, key);
	return figure > INT32_MAX ? NOT_LOGGED : (int)figure;
}

static inline struct span next_text(struct fields *fields, const char *key)
{
	struct scan scan = scan_start(next_field(fields, key));
	return scan_raw_string(&scan);
}

static void take_info(struct task_event *parsed, struct span object, bool numbered)
{
	struct task *task = &parsed->task;
	struct fields info = fields_of(object);
	task->id = next_figure(&info, "Task ID");
	task->index = next_index(&info, "Index");
	task->attempt = (int)count_sum(next_index(&info, "Attempt"), 0);
	task->partition = numbered ? next_index(&info, "Partition ID") : NOT_LOGGED;
	int64_t launched = next_figure(&info, "Launch Time");
	parsed->executor = next_text(&info, "Executor ID");
	parsed->host = next_text(&info, "Host");
	struct scan speculative = scan_start(next_field(&info, "Speculative"));
	task->speculative = scan_next(&speculative) == 't';
	int64_t finished = next_figure(&info, "Finish Time");
	task->launched = count_sum(launched, 0);
	parsed->finished = finished;
	if (launched >= 0 && finished > launched)
		task->milliseconds = finished - launched;
}

static void take_metrics(struct task *task, struct span object)
{
	struct fields metrics = fields_of(object);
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

/* Spark quotes the updates to operators' metrics. The others come again in Task Metrics. */
static void take_updates(struct task_events *events, struct span rest)
{
	const char *end = rest.data + rest.size;
	for (const char *value; (value = event_seek_string(rest, span_of("Update")));) {
		const char *opening = memrchr(rest.data, '{', (size_t)(value - rest.data));
		rest = span_between(value, end);
		struct task_update update;
		if (opening && event_integer_at(value, end, &update.value) &&
		    event_integer(span_between(opening, end), "ID", &update.accumulator))
			*VEC_PUSH(&events->arena, &events->updates) = update;
	}
}

static void parse(struct task_events *events, struct span event)
{
	struct task_event *parsed = VEC_PUSH(&events->arena, &events->parsed);
	struct fields all = fields_of(event);
	*parsed = (struct task_event){event.data, .reason = next_text(&all, "Reason")};
	struct span info = next_field(&all, "Task Info");
	take_info(parsed, info, !events->before_partition_ids);
	parsed->task.succeeded = span_is(parsed->reason, "Success");

	/* Spark puts the metrics last, and the operators' updates before them. */
	all.at = event.size > METRICS_BYTES ? all.end - METRICS_BYTES : all.start;
	struct span metrics = next_field(&all, "Task Metrics");
	take_metrics(&parsed->task, metrics);
	parsed->whole = parsed->task.output_records != NOT_LOGGED || event_is_whole(event);
	parsed->first_update = events->updates.count;
	if (parsed->task.succeeded)
		take_updates(events, metrics.data > info.data
		                             ? span_between(info.data, metrics.data)
		                             : info);
	parsed->end_update = events->updates.count;
}

void tasks_parse_ahead(struct task_events *events, struct span lines)
{
	events->parsed.count = events->updates.count = events->next = 0;
	while (lines.size) {
		struct span line = span_cut(&lines, '\n');
		if (span_starts(line, "{\"Event\":\"SparkListenerTaskEnd\"") &&
		    span_ends(line, "}"))
			parse(events, line);
	}
}

/* An event that was not parsed ahead, as one in another spelling than Spark's, is parsed here. */
static struct task_event parsed_event(struct task_events *events, struct span event)
{
	for (; events->next < events->parsed.count; events->next++) {
		const struct task_event *parsed = &events->parsed.items[events->next];
		if (parsed->line == event.data)
			return *parsed;
		if (parsed->line > event.data)
			break;
	}
	parse(events, event);
	struct task_event parsed = events->parsed.items[--events->parsed.count];
	events->updates.count = parsed.first_update; /* they last until the next is parsed */
	return parsed;
}

/* Python's traceback says what went wrong in its last line, and Java's in its first. */
static struct span error_summary(struct span description)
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
		line = error_summary(scan_raw_string(&scan));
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
	struct task_events *events = reader->task_events;
	events->before_partition_ids = !settings_since(&reader->app->settings, 303);
	struct task_event parsed = parsed_event(events, event);
	struct task *task = &parsed.task;
	struct stage *stage = stages_find(reader, event);
	if (span_is(parsed.reason, "Resubmitted"))
		return stage; /* a second word on a task that had succeeded, not another attempt */
	if (!stage || !parsed.reason.size || task->index == NOT_LOGGED || !parsed.whole)
		return false;
	task->reason = task->succeeded ? "Success" : texts_keep(reader, parsed.reason);
	task->error = task->succeeded ? "" : error_of(reader, event);
	task->executor = texts_keep(reader, parsed.executor);
	task->host = texts_keep(reader, parsed.host);
	if (events->before_partition_ids)
		task->partition = NOT_LOGGED;
	if (parsed.finished > reader->app->last_task)
		reader->app->last_task = parsed.finished;

	struct update update = place_task(reader, stage, task);
	for (size_t i = parsed.first_update; i < parsed.end_update; i++) {
		update.value = events->updates.items[i].value;
		accumulators_add(reader->app, events->updates.items[i].accumulator, update);
	}
	add_task(reader, stage, task);
	return true;
}
