/* The table `run`: the links of the chain that is being graded. */
#include "evidence/tables.h"

struct link_row {
	const struct chain *chain;
	const struct chain_link *link;
};

static const struct link_row *link_of(const struct cell *cell)
{
	return cell->row->item;
}

const struct chain *graded_chain(struct rows *rows)
{
	const struct scope *scope = rows->scope;
	if (scope->run.chain || !scope->run.query || !scope->evidence)
		return scope->run.chain ? scope->run.chain : ARENA_NEW(&rows->arena, struct chain);
	struct execution end = {scope->run.app, scope->run.query};
	return chain_trace(scope->evidence->tracer, &rows->arena,
	                   &(struct chain_request){scope->step, {&end, 1}});
}

static void fill_run(struct rows *rows)
{
	const struct chain *chain = graded_chain(rows);
	EACH (link, chain->links) {
		struct link_row *item = ARENA_NEW(&rows->arena, struct link_row);
		*item = (struct link_row){chain, link};
		struct execution execution = link->execution;
		ADD_ROW(rows, .app = execution.app, .query = execution.query, .item = item,
		        .job = execution.job ? execution.job
		                             : query_last_job(execution.app, execution.query));
	}
}

static struct value link_id(const struct cell *cell)
{
	return count_value(link_of(cell)->link - link_of(cell)->chain->links.items);
}

static const char *const handoff_names[] = {
	[HANDOFF_OUTPUT] = "output",
	[HANDOFF_CACHE] = "cache",
	[HANDOFF_CHECKPOINT] = "checkpoint",
	[HANDOFF_FILES] = "files",
	[HANDOFF_RDD] = "rdd",
	[HANDOFF_DRIVER] = "driver",
	NULL,
};

static struct value via(const struct cell *cell)
{
	return text_value(handoff_names[link_of(cell)->link->handoff]);
}

static struct value consumer(const struct cell *cell)
{
	return count_value(link_of(cell)->link->consumer);
}

static struct value top(const struct cell *cell)
{
	return count_value(link_of(cell)->link->top);
}

static struct value works(const struct cell *cell)
{
	return count_value(link_of(cell)->link->works);
}

static const struct builtin_column link_columns[] = {
	{"link", COLUMN_NUMBER, link_id},
	MEMBER("app", app, key),
	MEMBER("query", query, id),
	MEMBER("job", job, id),
	{"via", COLUMN_TEXT, via, handoff_names},
	{"consumer", COLUMN_NUMBER, consumer},
	{"top", COLUMN_NUMBER, top},
	{"works", COLUMN_FLAG, works},
	{0},
};

const struct builtin_table run_table = {"run", fill_run, {link_columns}};
