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

/* By number, then in the order of the log. The cast puts those without a number last. */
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

/* Each partition once, with the attempt at it that got furthest. */
static struct branch partitions_of_stage(struct arena *arena, struct attempts attempts)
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

/*
 * The union whose partitions are this RDD's, one for one; or NULL. A parent must have a lower id
 * than its child, which keeps a damaged log from making a cycle.
 */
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
	int64_t end;        /* the number after the last partition of the branches found */
	size_t most; /* a bound on branches, which each union of an RDD with itself doubles */
	branches found;
};

static void split_at_unions(struct splitter *splitter, const struct rdd *rdd, int depth)
{
	if (!splitter->rest.partitions.count || !rdd->partitions)
		return;
	const struct rdd *union_rdd =
		depth < DEEPEST_UNION ? union_below(splitter->info, rdd) : NULL;
	if (union_rdd && splitter->found.count < splitter->most) {
		EACH (id, union_rdd->parents)
			split_at_unions(splitter, rdd_in(splitter->info, *id), depth + 1);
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
static void mark_cold_tasks(struct arena *arena, struct branch *branch)
{
	bool any_busy = false;
	EACH (partition, branch->partitions)
		any_busy |= partition_is_busy(partition);
	struct ids first_end = {0}; /* by executor; names are interned, so the address is a key */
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
		partition->cold = (size_t)count_sum(partition->task->launched, overlap) < end;
	}
}

branches branches_of(struct arena *arena, struct attempts attempts)
{
	const struct stage_info *info = attempts.items->info;
	struct splitter splitter = {arena, info, partitions_of_stage(arena, attempts)};
	struct branch *all = &splitter.rest;
	all->rdd = last_rdd(info);
	/* A job such as take() runs only some partitions, and old logs do not say which. */
	if (all->rdd && all->rdd->partitions == all->size) {
		splitter.most = all->partitions.count + info->rdds.count;
		split_at_unions(&splitter, all->rdd, 0);
	}
	if (all->partitions.count)
		*VEC_PUSH(arena, &splitter.found) = *all;
	EACH (branch, splitter.found)
		mark_cold_tasks(arena, branch);
	return splitter.found;
}

/* Adds what the last stage before `reader` to compute the RDD wrote. False unless all is logged. */
static bool add_written(const struct app *app, const struct stage *reader, int rdd,
                        int64_t *records, int64_t *bytes)
{
	for (const struct stage *end = reader; end > app->stages.items; end--) {
		const struct stage *first = end - 1;
		const struct rdd *computed = last_rdd(first->info);
		if (!first->succeeded || !computed || computed->id != rdd)
			continue;
		while (first > app->stages.items && first[-1].id == first->id)
			first--;
		struct arena scratch = {0};
		struct branch all = partitions_of_stage(
			&scratch, (struct attempts){first, (size_t)(end - first)});
		EACH (partition, all.partitions) {
			const struct task *task = partition->task;
			*records = count_sum(*records, task->shuffle_records_written);
			*bytes = count_sum(*bytes, task->shuffle_bytes_written);
		}
		arena_free(&scratch);
		return all.partitions.count == (size_t)all.size;
	}
	return false;
}

void branch_shuffled(const struct app *app, const struct stage *stage, const struct branch *branch,
                     int64_t *records, int64_t *bytes)
{
	const struct stage_info *info = stage->info;
	*records = *bytes = 0;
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
				known = known && add_written(app, stage, *id, records, bytes);
		}
	}
	free(feeds);
	if (!known)
		*records = *bytes = 0;
}
