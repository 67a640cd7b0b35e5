#include "class/batch.h"

#include <stdlib.h>

#include "grade/grade.h"

#include "result/messages/batch.def"
#include "result/messages/checks.def"

/*
 * A worker's reply is a verdict, then the parts that it tells of. Both ends are one program, forked
 * after the rubric was loaded, so structs go as they are, with their pointers to wordings.
 */
struct verdict {
	enum student_status status;
	bool written;       /* if not, the run must end */
	struct message why; /* it was not graded, or not written */
	int score;
	struct sketch sketch;
	bool sketched;
	size_t clues; /* after a step_verdict for each step; then the two texts of a set_aside */
};

struct step_verdict {
	int score;
	bool passed;
	bool not_begun;
	bool has_cause; /* a message follows */
};

struct class_run {
	struct batch *batch;
	data_sizes data;
	struct similar similar;
};

#define PUT(reply, object) buffer_add(reply, (struct span){(const char *)&(object), sizeof(object)})
#define TAKE(reply, object) \
	memcpy(&(object), take_bytes(reply, sizeof(object)).data, sizeof(object))

static struct span take_bytes(struct span *reply, size_t size)
{
	struct span taken = {reply->data, size};
	*reply = span_after(*reply, size);
	return taken;
}

/* NULL unless the step went wrong by itself, and not by waiting for or repeating another. */
static const struct finding *own_cause(const struct step_result *step)
{
	const struct finding *cause = step->status == STEP_BLOCKED ? NULL : result_cause(step);
	return cause && cause->message.wording != &M_REPEATS_WRONG_ANSWER ? cause : NULL;
}

static void put_steps(struct buffer *reply, const struct result *result)
{
	EACH (step, result->steps) {
		const struct finding *cause = own_cause(step);
		struct step_verdict verdict = {step->score, step_passed(step),
		                               step->status == STEP_TODO, cause};
		PUT(reply, verdict);
		if (cause)
			PUT(reply, cause->message);
	}
}

/* Fills in the verdict, and adds the parts that follow it. */
static void grade_student(const struct class_run *class_run, size_t index,
                          const struct handin *handin, struct verdict *verdict,
                          struct buffer *parts)
{
	const struct batch *batch = class_run->batch;
	const struct student *student = &batch->cohort->students.items[index];
	submission_read_logs(handin->submission, NULL);
	struct evidence *evidence = evidence_gather(batch->lab->rubric, handin->submission);
	struct result *result = grade(batch->lab, evidence, &verdict->why);
	if (result) {
		struct clues clues = clues_find(evidence, &class_run->data, (uint32_t)index);
		overrides_apply(batch->overrides, student->key, result);
		*verdict = (struct verdict){STUDENT_GRADED, .score = result->score, clues.sketch,
		                            clues.sketched, clues.all.count};
		put_steps(parts, result);
		EACH (clue, clues.all)
			PUT(parts, *clue);
		verdict->written = feedback_write(batch, student, handin, result, &verdict->why);
	} else {
		bool fits = manifest_fits(&handin->submission->manifest, batch->lab->rubric->name,
		                          batch->lab->data_hash, &verdict->why);
		verdict->status = fits ? STUDENT_CRASHED : STUDENT_MISMATCH;
	}
	result_free(result);
	evidence_free(evidence);
}

static void work(void *context, size_t task, struct buffer *reply)
{
	const struct class_run *class_run = context;
	const struct batch *batch = class_run->batch;
	size_t index = batch->cohort->order[task];
	struct handin handin;
	handin_open(&handin, batch->lab->rubric, batch->cohort, index);
	struct verdict verdict = {handin.status, true, handin.why};
	struct buffer parts = {0};
	if (handin.submission)
		grade_student(class_run, index, &handin, &verdict, &parts);
	PUT(reply, verdict);
	buffer_add(reply, buffer_span(&parts));
	if (handin.set_aside.count)
		buffer_printf(reply, "%s\n%s", arena_join(&handin.arena, &handin.used, ", "),
		              arena_join(&handin.arena, &handin.set_aside, ", "));
	buffer_free(&parts);
	handin_free(&handin);
}

static void count_cause(struct batch *batch, const struct step *step, size_t student,
                        bool not_begun, const struct message *message)
{
	struct cause *same = NULL;
	EACH (cause, batch->causes)
		if (cause->step == step && cause->not_begun == not_begun &&
		    strcmp(cause->example.wording->code, message->wording->code) == 0)
			same = cause;
	if (!same)
		same = VEC_PUSH(&batch->arena, &batch->causes);
	if (!same->students || student < same->first)
		*same = (struct cause){step,     same->students, student,
		                       *message, not_begun,      same->cases};
	same->students++;
	struct buffer text = {0};
	message_text(&text, message, batch->lang);
	*VEC_PUSH(&batch->arena, &same->cases) = (struct cause_case){
		&batch->students.items[student], arena_span(&batch->arena, buffer_span(&text))};
	buffer_free(&text);
}

static void take_grade(struct class_run *class_run, size_t index, const struct verdict *verdict,
                       struct span *reply)
{
	struct batch *batch = class_run->batch;
	const struct rubric *rubric = batch->lab->rubric;
	struct student *student = &batch->cohort->students.items[index];
	batch->graded++;
	student->scored = true;
	student->score = verdict->score;
	student->step_scores = arena_array(&batch->arena, rubric->steps.count, sizeof(int));
	for (size_t i = 0; i < rubric->steps.count; i++) {
		struct step_verdict step;
		struct message cause;
		TAKE(reply, step);
		student->step_scores[i] = step.score;
		batch->passed[i] += step.passed;
		if (step.has_cause) {
			TAKE(reply, cause);
			count_cause(batch, &rubric->steps.items[i], index, step.not_begun, &cause);
		}
	}
	similar_add(&class_run->similar, take_bytes(reply, verdict->clues * sizeof(struct clue)),
	            index, verdict->sketched ? &verdict->sketch : NULL);
}

static bool leave_ungraded(struct batch *batch, size_t index, enum student_status status,
                           struct message reason, struct message *why)
{
	struct student *student = &batch->cohort->students.items[index];
	struct message *kept = ARENA_NEW(&batch->arena, struct message);
	*kept = reason;
	student->status = status;
	student->reason = kept;
	return feedback_write_error(batch, student, kept, why);
}

static void note_set_aside(struct batch *batch, size_t index, struct span names)
{
	struct student *student = &batch->cohort->students.items[index];
	const char *used = arena_span(&batch->arena, span_cut(&names, '\n'));
	student->flags |= 1U << FLAG_RESUBMITTED;
	*VEC_PUSH(&batch->arena, &batch->set_aside) =
		(struct set_aside){student, used, arena_span(&batch->arena, names)};
}

static bool take(void *context, size_t task, struct span reply, struct message *why)
{
	struct class_run *class_run = context;
	size_t index = class_run->batch->cohort->order[task];
	struct verdict verdict;
	TAKE(&reply, verdict);
	if (!verdict.written)
		return message_fail(why, verdict.why);
	if (verdict.status == STUDENT_GRADED)
		take_grade(class_run, index, &verdict, &reply);
	if (reply.size)
		note_set_aside(class_run->batch, index, reply);
	return verdict.status == STUDENT_GRADED ||
	       leave_ungraded(class_run->batch, index, verdict.status, verdict.why, why);
}

static bool lose(void *context, size_t task, enum loss loss, int signal, struct message *why)
{
	struct batch *batch = ((struct class_run *)context)->batch;
	size_t index = batch->cohort->order[task];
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
	int order = ORDER(b->students, a->students);
	order = order ? order : ORDER(a->step, b->step);
	return order ? order : ORDER(a->first, b->first);
}

/* For any struct that begins with its student. */
static int by_student(const void *a, const void *b)
{
	return ORDER(*(const struct student *const *)a, *(const struct student *const *)b);
}

bool batch_grade(struct batch *batch, struct message *why)
{
	students *class = &batch->cohort->students;
	struct class_run class_run = {batch,
	                              clues_measure_data(&batch->arena, batch->lab, batch->data),
	                              similar_begin(class->count)};
	batch->passed = arena_array(&batch->arena, batch->lab->rubric->steps.count, sizeof(size_t));
	struct pool_tasks tasks = {class->count, &class_run, work, take, lose, batch->progress};
	bool fine = pool_run(&tasks, &batch->limits, why);
	if (fine)
		batch->groups = similar_group(&batch->arena, &class_run.similar, class);
	similar_free(&class_run.similar);
	VEC_SORT(&batch->causes, commonest_first);
	EACH (cause, batch->causes)
		VEC_SORT(&cause->cases, by_student);
	VEC_SORT(&batch->set_aside, by_student);
	return fine;
}
