/* skewgrade pack: writes the zip to hand in, and grades that. */
#include "submission/pack.h"
#include "cli/session.h"
#include "files/save.h"
#include "grade/grade.h"
#include "lms/entry-name.h"

#include "result/messages/batch.def"
#include "result/messages/cli.def"
#include "result/messages/files.def"

struct job {
	struct call *call;
	const struct session *session;
	const char *output;
	struct lab *lab;
	struct pack pack;
	int live_score;
	const char *kept; /* the new name of an earlier pack, or NULL */
};

static bool may_write(const char *output, struct message *why)
{
	/* batch knows an archive by its name. */
	return save_allowed(output, SAVED_PACK, why) &&
	       (entry_name_is_archive(output) || FAIL(why, PACK_NOT_NAMED_ZIP, output));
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

/* Also stores the path of the workspace that the zip was made from, or "". */
static struct result *grade_zip(const struct job *job, const struct file *zip, const char **origin,
                                struct message *why)
{
	struct tree *tree = tree_open_file(zip, why);
	struct submission *submission =
		tree ? submission_of_tree(job->lab->rubric, tree, why) : NULL;
	if (!submission)
		return NULL;
	const char *workspace = submission->manifest.workspace;
	*origin = arena_text(&job->call->arena, workspace ? workspace : "");
	submission_read_logs(submission, NULL);
	struct evidence *evidence = evidence_gather(job->lab->rubric, submission);
	struct result *result = grade(job->lab, evidence, why);
	evidence_free(evidence);
	submission_free(submission);
	return result;
}

/*
 * An earlier pack that scores more is never lost. If the new one is empty or from another folder,
 * that is most likely a slip, and nothing is written. Otherwise the earlier one is renamed.
 */
static bool protect_earlier(struct job *job, int score, const char *origin, struct message *why)
{
	struct file file;
	struct message ignored;
	if (!file_at(&job->call->arena, job->output, &file, &ignored) || !file.size)
		return true;
	const char *earlier_origin = "";
	struct result *earlier = grade_zip(job, &file, &earlier_origin, &ignored);
	int earlier_score = earlier ? earlier->score : 0;
	bool superseded = earlier && earlier_score <= score;
	result_free(earlier);
	if (superseded)
		return true;
	if (earlier_score && (!score || strcmp(earlier_origin, origin) != 0))
		return FAIL(why, PACK_WOULD_LOSE, job->output, POINTS(earlier_score), origin,
		            POINTS(score));
	job->kept = save_set_aside(&job->call->arena, job->output, why);
	return job->kept;
}

/* Returns the grade of the zip that it wrote, or NULL. */
static struct result *write_pack(struct job *job, struct message *why)
{
	struct span bytes = buffer_span(&job->pack.zip);
	struct file zip = file_in_memory(job->output, bytes);
	const char *origin = "";
	struct result *result = grade_zip(job, &zip, &origin, why);
	if (result && protect_earlier(job, result->score, origin, why) &&
	    save_file(job->output, SAVED_PACK, bytes, why))
		return result;
	result_free(result);
	return NULL;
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
	if (job->kept)
		SAY_LINE(&out, style.lang, PACK_EARLIER_KEPT, job->kept);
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
	if (!may_write(job.output, &why) || !session_open(call, &session, &why))
		return call_error(call, why);
	if (session_has_workspace(&session, &why))
		job.lab = lab_open(session.rubric, session.data, &why);
	struct result *result =
		job.lab && pack_workspace(&job, &why) ? write_pack(&job, &why) : NULL;
	enum status status = result ? report(&job, result) : call_error(call, why);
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
