/* The writes that no plan shows: those of streaming file sinks, and those of RDD actions. */
#include <xxhash.h>

#include "spark/reader.h"

static int64_t hash_of(struct span run)
{
	return (int64_t)XXH3_64bits(run.data, run.size);
}

/* Only a stream's reports of progress have the path, as in "FileSink[file:/out]". */
bool sinks_progressed(struct reader *reader, struct span event)
{
	static const char prefix[] = "FileSink[";
	struct span run = span_of(texts_field(reader, event, "runId"));
	if (ids_find(&reader->sink_places, hash_of(run)))
		return true;
	struct scan scan = event_field(event, "sink");
	struct span sink = span_of(texts_field(reader, scan_skip(&scan), "description"));
	bool writes_files = span_starts(sink, prefix) && span_ends(sink, "]");
	sink.size -= writes_files;
	*VEC_PUSH(&reader->arena, &reader->sink_paths) =
		writes_files ? uri_path(&reader->app->arena, span_after(sink, strlen(prefix)))
			     : NULL;
	ids_put(&reader->arena, &reader->sink_places, hash_of(run), reader->sink_paths.count);
	return true;
}

/*
 * The path of the file sink that the query is a micro-batch of, or NULL. A stream that was killed
 * before its first report has the path "", if this stage wrote rows that no plan accounts for.
 */
static const char *sink_of(const struct reader *reader, const struct query *query,
                           const struct stage *last)
{
	static const char label[] = "\nrunId = ";
	const char *run = query ? strstr(query->description, label) : NULL;
	if (!run)
		return NULL;
	run += strlen(label);
	size_t place =
		ids_find(&reader->sink_places, hash_of((struct span){run, strcspn(run, "\n")}));
	if (place)
		return reader->sink_paths.items[place - 1];
	return !query->write && stage_totals(reader->app, last).output_records > 0 ? "" : NULL;
}

/* The format that an RDD action saves in, "" if it is not known; NULL if it saves nothing. */
static const char *saved_format(const struct stage_info *info)
{
	const char *scope = info->rdds.count ? info->rdds.items[info->rdds.count - 1].scope : "";
	if (strcmp(scope, "saveAsTextFile") == 0)
		return "Text";
	if (strcmp(scope, "saveAsObjectFile") == 0 || strcmp(scope, "saveAsSequenceFile") == 0)
		return "SequenceFile";
	return strstr(info->name, "SparkHadoopWriter") || starts_with(info->name, "saveAs") ? ""
	                                                                                    : NULL;
}

void sinks_finish(struct reader *reader)
{
	struct app *app = reader->app;
	EACH (job, app->jobs) {
		const struct stage *last =
			job->stages.count ? app_stage(app, job->stages.items[job->stages.count - 1])
					  : NULL;
		if (!last || last->job != job->id)
			continue;
		const char *format = saved_format(last->info);
		const char *sink = sink_of(reader, app_query(app, job->query), last);
		if (!format && !sink)
			continue;
		struct write *write = write_new(app, format ? WRITE_RDD : WRITE_STREAM);
		struct stage_totals totals = stage_totals(app, last);
		write->rows = totals.output_records;
		write->bytes = totals.output_bytes;
		write->counted = last->succeeded && !last->lacks_tasks && !app->lacks_events;
		if (format) {
			write->format = format;
			write->mode = "ErrorIfExists";
			write->files = last->info->partitions;
			job->write = write;
		} else {
			/* Of a micro-batch's jobs, the last one writes. */
			write->path = sink;
			write->mode = "Append";
			write->files = NOT_LOGGED;
			app->queries.items[ids_find(&app->query_places, job->query) - 1].write =
				write;
		}
	}
}
