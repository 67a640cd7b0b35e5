#include "evidence/origin.h"

#include "base/text.h"
#include "spark/plan.h"
#include "submission/nearby.h"

#include "result/messages/files.def"
#include "result/messages/grade.def"

struct search {
	struct arena *arena;
	const struct rubric *rubric;
	const struct submission *submission;
	const struct output *outputs;
	struct origin *origins;
	attempts attempts;
	const char **app_names; /* folded, for each of the submission's apps */
};

/* One output's part in the search. */
struct lead {
	const struct target *target;
	const struct output *output;
	struct origin *origin;
	VEC(const struct app *) apps; /* those named for it, oldest first */
};

/* A slip in the name's case or punctuation costs the point for the name, and no more. */
static struct lead lead_of(const struct search *search, const struct target *target)
{
	struct lead lead = {target, &search->outputs[target->index],
	                    &search->origins[target->index]};
	const char *name = text_fold(search->arena, span_of(target->step->app));
	for (size_t i = 0; i < search->submission->apps.count; i++)
		if (strcmp(search->app_names[i], name) == 0)
			*VEC_PUSH(search->arena, &lead.apps) = search->submission->apps.items[i];
	return lead;
}

static bool is_own_app(const struct lead *lead, const struct app *app)
{
	EACH (own, lead->apps)
		if (*own == app)
			return true;
	return false;
}

static const struct attempt *newest_attempt(const struct search *search, const struct lead *lead,
                                            bool put_files)
{
	const struct attempt *newest = NULL;
	EACH (attempt, search->attempts)
		if (attempt->target == lead->target &&
		    (!put_files || write_put_files(attempt->run.query)))
			newest = attempt;
	return newest;
}

/* A write elsewhere by the step's app, after `direct`, whose counts say that it was moved here. */
static struct run renamed_write(const struct search *search, const struct lead *lead,
                                const struct attempt *direct, enum fit fit)
{
	struct run best = {0};
	enum fit to_beat = fit;
	EACH (attempt, search->attempts) {
		if ((direct && attempt <= direct) || !write_put_files(attempt->run.query) ||
		    !is_own_app(lead, attempt->run.app))
			continue;
		enum fit own = output_fit(lead->output, attempt->run.query->write);
		if (own > fit && own >= to_beat) {
			best = attempt->run;
			to_beat = own;
		}
	}
	return best;
}

/* A bare count() aggregates too, but has no keys. */
static bool groups_rows(const struct query *query)
{
	EACH (node, query->plan->nodes)
		if (node->kind == NODE_AGGREGATE && !strstr(node->text, "=[], functions="))
			return true;
	return false;
}

/* The step's last aggregate query after `since`, whose rows pandas or Python then saved. */
static struct run collected_query(const struct lead *lead, int64_t since)
{
	struct run last = {0};
	EACH (app, lead->apps)
		EACH (query, (*app)->queries)
			if (query->state == QUERY_SUCCEEDED && query->started >= since &&
			    groups_rows(query) && (!query->write || write_put_files(query)))
				last = (struct run){*app, query};
	return last;
}

static struct run find_run(const struct search *search, const struct lead *lead)
{
	const struct attempt *direct = newest_attempt(search, lead, true);
	enum fit fit = direct ? output_fit(lead->output, direct->run.query->write) : FIT_NONE;
	struct run run = renamed_write(search, lead, direct, fit);
	if (!run.query && fit == FIT_NONE && output_is_plain(lead->output))
		run = collected_query(lead, direct ? direct->run.query->ended : 0);
	return run.query || !direct ? run : direct->run;
}

/* How well a step's own run accounts for its files. A run aimed at another output claims least. */
static int claim(const struct search *search, const struct target *target)
{
	const struct query *query = search->origins[target->index].run.query;
	if (!query || !query->write)
		return -1;
	bool aimed_elsewhere = false;
	EACH (attempt, search->attempts)
		aimed_elsewhere |=
			attempt->run.query == query && attempt->target && attempt->target != target;
	return 2 * (int)output_fit(&search->outputs[target->index], query->write) +
	       !aimed_elsewhere;
}

/* The output whose part files this one's are copies of, or NULL. */
static const struct target *original_of(const struct search *search, const struct lead *lead)
{
	const struct target *original = NULL;
	int best = claim(search, lead->target);
	EACH (other, search->rubric->outputs) {
		if (other != lead->target &&
		    outputs_share_parts(lead->output, &search->outputs[other->index]) &&
		    claim(search, other) > best) {
			original = other;
			best = claim(search, other);
		}
	}
	return original;
}

static void remark_on_files(const struct search *search, const struct lead *lead)
{
	struct origin *origin = lead->origin;
	const struct write *write = origin->run.query->write;
	const struct target *original = original_of(search, lead);
	origin->copied = original != NULL;
	if (original)
		origin->remark = MESSAGE(COPIED_OVER, lead->output->path, original->path);
	else if (write && lead->output->parts.count && output_fit(lead->output, write) != FIT_EXACT)
		origin->remark = MESSAGE(SIZE_DIFFERS, lead->output->path);
}

static bool explain_by_attempt(const struct search *search, const struct lead *lead,
                               struct message *why)
{
	const struct attempt *attempt = newest_attempt(search, lead, false);
	const char *path = lead->output->path;
	if (!attempt || write_put_files(attempt->run.query))
		return false;
	const struct run *run = &attempt->run;
	if (run->query->state == QUERY_FAILED)
		*why = MESSAGE(RUN_FAILED, path, *run->query->error ? run->query->error : "?");
	else if (run->query->state == QUERY_SUCCEEDED)
		*why = MESSAGE(RUN_IGNORED, path);
	else
		*why = run->app->damage.wording ? run->app->damage
		                                : MESSAGE(RUN_UNFINISHED, run->app->name, path);
	return true;
}

static struct message explain_by_app(const struct search *search, const struct lead *lead)
{
	const struct app *app = lead->apps.items[lead->apps.count - 1];
	const char *path = lead->output->path;
	const char *elsewhere = NULL;
	EACH (attempt, search->attempts)
		if (attempt->run.app == app && write_put_files(attempt->run.query))
			elsewhere = attempt->path;
	if (app->damage.wording)
		return app->damage;
	if (elsewhere)
		return MESSAGE(WROTE_ELSEWHERE, app->name, elsewhere, path);
	if (app->ended && output_is_plain(lead->output))
		return MESSAGE(NOT_COLLECTED, path, app->name);
	return app->ended ? MESSAGE(WROTE_NOTHING, app->name, path)
	                  : MESSAGE(RUN_UNFINISHED, app->name, path);
}

static struct message explain_no_logs(const struct search *search)
{
	const strings *searched = &search->submission->searched;
	return searched->count
	               ? MESSAGE(NO_LOGS_ANYWHERE, arena_join(search->arena, searched, ", "))
	               : MESSAGE(NO_LOGS);
}

/* A log that could not even give its name may be the missing one, or a closed folder hold it. */
static const struct message *unread_log(const struct submission *submission)
{
	EACH (app, submission->apps)
		if ((*app)->damage.wording && !*(*app)->name)
			return &(*app)->damage;
	EACH (file, submission->tree->files)
		if (file->type == FILE_REFUSED && file->refusal->wording == &M_FILE_DENIED)
			return file->refusal;
	return NULL;
}

static struct message explain_absence(const struct search *search, const struct lead *lead)
{
	struct message why;
	const char *path = lead->output->path;
	if (explain_by_attempt(search, lead, &why) ||
	    (!lead->output->entry &&
	     nearby_explain(search->rubric, search->submission, path, &why)))
		return why;
	if (lead->origin->run.query)
		return lead->output->entry ? MESSAGE(NO_PARTS, path) : MESSAGE(OUTPUT_GONE, path);
	const struct message *unread = lead->output->entry ? unread_log(search->submission) : NULL;
	if (search->submission->apps.count == 0)
		return unread ? *unread : explain_no_logs(search);
	if (lead->apps.count)
		return explain_by_app(search, lead);
	const struct target *original = original_of(search, lead);
	if (original)
		return MESSAGE(ONLY_A_COPY, path, original->path, lead->target->step->app);
	if (unread)
		return *unread;
	return lead->output->entry ? MESSAGE(NO_RUN_LOGGED, path, lead->target->step->app)
	                           : MESSAGE(NOT_RUN_YET, path, lead->target->step->app);
}

static void note_progress(const struct search *search, const struct lead *lead)
{
	const struct attempt *attempt = newest_attempt(search, lead, false);
	const struct app *latest = lead->apps.count ? lead->apps.items[lead->apps.count - 1] : NULL;
	if (attempt && attempt->run.query->state == QUERY_UNFINISHED &&
	    (!latest || attempt->run.app->started > latest->started))
		latest = attempt->run.app;
	lead->origin->displaced = lead->origin->run.app && lead->apps.count &&
	                          !is_own_app(lead, lead->origin->run.app);
	lead->origin->attempted = attempt || latest;
	lead->origin->busy = latest && !latest->ended ? latest : NULL;
}

struct origin *origins_find(struct arena *arena, const struct rubric *rubric,
                            const struct submission *submission, const struct output *outputs)
{
	struct search search = {arena, rubric, submission, outputs};
	search.origins = arena_array(arena, rubric->outputs.count, sizeof(*search.origins));
	search.attempts = writes_list(arena, rubric, submission);
	search.app_names = arena_array(arena, submission->apps.count, sizeof(*search.app_names));
	for (size_t i = 0; i < submission->apps.count; i++)
		search.app_names[i] = text_fold(arena, span_of(submission->apps.items[i]->name));

	VEC(struct lead) leads = {0};
	EACH (target, rubric->outputs)
		*VEC_PUSH(arena, &leads) = lead_of(&search, target);
	EACH (lead, leads)
		lead->origin->run = find_run(&search, lead);
	/* Telling a copy from its original takes every step's run. */
	EACH (lead, leads) {
		note_progress(&search, lead);
		if (lead->origin->run.query)
			remark_on_files(&search, lead);
		if (!lead->origin->run.query || !lead->output->parts.count)
			lead->origin->absence = explain_absence(&search, lead);
	}
	return search.origins;
}
