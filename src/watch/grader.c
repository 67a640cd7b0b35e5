#include "watch/grader.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

#include "grade/grade.h"
#include "spark/conf.h"
#include "submission/workspace.h"

#define FINE_GRAIN (20 * MILLISECOND)

/* How soon to try again a workspace that can't be listed, and so can't be snapshoted. */
#define BLIND_RETRY (5 * SECOND)

/* A rubric, shared by the grader and its verdicts. */
struct edition {
	struct rubric *rubric;
	size_t holders;
};

/* One grading. */
struct pass {
	struct arena arena;
	struct watch_target target;
	int64_t began;
};

static void release(struct edition *edition)
{
	if (!edition || --edition->holders)
		return;
	rubric_free(edition->rubric);
	free(edition);
}

static int64_t time_of_day(void)
{
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	return now.tv_sec * SECOND + now.tv_nsec;
}

/* Whether a file is so new that it could change again and keep its stamp. */
static bool is_fresh(const struct pass *pass, int64_t modified)
{
	int64_t grain = modified % SECOND ? FINE_GRAIN : COARSEST_GRAIN;
	return modified > pass->began - grain && modified < pass->began + COARSEST_GRAIN;
}

static uint64_t hash_text(const char *text, uint64_t seed)
{
	return XXH3_64bits_withSeed(text, strlen(text), seed);
}

/* Marks the data. Returns a key for it and the rubric, or 0 if stamps can't vouch for them. */
static uint64_t snapshot_data(struct grader *grader, struct pass *pass)
{
	const struct rubric *rubric = pass->target.rubric;
	uint64_t key = hash_text(rubric->file, rubric->hash);
	bool fresh = false;
	EACH (source, rubric->sources) {
		const char *path =
			arena_printf(&pass->arena, "%s/%s", pass->target.data, source->file);
		struct file file = snapshot_add(&grader->snapshot, path);
		key = hash_text(path, key ^ file.stamp);
		fresh |= is_fresh(pass, file.modified_ns);
	}
	return fresh ? 0 : key;
}

static void close_lab(struct grader *grader)
{
	lab_free(grader->lab);
	release(grader->edition);
	grader->lab = NULL;
	grader->edition = NULL;
	grader->lab_key = 0;
}

static void open_lab(struct grader *grader, struct pass *pass)
{
	uint64_t key = snapshot_data(grader, pass);
	if (key && key == grader->lab_key)
		return;
	close_lab(grader);
	grader->edition = xmalloc(sizeof(*grader->edition));
	*grader->edition = (struct edition){pass->target.rubric, 1};
	grader->lab = lab_open(pass->target.rubric, pass->target.data, &grader->lab_error);
	grader->lab_key = key;
	pass->target.rubric = NULL;
}

/* Marks whatever may be why the submission could not be opened. */
static void snapshot_refused(struct grader *grader, struct pass *pass)
{
	struct message ignored;
	struct tree *tree = tree_open(pass->target.path, &ignored);
	if (tree)
		snapshot_add_tree(&grader->snapshot, tree, NULL);
	tree_free(tree);
	if (grader->options->events)
		snapshot_add(&grader->snapshot, grader->options->events);
	if (snapshot_stamp(pass->target.path))
		grader->holds = BLIND_RETRY;
}

static bool open_submission(struct grader *grader, struct pass *pass, struct message *why)
{
	struct submission *submission = submission_open(grader->edition->rubric, pass->target.path,
	                                                grader->options->events, why);
	if (!submission) {
		snapshot_refused(grader, pass);
		return false;
	}
	submission_read_logs(submission, grader->submission);
	submission_free(grader->submission);
	grader->submission = submission;
	/* These are to be read again the next time. An archive's entries have no stamps. */
	EACH (log, submission->logs)
		if (is_fresh(pass, log->modified_ns) || !log->parts.items[0]->disk_path)
			log->stamp = 0;
	return true;
}

/* Whether the app is over, and no step's output rests on it. */
static bool is_history(const struct app *app, const struct evidence *evidence)
{
	for (size_t i = 0; evidence && i < evidence->rubric->outputs.count; i++)
		if (evidence->origins[i].run.app == app)
			return false;
	if (evidence)
		EACH (step, evidence->rubric->steps)
			if (step->app && evidence_newest_run(evidence, step->app).app == app)
				return false;
	return app->ended;
}

static void snapshot_tree(struct grader *grader, struct pass *pass, const struct tree *tree,
                          const struct evidence *evidence)
{
	const struct submission *submission = grader->submission;
	bool *cold = arena_array(&pass->arena, tree->files.count + 1, sizeof(*cold));
	for (size_t i = 0; i < submission->logs.count; i++) {
		const struct log *log = &submission->logs.items[i];
		const struct file *part = log->parts.items[0];
		if (tree_find(tree, part->path) != part ||
		    !is_history(submission->read_logs[i], evidence))
			continue;
		size_t first = (size_t)(tree_find(tree, log->path) - tree->files.items);
		memset(cold + first, true, 1 + tree_below(tree, log->path).count);
	}
	snapshot_add_tree(&grader->snapshot, tree, cold);
}

static void snapshot_submission(struct grader *grader, struct pass *pass,
                                const struct evidence *evidence)
{
	snapshot_tree(grader, pass, grader->submission->tree, evidence);
	EACH (folder, grader->submission->searched)
		snapshot_add(&grader->snapshot, *folder);
	EACH (tree, grader->submission->log_trees)
		snapshot_tree(grader, pass, *tree, evidence);
}

static struct result *grade_submission(struct grader *grader, struct pass *pass,
                                       struct message *why)
{
	if (!open_submission(grader, pass, why))
		return NULL;
	if (!grader->lab)
		*why = grader->lab_error;
	struct evidence *evidence =
		grader->lab ? evidence_gather(grader->lab->rubric, grader->submission) : NULL;
	struct result *result = evidence ? grade(grader->lab, evidence, why) : NULL;
	if (result) {
		result_conceal(result);
		grader->holds = activity_mark(&grader->activity, evidence, time_of_day(), result);
	}
	snapshot_submission(grader, pass, evidence);
	evidence_free(evidence);
	return result;
}

/* Marks what decides which files are graded, and how. */
static void snapshot_target(struct grader *grader, struct pass *pass)
{
	const struct watch_target *target = &pass->target;
	const char *paths[] = {
		target->rubric_file,
		target->path,
		arena_printf(&pass->arena, "%s/" WORKSPACE_MARKER,
	                     target->path ? target->path : "."),
		grader->options->guesses_path ? "." : NULL,
		conf_find(&pass->arena).path,
	};
	for (size_t i = 0; i < COUNT_OF(paths); i++)
		if (paths[i])
			snapshot_add(&grader->snapshot, paths[i]);
	strings included = {0};
	if (target->rubric)
		included = target->rubric->included;
	else if (target->rubric_file)
		included = rubric_included(&pass->arena, target->rubric_file);
	EACH (path, included)
		snapshot_add(&grader->snapshot, *path);
}

/* The current folder is entered anew, as it may be a workspace that was replaced. */
static bool locate(struct grader *grader, struct pass *pass, struct message *why)
{
	const struct watch_options *options = grader->options;
	int error = chdir(grader->home) == 0 ? 0 : errno;
	snapshot_begin(&grader->snapshot, grader->home, grader->status_file);
	bool found = options->locate(options->context, &pass->arena, &pass->target, why);
	snapshot_target(grader, pass);
	if (found && error == ENOENT && *pass->target.path != '/')
		return message_fail(why, file_error(grader->home, error));
	return found;
}

struct verdict grader_grade(struct grader *grader)
{
	struct pass pass = {.began = time_of_day()};
	struct verdict verdict = {0};
	grader->holds = 0;
	if (locate(grader, &pass, &verdict.error)) {
		open_lab(grader, &pass);
		verdict.edition = grader->edition;
		verdict.edition->holders++;
		verdict.result = grade_submission(grader, &pass, &verdict.error);
	}
	rubric_free(pass.target.rubric);
	arena_free(&pass.arena);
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
	release(verdict->edition);
	*verdict = (struct verdict){0};
}
