/* skewgrade check: grades one submission. */

#include "base/parallel.h"
#include "cli/session.h"
#include "grade/grade.h"

#include "result/messages/cli.def"

/* The submission is read on a thread of its own while the answers are worked out. */
struct intake {
	const struct session *session;
	const char *events;
	struct submission *submission;
	struct message why;
};

static void take_in(void *context)
{
	struct intake *intake = context;
	const struct session *session = intake->session;
	if (session_has_workspace(session, &intake->why))
		intake->submission = submission_open(session->rubric, session->path, intake->events,
		                                     &intake->why);
	if (intake->submission)
		submission_read_logs(intake->submission, NULL);
}

static struct result *grade_submission(const struct call *call, const struct session *session,
                                       struct message *why)
{
	struct intake intake = {session, call_option(call, "events")};
	struct background background = {take_in, &intake};
	struct lab *lab = lab_read(session->rubric, session->data, why);
	background_start(&background);
	bool solved = lab && lab_solve(lab, why);
	background_finish(&background);
	if (!intake.submission)
		*why = intake.why;
	struct evidence *evidence = solved && intake.submission
	                                    ? evidence_gather(lab->rubric, intake.submission)
	                                    : NULL;
	struct result *result = evidence ? grade(lab, evidence, why) : NULL;
	evidence_free(evidence);
	submission_free(intake.submission);
	lab_free(lab);
	return result;
}

static enum status check(const struct call *call, const struct session *session,
                         const struct report_format *format)
{
	struct message why;
	int64_t step = 0;
	if (!call_number(call, "step", 1, (int64_t)session->rubric->steps.count, &step, &why))
		return session_error(call, format, why);
	struct result *result = grade_submission(call, session, &why);
	if (!result)
		return session_error(call, format, why);
	if (!call_option(call, "reveal"))
		result_conceal(result);
	if (step)
		result_keep_step(result, (int)step);
	struct buffer out = {0};
	struct report_style style = session_style(call);
	format->write(&out, result, &style);
	enum status status = result_passed(result) ? STATUS_OK : STATUS_NOT_PASSED;
	result_free(result);
	return call_print(call, &out, status);
}

static enum status run(struct call *call)
{
	strings names = report_format_names(&call->arena);
	size_t chosen = 0;
	struct message why;
	struct session session;
	if (!call_choice(call, "format", names.items, names.count, &chosen, &why))
		return call_error(call, why);
	if (!session_open(call, &session, &why))
		return session_error(call, report_formats[chosen], why);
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
                    RUBRIC_OPTION,
                    DATA_OPTION,
                    EVENTS_OPTION},
	.run = run,
};
