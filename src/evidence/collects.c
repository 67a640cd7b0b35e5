#include "evidence/collects.h"

#include <stdlib.h>

#include "base/limits.h"
#include "rubric/query.h"

/* Sets of collects are drawn from this many of the likeliest. */
enum { COMBINED = 12 };

struct collect {
	struct execution execution;
	int64_t rows;
	bool limited; /* as by `first` or `take` */
	bool joins;   /* its chain has a join */
	bool exact;   /* it gave as many rows as are needed */
};

typedef VEC(struct collect) collects;

static bool is_one_of(struct span word, const char *words)
{
	for (struct span rest = span_of(words); rest.size;)
		if (span_equal(span_cut(&rest, ' '), word))
			return true;
	return false;
}

/* Its action is the method that called it. Any but these may hand rows to the program. */
static bool query_collects(const struct query *query)
{
	static const char others[] = "count isEmpty show showString htmlString getRowsToPython "
				     "checkpoint localCheckpoint rdd materializedRdd sql";
	const char *dot = strrchr(query->caller, '.');
	return query->state == QUERY_SUCCEEDED && !query->write &&
	       !strstr(query->caller, "Reader.") && !strstr(query->caller, "Writer.") &&
	       !is_one_of(span_of(dot ? dot + 1 : ""), others);
}

/* Spark runs jobs of its own too, as to infer a schema, so only these are taken. */
static bool job_collects(const struct job *job)
{
	static const char actions[] =
		"collect collectAsMap take takeOrdered takeSample top first runJob toLocalIterator "
		"countByKey countByValue lookup reduceByKeyLocally reduce treeReduce fold "
		"aggregate treeAggregate min max sum foreach foreachPartition";
	struct span site = span_of(job->call_site);
	return job->state == QUERY_SUCCEEDED && job->query == NO_QUERY && !job->write &&
	       is_one_of(span_cut(&site, ' '), actions);
}

/* Whether it reads one of these tables of the data, or any if none is given; or an output. */
static bool reads_data(const struct chain *chain, const strings *tables)
{
	EACH (node, chain->nodes)
		if (node->input == INPUT_OUTPUT ||
		    (node->input == INPUT_DATA &&
		     (!node->source || !tables->count ||
		      strings_have_caseless(tables, node->source->name))))
			return true;
	return chain->too_large;
}

const struct target *chain_copies(const struct chain *chain, const struct target *target)
{
	const struct target *original = NULL;
	EACH (node, chain->nodes) {
		if (node->input == INPUT_DATA)
			return NULL;
		if (node->input != INPUT_OUTPUT)
			continue;
		original = node->output;
		if (!target->table || target->arranged || original->table != target->table ||
		    original->format != target->format)
			return NULL;
		const struct write *write =
			chain->nodes.items->query ? chain->nodes.items->query->write : NULL;
		if (write && *write->partition_columns)
			return NULL;
	}
	return original;
}

static int by_likelihood(const void *left, const void *right)
{
	const struct collect *a = left, *b = right;
	int order = ORDER(b->exact, a->exact);
	order = order ? order : ORDER(execution_start(b->execution), execution_start(a->execution));
	order = order ? order : ORDER(!a->execution.query, !b->execution.query);
	if (order)
		return order;
	return a->execution.query ? ORDER(b->execution.query->id, a->execution.query->id)
	                          : ORDER(b->execution.job->id, a->execution.job->id);
}

static bool has_join(const struct chain *chain)
{
	EACH (node, chain->nodes)
		if (node->planned && node_join_type(node->planned))
			return true;
	return false;
}

/* Whether it summed, ranked or searched what it read, and did not just take the first rows. */
static bool selects_rows(const struct chain *chain)
{
	bool filters = false;
	EACH (node, chain->nodes) {
		const struct node *planned = node->planned;
		if (!planned || node->kind == NODE_AGGREGATE || node->kind == NODE_WINDOW ||
		    node->input == INPUT_OUTPUT || starts_with(planned->name, "TakeOrdered") ||
		    strstr(planned->text, "rangepartitioning("))
			return true;
		filters |= strcmp(planned->name, "Filter") == 0;
	}
	return filters && !has_join(chain); /* a join brings filters of its own */
}

/*
 * Whether the column is a key of the data that the chain never read, as when it counts pages and
 * the output lists users. Only JSON tells: a program may give a CSV's columns names of its own.
 */
static bool skips_key(const struct chain *chain, const char *column)
{
	EACH (node, chain->nodes) {
		const struct file_scan *scan = node->planned ? node->planned->scan : NULL;
		if (node->input != INPUT_NONE &&
		    !(scan && node->source && strcmp(scan->format, "JSON") == 0 &&
		      strings_have_caseless(&node->source->rollup.by, column) &&
		      !strstr(node->planned->text, " more field") &&
		      !strcasestr(node->planned->text, column)))
			return false;
	}
	return !chain->too_large && strcmp(column, FILE_COLUMN) != 0;
}

/* Traces it, to set `joins` and to tell whether it can be a source at all. */
static bool examine(struct tracer *tracer, const struct collect_search *search,
                    const strings *tables, struct collect *collect)
{
	struct arena scratch = {0};
	struct chain_request request = {search->request.step, {&collect->execution, 1}};
	const struct chain *chain = chain_trace(tracer, &scratch, &request);
	collect->joins = has_join(chain);
	const char *key = rubric_output_key(tracer->rubric, search->target);
	bool possible = reads_data(chain, tables) && !(key && skips_key(chain, key)) &&
	                !chain_copies(chain, search->target) &&
	                (!collect->limited || selects_rows(chain));
	arena_free(&scratch);
	return possible;
}

static collects list_collects(struct tracer *tracer, const struct collect_search *search,
                              const strings *tables, int64_t needed)
{
	const struct app *app = search->app;
	collects all = {0};
	EACH (query, app->queries) {
		if (!query_collects(query) || !query->plan->nodes.count)
			continue;
		struct collect *collect = VEC_PUSH(tracer->arena, &all);
		collect->execution = (struct execution){app, query};
		collect->rows = plan_most_rows(app, query->plan, query->plan->nodes.items,
		                               &collect->limited);
		/* The count of a file's lines may be without its first, taken for a header. */
		collect->exact = collect->rows == needed || collect->rows - 1 == needed;
	}
	EACH (job, app->jobs)
		if (job_collects(job))
			*VEC_PUSH(tracer->arena, &all) =
				(struct collect){{app, .job = job}, ANY_ROWS};
	VEC_SORT(&all, by_likelihood);
	size_t kept = 0, tried = 0;
	EACH (collect, all) {
		int64_t began = execution_start(collect->execution);
		if (began >= search->since && began <= search->until && tried++ < LIMIT_COLLECTS &&
		    examine(tracer, search, tables, collect))
			all.items[kept++] = *collect;
	}
	all.count = kept;
	return all;
}

/* A leaf whose rows came from the driver, or from a file that the driver may have written. */
struct open_leaf {
	int index;
	int64_t rows;
};

/* The making of the chains in which collects feed those leaves. */
struct feeding {
	struct tracer *tracer;
	const struct collect_search *search;
	VEC(struct open_leaf) leaves;
	int64_t needed; /* how many rows the collects must give */
	bool optional;  /* the chain reads the data itself, so a leaf may well hold a typed list */
	chains found;
};

/* A free leaf that took just these rows; if there is none, the largest, or -1 if `optional`. */
static int leaf_for(const struct feeding *feeding, const struct chain_request *request,
                    int64_t rows)
{
	const struct open_leaf *largest = NULL;
	EACH (leaf, feeding->leaves) {
		bool taken = false;
		EACH (feed, request->feeds)
			taken |= feed->leaf == leaf->index;
		if (leaf->rows == rows && !taken)
			return leaf->index;
		if (!largest || leaf->rows > largest->rows)
			largest = leaf;
	}
	return feeding->optional || !largest ? -1 : largest->index;
}

/*
 * Whether these may together have given the rows. One that has enough by itself may still be one
 * of two parts whose totals were added, unless a limit shows the other to be a look at a table.
 */
static bool may_be_parts(const struct feeding *feeding, collects parts)
{
	int64_t rows = 0, joined = 0;
	EACH (part, parts) {
		rows = count_sum(rows, part->rows);
		joined = count_sum(joined, part->joins ? part->rows : 0);
		EACH (other, parts)
			if (other != part && part->rows >= feeding->needed &&
			    (other->limited || parts.count > 2))
				return false;
	}
	/* A join that gave under half the rows was only counted, beside some other query. */
	bool only_counted = joined > 0 && joined < feeding->needed - joined;
	return feeding->optional || (rows >= feeding->needed && !only_counted);
}

/* Adds the chain that these collects feed, if they can. */
static void try_feeds(struct feeding *feeding, collects parts)
{
	if (!may_be_parts(feeding, parts))
		return;
	struct arena *arena = feeding->tracer->arena;
	struct chain_request request = feeding->search->request;
	EACH (part, parts) {
		struct feed feed = {part->execution, leaf_for(feeding, &request, part->rows)};
		if (feed.leaf < 0)
			return;
		*VEC_PUSH(arena, &request.feeds) = feed;
	}
	*VEC_PUSH(arena, &feeding->found) = chain_trace(feeding->tracer, arena, &request);
}

/* Tries each collect, then smaller sets before larger, and at last all that are too small alone. */
static void try_sets(struct feeding *feeding, collects all)
{
	collects small = {0};
	EACH (collect, all) {
		try_feeds(feeding, (collects){collect, 1});
		if (collect->rows < feeding->needed)
			*VEC_PUSH(feeding->tracer->arena, &small) = *collect;
	}
	int count = all.count < COMBINED ? (int)all.count : COMBINED;
	for (int size = 2; size <= count; size++) {
		for (unsigned set = 0; set < 1U << count; set++) {
			if (__builtin_popcount(set) != size ||
			    feeding->found.count >= LIMIT_COLLECTS)
				continue;
			struct collect members[COMBINED];
			collects parts = {members};
			for (int i = 0; i < count; i++)
				if (set >> i & 1)
					members[parts.count++] = all.items[i];
			try_feeds(feeding, parts);
		}
	}
	if (all.count > COMBINED && small.count > 1)
		try_feeds(feeding, small);
}

/*
 * Rows of unknown origin that are then worked on may be the data itself: a copy under another
 * name, or what pandas loaded. A typed-in answer has about as many rows as the output.
 */
static bool may_work_on_data(const struct chain *chain, int64_t output_rows)
{
	bool from_file = false, many_from_driver = false, aggregates = false, works = false;
	EACH (node, chain->nodes) {
		int64_t rows = node->input == INPUT_DRIVER ? chain_most_rows(node) : 0;
		from_file |= node->input == INPUT_FILE;
		many_from_driver |= rows != ANY_ROWS && rows / 2 > output_rows;
		aggregates |= node->kind == NODE_AGGREGATE;
		works |= node->kind == NODE_WINDOW || node->rdd ||
		         (node->planned && (node_join_type(node->planned) ||
		                            strcmp(node->planned->name, "Filter") == 0));
	}
	return aggregates ? from_file || many_from_driver : from_file && works;
}

chains collects_trace(struct tracer *tracer, const struct collect_search *search)
{
	struct arena *arena = tracer->arena;
	struct chain *bare = chain_trace(tracer, arena, &search->request);
	struct feeding feeding = {tracer, search, .optional = reads_data(bare, &(strings){0})};
	EACH (node, bare->nodes) {
		if (node->input != INPUT_DRIVER && node->input != INPUT_FILE)
			continue;
		struct open_leaf leaf = {(int)(node - bare->nodes.items), chain_most_rows(node)};
		*VEC_PUSH(arena, &feeding.leaves) = leaf;
		feeding.needed = count_sum(feeding.needed, leaf.rows);
	}
	feeding.needed = search->rows < feeding.needed ? search->rows : feeding.needed;
	if (feeding.optional)
		*VEC_PUSH(arena, &feeding.found) = bare;
	if (feeding.optional && !feeding.leaves.count)
		return feeding.found;

	strings tables = rubric_data_behind(arena, tracer->rubric, search->target);
	try_sets(&feeding, list_collects(tracer, search, &tables, feeding.needed));
	/* Spark's own write needs no source if the table isn't made from data, or has no rows. */
	if (!feeding.optional && search->request.ends.count &&
	    (tracer->rubric->any_source || !tables.count || search->rows == 0 ||
	     may_work_on_data(bare, search->rows)))
		*VEC_PUSH(arena, &feeding.found) = bare;
	return feeding.found;
}
