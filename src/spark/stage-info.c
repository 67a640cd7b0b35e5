/* Reads what a job's or a stage's event says that the stage is made of. */
#include <stdlib.h>

#include "base/limits.h"
#include "spark/reader.h"

static bool is_set(struct span object, const char *key)
{
	struct scan scan = event_field(object, key);
	return scan_next(&scan) == 't';
}

static id_list parents_of(struct arena *arena, struct span object)
{
	struct scan field = event_field(object, "Parent IDs");
	struct span list = scan_skip(&field);
	/* Each id takes a digit and a comma at least. */
	id_list ids = {arena_array(arena, list.size / 2, sizeof(int))};
	struct scan scan = scan_start(list);
	for (scan_array(&scan); scan_item(&scan);) {
		int64_t id = scan_integer(&scan);
		if (!scan.failed && id >= 0 && id <= INT32_MAX)
			ids.items[ids.count++] = (int)id;
	}
	return ids;
}

static struct rdd rdd_of(struct reader *reader, struct span object)
{
	/* The scope is JSON inside a string. Its own id and name come before its parent's. */
	struct span scope = span_of(texts_field(reader, object, "Scope"));
	struct scan field = event_field(object, "Storage Level");
	struct span level = span_between(field.at, field.end);
	struct rdd rdd = {
		.name = texts_field(reader, object, "Name"),
		.scope = texts_field(reader, scope, "name"),
		.scope_id = texts_field(reader, scope, "id"),
		.call_site = texts_field(reader, object, "Callsite"),
		.parents = parents_of(&reader->app->arena, object),
		.in_memory = is_set(level, "Use Memory"),
		.on_disk = is_set(level, "Use Disk"),
		.off_heap = is_set(level, "Use Off Heap"),
		.deserialized = is_set(level, "Deserialized"),
	};
	event_natural(object, "RDD ID", &rdd.id);
	event_natural(level, "Replication", &rdd.replicas);
	event_natural(object, "Number of Partitions", &rdd.partitions);
	return rdd;
}

static int compare_rdds(const void *a, const void *b)
{
	return ORDER(((const struct rdd *)a)->id, ((const struct rdd *)b)->id);
}

/* Returns what follows the RDDs, where the stage has keys of the same names as theirs. */
static struct span take_rdds(struct reader *reader, struct stage_info *info, struct span object)
{
	struct arena scratch = {0};
	VEC(struct span) objects = {0};
	struct scan scan = event_field(object, "RDD Info");
	for (scan_array(&scan); scan_item(&scan) && objects.count < LIMIT_PLAN_NODES;)
		*VEC_PUSH(&scratch, &objects) = scan_skip(&scan);
	if (objects.count == LIMIT_PLAN_NODES)
		log_refuse_event(reader);
	info->rdds.items = arena_array(&reader->app->arena, objects.count, sizeof(struct rdd));
	EACH (rdd, objects)
		info->rdds.items[info->rdds.count++] = rdd_of(reader, *rdd);
	EACH (rdd, info->rdds)
		info->shares_rows |= rdd_is_persisted(rdd) || rdd_is_frame(rdd);
	VEC_SORT(&info->rdds, compare_rdds);
	arena_free(&scratch);
	return scan.failed ? object : span_between(scan.at, scan.end);
}

struct stage_info *stage_info_read(struct reader *reader, int id, struct span object)
{
	struct app *app = reader->app;
	size_t place = ids_find(&app->info_places, id);
	if (!place) {
		struct stage_info *blank = ARENA_NEW(&app->arena, struct stage_info);
		*blank = (struct stage_info){.id = id, .job = NO_JOB, .name = "", .caller = ""};
		*VEC_PUSH(&app->arena, &app->stage_infos) = blank;
		place = app->stage_infos.count;
		ids_put(&app->arena, &app->info_places, id, place);
	}
	struct stage_info *info = app->stage_infos.items[place - 1];
	if (*info->name || info->rdds.count)
		return info;
	info->name = texts_field(reader, object, "Stage Name");
	event_natural(object, "Number of Tasks", &info->partitions);
	struct span rest = take_rdds(reader, info, object);
	/* Spark writes the stage's own parents after its RDDs; a tool that sorts keys, before. */
	bool after = !event_field(rest, "Parent IDs").failed;
	info->parents = parents_of(&app->arena, after ? rest : object);
	info->caller = texts_caller(reader, after ? rest : object, "Details");
	return info;
}

const struct stage_info *app_stage_info(const struct app *app, int id)
{
	size_t place = ids_find(&app->info_places, id);
	return place ? app->stage_infos.items[place - 1] : NULL;
}
