/*
 * Reads a write node's description, whose items are neither quoted nor escaped:
 *
 *	NAME file:/out/hot, false, [day#3], CSV, [header=true, path=out/hot], Overwrite, [a, b]
 */
#include "base/text.h"
#include "spark/reader.h"

const char *uri_path(struct arena *arena, struct span uri)
{
	struct span path = uri, scheme = span_cut(&path, ':');
	if (scheme.size == uri.size || memchr(scheme.data, '/', scheme.size))
		path = uri;
	else if (span_starts(path, "//"))
		for (path = span_after(path, 2); path.size && *path.data != '/';)
			path = span_after(path, 1);
	while (path.size > 1 && span_ends(path, "/"))
		path.size--;
	return text_compose(arena, path);
}

/* The comma that ends the path: before the flag, or before an INSERT's static partitions. */
static const char *path_end(const char *path)
{
	const char *flag = strstr(path, ", false, ");
	if (!flag && !(flag = strstr(path, ", true, ")))
		return NULL;
	const char *partitions = strstr(path, flag[-1] == ')' ? ", Map(" : ", [");
	return strchr("])", flag[-1]) && partitions && partitions < flag ? partitions : flag;
}

/* From "day#3, hour#4L" makes "day, hour". */
static const char *without_ids(struct arena *arena, struct span attributes)
{
	char *names = arena_span(arena, attributes), *out = names;
	for (const char *in = names; *in;)
		if (in[0] == '#' && in[1] >= '0' && in[1] <= '9')
			in += 1 + strspn(in + 1, "0123456789L");
		else
			*out++ = *in++;
	*out = '\0';
	return names;
}

/* Finds the mode, and returns the bracket before it, which closes the options; or NULL. */
static const char *take_mode(struct write *write, const char *items)
{
	static const char *const modes[] = {"Overwrite", "Append", "Ignore", "ErrorIfExists"};
	for (const char *at = items; (at = strpbrk(at, "])")); at++) {
		for (size_t i = 0; i < COUNT_OF(modes) && starts_with(at + 1, ", "); i++) {
			if (starts_with(at + 3, modes[i]) &&
			    strchr(",", at[3 + strlen(modes[i])])) {
				write->mode = modes[i];
				return at;
			}
		}
	}
	return NULL;
}

/* Takes all that follows the path. */
static void take_items(struct arena *arena, struct write *write, const char *items)
{
	const char *flag = strstr(items, ", false, ");
	const char *format = strchr((flag ? flag : strstr(items, ", true, ")) + 1, ',') + 2;
	const char *closing = *format == '[' ? strstr(format, "], ") : NULL;
	if (closing) {
		write->partition_columns = without_ids(arena, span_between(format + 1, closing));
		format = closing + 3;
	}
	write->format = arena_span(arena, (struct span){format, strcspn(format, ",")});
	if (!(closing = take_mode(write, format)))
		return;
	const char *opening = strpbrk(format, "[(");
	if (opening && opening < closing)
		write->options = arena_span(arena, span_between(opening + 1, closing));
	opening = ends_with(closing, "]") ? strstr(closing, ", [") : NULL;
	if (opening)
		write->columns =
			without_ids(arena, span_between(opening + 3, strrchr(opening, ']')));
}

static bool take_count(const struct app *app, const struct node *node, const char *metric,
                       int64_t *count)
{
	const struct update *update = accumulators_latest(app, node_accumulator(node, metric));
	*count = update ? update->value : 0;
	return update;
}

struct write *write_new(struct app *app, enum write_kind kind)
{
	struct write *write = ARENA_NEW(&app->arena, struct write);
	*write = (struct write){kind, "", "", "", "", "", ""};
	return write;
}

struct write *write_of_plan(struct app *app, const struct plan *plan)
{
	const struct node *node = NULL;
	EACH (candidate, plan->nodes)
		if (!node && candidate->kind == NODE_WRITE)
			node = candidate;
	if (!node || !starts_with(node->text, node->name))
		return NULL;
	const char *uri = node->text + strlen(node->name);
	uri += strspn(uri, " ");
	const char *items = path_end(uri);
	if (!items)
		return NULL;
	struct write *write = write_new(app, WRITE_BATCH);
	write->path = uri_path(&app->arena, span_between(uri, items));
	take_items(&app->arena, write, items);
	write->counted = take_count(app, node, METRIC_FILES, &write->files);
	take_count(app, node, METRIC_FILE_BYTES, &write->bytes);
	take_count(app, node, METRIC_ROWS, &write->rows);
	return write;
}
