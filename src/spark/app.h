/* What one Spark application did, as its event log tells it. Read-only once it is made. */
#ifndef SPARK_APP_H
#define SPARK_APP_H

#include "base/arena.h"
#include "result/message.h"
#include "spark/ids.h"
#include "spark/settings.h"

enum { NO_QUERY = -1, NO_JOB = -1 };

/* A figure that the log lacks. Times are in milliseconds since 1970, and 0 if it lacks them. */
enum { NOT_LOGGED = -1 };

typedef VEC(int) id_list;

/* One attempt at one task. Text that the log lacks is "", here and below. */
struct task {
	int64_t id;    /* unique in the app, or NOT_LOGGED */
	int index;     /* in its stage attempt */
	int partition; /* or NOT_LOGGED, in a partial retry before Spark 3.3 */
	int attempt;   /* at this index, from 0 */
	int order;     /* among its stage attempt's tasks, by when they ended */
	bool succeeded, speculative;
	bool measured;          /* the event had metrics; if not, `records` and `bytes` are 0 */
	int64_t records, bytes; /* read from shuffles */
	int64_t launched, milliseconds;
	const char *executor, *host;
	const char *reason; /* "Success", "ExceptionFailure", "TaskKilled", "FetchFailed"... */
	const char *error;  /* in one line */

	/* Each of these may be NOT_LOGGED. */
	int64_t run_ms, gc_ms, deserialize_ms, fetch_wait_ms;
	int64_t input_records, input_bytes;
	int64_t shuffle_records_written, shuffle_bytes_written;
	int64_t output_records, output_bytes;
	int64_t memory_spilled, disk_spilled; /* the same rows: their bytes before and after */
	int64_t result_bytes;
};

/* An RDD as one stage saw it: it may be persisted later than it is first used. */
struct rdd {
	int id, partitions;
	const char *name;      /* its class, the path that it reads, or the plan that it caches */
	const char *scope;     /* the call or operator that made it: "textFile", "Exchange" */
	const char *scope_id;  /* shared by the RDDs that one call made */
	const char *call_site; /* as in "reduceByKey at words.py:27" */
	id_list parents;
	bool in_memory, on_disk, off_heap, deserialized; /* its storage level */
	int replicas;
};

static inline bool rdd_is_persisted(const struct rdd *rdd)
{
	return rdd->in_memory || rdd->on_disk;
}

/* Whether it holds the rows of a DataFrame for the program, as `.rdd` does. */
static inline bool rdd_is_frame(const struct rdd *rdd)
{
	return strcmp(rdd->name, "SQLExecutionRDD") == 0;
}

/* A stage as a job lists it, whether or not it ran. One that never did was skipped. */
struct stage_info {
	int id, partitions;
	int job;            /* the latest to list it while no running job had it; or NO_JOB */
	const char *name;   /* a call site */
	const char *caller; /* the top of its call stack, as in "org.apache.spark.rdd.RDD.count" */
	id_list parents;
	VEC(struct rdd) rdds; /* by id, so the last is the one that it computes */
	bool shares_rows;     /* one of them is persisted, or is a DataFrame's `rdd` */
};

struct node_metric {
	const char *name;
	int64_t accumulator;
};

/* One attempt at one stage. */
struct stage {
	int id, attempt;
	int job;                       /* the id of the job that ran it, or NO_JOB */
	int64_t query;                 /* the id of the query that ran it, or NO_QUERY */
	const struct stage_info *info; /* never NULL */
	int64_t started, ended;
	const char *error; /* the first line of why it failed */
	int planned_tasks;
	bool succeeded, failed; /* neither, if the log stops first */
	bool overlaps;          /* it and earlier attempts together computed some partition twice */
	bool lacks_tasks;       /* it succeeded, yet some of its tasks' events are not in the log */
	VEC(struct task) tasks; /* by index; attempts at one index in the order they ended */
	/* Those that its tasks added to, by accumulator; kept only if its job `needs_metrics`. */
	VEC(struct node_metric) metrics;
};

/* Of a query or a job. */
enum query_state { QUERY_UNFINISHED, QUERY_SUCCEEDED, QUERY_FAILED };

enum write_kind {
	WRITE_BATCH,  /* by a DataFrame or an INSERT */
	WRITE_STREAM, /* one micro-batch of a file sink */
	WRITE_RDD,    /* by saveAsTextFile or the like */
};

/* What a query or a job wrote to a file system. */
struct write {
	enum write_kind kind;
	const char *path;   /* absolute, without its scheme or a trailing slash; "" for an RDD's */
	const char *format; /* "CSV", "Parquet", "Text" and so on; "" for a stream's */
	const char *mode;   /* "Overwrite", "Append", "Ignore" or "ErrorIfExists" */
	const char *options, *columns, *partition_columns; /* each as in "a, b" */
	/*
	 * `counted` says that the log has these, which Spark sends once the files are committed.
	 * An RDD's and a stream's are summed over tasks, so `bytes` includes checksum files, and a
	 * stream's `files` is NOT_LOGGED.
	 */
	int64_t files, bytes, rows;
	bool counted;
};

/* One SQL execution. */
struct query {
	int64_t id;
	int64_t root; /* the execution that it is nested in, or its own id */
	int64_t started, ended;
	enum query_state state;
	const char *description; /* a call site, unless the program set one */
	const char *caller;      /* as in "org.apache.spark.sql.Dataset.collectToPython" */
	const char *error;       /* the first line of why it failed */
	id_list jobs;
	struct settings settings;  /* in force when it began */
	struct plan *plan;         /* the final one; never NULL */
	const struct write *write; /* or NULL */
};

struct job {
	int id;
	int64_t query; /* or NO_QUERY */
	int64_t started, ended;
	enum query_state state;
	const char *call_site;     /* the name of its last stage */
	const char *description;   /* if the program set one */
	const char *error;         /* the first line of why it failed */
	id_list stages;            /* ascending, skipped ones too; the last gives the result */
	struct settings settings;  /* its own, or else its query's */
	const struct write *write; /* if it is an RDD action that saves files; else NULL */
	bool broadcasts;           /* it gathers one side of a broadcast join */
	bool needs_metrics;        /* it may run operators that are used outside any logged plan */
};

/* The dropping of a persisted RDD. The event has no time. */
struct unpersist {
	int rdd;
	int after_job; /* the latest that had started, or NO_JOB */
};

/* The cost of a log that reaches one of its limits. */
enum { FULL_COST = 1 << 20 };

struct app {
	struct arena arena;
	const char *log;  /* the path of its log, as messages name it */
	const char *name; /* of ApplicationStart */
	const char *id, *attempt;
	const char *key;     /* its id and attempt, as in a log's name; or else its log's path */
	const char *version; /* of Spark, in full */
	int cores;           /* the most that its executors had at once */
	int64_t started, finished;
	int64_t last_task; /* when that ended */
	bool ended;
	bool lacks_events;         /* parts of the log are gone, or it was set to leave tasks out */
	size_t events;             /* how many were read: of two copies, the fuller has more */
	struct settings settings;  /* at start-up */
	struct message damage;     /* why the log could not be read to its end; or no message */
	VEC(struct query) queries; /* in the order they began */
	VEC(struct job) jobs;      /* likewise */
	VEC(struct stage) stages;  /* those that ran, by id and then attempt */
	VEC(struct stage_info *) stage_infos; /* of all stages, in the order first listed */
	VEC(struct unpersist) unpersists;
	VEC(const struct stage *) lacking; /* the stages that lack tasks */
	int cost; /* of reading it: the largest share that it took of any limit */
	struct ids query_places, job_places, info_places;
	struct accumulators *accumulators;
};

/* Each finds one by its id, or returns NULL. app_stage gives the last attempt. */
const struct query *app_query(const struct app *app, int64_t id);
const struct job *app_job(const struct app *app, int id);
const struct stage *app_stage(const struct app *app, int id);
const struct stage_info *app_stage_info(const struct app *app, int id);

/* The query's last job, or NULL. The query may be NULL. */
const struct job *query_last_job(const struct app *app, const struct query *query);

/* The tasks that succeeded in this attempt and earlier ones: one for each partition, in order. */
typedef VEC(const struct task *) task_list;
task_list stage_tasks(struct arena *arena, const struct app *app, const struct stage *stage);

/* What those read and wrote. */
struct stage_totals {
	int64_t input_records, shuffle_records_written, output_records, output_bytes;
};
struct stage_totals stage_totals(const struct app *app, const struct stage *stage);

/* The path in a URI, as a write has it: composed, without its scheme or a trailing slash. */
const char *uri_path(struct arena *arena, struct span uri);

/* The sum of two counts, held between 0 and INT64_MAX, since a log can claim anything. */
static inline int64_t count_sum(int64_t a, int64_t b)
{
	uint64_t sum = (uint64_t)(a > 0 ? a : 0) + (uint64_t)(b > 0 ? b : 0);
	return sum > INT64_MAX ? INT64_MAX : (int64_t)sum;
}

void app_free(struct app *app);

#endif
