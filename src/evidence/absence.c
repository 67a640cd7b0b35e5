/* Names the likeliest reason why an output has no run. */
#include "evidence/search.h"
#include "submission/nearby.h"

#include "result/messages/checks.def"
#include "result/messages/grade.def"

static struct message explain_undone(const struct run_search *search)
{
	const char *path = search->output->path;
	const struct app *app = search->latest->execution.app;
	const struct query *query = search->latest->execution.query;
	if (query->state == QUERY_FAILED)
		return MESSAGE(RUN_FAILED, path, *query->error ? query->error : "?");
	if (query->state == QUERY_SUCCEEDED)
		return MESSAGE(RUN_IGNORED, path);
	return app->damage.wording ? app->damage : MESSAGE(RUN_UNFINISHED, app->name, path);
}

static struct message explain_by_app(const struct run_search *search)
{
	const struct app *app = search->apps.items[search->apps.count - 1];
	const char *path = search->output->path;
	const char *elsewhere = NULL;
	bool saved_rdd = false;
	EACH (write, search->tracer->writes) {
		/* An app that serves several steps has other outputs to write. */
		const struct target *target = write_target(write);
		bool meant = target && app_name_matches(app->name, target->step->app);
		if (write->execution.app == app && write->done && *write->path && !meant)
			elsewhere = write->path;
		saved_rdd |= write->execution.app == app && write->write->kind == WRITE_RDD;
	}
	if (app->damage.wording)
		return app->damage;
	if (elsewhere)
		return MESSAGE(WROTE_ELSEWHERE, app->name, elsewhere, path);
	if (!app->ended)
		return MESSAGE(RUN_UNFINISHED, app->name, path);
	if (saved_rdd && output_is_by_rdd(search->output))
		return MESSAGE(NO_SUCH_SAVE, path, app->name);
	return output_is_plain(search->output) ? MESSAGE(NOT_COLLECTED, path, app->name)
	                                       : MESSAGE(WROTE_NOTHING, app->name, path);
}

static struct message explain_no_logs(const struct run_search *search)
{
	const strings *searched = &search->submission->searched;
	return searched->count ? MESSAGE(NO_LOGS_ANYWHERE,
	                                 arena_join(search->tracer->arena, searched, ", "))
	                       : MESSAGE(NO_LOGS);
}

/* A log that could not even give its name may be the missing one, or a closed folder hold it. */
static const struct message *unread_log(const struct submission *submission)
{
	EACH (app, submission->apps)
		if ((*app)->damage.wording && !*(*app)->name)
			return &(*app)->damage;
	EACH (file, submission->tree->files)
		if (file->type == FILE_REFUSED && file_was_inaccessible(file->refusal))
			return file->refusal;
	return NULL;
}

struct message absence_explain(const struct run_search *search)
{
	struct message why;
	const struct output *output = search->output;
	const char *path = output->path, *app = search->target->step->app;
	if (search->latest && !search->latest->done)
		return explain_undone(search);
	if (!output->entry &&
	    nearby_explain(search->tracer->rubric, search->submission, path, &why))
		return why;
	if ((search->write || search->origin->run.app) && !output->parts.count)
		return output->entry ? MESSAGE(NO_PARTS, path) : MESSAGE(OUTPUT_GONE, path);
	if (search->write && search->rewritten)
		return MESSAGE(ONLY_REWRITTEN, path, search->rewritten->path,
		               search->write->execution.app->name);
	if (search->write) {
		/* Only the tasks' events tie a plan to the checkpoint or RDD that it read. */
		const struct app *writer = search->write->execution.app;
		return writer->lacks_events || writer->lacking.count
		               ? MESSAGE(LOG_LACKS_TASKS, writer->name)
		               : MESSAGE(TYPED_IN, path, writer->name);
	}
	if (search->original)
		return MESSAGE(ONLY_A_COPY, path, search->original->path, app);
	const struct message *unread = output->entry ? unread_log(search->submission) : NULL;
	if (search->apps.count)
		return explain_by_app(search);
	if (unread)
		return *unread;
	if (search->submission->apps.count == 0)
		return explain_no_logs(search);
	return output->entry ? MESSAGE(NO_RUN_LOGGED, path, app) : MESSAGE(NOT_RUN_YET, path, app);
}
