#include "evidence/origin.h"

#include "base/text.h"
#include "evidence/collects.h"
#include "evidence/search.h"
#include "rubric/query.h"

#include "result/messages/grade.def"

typedef VEC(struct run_search) run_searches;

bool app_name_matches(const char *name, const char *wanted)
{
	if (strcmp(name, wanted) == 0)
		return true;
	struct arena scratch = {0};
	bool same = strcmp(text_fold(&scratch, span_of(name)),
	                   text_fold(&scratch, span_of(wanted))) == 0;
	arena_free(&scratch);
	return same;
}

static bool is_own_app(const struct run_search *search, const struct app *app)
{
	EACH (own, search->apps)
		if (*own == app)
			return true;
	return false;
}

static enum fit fit_of(const struct run_search *search, const struct logged_write *write)
{
	return write ? output_fit(search->output, write->write) : FIT_NONE;
}

/* Of the writes to the output's path: the one that fits its files, in the workspace, and newest. */
static void find_direct_write(struct run_search *search)
{
	enum fit best = FIT_NONE;
	EACH (write, search->tracer->writes) {
		if (write->target != search->target)
			continue;
		if (write_target(write))
			search->latest = write;
		enum fit fit = write->done ? fit_of(search, write) : FIT_NONE;
		if (!write->done || (fit == FIT_NONE && !write_target(write)))
			continue;
		if (!search->write || fit > best ||
		    (fit == best && write->standing >= search->write->standing)) {
			search->write = write;
			best = fit;
		}
	}
}

/* Whether the write's files are still at the output that it was aimed at. */
static bool is_accounted_for(const run_searches *all, const struct logged_write *write)
{
	const struct run_search *owner = write->target ? &all->items[write->target->index] : NULL;
	return owner && owner->write == write && fit_of(owner, write) != FIT_NONE;
}

/* A later write elsewhere by the step's app, whose counts say that its files were moved here. */
static void find_renamed_write(const run_searches *all, struct run_search *search)
{
	const struct logged_write *direct = search->write;
	enum fit direct_fit = fit_of(search, direct);
	EACH (write, search->tracer->writes) {
		if ((direct && write <= direct) || !write->done ||
		    !is_own_app(search, write->execution.app) || is_accounted_for(all, write))
			continue;
		enum fit fit = fit_of(search, write);
		if (fit > direct_fit && fit >= fit_of(search, search->write))
			search->write = write;
	}
}

/* The log has no path for an RDD's write: a task for each part, and its records, tie it to one. */
static void find_rdd_write(struct run_search *search)
{
	const struct logged_write *found = NULL;
	int64_t lines = output_count_lines(search->output);
	EACH (write, search->tracer->writes) {
		const struct write *saved = write->write;
		bool is_text = strcmp(saved->format, "Text") == 0;
		if (write->done && saved->kind == WRITE_RDD &&
		    saved->files == (int64_t)search->output->parts.count &&
		    (!saved->counted || !is_text || saved->rows == lines) &&
		    (!found || is_own_app(search, write->execution.app) ||
		     !is_own_app(search, found->execution.app)))
			found = write;
	}
	if (found)
		search->write = found;
}

static void add_runs(struct run_search *search, const struct collect_search *collects)
{
	chains found = collects_trace(search->tracer, collects);
	EACH (chain, found) {
		const struct target *original = chain_copies(*chain, search->target);
		if (original) {
			search->rewritten = original;
			continue;
		}
		struct execution end = (*chain)->links.items->execution;
		*VEC_PUSH(search->tracer->arena, &search->origin->runs) =
			(struct run){end.app, end.query, end.job, *chain};
	}
}

static void add_written_runs(struct run_search *search, const struct logged_write *write)
{
	struct collect_search collects = {
		search->target,
		{search->target->step,
	         writes_appended(search->tracer->arena, &search->tracer->writes, write,
	                         (int64_t)search->output->parts.count)},
		write->execution.app,
		.until = execution_start(write->execution),
		.rows = write->write->counted ? write->write->rows : 1};
	add_runs(search, &collects);
}

/* In a notebook, a step's appName comes too late to name the app, but its queries have it. */
static bool serves_step(const struct run_search *search, const struct app *app)
{
	if (is_own_app(search, app))
		return true;
	EACH (query, app->queries) {
		const char *name = settings_explicit(&query->settings, "spark.app.name");
		if (name && strcmp(name, search->target->step->app) == 0)
			return true;
	}
	return false;
}

/* Python or pandas saved the file. Its rows are from the newest app that collected enough. */
static void add_collected_runs(struct run_search *search)
{
	struct collect_search collects = {search->target,
	                                  {search->target->step},
	                                  .since = search->write ? search->write->ended : 0,
	                                  .until = INT64_MAX,
	                                  .rows = output_fewest_rows(search->output)};
	const struct submission *submission = search->submission;
	for (size_t i = submission->apps.count; i-- > 0 && !search->origin->runs.count;) {
		collects.app = submission->apps.items[i];
		if (serves_step(search, collects.app))
			add_runs(search, &collects);
	}
	if (search->origin->runs.count)
		search->write = NULL;
}

/* Spark wrote the table elsewhere, and Python or `cat` made a plain file of just those rows. */
static void find_repacked_write(struct run_search *search)
{
	int64_t fewest = output_fewest_rows(search->output);
	EACH (write, search->tracer->writes) {
		if (write->write->kind == WRITE_RDD && output_is_by_rdd(search->output))
			continue; /* these would be its own files, and their lines did not agree */
		int64_t rows = write->write->rows, files = write->write->files;
		/* Each of Spark's parts may have brought its header along. */
		if (write->done && !write->target && is_own_app(search, write->execution.app) &&
		    rows > 0 && rows <= fewest + 1 && fewest < count_sum(rows, files))
			search->write = write;
	}
}

/* Whether the workspace was still where `write` found it when `later` ran in another folder. */
static bool stayed_in_place(const struct run_search *search, const struct logged_write *write,
                            const struct logged_write *later)
{
	EACH (other, search->tracer->writes)
		if (other > later && other->target && span_equal(other->folder, write->folder))
			return true;
	return write_was_logged_in(later, write->folder);
}

/*
 * Of two folders, the later may be a copy of the workspace or its new place. Only a log in one of
 * them tells. Gives the newest write in the other, if that may be the workspace just as well.
 */
static const struct logged_write *rival_write(const struct run_search *search)
{
	const struct logged_write *rival = NULL, *write = search->write;
	if (write->target != search->target || write->standing == STANDING_KNOWN)
		return NULL;
	EACH (other, search->tracer->writes)
		if (other->done && write_target(other) == search->target &&
		    !span_equal(other->folder, write->folder) &&
		    fit_of(search, other) == fit_of(search, write))
			rival = other;
	if (rival && rival < write)
		return span_is_below(write->events, write->folder) ||
		                       write_was_logged_in(rival, write->folder)
		               ? NULL
		               : rival;
	return rival && !stayed_in_place(search, write, rival) ? rival : NULL;
}

/* How many other folders of the submission have as many parts and lines of an RDD as the output. */
static size_t count_look_alikes(const struct run_search *search)
{
	struct arena *arena = search->tracer->arena;
	int64_t lines = output_count_lines(search->output);
	size_t count = 0;
	EACH (file, search->submission->tree->files) {
		const char *path = submission_path(search->submission, file),
			   *name = file_name(path);
		if (name == path || !starts_with(name, "part-00000"))
			continue;
		struct output other = output_find(arena, search->submission,
		                                  arena_span(arena, span_between(path, name - 1)));
		count += other.entry != search->output->entry && output_is_by_rdd(&other) &&
		         other.parts.count == search->output->parts.count &&
		         output_count_lines(&other) == lines;
	}
	return count;
}

/*
 * The log has no path for an RDD's save, so the newest may have made a look-alike folder instead.
 * For each such folder, one more of the earlier saves may be the one that made the output.
 */
static void add_earlier_saves(struct run_search *search)
{
	const struct logged_write *newest = search->write;
	size_t wanted = SIZE_MAX; /* the folders are read only once there is an earlier save */
	for (size_t i = (size_t)(newest - search->tracer->writes.items); wanted && i-- > 0;) {
		const struct logged_write *write = &search->tracer->writes.items[i];
		if (!write->done || write->write->kind != WRITE_RDD ||
		    write->write->files != newest->write->files ||
		    write->write->rows != newest->write->rows ||
		    !is_own_app(search, write->execution.app))
			continue;
		wanted = wanted == SIZE_MAX ? count_look_alikes(search) : wanted;
		if (wanted) {
			add_written_runs(search, write);
			wanted--;
		}
	}
}

static void find_runs(struct run_search *search)
{
	bool by_rdd = search->write && search->write->write->kind == WRITE_RDD;
	if (!by_rdd && output_is_plain(search->output) &&
	    fit_of(search, search->write) == FIT_NONE) {
		add_collected_runs(search);
		if (!search->origin->runs.count && !search->write)
			find_repacked_write(search);
	}
	if (search->write) {
		const struct logged_write *rival = rival_write(search);
		add_written_runs(search, search->write);
		size_t own = search->origin->runs.count;
		if (rival)
			add_written_runs(search, rival);
		for (size_t i = own; i < search->origin->runs.count; i++)
			search->origin->runs.items[i].elsewhere =
				arena_span(search->tracer->arena, rival->folder);
	}
	if (by_rdd)
		add_earlier_saves(search);
	if (search->origin->runs.count)
		search->origin->run = *search->origin->runs.items;
}

/* How well the output's write accounts for its files: best if they were not moved there. */
static int claim_strength(const struct run_search *search)
{
	if (!search->write)
		return -1;
	const struct target *aim = write_target(search->write);
	return 2 * (int)fit_of(search, search->write) + (!aim || aim == search->target);
}

/* Two outputs whose parts have one UUID were written once: the weaker claim is the copy. */
static void find_original(const run_searches *all, struct run_search *search)
{
	int best = claim_strength(search);
	EACH (other, *all) {
		if (other != search && outputs_share_parts(search->output, other->output) &&
		    claim_strength(other) > best) {
			search->original = other->target;
			best = claim_strength(other);
		}
	}
}

static bool has_method_check(const struct step *step)
{
	EACH (check, step->checks)
		if (strings_have_caseless(&check->tables_read, "nodes"))
			return true;
	return false;
}

/* Work that two steps share belongs to the one for which its app is named, or else to the first. */
static bool owns_shared_work(const struct run_search *owner, const struct run_search *other)
{
	if (owner->target->step == other->target->step || !owner->origin->run.chain ||
	    !has_method_check(owner->target->step))
		return false;
	bool owner_named = is_own_app(owner, owner->origin->run.app);
	bool other_named = is_own_app(other, other->origin->run.app);
	if (owner->origin->run.app == other->origin->run.app && owner_named != other_named)
		return owner_named;
	return execution_start(owner->origin->run.chain->links.items->execution) <
	       execution_start(other->origin->run.chain->links.items->execution);
}

static void disown_shared_work(const run_searches *all, const struct run_search *search)
{
	EACH (run, search->origin->runs) {
		if (run->chain->links.count < 2)
			continue; /* it did all its work itself */
		/* An output with several possible runs has no sure claim to any work. */
		EACH (owner, *all)
			if (owner->origin->runs.count == 1 && owns_shared_work(owner, search))
				chain_disown(run->chain, owner->origin->run.chain,
				             owner->target->step);
	}
}

static void describe_files(const struct run_search *search)
{
	struct origin *origin = search->origin;
	const char *path = search->output->path;
	const struct write *write = search->write ? search->write->write : NULL;
	origin->copied = search->original != NULL;
	if (search->original) {
		origin->remark = MESSAGE(COPIED_OVER, path, search->original->path);
	} else if (write && write->kind == WRITE_BATCH && search->output->parts.count) {
		enum fit fit = fit_of(search, search->write);
		origin->size_differs = fit == FIT_NONE && write->counted;
		if (fit != FIT_EXACT)
			origin->remark = MESSAGE(SIZE_DIFFERS, path);
	}
}

static void describe_progress(const struct run_search *search)
{
	struct origin *origin = search->origin;
	const struct logged_write *latest = search->latest;
	const struct app *app =
		search->apps.count ? search->apps.items[search->apps.count - 1] : NULL;
	if (latest && latest->execution.query->state == QUERY_UNFINISHED &&
	    (!app || latest->execution.app->started > app->started))
		app = latest->execution.app;
	origin->displaced =
		origin->run.app && search->apps.count && !is_own_app(search, origin->run.app);
	origin->attempted = latest || app;
	origin->busy = app && !app->ended ? app : NULL;
}

static run_searches begin_searches(struct tracer *tracer, const struct submission *submission,
                                   const struct output *outputs, struct origin *origins)
{
	struct arena *arena = tracer->arena;
	strings names = {0};
	EACH (app, submission->apps)
		*VEC_PUSH(arena, &names) = text_fold(arena, span_of((*app)->name));
	run_searches all = {0};
	EACH (target, tracer->rubric->outputs) {
		struct run_search *search = VEC_PUSH(arena, &all);
		*search = (struct run_search){tracer, submission, target, &outputs[target->index],
		                              &origins[target->index]};
		const char *wanted = text_fold(arena, span_of(target->step->app));
		for (size_t i = 0; i < names.count; i++)
			if (strcmp(names.items[i], wanted) == 0)
				*VEC_PUSH(arena, &search->apps) = submission->apps.items[i];
	}
	return all;
}

struct origin *origins_find(struct tracer *tracer, const struct submission *submission,
                            const struct output *outputs)
{
	struct origin *origins =
		arena_array(tracer->arena, tracer->rubric->outputs.count, sizeof(*origins));
	run_searches all = begin_searches(tracer, submission, outputs, origins);
	/* Each pass needs what the one before found for every output. */
	EACH (search, all)
		find_direct_write(search);
	EACH (search, all) {
		find_renamed_write(&all, search);
		if (output_is_by_rdd(search->output))
			find_rdd_write(search);
		find_runs(search);
	}
	EACH (search, all) {
		find_original(&all, search);
		disown_shared_work(&all, search);
		describe_progress(search);
		if (search->origin->run.app)
			describe_files(search);
		if (!search->origin->run.app || !search->output->parts.count)
			search->origin->absence = absence_explain(search);
	}
	return origins;
}
