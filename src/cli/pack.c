/* skewgrade pack: writes the zip to hand in, and grades that. */
#include "submission/pack.h"
#include "cli/session.h"
#include "files/save.h"
#include "grade/grade.h"
#include "lms/entry.h"

#include "result/messages/batch.def"
#include "result/messages/cli.def"
#include "result/messages/files.def"

struct packing {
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
	/* batch recognises an archive by its suffix, so the pack must have one. */
	return save_allowed(output, SAVED_PACK, why) &&
	       (archive_is_named(output) || FAIL(why, PACK_NOT_NAMED_ZIP, output));
}

static bool pack_workspace(struct packing *packing, struct message *why)
{
	const struct session *session = packing->session;
	struct submission *submission = submission_open(session->rubric, session->path,
	                                                call_option(packing->call, "events"), why);
	if (!submission)
		return false;
	submission_read_logs(submission, NULL);
	struct evidence *evidence = evidence_gather(packing->lab->rubric, submission);
	struct result *result = grade(packing->lab, evidence, why);
	EACH (app, submission->apps)
		if (evidence_rests_on(evidence, *app))
			*VEC_PUSH(&packing->pack.arena, &packing->pack.sources) = *app;
	bool fine = result && pack_make(&packing->pack, session->rubric, submission, result,
	                                session->data, why);
	packing->live_score = result ? result->score : 0;
	result_free(result);
	evidence_free(evidence);
	submission_free(submission);
	return fine;
}

/* Also stores the path of the workspace that the zip was made from, or "". */
static struct result *grade_zip(const struct packing *packing, const struct file *zip,
                                const char **origin, struct message *why)
{
	struct tree *tree = tree_open_file(zip, why);
	struct submission *submission =
		tree ? submission_of_tree(packing->lab->rubric, tree, why) : NULL;
	if (!submission)
		return NULL;
	const char *workspace = submission->manifest.workspace;
	*origin = arena_text(&packing->call->arena, workspace ? workspace : "");
	submission_read_logs(submission, NULL);
	struct evidence *evidence = evidence_gather(packing->lab->rubric, submission);
	struct result *result = grade(packing->lab, evidence, why);
	evidence_free(evidence);
	submission_free(submission);
	return result;
}

/*
 * An earlier pack that scores more is never lost. If the new one is empty or from another folder,
 * that is most likely a slip, and nothing is written. Otherwise the earlier one is renamed.
 */
static bool protect_earlier(struct packing *packing, int score, const char *origin,
                            struct message *why)
{
	struct file file;
	struct message ignored;
	if (!file_at(&packing->call->arena, packing->output, &file, &ignored) || !file.size)
		return true;
	const char *earlier_origin = "";
	struct result *earlier = grade_zip(packing, &file, &earlier_origin, &ignored);
	int earlier_score = earlier ? earlier->score : 0;
	/* Two packs that both score 0 are compared by size, so that unfinished work is not lost. */
	bool superseded = earlier && earlier_score <= score &&
	                  (score || file.size <= (int64_t)packing->pack.zip.size);
	result_free(earlier);
	if (superseded)
		return true;
	if (earlier_score && (!score || strcmp(earlier_origin, origin) != 0))
		return FAIL(why, PACK_WOULD_LOSE, packing->output, POINTS(earlier_score), origin,
		            POINTS(score));
	packing->kept = save_set_aside(&packing->call->arena, packing->output, why);
	return packing->kept;
}

/* Returns the grade of the zip that it wrote, or NULL. */
static struct result *write_pack(struct packing *packing, struct message *why)
{
	struct span bytes = buffer_span(&packing->pack.zip);
	struct file zip = file_in_memory(packing->output, bytes);
	const char *origin = "";
	struct result *result = grade_zip(packing, &zip, &origin, why);
	if (result && protect_earlier(packing, result->score, origin, why) &&
	    save_file(packing->output, SAVED_PACK, bytes, why))
		return result;
	result_free(result);
	return NULL;
}

static enum status report(const struct packing *packing, struct result *result)
{
	const struct pack *pack = &packing->pack;
	struct report_style style = call_style(packing->call);
	struct buffer out = {0};
	result_conceal(result);
	text_format.write(&out, result, &style);
	buffer_putc(&out, '\n');
	EACH (reason, pack->left) {
		SAY(&out, style.lang, PACK_LEFT_OUT);
		message_line(&out, style.lang, *reason);
	}
	if (pack->shared_folder)
		SAY_LINE(&out, style.lang, PACK_SHARED_FOLDER);
	if (pack->other_logs)
		SAY_LINE(&out, style.lang, PACK_OTHER_LOGS, GROUPED(pack->other_logs));
	if (result->score != packing->live_score)
		SAY_LINE(&out, style.lang, PACK_DIFFERS, POINTS(packing->live_score));
	if (packing->kept)
		SAY_LINE(&out, style.lang, PACK_EARLIER_KEPT, packing->kept);
	SAY_LINE(&out, style.lang, PACK_WRITTEN, packing->output, GROUPED(pack->files),
	         GROUPED(pack->logs), GROUPED(pack->zip.size / 1024 + 1));
	int pending = result_pending_score(result);
	if (pending)
		SAY_LINE(&out, style.lang, PACK_SCORE_SO_FAR, POINTS(result->score),
		         POINTS(result->max_score), POINTS(pending));
	else
		SAY_LINE(&out, style.lang, PACK_SCORE, POINTS(result->score),
		         POINTS(result->max_score));
	return call_print(packing->call, &out,
	                  result_passed(result) ? STATUS_OK : STATUS_NOT_PASSED);
}

static enum status run(struct call *call)
{
	struct message why;
	struct session session;
	struct packing packing = {call, &session, call_option(call, "output")};
	if (!packing.output)
		return call_error(call, MESSAGE(MISSING_OPTION, "output"));
	if (!may_write(packing.output, &why) || !session_open(call, &session, &why))
		return call_error(call, why);
	if (session_has_workspace(&session, &why))
		packing.lab = lab_open(session.rubric, session.data, &why);
	struct result *result =
		packing.lab && pack_workspace(&packing, &why) ? write_pack(&packing, &why) : NULL;
	enum status status = result ? report(&packing, result) : call_error(call, why);
	result_free(result);
	pack_free(&packing.pack);
	lab_free(packing.lab);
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
