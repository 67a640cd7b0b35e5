#include <criterion/criterion.h>

#include "events.h"
#include "spark/skewjoin.h"

static struct app *app;

static void clean(void)
{
	app_free(app);
}

TestSuite(plan, .timeout = 60, .fini = clean);

#define COUNTED NODE("Range", "", METRIC(METRIC_ROWS, 1), "")
#define CACHED NODE("InMemoryTableScan", "", "", COUNTED)
#define ROWS(value) UPDATE(METRIC_ROWS, 1, value)

/* The rows of the last node of the last query. */
static struct measure rows(void)
{
	const struct plan *plan = app->queries.items[app->queries.count - 1].plan;
	return plan_measure(app, plan, &plan->nodes.items[plan->nodes.count - 1], METRIC_ROWS);
}

#define CODEGEN(child) NODE("WholeStageCodegen (1)", "", "", child)
#define DISTINCT(child) NODE("HashAggregate", "functions=[]", "", child)
#define SEMI \
	NODE("SortMergeJoin(skew=true)", "[a#1, Inner#2], [b#3, c#4], LeftSemi, (x)", "", \
	     CODEGEN(CACHED) "," NODE("Scan csv db.Sort", "", "", ""))

Test(plan, wrappers_are_left_out_and_nodes_get_their_kinds)
{
	app = APP(QUERY(0, ADAPTIVE(DISTINCT(NODE("Exchange", "", "", CODEGEN(DISTINCT(SEMI)))))));
	const struct plan *plan = app->queries.items->plan;
	const enum node_kind kinds[] = {NODE_AGGREGATE,    NODE_SHUFFLE, NODE_PARTIAL_AGGREGATE,
	                                NODE_SHUFFLE_JOIN, NODE_CACHE,   NODE_OTHER,
	                                NODE_SCAN};
	cr_assert_eq(plan->nodes.count, COUNT_OF(kinds));
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		cr_expect_eq(plan->nodes.items[i].kind, kinds[i], "node %zu", i);
	const struct node *join = &plan->nodes.items[3];
	cr_expect(join->parent == 2 && join->last == 6 && join->adaptive &&
	          node_is_skew_join(join));
	cr_expect_str_eq(node_join_type(join), "LeftSemi");
	cr_expect(plan_child(plan, join, 1) == join + 3 && !plan_child(plan, join, 2));
	cr_expect(join[2].cached && !join[2].adaptive && !join[1].cached);
}

Test(plan, each_partition_counts_once)
{
	app = APP(QUERY(0, COUNTED), STAGE(1, 0, 3, 0),
	          TASK_OF(1, 0, 0, 0, "TaskKilled", 0, ROWS(9)), TASK(1, 0, ROWS(10)),
	          TASK(1, 2, ROWS(30)), TASK(1, 2, ROWS(30)),
	          STAGE_END(1, 0, 3, ",'Failure Reason':'lost'"), STAGE(1, 1, 2, 0),
	          TASK_OF(1, 1, 0, 1, "Success", 0, ROWS(20)),
	          TASK_OF(1, 1, 1, 2, "Success", 0, ROWS(30)));
	struct measure measure = rows();
	cr_expect(measure.total == 60 && measure.max == 30 && measure.tasks == 3);
	cr_expect(measure.stage == 1 && !measure.partial);
}

Test(plan, an_older_log_cannot_tell_which_partition_ran_twice)
{
	app = APP(VERSION_IS("3.1.1"), QUERY(0, COUNTED), STAGE(1, 0, 2, 0), TASK(1, 0, ROWS(10)),
	          TASK(1, 1, ROWS(20)), STAGE(1, 1, 1, 0),
	          TASK_OF(1, 1, 0, 1, "Success", 0, ROWS(20)));
	cr_expect(rows().partial);
}

Test(plan, a_node_that_ran_in_two_stages_has_the_fuller_one)
{
	app = APP(QUERY(0, COUNTED), TASK(1, 0, ROWS(4)), TASK(2, 0, ROWS(10)),
	          TASK(2, 1, ROWS(20)));
	cr_expect(rows().total == 30 && rows().stage == 2);
}

Test(plan, a_cache_is_filled_in_pieces_that_count_once)
{
	app = APP(QUERY(0, CACHED), TASK(1, 0, ROWS(10)), QUERY(1, CACHED), TASK(2, 1, ROWS(10)),
	          TASK(2, 2, ROWS(30)), QUERY(2, CACHED), TASK(3, 2, ROWS(30)));
	cr_expect(rows().total == 50 && rows().tasks == 3);
}

Test(plan, a_cache_is_partial_if_the_query_that_filled_it_lacks_tasks)
{
	app = APP(QUERY(0, CACHED), STAGE(1, 0, 2, 0), STAGE_END(1, 0, 2, ""), QUERY(1, CACHED));
	cr_expect(rows().partial);
}

#define PLANNED(final, child) \
	NODE("InMemoryTableScan", "", "", \
	     NODE("AdaptiveSparkPlan", "isFinalPlan=" final, "", child))
#define SORTED NODE("Sort", "", METRIC(METRIC_ROWS, 2), COUNTED)
#define EARLY NODE("Union", "", "", PLANNED("false", SORTED) "," NODE("Range", "", "", ""))

Test(plan, a_cache_takes_its_final_plan_from_a_later_query)
{
	app = APP(QUERY(0, EARLY), QUERY(1, PLANNED("true", NODE("Window", "", "", SORTED))));
	const struct plan *plan = app->queries.items->plan;
	cr_assert_eq(plan->nodes.count, 6);
	const struct node *nodes = plan->nodes.items;
	cr_expect(nodes[2].kind == NODE_WINDOW && !nodes[2].provisional && nodes[1].last == 4);
	cr_expect_eq(plan_child(plan, nodes, 1), &nodes[5]);
}

Test(plan, a_node_of_a_plan_that_aqe_replaced_unseen_is_partial)
{
	app = APP(QUERY(0, EARLY));
	const struct plan *plan = app->queries.items->plan;
	cr_expect(plan_measure(app, plan, &plan->nodes.items[2], METRIC_ROWS).partial);
}

Test(plan, holes_in_another_query_do_not_matter)
{
	app = APP(QUERY(0, NODE("Range", "", "", "")), STAGE(1, 0, 2, 0), STAGE_END(1, 0, 2, ""),
	          QUERY(1, CACHED), STAGE(2, 0, 1, 1), TASK(2, 0, ROWS(5)));
	cr_expect(rows().total == 5 && !rows().partial);
}

Test(plan, a_log_set_to_leave_tasks_out_is_partial)
{
	app = APP(ENVIRONMENT("'spark.eventLog.excludedPatterns':'x, SparkListenerTask'"),
	          QUERY(0, COUNTED));
	cr_expect(rows().partial);
}

#define SHUFFLE(origin) \
	NODE("Exchange", "hashpartitioning(k#1, 3), " origin, \
	     METRIC(METRIC_RECORDS_WRITTEN, 1) "," METRIC(METRIC_RECORDS_READ, \
	                                                  2) "," METRIC(METRIC_LOCAL_BYTES, 3), \
	     "")
#define PLAIN_SHUFFLE SHUFFLE("ENSURE_REQUIREMENTS")
#define JOIN(type, left) \
	NODE("SortMergeJoin", "[k#1], [k#2], " type, "", \
	     NODE("Sort", "", "", left) "," NODE("Exchange", "", "", ""))
#define MERGED NODE("AQEShuffleRead", "coalesced", METRIC(METRIC_PARTITION_BYTES, 4), PLAIN_SHUFFLE)
#define MAPPED(index) TASK(1, index, UPDATE(METRIC_RECORDS_WRITTEN, 1, 5))
#define READ(index, bytes) \
	TASK(2, index, UPDATE(METRIC_RECORDS_READ, 2, 1) "," UPDATE(METRIC_LOCAL_BYTES, 3, bytes))
#define SET(key, value) "'spark.sql.adaptive." key "':'" value "',"
#define LOW SET("skewJoin.skewedPartitionThresholdInBytes", "1k")
#define SMALL SET("advisoryPartitionSizeInBytes", "1k")

/* The join reads partitions of 100, 1,000 and 9,000 bytes. */
static enum split_verdict judged(const char *settings, const char *query, const char *second_map)
{
	app_free(app);
	app = APP("{'Event':'SparkListenerEnvironmentUpdate','Spark Properties':{", settings,
	          "'a':''}}\n", query, MAPPED(0), second_map, STAGE(2, 0, 3, 0), READ(0, 100),
	          READ(1, 9000), READ(2, 1000), DRIVER(0, "[4,9100],[4,1000]"));
	const struct node *join = app->queries.items->plan->nodes.items;
	while (join->kind != NODE_SHUFFLE_JOIN)
		join++;
	return skewjoin_explain(app, app->queries.items, join).verdict;
}

Test(plan, an_unsplit_join_gets_the_condition_that_failed)
{
	const char *inner = QUERY(0, ADAPTIVE(JOIN("Inner", PLAIN_SHUFFLE))), *two = MAPPED(1);
	cr_expect_eq(judged(SET("enabled", "False"), QUERY(0, JOIN("Inner", PLAIN_SHUFFLE)), two),
	             SPLIT_AQE_OFF);
	cr_expect_eq(judged(SET("skewJoin.enabled", "false"), inner, two), SPLIT_SWITCHED_OFF);
	cr_expect_eq(
		judged("", QUERY(0, ADAPTIVE(JOIN("Inner", SHUFFLE("REPARTITION_BY_COL")))), two),
		SPLIT_REPARTITIONED);
	cr_expect_eq(
		judged("", QUERY(0, ADAPTIVE(JOIN("Inner", NODE("Window", "", "", PLAIN_SHUFFLE)))),
	               two),
		SPLIT_INDIRECT);
	cr_expect_eq(judged("", QUERY(0, ADAPTIVE(JOIN("RightOuter", PLAIN_SHUFFLE))), two),
	             SPLIT_WRONG_SIDE);
	cr_expect_eq(judged(LOW SMALL, inner, ""), SPLIT_ONE_MAP_TASK);
	cr_expect_eq(judged("", inner, two), SPLIT_UNDER_THRESHOLD);
	cr_expect_eq(judged(LOW SET("skewJoin.skewedPartitionFactor", "9"), inner, two),
	             SPLIT_UNDER_FACTOR);
	cr_expect_eq(judged(LOW, inner, two), SPLIT_UNDER_TARGET);
	cr_expect_eq(
		judged(LOW SMALL,
	               QUERY(0, ADAPTIVE(NODE("Window", "", "", JOIN("Inner", PLAIN_SHUFFLE)))),
	               two),
		SPLIT_EXTRA_SHUFFLE);
}

Test(plan, merged_partitions_bound_the_largest_but_hide_the_median)
{
	const char *merged = QUERY(0, ADAPTIVE(JOIN("Inner", MERGED)));
	cr_expect_eq(judged("", merged, MAPPED(1)), SPLIT_UNDER_THRESHOLD);
	cr_expect_eq(judged(LOW SMALL, merged, MAPPED(1)), SPLIT_UNKNOWN);
}
