/* Parses a plan, and tells from its nodes' names and descriptions what they are. */
#include "base/limits.h"
#include "spark/reader.h"

const char *const node_kind_names[] = {
	[NODE_OTHER] = "other",
	[NODE_SCAN] = "scan",
	[NODE_CACHE] = "cache",
	[NODE_SHUFFLE] = "shuffle",
	[NODE_SHUFFLE_READ] = "shuffle-read",
	[NODE_BROADCAST] = "broadcast",
	[NODE_SHUFFLE_JOIN] = "shuffle-join",
	[NODE_BROADCAST_JOIN] = "broadcast-join",
	[NODE_CROSS_JOIN] = "cross-join",
	[NODE_PARTIAL_AGGREGATE] = "partial-aggregate",
	[NODE_AGGREGATE] = "aggregate",
	[NODE_WINDOW] = "window",
	[NODE_GENERATE] = "generate",
	[NODE_SORT] = "sort",
	[NODE_UNION] = "union",
	[NODE_WRITE] = "write",
	NULL,
};

/* What parsing one plan needs. */
struct parser {
	struct reader *reader;
	struct arena *arena; /* for what is kept */
	struct arena scratch;
	struct scan scan;
	struct plan all; /* wrappers too */
	VEC(struct node_metric) metrics;
};

static const char *metric_name(struct reader *reader, struct span name)
{
	/* Spark 2.4 has other names. */
	static const char suffix[] = " total (min, med, max)";
	if (span_ends(name, suffix))
		name.size -= strlen(suffix);
	return span_is(name, "bytes of written output") ? METRIC_FILE_BYTES
	                                                : texts_keep(reader, name);
}

static void take_metrics(struct parser *parser, struct node *node)
{
	struct scan *scan = &parser->scan;
	parser->metrics.count = 0;
	for (scan_array(scan); scan_item(scan);) {
		struct node_metric metric = {0};
		struct span key;
		for (scan_object(scan); scan_member(scan, &key);)
			if (span_is(key, "name"))
				metric.name = metric_name(parser->reader, scan_raw_string(scan));
			else if (span_is(key, "accumulatorId"))
				metric.accumulator = scan_integer(scan);
			else
				scan_skip(scan);
		if (metric.name)
			*VEC_PUSH(&parser->scratch, &parser->metrics) = metric;
	}
	node->metrics.items =
		arena_array(parser->arena, parser->metrics.count, sizeof(struct node_metric));
	node->metrics.count = 0;
	EACH (metric, parser->metrics)
		node->metrics.items[node->metrics.count++] = *metric;
}

static const struct file_scan *take_metadata(struct parser *parser)
{
	struct reader *reader = parser->reader;
	struct span metadata = scan_skip(&parser->scan);
	const char *location = texts_field(reader, metadata, "Location");
	if (!*location)
		return NULL;
	struct file_scan *scan = ARENA_NEW(parser->arena, struct file_scan);
	*scan = (struct file_scan){
		.format = texts_field(reader, metadata, "Format"),
		.location = location,
		.schema = texts_field(reader, metadata, "ReadSchema"),
		.partition_filters = texts_field(reader, metadata, "PartitionFilters"),
		.pushed_filters = texts_field(reader, metadata, "PushedFilters"),
		.data_filters = texts_field(reader, metadata, "DataFilters"),
	};
	return scan;
}

/* From "... Format: csv, Location: ..." takes what follows the label, up to the next one; or "". */
static const char *labelled(struct arena *arena, const char *text, const char *label)
{
	static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
	const char *start = strstr(text, label);
	if (!start)
		return "";
	start += strlen(label);
	const char *end = strchrnul(start, ' ');
	while (*end && !starts_with(end + 1 + strspn(end + 1, letters), ": "))
		end = strchrnul(end + 1, ' ');
	return arena_span(arena, span_between(start, end - (end > start && end[-1] == ',')));
}

/* A scan of files through DataSource V2 has its metadata only in its description. */
static const struct file_scan *described_scan(struct arena *arena, const struct node *node)
{
	const char *location = labelled(arena, node->text, " Location: ");
	if (!*location)
		return NULL;
	/* A long value is cut short there, but from Spark 3.4 the name ends with the paths. */
	const char *path = strstr(node->name, " file:");
	if (ends_with(location, "...") && path) {
		strings paths = {0};
		for (const char *end; path; path = end) {
			end = strstr(++path, ",file:");
			*VEC_PUSH(arena, &paths) =
				end ? arena_span(arena, span_between(path, end)) : path;
		}
		location = arena_printf(arena, "%.*s[%s]", (int)strcspn(location, "["), location,
		                        arena_join(arena, &paths, ", "));
	}
	struct file_scan *scan = ARENA_NEW(arena, struct file_scan);
	*scan = (struct file_scan){
		.format = labelled(arena, node->text, " Format: "),
		.location = location,
		.schema = labelled(arena, node->text, " ReadSchema: "),
		.partition_filters = labelled(arena, node->text, " PartitionFilters: "),
		.pushed_filters = labelled(arena, node->text, " PushedFilters: "),
		.data_filters = labelled(arena, node->text, " DataFilters: "),
	};
	return scan;
}

/* Appends a node and its subtree to `all`. */
static void take_node(struct parser *parser, int parent, int depth)
{
	struct scan *scan = &parser->scan;
	if (depth > LIMIT_PLAN_DEPTH || parser->all.nodes.count >= LIMIT_PLAN_NODES) {
		scan_fail(scan);
		return;
	}
	int index = (int)parser->all.nodes.count;
	(void)VEC_PUSH(&parser->scratch, &parser->all.nodes);
	struct node node = {.name = "", .text = "", .parent = parent};
	struct span key;
	for (scan_object(scan); scan_member(scan, &key);)
		if (span_is(key, "nodeName"))
			node.name = scan_string(scan, parser->arena);
		else if (span_is(key, "simpleString"))
			node.text = scan_string(scan, parser->arena);
		else if (span_is(key, "metrics"))
			take_metrics(parser, &node);
		else if (span_is(key, "metadata"))
			node.scan = take_metadata(parser);
		else if (span_is(key, "children"))
			for (scan_array(scan); scan_item(scan);)
				take_node(parser, index, depth + 1);
		else
			scan_skip(scan);
	if (!scan->failed && starts_with(node.name, "BatchScan"))
		node.scan = described_scan(parser->arena, &node);
	parser->all.nodes.items[index] = node;
}

/* Names are matched by part, since vendors add to them: PhotonShuffledHashJoin, GpuSort. */
static enum node_kind kind_of(const char *name)
{
	static const struct {
		const char *part;
		enum node_kind kind;
	} kinds[] = {
		{"InMemoryTableScan", NODE_CACHE},
		{"Scan In-memory table", NODE_CACHE},
		{"Scan", NODE_SCAN}, /* early, as a table's name may follow */
		{"InsertIntoHadoopFsRelationCommand", NODE_WRITE},
		{"SortMergeJoin", NODE_SHUFFLE_JOIN},
		{"ShuffledHashJoin", NODE_SHUFFLE_JOIN},
		{"BroadcastHashJoin", NODE_BROADCAST_JOIN},
		{"BroadcastNestedLoopJoin", NODE_BROADCAST_JOIN},
		{"CartesianProduct", NODE_CROSS_JOIN},
		{"BroadcastExchange", NODE_BROADCAST},
		{"Exchange", NODE_SHUFFLE},
		{"ShuffleRead", NODE_SHUFFLE_READ},
		{"Aggregate", NODE_AGGREGATE},
		{"WindowGroupLimit", NODE_OTHER},
		{"Window", NODE_WINDOW},
		{"Generate", NODE_GENERATE},
		{"Sort", NODE_SORT},
		{"Union", NODE_UNION},
	};
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (strstr(name, kinds[i].part))
			return kinds[i].kind;
	return NODE_OTHER;
}

static bool is_wrapper(const char *name)
{
	return starts_with(name, "WholeStageCodegen") || strcmp(name, "InputAdapter") == 0 ||
	       (ends_with(name, "QueryStage") && !strchr(name, ' ')) ||
	       strcmp(name, "AdaptiveSparkPlan") == 0 || strcmp(name, "ReusedExchange") == 0 ||
	       strcmp(name, "WriteFiles") == 0;
}

/* One without functions, as for distinct, is partial when it feeds another's final step. */
static bool is_partial(const struct plan *plan, const struct node *node)
{
	const char *functions = strstr(node->text, "functions=[");
	if (!functions)
		return false;
	if (!starts_with(functions, "functions=[]"))
		return starts_with(functions, "functions=[partial_") ||
		       strstr(functions, ", partial_");
	do
		node = plan_parent(plan, node);
	while (node && (node->kind == NODE_SHUFFLE || node->kind == NODE_SHUFFLE_READ ||
	                node->kind == NODE_SORT));
	return node && node->kind == NODE_AGGREGATE;
}

/* Hands down what a node's place in the whole tree says about it. */
static void inherit(struct node *node, const struct node *parent)
{
	if (parent) {
		bool cache = parent->kind == NODE_CACHE; /* a cached plan is planned on its own */
		node->cached = parent->cached || cache;
		node->adaptive = parent->adaptive && !cache;
		node->provisional = parent->provisional && !cache;
	}
	if (strcmp(node->name, "AdaptiveSparkPlan") == 0) {
		node->adaptive = true;
		node->provisional = !strstr(node->text, "isFinalPlan=true");
	}
}

/* Copies the nodes that do work. In `all`, `last` serves as the place where children attach. */
static void drop_wrappers(struct arena *arena, struct plan *all, struct plan *plan)
{
	size_t workers = 0;
	EACH (node, all->nodes)
		workers += !is_wrapper(node->name);
	plan->nodes.items = arena_array(arena, workers, sizeof(struct node));
	EACH (node, all->nodes) {
		const struct node *parent = plan_parent(all, node);
		inherit(node, parent);
		node->last = parent ? parent->last : -1;
		if (is_wrapper(node->name))
			continue;
		node->kind = kind_of(node->name);
		node->parent = node->last;
		node->last = (int)plan->nodes.count;
		if (node->kind == NODE_AGGREGATE && is_partial(plan, node))
			node->kind = NODE_PARTIAL_AGGREGATE;
		plan->nodes.items[plan->nodes.count++] = *node;
	}
	for (size_t i = plan->nodes.count; i-- > 0;) {
		const struct node *node = &plan->nodes.items[i];
		if (node->parent >= 0 && plan->nodes.items[node->parent].last < node->last)
			plan->nodes.items[node->parent].last = node->last;
	}
}

bool plan_parse(struct reader *reader, struct arena *arena, struct span text, struct plan *plan)
{
	struct parser parser = {.reader = reader, .arena = arena, .scan = scan_start(text)};
	take_node(&parser, -1, 0);
	if (!parser.scan.failed)
		drop_wrappers(arena, &parser.all, plan);
	arena_free(&parser.scratch);
	return !parser.scan.failed;
}

strings file_scan_paths(struct arena *arena, const struct file_scan *scan)
{
	strings paths = {0};
	const char *item = strchr(scan->location, '[');
	if (!item)
		return paths;
	const char *end = item + strlen(item) - ends_with(item, "]");
	for (item++; item < end;) {
		const char *comma = strstr(item, ", ");
		struct span uri = span_between(item, comma ? comma : end);
		if (!span_is(uri, "..."))
			*VEC_PUSH(arena, &paths) = uri_path(arena, uri);
		item = comma ? comma + 2 : end;
	}
	return paths;
}

const struct node *plan_parent(const struct plan *plan, const struct node *node)
{
	return node->parent < 0 ? NULL : &plan->nodes.items[node->parent];
}

const struct node *plan_child(const struct plan *plan, const struct node *node, int place)
{
	int child = (int)(node - plan->nodes.items) + 1;
	for (; child <= node->last && place > 0; place--)
		child = plan->nodes.items[child].last + 1;
	return child <= node->last ? &plan->nodes.items[child] : NULL;
}

const char *const join_type_names[] = {"Inner",         "LeftOuter", "RightOuter", "FullOuter",
                                       "LeftSemi",      "LeftAnti",  "LeftSingle", "Cross",
                                       "ExistenceJoin", NULL};

const char *node_join_type(const struct node *node)
{
	if (node->kind == NODE_CROSS_JOIN)
		return "Cross";
	if (node->kind != NODE_SHUFFLE_JOIN && node->kind != NODE_BROADCAST_JOIN)
		return NULL;
	/* It is an item of its own; a column of the same name would have # and its id after it. */
	for (const char *item = node->text; (item = strstr(item, ", "));) {
		item += 2;
		for (const char *const *type = join_type_names; *type; type++)
			if (starts_with(item, *type) && strchr(",(", item[strlen(*type)]))
				return *type;
	}
	return "";
}

bool node_is_skew_join(const struct node *node)
{
	return node_join_type(node) && strstr(node->name, "skew=true");
}

bool node_is_repartition(const struct node *node)
{
	/* Spark 3.0 says instead whether the number of partitions may be changed. */
	return node->kind == NODE_SHUFFLE &&
	       (strstr(node->text, ", REPARTITION") || strstr(node->text, ", REBALANCE") ||
	        strstr(node->text, "), false, ["));
}
