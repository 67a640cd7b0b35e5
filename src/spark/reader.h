/* What the files that turn events into an app share. For src/spark alone. */
#ifndef SPARK_READER_H
#define SPARK_READER_H

#include "files/stream.h"
#include "spark/accumulators.h"
#include "spark/event.h"

/* What is known of a query beyond `struct query`, until the log has been read. */
struct draft {
	struct buffer plan;    /* the latest sparkPlanInfo, which is parsed only if it stays so */
	struct buffer counted; /* the one before it that the driver last sent metrics for */
	bool plan_counted;     /* the driver has sent metrics for the latest */
	bool has_verdict;      /* its last event said whether it failed */
	int latest_job, cancelled_job;
	const char *job_error, *cancellation; /* why a job failed or was cancelled, or NULL */
};

/* The ends of tasks in some lines, parsed ahead of their turn. Zero-initialise; free the arena. */
struct task_events {
	struct arena arena;
	VEC(struct task_event) parsed;
	VEC(struct task_update) updates;
	size_t next;               /* the first that has not had its turn */
	bool before_partition_ids; /* the log is known to lack them, so none is searched for */
};

struct reader {
	struct app *app;
	struct arena arena; /* freed when the log has been read */
	size_t held;        /* bytes on the heap, in tasks and in plans not yet parsed */

	struct ids stages;               /* by id and attempt */
	struct ids text_places;          /* by the hash of a text as the log spells it */
	strings texts;                   /* each kept once, in the app's arena */
	VEC(struct draft) drafts;        /* one for each of the app's queries */
	strings sink_paths;              /* of the streams; NULL for one that writes no files */
	struct ids sink_places;          /* by the hash of the run's id */
	struct settings settings;        /* the latest query's, for the next to share */
	struct task_events *task_events; /* of the lines being read */
	int64_t lines;
	int64_t cores;             /* of the executors that are alive */
	struct ids executor_cores; /* by the address of its kept id */
	int64_t inherited;         /* settings that queries have taken over, in all */
	int driver_events;
	int64_t rollovers;
	bool bad_plan;
};

/* Each takes one event, and returns false if that lacks what it must have. */
typedef bool event_handler(struct reader *reader, struct span event);

/* log.c: records that the event has too many settings or metric values, and returns false. */
bool log_refuse_event(struct reader *reader);

/*
 * texts.c: strings for the app to keep, of which equal ones share their memory. texts_keep takes
 * one as the log spells it. The others take the first under a key, or give "": all of it, its
 * first line, or the method at the top of the call stack that it holds.
 */
const char *texts_keep(struct reader *reader, struct span raw);
const char *texts_field(struct reader *reader, struct span event, const char *key);
const char *texts_first_line(struct reader *reader, struct span event, const char *key);
const char *texts_caller(struct reader *reader, struct span event, const char *key);

/* stage-info.c: the stage with this id. The first text that describes it fills it in. */
struct stage_info *stage_info_read(struct reader *reader, int id, struct span object);

/* stages.c: stages_find gives the attempt that an event is about, made if it is new; or NULL. */
struct stage *stages_find(struct reader *reader, struct span event);
const struct stage *stages_first_attempt(const struct reader *reader, int id);
event_handler stages_submitted, stages_completed;
void stages_finish(struct reader *reader);

/* tasks.c: tasks_parse_ahead touches no reader, and the lines must last until they are read. */
void tasks_parse_ahead(struct task_events *events, struct span lines);
event_handler tasks_ended;

/* jobs.c */
event_handler jobs_started, jobs_ended, jobs_unpersisted;
void jobs_finish(struct reader *reader);

/* queries.c: queries_draft gives that of the query with this id, or NULL. */
struct draft *queries_draft(const struct reader *reader, int64_t id);
event_handler queries_started, queries_replanned, queries_counted, queries_ended;
void queries_finish(struct reader *reader);

/* properties.c: takes an object of settings from the scan, and lays them over these. */
void properties_overlay(struct reader *reader, struct scan *scan, struct settings *settings);

/* plan.c: parses a sparkPlanInfo. The plan stays without nodes if that is malformed. */
bool plan_parse(struct reader *reader, struct arena *arena, struct span text, struct plan *plan);

/* cache.c: once every plan is parsed, gives each cache its final one where the log has that. */
void caches_finish(struct reader *reader);

/* write.c: what the plan wrote, or NULL if it is not a write to files. */
struct write *write_of_plan(struct app *app, const struct plan *plan);

/* write.c: a write of which nothing is known yet. */
struct write *write_new(struct app *app, enum write_kind kind);

/* sinks.c: the writes that no plan shows, which are those of streams and of RDD actions. */
event_handler sinks_progressed;
void sinks_finish(struct reader *reader);

/* find.c: the number of a rolling log's part, or 0 if the name is not that of one. */
int64_t log_part_number(const char *name);
bool log_part_is_compacted(const char *name);

/* The codec that a part's name states or, if it was renamed, that its first bytes do. */
enum codec log_part_codec(const struct file *part);

#endif
