#include "class/batch.h"

#include <assert.h>
#include <stdlib.h>

#include "class/id-holders.h"
#include "class/outputs.h"
#include "class/review.h"
#include "class/scoring.h"
#include "class/spool.h"
#include "files/save.h"
#include "grade/grade.h"
#include "grade/other-data.h"
#include "grade/own-data.h"

#include "result/messages/batch.def"
#include "result/messages/checks.def"
#include "result/messages/own-data.def"

/*
 * A worker's reply is this summary, the two texts of a set_aside, and for a graded student a
 * step_summary for each step, the rubric's flags and the clues. Both ends are one program, forked
 * after the rubric was loaded, so structs go as they are, with their pointers to wordings. They
 * are zeroed first, as their padding goes too.
 */
struct summary {
	enum student_status status;
	bool written;       /* if not, the run must end */
	struct message why; /* it was not graded, or not written */
	int score, late_penalty;
	struct sketch sketch;
	bool sketched;
};

/* A bool follows for each check, which is true if it waits for a mark; then perhaps the cause. */
struct step_summary {
	int score;
	bool passed;
	bool not_begun;
	bool has_cause;
};

struct class_run {
	struct batch *batch;
	struct similar similar;
	struct id_holders holders;
};

#define PUT(reply, object) buffer_add(reply, (struct span){(const char *)&(object), sizeof(object)})
#define TAKE(reply, object) \
	memcpy(&(object), take_bytes(reply, sizeof(object)).data, sizeof(object))

static struct span take_bytes(struct span *reply, size_t size)
{
	assert(size <= reply->size);
	struct span taken = {reply->data, size};
	*reply = span_after(*reply, size);
	return taken;
}

/* With its NUL, which ends it for take_text. */
static void put_text(struct buffer *reply, const char *text)
{
	buffer_add(reply, (struct span){text, strlen(text) + 1});
}

static const char *take_text(struct arena *arena, struct span *reply)
{
	return arena_span(arena, span_cut(reply, '\0'));
}

/* Why the step failed; NULL if it passed, or only waits for or repeats another step's mistake. */
static const struct finding *own_cause(const struct step_result *step)
{
	const struct finding *cause = step->status == STEP_BLOCKED ? NULL : result_cause(step);
	return cause && cause->message.wording != &M_REPEATS_WRONG_ANSWER ? cause : NULL;
}

static void put_steps(struct buffer *reply, const struct result *result)
{
	EACH (step, result->steps) {
		const struct finding *cause = own_cause(step);
		struct step_summary summary;
		memset(&summary, 0, sizeof(summary));
		summary.score = step->score;
		summary.passed = step_passed(step);
		summary.not_begun = step->status == STEP_TODO;
		summary.has_cause = cause;
		PUT(reply, summary);
		EACH (check, step->checks)
			PUT(reply, (bool){check->status == CHECK_PENDING});
		if (cause)
			PUT(reply, cause->message);
	}
}

/* The code of each flag that a rule raised, and then an empty text. */
static void put_rule_flags(struct buffer *reply, const struct result *result)
{
	EACH (step, result->steps)
		EACH (check, step->checks)
			EACH (finding, check->findings)
				if (finding->level == LEVEL_FLAG)
					put_text(reply, finding->message.wording->code);
	put_text(reply, "");
}

/* Whether the pack has a student's ID just if this run is --per-student, and the ID is theirs. */
static bool is_for_this_run(const struct class_run *class_run, size_t index,
                            const struct manifest *manifest, struct message *why)
{
	const struct batch *batch = class_run->batch;
	if (batch->lab)
		return manifest_is_of(manifest, NULL, why);
	return manifest_fits(manifest, batch->rubric->name, manifest->data_hash, why) &&
	       (manifest->student || FAIL(why, PACK_LACKS_ID)) &&
	       id_holders_allow(&class_run->holders, index, manifest->student, why);
}

/* Fills in the summary, and adds the parts that follow it. */
static void grade_on(const struct class_run *class_run, size_t index, struct lab *lab,
                     const struct handin *handin, struct summary *summary, struct buffer *parts)
{
	const struct batch *batch = class_run->batch;
	const struct student *student = &batch->students.items[index];
	submission_read_logs(handin->submission, NULL);
	struct evidence *evidence = evidence_gather(batch->rubric, handin->submission);
	struct result *result = grade(lab, evidence, &summary->why);
	if (result) {
		struct clues clues = clues_find(evidence, lab, (uint32_t)index);
		summary->late_penalty =
			scoring_apply(result, overrides_of(batch->overrides, student->key),
		                      &batch->penalties[index], batch->lang);
		summary->score = result->score;
		summary->sketch = clues.sketch;
		summary->sketched = clues.sketched;
		put_steps(parts, result);
		put_rule_flags(parts, result);
		EACH (clue, clues.all)
			PUT(parts, *clue);
		summary->written =
			feedback_write(batch, student, handin, evidence, result, &summary->why);
	} else if (!manifest_fits(&handin->submission->manifest, batch->rubric->name,
	                          lab->data_hash, &summary->why)) {
		summary->status = STUDENT_MISMATCH;
	} else {
		summary->status =
			file_was_inaccessible(&summary->why) ? STUDENT_UNREADABLE : STUDENT_CRASHED;
	}
	result_free(result);
	evidence_free(evidence);
}

static void grade_student(const struct class_run *class_run, size_t index,
                          const struct handin *handin, struct summary *summary,
                          struct buffer *parts)
{
	const struct batch *batch = class_run->batch;
	const struct manifest *manifest = &handin->submission->manifest;
	struct lab *own = NULL;
	if (!is_for_this_run(class_run, index, manifest, &summary->why))
		summary->status = STUDENT_MISMATCH;
	else if (batch->lab ||
	         (own = own_data_lab(batch->rubric, batch->seed, manifest->student, &summary->why)))
		grade_on(class_run, index, own ? own : batch->lab, handin, summary, parts);
	else
		summary->status = STUDENT_CRASHED;
	lab_free(own);
}

static void grade_in_worker(void *context, size_t task, struct buffer *reply)
{
	const struct class_run *class_run = context;
	const struct batch *batch = class_run->batch;
	assert(task < batch->students.count);
	size_t index = batch->order[task];
	struct handin handin;
	handin_open(&handin, batch->rubric, batch->download, batch->uploads[index]);
	struct summary summary;
	memset(&summary, 0, sizeof(summary));
	summary.status = handin.status;
	summary.written = true;
	summary.why = handin.why;
	struct buffer parts = {0};
	if (handin.submission)
		grade_student(class_run, index, &handin, &summary, &parts);
	PUT(reply, summary);
	put_text(reply, handin.used.count ? arena_join(&handin.arena, &handin.used, ", ") : "-");
	put_text(reply, arena_join(&handin.arena, &handin.set_aside, ", "));
	buffer_add(reply, buffer_span(&parts));
	buffer_free(&parts);
	handin_free(&handin);
}

static void count_cause(struct batch *batch, const struct step *step, size_t student,
                        bool not_begun, const struct message *message)
{
	struct cause *same = NULL;
	EACH (cause, batch->causes)
		if (cause->step == step && cause->not_begun == not_begun &&
		    strcmp(cause->code, message->wording->code) == 0)
			same = cause;
	if (!same) {
		same = VEC_PUSH(&batch->arena, &batch->causes);
		*same = (struct cause){step, message->wording->code, not_begun};
	}
	*VEC_PUSH(&batch->arena, &same->cases) =
		(struct cause_case){&batch->students.items[student],
	                            message_string(&batch->arena, batch->lang, *message)};
}

static void take_step(struct batch *batch, size_t index, const struct step *step,
                      struct span *reply)
{
	struct student *student = &batch->students.items[index];
	struct step_summary summary;
	TAKE(reply, summary);
	student->step_scores[step->number - 1] = summary.score;
	batch->passed[step->number - 1] += summary.passed;
	EACH (check, step->checks) {
		bool owed;
		TAKE(reply, owed);
		if (owed)
			*VEC_PUSH(&batch->arena, &batch->owed) =
				(struct owed_mark){student, step, check};
		student->pending_score += owed ? check->points : 0;
	}
	if (summary.has_cause) {
		struct message cause;
		TAKE(reply, cause);
		count_cause(batch, step, index, summary.not_begun, &cause);
	}
}

static void take_rule_flags(struct arena *arena, struct student *student, struct span *reply)
{
	for (const char *code; *(code = take_text(arena, reply));)
		if (!strings_find(&student->rule_flags, code, NULL))
			*VEC_PUSH(arena, &student->rule_flags) = code;
}

static void take_grade(struct class_run *class_run, size_t index, const struct summary *summary,
                       struct span reply)
{
	struct batch *batch = class_run->batch;
	const struct rubric *rubric = batch->rubric;
	struct student *student = &batch->students.items[index];
	assert(!student->scored);
	batch->graded++;
	student->scored = true;
	student->score = summary->score;
	student->late_penalty = summary->late_penalty;
	student->step_scores = arena_array(&batch->arena, rubric->steps.count, sizeof(int));
	EACH (step, rubric->steps)
		take_step(batch, index, step, &reply);
	take_rule_flags(&batch->arena, student, &reply);
	similar_add(&class_run->similar, reply, index, summary->sketched ? &summary->sketch : NULL);
}

static bool leave_ungraded(struct batch *batch, size_t index, enum student_status status,
                           struct message reason, struct message *why)
{
	struct student *student = &batch->students.items[index];
	struct message *kept = ARENA_NEW(&batch->arena, struct message);
	*kept = reason;
	student->status = status;
	student->reason = kept;
	return feedback_write_error(batch, student, kept, why);
}

static void take_set_aside(struct batch *batch, struct student *student, struct span *reply)
{
	const char *used = take_text(&batch->arena, reply),
		   *others = take_text(&batch->arena, reply);
	if (!*others)
		return;
	student->flags |= 1U << FLAG_RESUBMITTED;
	*VEC_PUSH(&batch->arena, &batch->set_aside) = (struct set_aside){student, used, others};
}

static bool take_reply(void *context, size_t task, struct span reply, struct message *why)
{
	struct class_run *class_run = context;
	struct batch *batch = class_run->batch;
	size_t index = batch->order[task];
	struct summary summary;
	TAKE(&reply, summary);
	if (!summary.written)
		return message_fail(why, summary.why);
	take_set_aside(batch, &batch->students.items[index], &reply);
	if (summary.status != STUDENT_GRADED)
		return leave_ungraded(batch, index, summary.status, summary.why, why);
	take_grade(class_run, index, &summary, reply);
	return true;
}

static bool record_loss(void *context, size_t task, enum loss loss, int signal, struct message *why)
{
	struct batch *batch = ((struct class_run *)context)->batch;
	size_t index = batch->order[task];
	if (loss == LOSS_TIME)
		return leave_ungraded(batch, index, STUDENT_TIMED_OUT,
		                      MESSAGE(WORKER_TIMED_OUT, GROUPED(batch->limits.seconds)),
		                      why);
	return leave_ungraded(batch, index, STUDENT_CRASHED,
	                      loss == LOSS_MEMORY
	                              ? MESSAGE(WORKER_STARVED, GROUPED(batch->limits.mebibytes))
	                              : MESSAGE(WORKER_CRASHED, PLAIN(signal)),
	                      why);
}

static int commonest_first(const void *left, const void *right)
{
	const struct cause *a = left, *b = right;
	int order = ORDER(b->cases.count, a->cases.count);
	order = order ? order : ORDER(a->step, b->step);
	return order ? order : strcmp(a->code, b->code);
}

/* For any struct that begins with its student. */
static int by_student(const void *a, const void *b)
{
	return ORDER(*(const struct student *const *)a, *(const struct student *const *)b);
}

bool batch_grade(struct batch *batch, struct message *why)
{
	students *class = &batch->students;
	struct class_run class_run = {batch, .similar = similar_begin(class->count)};
	if (batch->lab)
		other_data_measure(batch->lab, true); /* once, for all the workers */
	else
		class_run.holders = id_holders_list(&batch->arena, class, &batch->absent);
	batch->passed = arena_array(&batch->arena, batch->rubric->steps.count, sizeof(size_t));
	struct pool_tasks tasks = {class->count, &class_run,  grade_in_worker,
	                           take_reply,   record_loss, batch->progress};
	batch->drafts = spool_open(batch->out, class->count, why);
	bool fine = batch->drafts && pool_run(&tasks, &batch->limits, why);
	save_sort_record(arena_printf(&batch->arena, "%s/" OUTPUT_STUDENTS, batch->out));
	if (fine)
		batch->groups = similar_group(&batch->arena, &class_run.similar, class);
	fine = fine && review_finish(batch, why);
	spool_close(batch->drafts);
	similar_free(&class_run.similar);
	VEC_SORT(&batch->causes, commonest_first);
	EACH (cause, batch->causes)
		VEC_SORT(&cause->cases, by_student);
	VEC_SORT(&batch->set_aside, by_student);
	return fine;
}
