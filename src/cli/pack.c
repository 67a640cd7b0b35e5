/* skewgrade pack: writes the zip to hand in, and grades that. */
#include "submission/pack.h"
#include "cli/session.h"
#include "grade/grade.h"
#include "lms/entry-name.h"

#include "result/messages/batch.def"
#include "result/messages/cli.def"

struct job {
	struct call *call;
	const struct session *session;
	const char *output;
	struct lab *lab;
	struct pack pack;
	int live_score;
};

/* Only an earlier pack may be replaced, so that a slip can't cost the student a file. */
static bool may_write(struct arena *arena, const char *output, struct message *why)
{
	struct file file;
	struct message absent;
	if (file_at(arena, output, &file, &absent) && !pack_is_one(&file))
		return FAIL(why, PACK_WOULD_OVERWRITE, output);
	/* batch knows an archive by its name. */
	return entry_name_is_archive(output) || FAIL(why, PACK_NOT_NAMED_ZIP, output);
}

static bool pack_workspace(struct job *job, struct message *why)
{
	const struct session *session = job->session;
	struct submission *submission = submission_open(session->rubric, session->path,
	                                                call_option(job->call, "events"), why);
	if (!submission)
		return false;
	submission_read_logs(submission, NULL);
	struct evidence *evidence = evidence_gather(job->lab->rubric, submission);
	struct result *result = grade(job->lab, evidence, why);
	bool fine = result &&
	            pack_make(&job->pack, session->rubric, submission, result, session->data, why);
	job->live_score = result ? result->score : 0;
	result_free(result);
	evidence_free(evidence);
	submission_free(submission);
	return fine;
}

static struct result *grade_zip(const struct job *job, struct message *why)
{
	struct file zip = file_in_memory(job->output, buffer_span(&job->pack.zip));
	struct tree *tree = tree_open_file(&zip, why);
	struct submission *submission =
		tree ? submission_of_tree(job->lab->rubric, tree, why) : NULL;
	if (!submission)
		return NULL;
	submission_read_logs(submission, NULL);
	struct evidence *evidence = evidence_gather(job->lab->rubric, submission);
	struct result *result = grade(job->lab, evidence, why);
	evidence_free(evidence);
	submission_free(submission);
	return result;
}

static enum status report(const struct job *job, struct result *result)
{
	const struct pack *pack = &job->pack;
	struct report_style style = session_style(job->call);
	struct buffer out = {0};
	result_conceal(result);
	text_format.write(&out, result, &style);
	buffer_putc(&out, '\n');
	EACH (reason, pack->left) {
		SAY(&out, style.lang, PACK_LEFT_OUT);
		message_line(&out, style.lang, *reason);
	}
	if (pack->other_logs)
		SAY_LINE(&out, style.lang, PACK_OTHER_LOGS, GROUPED(pack->other_logs));
	if (result->score != job->live_score)
		SAY_LINE(&out, style.lang, PACK_DIFFERS, POINTS(job->live_score));
	SAY_LINE(&out, style.lang, PACK_WRITTEN, job->output, GROUPED(pack->files),
	         GROUPED(pack->logs), GROUPED(pack->zip.size / 1024 + 1));
	SAY_LINE(&out, style.lang, PACK_SCORE, POINTS(result->score), POINTS(result->max_score));
	return call_print(job->call, &out, result_passed(result) ? STATUS_OK : STATUS_NOT_PASSED);
}

static enum status run(struct call *call)
{
	struct message why;
	struct session session;
	struct job job = {call, &session, call_option(call, "output")};
	if (!job.output)
		return call_error(call, MESSAGE(MISSING_OPTION, "output"));
	if (!may_write(&call->arena, job.output, &why) || !session_open(call, &session, &why))
		return call_error(call, why);
	if (session_has_workspace(&session, &why))
		job.lab = lab_open(session.rubric, session.data, &why);
	struct result *result =
		job.lab && pack_workspace(&job, &why) ? grade_zip(&job, &why) : NULL;
	enum status status = result && file_replace(job.output, buffer_span(&job.pack.zip), &why)
	                             ? report(&job, result)
	                             : call_error(call, why);
	result_free(result);
	pack_free(&job.pack);
	lab_free(job.lab);
	rubric_free(session.rubric);
	return status;
}

const struct command pack_command = {
	.name = "pack",
	.synopsis = "[WORKSPACE] --output FILE",
	.summary = &M_HELP_PACK,
	.most_operands = 1,
	.options = {{"output", "FILE", &M_HELP_PACK_OUTPUT},
                    RUBRIC_OPTION,
                    DATA_OPTION,
                    EVENTS_OPTION},
	.run = run,
};
