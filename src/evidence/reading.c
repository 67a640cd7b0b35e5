#include "evidence/reading.h"

#include "base/prose.h"

/* Each combination of these is a way to count. */
enum counting {
	WITH_FAILED = 1,
	WITH_UNMEASURED = 2, /* failed attempts that logged no metrics, as zeros */
	WITHOUT_IDLE = 4,
	ACROSS_ATTEMPTS = 8,
	WAYS_TO_COUNT = 16,
};

static bool counts(const struct task *task, unsigned way)
{
	if ((way & WITHOUT_IDLE) && task->records == 0)
		return false;
	return task->succeeded ||
	       ((way & WITH_FAILED) && (task->measured || (way & WITH_UNMEASURED)));
}

/* Those choices that make a difference in this app. */
static unsigned open_choices(const struct app *app)
{
	unsigned choices = 0;
	EACH (stage, app->stages) {
		bool idle = false;
		bool busy = false;
		choices |= stage->attempt > 0 ? ACROSS_ATTEMPTS : 0;
		EACH (task, stage->tasks) {
			choices |= task->succeeded
			                   ? 0
			                   : WITH_FAILED | (task->measured ? 0 : WITH_UNMEASURED);
			idle |= task->records == 0;
			busy |= task->records > 0;
		}
		choices |= idle && busy ? WITHOUT_IDLE : 0;
	}
	return choices;
}

/* Reads the stage at `*at`, with its later attempts if they count, and moves past them. */
static struct reading read_stage(const struct app *app, size_t *at, unsigned way)
{
	struct arena arena = {0};
	VEC(int64_t) records = {0};
	VEC(int64_t) bytes = {0};
	int id = app->stages.items[*at].id;
	bool partial = false;
	do {
		const struct stage *stage = &app->stages.items[(*at)++];
		partial |= stage->lacks_tasks;
		EACH (task, stage->tasks) {
			if (counts(task, way)) {
				*VEC_PUSH(&arena, &records) = task->records;
				*VEC_PUSH(&arena, &bytes) = task->bytes;
			}
		}
	} while ((way & ACROSS_ATTEMPTS) && *at < app->stages.count &&
	         app->stages.items[*at].id == id);
	struct reading reading = {id, spread_of(records.items, records.count),
	                          spread_of(bytes.items, bytes.count)};
	arena_free(&arena);
	return partial ? (struct reading){0} : reading;
}

static void read_one_way(struct arena *arena, const struct app *app, unsigned way,
                         struct readings *readings)
{
	size_t first = readings->all.count;
	int64_t largest = 0;
	for (size_t at = 0; at < app->stages.count;) {
		struct reading reading = read_stage(app, &at, way);
		if (reading.records.max > 0)
			*VEC_PUSH(arena, &readings->all) = reading;
		if (reading.records.max > largest)
			largest = reading.records.max;
	}
	for (size_t i = first; i < readings->all.count; i++)
		readings->all.items[i].largest = readings->all.items[i].records.max == largest;
}

struct readings readings_of(struct arena *arena, const struct app *app)
{
	struct readings readings = {0};
	EACH (stage, app->stages)
		readings.partial |= stage->lacks_tasks;
	unsigned choices = open_choices(app);
	for (unsigned way = 0; way < WAYS_TO_COUNT; way++)
		if ((way & choices) == way)
			read_one_way(arena, app, way, &readings);
	return readings;
}
