/* skewgrade check: grades one submission. */

#include "base/heap.h"
#include "base/parallel.h"
#include "cli/session.h"
#include "files/block.h"
#include "grade/grade.h"
#include "grade/own-data.h"

#include "result/messages/author.def"
#include "result/messages/cli.def"
#include "result/messages/own-data.def"

enum { USUAL_HEAP = 6 << 20 };

/* The submission is read on a thread of its own while the answers are worked out. */
struct read_job {
	const struct session *session;
	const char *events;
	struct submission *submission;
	struct message why;
};

static void read_submission(void *context)
{
	struct read_job *job = context;
	const struct session *session = job->session;
	if (session_has_workspace(session, &job->why))
		job->submission =
			submission_open(session->rubric, session->path, job->events, &job->why);
	if (job->submission)
		submission_read_logs(job->submission, NULL);
	block_preload();
}

static struct result *grade_submission(const struct call *call, const struct session *session,
                                       const struct own_data_options *own, struct message *why)
{
	struct read_job job = {session, call_option(call, "events")};
	struct background background = {read_submission, &job};
	struct lab *lab = own->student ? NULL : lab_new(session->rubric);
	bool solved = own->student || lab_roll_up(lab, session->data, why);
	background_start(&background);
	if (own->student)
		solved = (lab = own_data_lab(session->rubric, own->seed, own->student, why));
	else
		solved = solved && lab_complete(lab, session->data, why);
	background_finish(&background);
	if (!job.submission)
		*why = job.why;
	else if (solved && own->student)
		solved = manifest_is_of(&job.submission->manifest, own->student, why);
	struct evidence *evidence =
		solved && job.submission ? evidence_gather(lab->rubric, job.submission) : NULL;
	struct result *result = evidence ? grade(lab, evidence, why) : NULL;
	evidence_free(evidence);
	submission_free(job.submission);
	lab_free(lab);
	return result;
}

/* A student's own data is made from the seed, and so is in no folder. */
static bool read_own_data(struct call *call, struct own_data_options *own, struct message *why)
{
	if (!session_own_data(call, own, why))
		return false;
	if (own->student && call_option(call, "data"))
		return FAIL(why, OWN_DATA_WITH_FOLDER);
	return own->student || !call_option(call, "seed") || FAIL(why, SEED_WITHOUT_STUDENT);
}

static enum status check(struct call *call, const struct session *session,
                         const struct report_format *format)
{
	struct message why;
	int64_t step = 0;
	struct own_data_options own;
	if (session->rubric->copy_of && call_option(call, "reveal"))
		return call_error_in(call, format,
		                     MESSAGE(COPY_CANNOT, session->rubric_name, "--reveal"));
	if (!read_own_data(call, &own, &why) ||
	    !call_number(call, "step", 1, (int64_t)session->rubric->steps.count, &step, &why))
		return call_error_in(call, format, why);
	struct result *result = grade_submission(call, session, &own, &why);
	if (!result)
		return call_error_in(call, format, why);
	if (!call_option(call, "reveal"))
		result_conceal(result);
	if (step)
		result_keep_step(result, (int)step);
	struct buffer out = {0};
	struct report_style style = call_style(call);
	format->write(&out, result, &style);
	enum status status = result_passed(result) ? STATUS_OK : STATUS_NOT_PASSED;
	result_free(result);
	return call_print(call, &out, status);
}

/* Runs on a second core, which is idle while the rubric loads. */
static void prefault(void *heap)
{
	heap_prefault(*(const struct span *)heap);
}

static enum status run(struct call *call)
{
	strings names = report_format_names(&call->arena);
	size_t chosen = 0;
	struct message why;
	struct session session;
	if (!call_choice(call, "format", names.items, names.count, &chosen, &why))
		return call_error(call, why);
	struct span heap = heap_reserve(USUAL_HEAP);
	struct background background = {prefault, &heap};
	background_start(&background);
	bool opened = session_open(call, &session, &why);
	background_finish(&background);
	if (!opened)
		return call_error_in(call, report_formats[chosen], why);
	enum status status = check(call, &session, report_formats[chosen]);
	rubric_free(session.rubric);
	return status;
}

const struct command check_command = {
	.name = "check",
	.synopsis = "[SUBMISSION]",
	.summary = &M_HELP_CHECK,
	.most_operands = 1,
	.options = {{"step", "N", &M_HELP_STEP},
                    {"format", "FORMAT", &M_HELP_REPORT_FORMAT, report_format_names},
                    {"reveal", NULL, &M_HELP_REVEAL},
                    {"student", "ID", &M_HELP_STUDENT},
                    {"seed", "N", &M_HELP_COURSE_SEED},
                    RUBRIC_OPTION,
                    DATA_OPTION,
                    EVENTS_OPTION},
	.run = run,
};
