/*
 * A run is a chain: the write of an output, and each earlier query or job whose rows the logs show
 * flowing into it. Their operators make one tree. Below a scan hangs whatever made the rows that
 * it read.
 */
#ifndef EVIDENCE_CHAIN_H
#define EVIDENCE_CHAIN_H

#include "evidence/writes.h"
#include "spark/lineage.h"

/* How a link of the chain hands its rows on. */
enum handoff {
	HANDOFF_OUTPUT,
	HANDOFF_CACHE,
	HANDOFF_CHECKPOINT,
	HANDOFF_FILES,
	HANDOFF_RDD,
	HANDOFF_DRIVER,
};

/* A query or job of the chain. */
struct chain_link {
	struct execution execution;
	const struct settings *settings;
	enum handoff handoff;
	int consumer; /* the index of the link that takes its rows, or -1 */
	int top;      /* the index of its topmost node */
	bool works;   /* it did the chain's main work, as work.h defines that */
};

/* Where a leaf of the tree got its rows. */
enum input {
	INPUT_NONE,   /* it is no leaf, or it makes its own, as a range does */
	INPUT_DATA,   /* the lab's data, or what may be that */
	INPUT_OUTPUT, /* another step's output, whose method is that step's alone */
	INPUT_FILE,   /* a file that is no data, and that no logged write made */
	INPUT_DRIVER, /* values that the program held */
};

/* A node of a plan; or an RDD; or neither, where it only stands for a union or a saved file. */
struct chain_node {
	enum node_kind kind;
	int parent, last; /* as in a plan */
	int link;         /* the index of the one that ran it, or -1 */
	const struct app *app;
	const struct query *query; /* whose plan has `planned` */
	const struct node *planned;
	const struct lineage_rdd *rdd;
	const struct lineage *lineage; /* that `rdd` is in */
	enum input input;
	const struct source *source;    /* the data that it reads, if the log says which */
	const struct target *output;    /* for INPUT_OUTPUT */
	const struct step *credited_to; /* whose method it was, so its kind is NODE_OTHER */
};

struct chain {
	VEC(struct chain_link) links;
	VEC(struct chain_node) nodes; /* in preorder */
	bool too_large;               /* it is cut short at LIMIT_JUDGED_NODES */
};

/* What the tracing of one submission's chains shares. */
struct tracer {
	struct arena *arena;
	const struct rubric *rubric;
	logged_writes writes;
	VEC(struct lineage *) lineages; /* made as they are needed */
};

/* A collect that is taken to have given its rows to one leaf of a chain. */
struct feed {
	struct execution collect;
	int leaf; /* its index in the chain as it is without feeds */
};

/* What to trace. */
struct chain_request {
	const struct step *step;
	executions ends; /* those that wrote the output; none if the driver did */
	VEC(struct feed) feeds;
};

struct chain *chain_trace(struct tracer *tracer, struct arena *arena,
                          const struct chain_request *request);

/* Takes from the chain the credit for what it shares with `other`, a chain of that step. */
void chain_disown(struct chain *chain, const struct chain *other, const struct step *step);

/* The first link that did the chain's main work. */
const struct chain_link *chain_worker(const struct chain *chain);

static inline bool chain_is_leaf(const struct chain *chain, const struct chain_node *node)
{
	return chain->nodes.items + node->last == node;
}

/* The most rows that it can have put out, or ANY_ROWS. */
static inline int64_t chain_most_rows(const struct chain_node *node)
{
	return node->planned
	               ? plan_most_rows(node->app, node->query->plan, node->planned, &(bool){0})
	               : ANY_ROWS;
}

/* Whether it is a shuffle of a plan that the log lacks, so that its stages' figures stand in. */
static inline bool chain_has_task_figures(const struct chain_node *node)
{
	return node->rdd && node->kind == NODE_SHUFFLE && rdd_is_sql(node->rdd->rdd);
}

#endif
