#include "explain/branches.h"

#include <stdlib.h>

/* Unions of unions are followed this far. */
enum { DEEPEST_UNION = 200 };

bool task_failed(const struct task *task)
{
	return !task->succeeded && strcmp(task->reason, "TaskKilled") != 0 &&
	       strcmp(task->reason, "TaskCommitDenied") != 0;
}

int64_t partition_figure(const struct partition *partition, enum figure figure)
{
	const struct task *task = partition->task;
	switch (figure) {
	case FIGURE_SHUFFLE_RECORDS:
		return task->records;
	case FIGURE_SHUFFLE_BYTES:
		return task->bytes;
	case FIGURE_INPUT_RECORDS:
		return count_sum(task->input_records, 0);
	case FIGURE_INPUT_BYTES:
		return count_sum(task->input_bytes, 0);
	case FIGURE_WRITTEN_RECORDS:
		return count_sum(task->output_records, task->shuffle_records_written);
	case FIGURE_WRITTEN_BYTES:
		return count_sum(task->output_bytes, task->shuffle_bytes_written);
	case FIGURE_OPERATOR_ROWS:
		return partition->operator_rows;
	case FIGURE_SPILLED_BYTES:
		return count_sum(task->disk_spilled, 0);
	default:
		return task->milliseconds;
	}
}

int64_t partition_read(const struct partition *partition, enum figure figure)
{
	int bytes = figure_is_bytes(figure);
	return count_sum(partition_figure(partition, FIGURE_SHUFFLE_RECORDS + bytes),
	                 partition_figure(partition, FIGURE_INPUT_RECORDS + bytes));
}

bool partition_is_busy(const struct partition *partition)
{
	const struct task *task = partition->task;
	return task->records > 0 || task->input_records > 0 ||
	       (task->input_records == NOT_LOGGED && (task->bytes > 0 || task->input_bytes > 0));
}

/* Partitions without a number come last, and none is taken for another. */
static int compare_partitions(const void *left, const void *right)
{
	const struct partition *a = left, *b = right;
	if (a->task->partition != b->task->partition)
		return ORDER((unsigned)a->task->partition, (unsigned)b->task->partition);
	return a->stage != b->stage ? ORDER(a->stage, b->stage) : ORDER(a->task, b->task);
}

static bool are_one_partition(const struct partition *a, const struct partition *b)
{
	if (a->task->partition == NOT_LOGGED)
		return a->stage == b->stage && a->task->index == b->task->index;
	return a->task->partition == b->task->partition;
}

static bool got_further(const struct task *a, const struct task *b)
{
	if (a->succeeded || b->succeeded)
		return !b->succeeded;
	return count_sum(a->records, a->input_records) > count_sum(b->records, b->input_records);
}

static struct branch whole_stage(struct arena *arena, struct attempts attempts)
{
	struct branch all = {.size = attempts.items->planned_tasks};
	size_t count = 0;
	EACH (stage, attempts)
		count += stage->tasks.count;
	all.partitions.items = arena_array(arena, count, sizeof(struct partition));
	EACH (stage, attempts)
		EACH (task, stage->tasks)
			all.partitions.items[all.partitions.count++] =
				(struct partition){stage, task, task_failed(task)};
	if (attempts.count > 1)
		VEC_SORT(&all.partitions, compare_partitions);
	struct partition *kept = NULL;
	EACH (next, all.partitions) {
		if (!kept || !are_one_partition(kept, next)) {
			kept = kept ? kept + 1 : all.partitions.items;
			*kept = *next;
			continue;
		}
		kept->failed |= next->failed;
		if (got_further(next->task, kept->task))
			*kept = (struct partition){next->stage, next->task, kept->failed};
	}
	all.partitions.count = kept ? (size_t)(kept - all.partitions.items) + 1 : 0;
	return all;
}

static int compare_rdds(const void *id, const void *rdd)
{
	return ORDER(*(const int *)id, ((const struct rdd *)rdd)->id);
}

static const struct rdd *rdd_in(const struct stage_info *info, int id)
{
	return bsearch(&id, info->rdds.items, info->rdds.count, sizeof(struct rdd), compare_rdds);
}

/* The union that the RDD has its partitions from, one for one; or NULL. Ids fall on the way. */
static const struct rdd *union_below(const struct stage_info *info, const struct rdd *rdd)
{
	while (rdd->parents.count == 1) {
		const struct rdd *parent = rdd_in(info, rdd->parents.items[0]);
		if (!parent || parent >= rdd || parent->partitions != rdd->partitions)
			return NULL;
		rdd = parent;
	}
	int64_t partitions = 0;
	EACH (id, rdd->parents) {
		const struct rdd *parent = rdd_in(info, *id);
		if (!parent || parent >= rdd || parent->partitions < 0)
			return NULL;
		partitions += parent->partitions;
	}
	return partitions && partitions == rdd->partitions ? rdd : NULL;
}

struct splitter {
	struct arena *arena;
	const struct stage_info *info;
	struct branch rest; /* the partitions that are in no branch yet */
	int64_t end;        /* the number of the first of them */
	size_t most;        /* branches, as an RDD in a union with itself doubles them each time */
	branches found;
};

static void split(struct splitter *splitter, const struct rdd *rdd, int depth)
{
	if (!splitter->rest.partitions.count || !rdd->partitions)
		return;
	const struct rdd *joint = depth < DEEPEST_UNION ? union_below(splitter->info, rdd) : NULL;
	if (joint && splitter->found.count < splitter->most) {
		EACH (id, joint->parents)
			split(splitter, rdd_in(splitter->info, *id), depth + 1);
		return;
	}
	struct branch branch = {{splitter->rest.partitions.items}, rdd->partitions, rdd};
	splitter->end += rdd->partitions;
	EACH (partition, splitter->rest.partitions) {
		if (partition->task->partition >= splitter->end)
			break;
		branch.partitions.count++;
	}
	splitter->rest.partitions.items += branch.partitions.count;
	splitter->rest.partitions.count -= branch.partitions.count;
	*VEC_PUSH(splitter->arena, &splitter->found) = branch;
}

/* Code is compiled, and Python started, by the first tasks that have rows on each executor. */
static void mark_first_tasks(struct arena *arena, struct branch *branch)
{
	bool any_busy = false;
	EACH (partition, branch->partitions)
		any_busy |= partition_is_busy(partition);
	struct ids first_end = {0}; /* by executor, whose name the log keeps once */
	EACH (partition, branch->partitions) {
		const struct task *task = partition->task;
		size_t end = ids_find(&first_end, (intptr_t)task->executor);
		if ((!any_busy || partition_is_busy(partition)) &&
		    (!end || (size_t)task_end(task) < end - 1))
			ids_put(arena, &first_end, (intptr_t)task->executor,
			        (size_t)task_end(task) + 1);
	}
	EACH (partition, branch->partitions) {
		/* A task is launched a moment before the end of the last one is logged. */
		const int64_t overlap = 100;
		size_t end = ids_find(&first_end, (intptr_t)partition->task->executor);
		partition->first = (size_t)count_sum(partition->task->launched, overlap) < end;
	}
}

branches branches_of(struct arena *arena, struct attempts attempts)
{
	const struct stage_info *info = attempts.items->info;
	struct splitter splitter = {arena, info, whole_stage(arena, attempts)};
	struct branch *all = &splitter.rest;
	all->rdd = last_rdd(info);
	/* A job such as take() runs only some partitions, which old logs do not number. */
	if (all->rdd && all->rdd->partitions == all->size) {
		splitter.most = all->partitions.count + info->rdds.count;
		split(&splitter, all->rdd, 0);
	}
	if (all->partitions.count)
		*VEC_PUSH(arena, &splitter.found) = *all;
	EACH (branch, splitter.found)
		mark_first_tasks(arena, branch);
	return splitter.found;
}

/* Adds what the latest whole run of the stage that computes the RDD wrote. */
static bool add_written(const struct app *app, const struct stage *reader, int rdd,
                        int64_t written[static 2])
{
	for (const struct stage *end = reader; end > app->stages.items; end--) {
		const struct stage *first = end - 1;
		const struct rdd *computed = last_rdd(first->info);
		if (!first->succeeded || !computed || computed->id != rdd)
			continue;
		while (first > app->stages.items && first[-1].id == first->id)
			first--;
		struct arena scratch = {0};
		struct branch all =
			whole_stage(&scratch, (struct attempts){first, (size_t)(end - first)});
		EACH (partition, all.partitions) {
			written[0] =
				count_sum(written[0], partition->task->shuffle_records_written);
			written[1] = count_sum(written[1], partition->task->shuffle_bytes_written);
		}
		arena_free(&scratch);
		return all.partitions.count == (size_t)all.size;
	}
	return false;
}

void branch_shuffled(const struct app *app, const struct stage *stage, const struct branch *branch,
                     int64_t written[static 2])
{
	const struct stage_info *info = stage->info;
	written[0] = written[1] = 0;
	if (!branch->rdd)
		return;
	/* A parent outside the stage is the map side of a shuffle. */
	bool *feeds = xcalloc(info->rdds.count, sizeof(*feeds)), known = true;
	feeds[branch->rdd - info->rdds.items] = true;
	for (size_t i = info->rdds.count; known && i--;) {
		const struct rdd *rdd = &info->rdds.items[i];
		if (!feeds[i])
			continue;
		known = !rdd->in_memory && !rdd->on_disk; /* a cache may spare it the shuffle */
		EACH (id, rdd->parents) {
			const struct rdd *parent = rdd_in(info, *id);
			if (parent)
				feeds[parent - info->rdds.items] = true;
			else
				known = known && add_written(app, stage, *id, written);
		}
	}
	free(feeds);
	if (!known)
		written[0] = written[1] = 0;
}
