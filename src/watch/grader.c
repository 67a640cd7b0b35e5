#include "watch/grader.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include "checks/kinds.h"
#include "grade/grade.h"
#include "spark/conf.h"
#include "submission/workspace.h"

#define FINE_RESOLUTION (20 * MILLISECOND)

/* How soon to try again a workspace that can't be listed, and so can't be put in the snapshot. */
#define UNLISTED_RETRY (5 * SECOND)

/* A rubric, shared by the grader and its verdicts. */
struct shared_rubric {
	struct rubric *rubric;
	size_t references;
};

/* One grading. */
struct cycle {
	struct arena arena;
	struct watch_target target;
	int64_t began;
};

static void release(struct shared_rubric *shared_rubric)
{
	assert(!shared_rubric || shared_rubric->references);
	if (!shared_rubric || --shared_rubric->references)
		return;
	rubric_free(shared_rubric->rubric);
	free(shared_rubric);
}

static int64_t time_of_day(void)
{
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec * SECOND + now.tv_nsec;
}

/* Whether a file is so new that it could change again and keep its stamp. */
static bool is_fresh(const struct cycle *cycle, int64_t modified)
{
	int64_t resolution = modified % SECOND ? FINE_RESOLUTION : COARSEST_RESOLUTION;
	return modified > cycle->began - resolution &&
	       modified < cycle->began + COARSEST_RESOLUTION;
}

static uint64_t hash_text(const char *text, uint64_t seed)
{
	return XXH3_64bits_withSeed(text, strlen(text), seed);
}

/* Records the data. Returns a cache key for it and the rubric; 0 if a file is too new to trust. */
static uint64_t snapshot_data(struct grader *grader, struct cycle *cycle)
{
	const struct rubric *rubric = cycle->target.rubric;
	uint64_t key = hash_text(rubric->file, rubric->hash);
	/* The lab opens expected files by name, and Spark renames even unchanged parts. */
	EACH (path, rubric->included)
		key = hash_text(*path, key);
	bool fresh = false;
	EACH (source, rubric->sources) {
		const char *path =
			arena_printf(&cycle->arena, "%s/%s", cycle->target.data, source->file);
		struct file file = snapshot_add(&grader->snapshot, path);
		key = hash_text(path, key ^ file.stamp);
		fresh |= is_fresh(cycle, file.modified_ns);
	}
	return fresh ? 0 : key;
}

static void close_lab(struct grader *grader)
{
	lab_free(grader->lab);
	release(grader->shared_rubric);
	grader->lab = NULL;
	grader->shared_rubric = NULL;
	grader->lab_key = 0;
}

static void open_lab(struct grader *grader, struct cycle *cycle)
{
	uint64_t key = snapshot_data(grader, cycle);
	if (key && key == grader->lab_key)
		return;
	close_lab(grader);
	grader->shared_rubric = xmalloc(sizeof(*grader->shared_rubric));
	*grader->shared_rubric = (struct shared_rubric){cycle->target.rubric, 1};
	grader->lab = lab_open(cycle->target.rubric, cycle->target.data, &grader->lab_error);
	grader->lab_key = key;
	cycle->target.rubric = NULL;
}

/* Records the paths of a submission that could not be opened, so that a repair is noticed. */
static void snapshot_refused(struct grader *grader, struct cycle *cycle)
{
	struct message ignored;
	struct tree *tree = tree_open(cycle->target.path, &ignored);
	if (tree)
		snapshot_add_tree(&grader->snapshot, tree, NULL);
	tree_free(tree);
	if (grader->options->events)
		snapshot_add(&grader->snapshot, grader->options->events);
	if (snapshot_stamp(cycle->target.path))
		grader->valid_for = UNLISTED_RETRY;
}

static bool open_submission(struct grader *grader, struct cycle *cycle, struct message *why)
{
	struct submission *submission = submission_open(
		grader->shared_rubric->rubric, cycle->target.path, grader->options->events, why);
	if (!submission) {
		snapshot_refused(grader, cycle);
		return false;
	}
	submission_read_logs(submission, grader->submission);
	submission_free(grader->submission);
	grader->submission = submission;
	/* A log is read again next time if it is too new to trust, or is in an archive. */
	EACH (log, submission->logs)
		if (is_fresh(cycle, log->modified_ns) || !log->parts.items[0]->disk_path)
			log->stamp = 0;
	return true;
}

typedef VEC(const struct app *) app_list;

/* Whether the app is over, is not the newest of a step, and no step's output rests on it. */
static bool is_unused(const struct app *app, const app_list *newest,
                      const struct evidence *evidence)
{
	EACH (each, *newest)
		if (*each == app)
			return false;
	return app->ended && !(evidence && evidence_rests_on(evidence, app));
}

static void snapshot_tree(struct grader *grader, struct cycle *cycle, const struct tree *tree,
                          const struct evidence *evidence)
{
	const struct submission *submission = grader->submission;
	bool *cold = arena_array(&cycle->arena, tree->files.count + 1, sizeof(*cold));
	app_list newest = {0};
	if (evidence)
		EACH (step, evidence->rubric->steps)
			*VEC_PUSH(&cycle->arena, &newest) = evidence_run(evidence, step, NULL).app;
	for (size_t i = 0; i < submission->logs.count; i++) {
		const struct log *log = &submission->logs.items[i];
		const struct file *part = log->parts.items[0];
		if (tree_find(tree, part->path) != part ||
		    !is_unused(submission->read_logs[i], &newest, evidence))
			continue;
		size_t first = (size_t)(tree_find(tree, log->path) - tree->files.items);
		memset(cold + first, true, 1 + tree_below(tree, log->path).count);
	}
	snapshot_add_tree(&grader->snapshot, tree, cold);
}

static void snapshot_submission(struct grader *grader, struct cycle *cycle,
                                const struct evidence *evidence)
{
	snapshot_tree(grader, cycle, grader->submission->tree, evidence);
	EACH (folder, grader->submission->searched)
		snapshot_add(&grader->snapshot, *folder);
	EACH (tree, grader->submission->log_trees)
		snapshot_tree(grader, cycle, *tree, evidence);
}

static struct result *grade_submission(struct grader *grader, struct cycle *cycle,
                                       struct message *why)
{
	if (!open_submission(grader, cycle, why))
		return NULL;
	if (!grader->lab)
		*why = grader->lab_error;
	struct evidence *evidence =
		grader->lab ? evidence_gather(grader->lab->rubric, grader->submission) : NULL;
	struct result *result = evidence ? grade(grader->lab, evidence, why) : NULL;
	if (result) {
		result_conceal(result);
		grader->valid_for =
			activity_set_running(&grader->activity, evidence, time_of_day(), result);
	}
	snapshot_submission(grader, cycle, evidence);
	evidence_free(evidence);
	return result;
}

/* Records the files that choose the workspace, the rubric and the folder of logs. */
static void snapshot_target(struct grader *grader, struct cycle *cycle)
{
	const struct watch_target *target = &cycle->target;
	const char *paths[] = {
		target->rubric_file,
		target->path,
		arena_printf(&cycle->arena, "%s/" WORKSPACE_MARKER,
	                     target->path ? target->path : "."),
		grader->options->guesses_path ? "." : NULL,
		conf_find(&cycle->arena).path,
	};
	for (size_t i = 0; i < COUNT_OF(paths); i++)
		if (paths[i])
			snapshot_add(&grader->snapshot, paths[i]);
	strings included = {0};
	if (target->rubric)
		included = target->rubric->included;
	else if (target->rubric_file)
		included =
			rubric_included(target->rubric_file, kinds, evidence_tables, &cycle->arena);
	EACH (path, included)
		snapshot_add(&grader->snapshot, *path);
}

/* The current folder is entered anew, as it may be a workspace that was replaced. */
static bool locate(struct grader *grader, struct cycle *cycle, struct message *why)
{
	const struct watch_options *options = grader->options;
	int error = chdir(grader->home) == 0 ? 0 : errno;
	snapshot_begin(&grader->snapshot, grader->home, grader->status_file);
	bool found = options->locate(options->context, &cycle->arena, &cycle->target, why);
	snapshot_target(grader, cycle);
	if (found && error == ENOENT && *cycle->target.path != '/')
		return message_fail(why, file_error(grader->home, error));
	return found;
}

struct verdict grader_grade(struct grader *grader)
{
	struct cycle cycle = {.began = time_of_day()};
	struct verdict verdict = {0};
	grader->valid_for = 0;
	if (locate(grader, &cycle, &verdict.error)) {
		open_lab(grader, &cycle);
		verdict.shared_rubric = grader->shared_rubric;
		verdict.shared_rubric->references++;
		verdict.result = grade_submission(grader, &cycle, &verdict.error);
	}
	rubric_free(cycle.target.rubric);
	arena_free(&cycle.arena);
	return verdict;
}

void grader_forget(struct grader *grader)
{
	close_lab(grader);
	submission_free(grader->submission);
	grader->submission = NULL;
}

void grader_free(struct grader *grader)
{
	grader_forget(grader);
	activity_free(&grader->activity);
	snapshot_free(&grader->snapshot);
}

void verdict_free(struct verdict *verdict)
{
	result_free(verdict->result);
	release(verdict->shared_rubric);
	*verdict = (struct verdict){0};
}
