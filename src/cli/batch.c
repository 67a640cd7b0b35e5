/* skewgrade batch: grades a class, from an LMS's download to a gradebook. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/parallel.h"
#include "class/batch.h"
#include "class/changes.h"
#include "class/outputs.h"
#include "cli/session.h"
#include "data/student-id.h"
#include "grade/own-data.h"
#include "lms/roster.h"
#include "submission/workspace.h"

#include "result/messages/batch.def"
#include "result/messages/class.def"
#include "result/messages/cli.def"
#include "result/messages/own-data.def"
#include "result/messages/roster.def"

enum { MOST_JOBS = 512, MOST_SECONDS = 86400, MOST_MEBIBYTES = 1 << 20, BAR_WIDTH = 20 };

#define ERASE_LINE "\r\033[K"

static void draw_progress(size_t done, size_t count)
{
	struct buffer bar = {0};
	size_t filled = BAR_WIDTH * done / count;
	buffer_repeat(&bar, "#", filled);
	buffer_repeat(&bar, "-", BAR_WIDTH - filled);
	fprintf(stderr, "\r[%s] %s / %s", buffer_text(&bar), GROUPED(done), GROUPED(count));
	buffer_free(&bar);
}

static bool read_options(const struct call *call, struct batch *batch, struct message *why)
{
	struct pool_limits *limits = &batch->limits;
	*limits = (struct pool_limits){(int64_t)parallel_cores(), LIMIT_WORKER_SECONDS,
	                               LIMIT_WORKER_MEMORY / MIB};
	batch->out = call_option(call, "out");
	batch->encoding = call_option(call, "encoding");
	batch->lang = call->lang;
	batch->progress = isatty(STDERR_FILENO) ? draw_progress : NULL;
	if (!batch->out || !*batch->out)
		return FAIL(why, MISSING_OPTION, "out");
	if (!call_option(call, "roster") &&
	    (call_option(call, "column") || call_option(call, "out-of")))
		return FAIL(why, NEEDS_ROSTER);
	return call_number(call, "jobs", 1, MOST_JOBS, &limits->workers, why) &&
	       call_number(call, "timeout", 1, MOST_SECONDS, &limits->seconds, why) &&
	       call_number(call, "memory", 1, MOST_MEBIBYTES, &limits->mebibytes, why);
}

static const char *output_path(struct call *call, const struct batch *batch, const char *name)
{
	return arena_printf(&call->arena, "%s/%s", batch->out, name);
}

/* Refuses an input that this run would overwrite. */
static bool find_input(struct call *call, const struct batch *batch, const char *path,
                       struct file *file, struct message *why)
{
	static const char *const outputs[] = {OUTPUT_GRADES, OUTPUT_SIMILAR, OUTPUT_ROSTER};
	const char *real = workspace_resolve(&call->arena, path);
	for (size_t i = 0; real && i < COUNT_OF(outputs); i++) {
		const char *output =
			workspace_resolve(&call->arena, output_path(call, batch, outputs[i]));
		if (output && strcmp(output, real) == 0)
			return FAIL(why, INPUT_IS_OUTPUT, path);
	}
	return file_at(&call->arena, path, file, why);
}

static bool open_data(struct call *call, struct batch *batch, struct message *why)
{
	if (!call_option(call, "per-student"))
		return (!call_option(call, "seed") || FAIL(why, SEED_WITHOUT_STUDENT)) &&
		       (batch->lab = lab_open(batch->rubric, batch->data, why));
	if (call_option(call, "data"))
		return FAIL(why, OWN_DATA_WITH_FOLDER);
	batch->seed = DEFAULT_SEED;
	return call_number(call, "seed", 0, INT64_MAX, &batch->seed, why) &&
	       own_data_possible(batch->rubric, why);
}

/* Reads the roster first, if there is one, as it may say which student an entry belongs to. */
static bool find_students(struct call *call, struct batch *batch, struct roster **roster,
                          struct message *why)
{
	const char *path = call_option(call, "roster");
	struct roster_options options = {batch->encoding, call_option(call, "column"),
	                                 call_option(call, "out-of"), batch->rubric->max_score};
	struct file file;
	if (path && !(find_input(call, batch, path, &file, why) &&
	              (*roster = roster_read(&call->arena, &file, &options,
	                                     &batch->download->entries, why))))
		return false;
	if (!download_identify(batch->download, *roster, why) || !students_find(batch, why))
		return false;
	if (!*roster)
		return true;
	roster_match(&batch->arena, *roster, &batch->students);
	batch->absent = roster_absent(&batch->arena, *roster);
	EACH (student, batch->students)
		if (student_has(student, FLAG_DRAFT))
			*VEC_PUSH(&batch->arena, &batch->notices) =
				(struct notice){student, MESSAGE(BATCH_DRAFT, student->key)};
	return true;
}

static bool read_overrides(struct call *call, struct batch *batch, struct message *why)
{
	struct overrides *overrides = ARENA_NEW(&call->arena, struct overrides);
	batch->overrides = overrides;
	strings paths = call_options(call, "overrides");
	EACH (path, paths) {
		struct file file;
		if (!find_input(call, batch, *path, &file, why) ||
		    !overrides_read(&call->arena, overrides, &file, batch->encoding, batch->rubric,
		                    &batch->students, &batch->absent, why))
			return false;
	}
	return true;
}

static bool apply_lateness(struct call *call, struct batch *batch, struct message *why)
{
	struct late_policy policy;
	struct late_run run = {&batch->arena,    &policy,
	                       batch->overrides, batch->rubric->max_score,
	                       batch->lang,      &batch->notices};
	return late_read(call_option(call, "due"), call_option(call, "late"), &policy, why) &&
	       (batch->penalties = late_penalties(&run, &batch->students, why));
}

static bool write_file(const struct batch *batch, const char *name,
                       void (*write)(struct buffer *out, const struct batch *batch),
                       struct message *why)
{
	struct buffer contents = {0};
	write(&contents, batch);
	return outputs_write(batch->out, name, &contents, why);
}

/* Appends a line for each notice from the one with this index on. */
static void tell_notices(struct buffer *out, const struct batch *batch, size_t first,
                         const char *indent)
{
	for (size_t i = first; i < batch->notices.count; i++) {
		buffer_puts(out, indent);
		message_line(out, batch->lang, batch->notices.items[i].message);
	}
}

static bool write_roster(struct call *call, struct batch *batch, const struct roster *roster,
                         struct buffer *out, struct message *why)
{
	struct buffer contents = {0};
	size_t told = batch->notices.count;
	size_t filled = roster_fill(&batch->arena, roster, &contents, &batch->notices);
	SAY_LINE(out, batch->lang, ROSTER_WRITTEN, output_path(call, batch, OUTPUT_ROSTER),
	         GROUPED(filled), roster->layout.title,
	         number_shortest((char[NUMBER_SIZE]){0}, roster->out_of));
	EACH (student, batch->absent) {
		buffer_puts(out, "  ");
		SAY_LINE(out, batch->lang, ROSTER_NO_SUBMISSION, PLAIN(student->roster_line),
		         student->name);
	}
	tell_notices(out, batch, told, "  ");
	return outputs_write(batch->out, OUTPUT_ROSTER, &contents, why);
}

/* grades.csv goes last: changes are reported against the old one, which a failed run must leave. */
static bool write_outputs(struct call *call, struct batch *batch, const struct roster *roster,
                          struct buffer *out, struct message *why)
{
	batch->left_over = outputs_left_over(&batch->arena, batch->out, &batch->students);
	if (!roster && access(output_path(call, batch, OUTPUT_ROSTER), F_OK) == 0)
		*VEC_PUSH(&batch->arena, &batch->left_over) = OUTPUT_ROSTER;
	overrides_finish(&batch->arena, batch->overrides, &batch->students, &batch->notices);
	gradebook_summary(out, batch);
	if (!changes_report(batch, out, why) || !marks_write(batch, out, why))
		return false;
	tell_notices(out, batch, 0, "");
	if (roster && !write_roster(call, batch, roster, out, why))
		return false;
	size_t told = batch->notices.count;
	if (!feedback_zip_write(batch, out, why))
		return false;
	tell_notices(out, batch, told, "  ");
	if (!write_file(batch, OUTPUT_SIMILAR, gradebook_similar, why) ||
	    !write_file(batch, OUTPUT_PAGE, overview_write, why) ||
	    !write_file(batch, OUTPUT_GRADES, gradebook_grades, why))
		return false;
	outputs_list_kept(out, batch->out, call->lang);
	SAY_LINE(out, call->lang, BATCH_WRITTEN, output_path(call, batch, OUTPUT_GRADES),
	         output_path(call, batch, OUTPUT_PAGE));
	return true;
}

/* Every input is checked before anything is written. */
static bool grade_class(struct call *call, const struct session *session, struct batch *batch,
                        struct buffer *out, struct message *why)
{
	struct roster *roster = NULL;
	struct download_options options = {batch->out, batch->encoding};
	if (session->rubric->copy_of)
		return FAIL(why, BATCH_STUDENTS_COPY, session->rubric_name);
	if (!outputs_allowed(&call->arena, batch->out, session->path, call_option(call, "roster"),
	                     why))
		return false;
	batch->rubric = session->rubric;
	batch->data = session->data;
	batch->download = download_open(session->rubric, session->path, &options, why);
	if (!batch->download || !open_data(call, batch, why) ||
	    !find_students(call, batch, &roster, why) || !read_overrides(call, batch, why) ||
	    !apply_lateness(call, batch, why))
		return false;
	int lock = outputs_open(batch->out, why);
	if (lock < 0)
		return false;
	bool graded = batch_grade(batch, why);
	if (batch->progress)
		fputs(ERASE_LINE, stderr);
	bool fine = graded && write_outputs(call, batch, roster, out, why);
	close(lock);
	return fine;
}

static enum status run(struct call *call)
{
	struct message why;
	struct session session;
	struct batch batch = {0};
	if (!read_options(call, &batch, &why) || !session_open(call, &session, &why))
		return call_error(call, why);
	/* Without it, the C library looks for the time zone anew at each entry of each zip. */
	setenv("TZ", "UTC0", true);
	struct buffer out = {0};
	enum status status = grade_class(call, &session, &batch, &out, &why)
	                             ? call_print(call, &out, STATUS_OK)
	                             : call_error(call, why);
	buffer_free(&out);
	arena_free(&batch.arena);
	download_free(batch.download);
	lab_free(batch.lab);
	rubric_free(session.rubric);
	return status;
}

const struct command batch_command = {
	.name = "batch",
	.synopsis = "CLASS --out DIR",
	.summary = &M_HELP_BATCH,
	.fewest_operands = 1,
	.most_operands = 1,
	.options = {{"out", "DIR", &M_HELP_BATCH_OUT},
                    {"roster", "FILE", &M_HELP_BATCH_ROSTER},
                    {"column", "NAME", &M_HELP_BATCH_COLUMN},
                    {"out-of", "POINTS", &M_HELP_BATCH_OUT_OF},
                    {"overrides", "FILE", &M_HELP_BATCH_OVERRIDES},
                    {"encoding", "NAME", &M_HELP_BATCH_ENCODING},
                    {"due", "TIME", &M_HELP_BATCH_DUE},
                    {"late", "RULE", &M_HELP_BATCH_LATE},
                    {"per-student", NULL, &M_HELP_BATCH_PER_STUDENT},
                    {"seed", "N", &M_HELP_BATCH_SEED},
                    {"jobs", "N", &M_HELP_BATCH_JOBS},
                    {"timeout", "SECONDS", &M_HELP_BATCH_TIMEOUT},
                    {"memory", "MIB", &M_HELP_BATCH_MEMORY},
                    RUBRIC_OPTION,
                    DATA_OPTION},
	.run = run,
};
