/* A query's physical plan, and what each of its nodes did. */
#ifndef SPARK_PLAN_H
#define SPARK_PLAN_H

#include "spark/app.h"

enum node_kind {
	NODE_OTHER,
	NODE_SCAN,
	NODE_CACHE,          /* its subtree filled the cache, perhaps in an earlier query */
	NODE_SHUFFLE,        /* an Exchange */
	NODE_SHUFFLE_READ,   /* AQE's reader above an Exchange */
	NODE_BROADCAST,      /* a BroadcastExchange */
	NODE_SHUFFLE_JOIN,   /* sort-merge or shuffled hash */
	NODE_BROADCAST_JOIN, /* hash or nested loop */
	NODE_CROSS_JOIN,
	NODE_PARTIAL_AGGREGATE,
	NODE_AGGREGATE,
	NODE_WINDOW,
	NODE_GENERATE, /* explode and its kin */
	NODE_SORT,
	NODE_UNION,
	NODE_WRITE,
};

/* As in "shuffle-join"; ended by NULL. */
extern const char *const node_kind_names[];

/* Some metrics' names. A node has all that the log lists for it. */
#define METRIC_ROWS "number of output rows"
#define METRIC_RECORDS_WRITTEN "shuffle records written" /* of a shuffle, from Spark 3.0 */
#define METRIC_RECORDS_READ "records read"
#define METRIC_LOCAL_BYTES "local bytes read"
#define METRIC_REMOTE_BYTES "remote bytes read"
#define METRIC_DATA_BYTES "data size" /* before compression */
#define METRIC_PARTITIONS "number of partitions"
#define METRIC_PARTITION_BYTES "partition data size" /* of AQE's reader, from Spark 3.1 */
#define METRIC_SKEWED "number of skewed partitions"
#define METRIC_SPLITS "number of skewed partition splits"
#define METRIC_FILES "number of written files" /* of a write */
#define METRIC_FILE_BYTES "written output"
#define METRIC_SCANNED_BYTES "size of files read" /* of a scan, from Spark 3.0 */

/* What a scan of files says of itself, each as Spark spells it, or "". */
struct file_scan {
	const char *format;   /* "Parquet", "CSV", "JSON" and so on */
	const char *location; /* as in "InMemoryFileIndex(1 paths)[file:/data/trips]" */
	const char *schema;   /* of the columns read from the files: "struct<id:bigint>" */
	const char *partition_filters, *pushed_filters, *data_filters; /* as in "[]" */
};

struct node {
	enum node_kind kind;
	const char *name; /* nodeName */
	const char *text; /* simpleString */
	int parent;       /* an index into the plan; -1 at the root */
	int last;         /* the index of the last node in its subtree, or its own */
	bool cached;      /* it is below a NODE_CACHE */
	bool adaptive;    /* AQE planned it */
	bool provisional; /* and the log has no plan from after AQE was done with it */
	VEC(struct node_metric) metrics;
	const struct file_scan *scan; /* NULL unless it reads files */
};

/* Nodes in preorder, without the wrappers that do no work (codegen, query stages). */
struct plan {
	int64_t query;
	VEC(struct node) nodes;
};

/* The accumulator behind a node's metric, or -1 if it has no such metric. */
int64_t node_accumulator(const struct node *node, const char *metric);

/* The paths that a scan names, spelt as a write's is. Spark lists only the first few of many. */
strings file_scan_paths(struct arena *arena, const struct file_scan *scan);

/* What the successful tasks added to one metric, each partition counted once. */
struct measure {
	int64_t total, max;
	int tasks;    /* how many added to it */
	int stage;    /* the id of the stage of the one that added most, or -1 */
	bool partial; /* the log lacks task events or a plan, so the figures are too low */
};

/* The metric with this name, such as "number of output rows"; zeros if the node has none. */
struct measure plan_measure(const struct app *app, const struct plan *plan, const struct node *node,
                            const char *metric);

#define ANY_ROWS INT64_MAX

/*
 * The most rows that the node can have put out, or ANY_ROWS; many nodes don't count theirs.
 * Sets `limited` if a limit may have cut them short.
 */
int64_t plan_most_rows(const struct app *app, const struct plan *plan, const struct node *node,
                       bool *limited);

/* What one task added to a metric, or one of the values that the driver sent for it. */
struct share {
	int stage; /* -1 for the driver */
	int partition;
	int64_t value;
};

typedef VEC(struct share) shares;

/* The shares that plan_measure adds up, by stage and partition. A task that added 0 has none. */
shares plan_shares(struct arena *arena, const struct app *app, const struct node *node,
                   const char *metric);

/* The ids of all the stages whose tasks added to the metric, perhaps with repeats. */
typedef VEC(int) stage_ids;
stage_ids plan_stages(struct arena *arena, const struct app *app, const struct node *node,
                      const char *metric);

/* The node's parent, and its child at a place counted from 0; NULL if there is none. */
const struct node *plan_parent(const struct plan *plan, const struct node *node);
const struct node *plan_child(const struct plan *plan, const struct node *node, int place);

/* Whether it is a shuffle that the user asked for, by repartition or a hint. */
bool node_is_repartition(const struct node *node);

/* "Inner", "LeftOuter", "LeftSemi" and so on; "" if not stated; NULL unless the node is a join. */
const char *node_join_type(const struct node *node);
extern const char *const join_type_names[]; /* ended by NULL */

/* Whether it is a join marked skew=true. */
bool node_is_skew_join(const struct node *node);

#endif
