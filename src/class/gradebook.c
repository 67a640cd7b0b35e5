/* The class as tables for a spreadsheet, and in a few lines for the terminal. */
#include "class/batch.h"
#include "class/outputs.h"
#include "lms/sheet.h"

#include "result/messages/batch.def"
#include "result/messages/class.def"

const char *const student_status_names[] = {
	[STUDENT_GRADED] = "graded",         [STUDENT_EMPTY] = "empty",
	[STUDENT_UNREADABLE] = "unreadable", [STUDENT_MISMATCH] = "mismatch",
	[STUDENT_CRASHED] = "crashed",       [STUDENT_TIMED_OUT] = "timed-out",
	[STUDENT_AMBIGUOUS] = "ambiguous",
};

const char *const flag_names[] = {
	[FLAG_SHARED_RUN] = "shared-run",
	[FLAG_SHARED_PARTS] = "shared-parts",
	[FLAG_SIMILAR_TEXT] = "similar-text",
	[FLAG_SIZE_MISMATCH] = "size-mismatch",
	[FLAG_FOREIGN_LOG] = "foreign-log",
	[FLAG_RESUBMITTED] = "resubmitted",
	[FLAG_OVERRIDDEN] = "overridden",
	[FLAG_SHARED_ID] = "shared-id",
	[FLAG_DRAFT] = "draft",
};

/* One line of a table. */
struct line {
	struct arena arena;
	strings cells;
};

static void add(struct line *line, const char *cell)
{
	*VEC_PUSH(&line->arena, &line->cells) = arena_text(&line->arena, cell);
}

static void finish(struct buffer *out, struct line *line)
{
	sheet_put_row(out, &line->cells);
	arena_free(&line->arena);
	line->cells = (strings){0};
}

static void add_flags(struct line *line, const struct student *student)
{
	strings flags = {0};
	for (enum flag flag = 0; flag < FLAG_COUNT; flag++)
		if (student_has(student, flag))
			*VEC_PUSH(&line->arena, &flags) = flag_names[flag];
	EACH (code, student->rule_flags)
		*VEC_PUSH(&line->arena, &flags) = *code;
	add(line, arena_join(&line->arena, &flags, " "));
}

/* Why the student was not graded, or not wholly, and why their score was overridden. */
static void add_reason(struct line *line, const struct batch *batch, const struct student *student)
{
	struct buffer text = {0};
	if (student->reason)
		message_text(&text, student->reason, batch->lang);
	if (student->pending_score)
		SAY(&text, batch->lang, MARKS_OWED_BY_ONE, POINTS(student->pending_score));
	struct override_range rows = overrides_of(batch->overrides, student->key);
	EACH (row, rows)
		if (student_has(student, FLAG_OVERRIDDEN) && !row->is_routine)
			buffer_printf(&text, "%s%s", text.size ? " / " : "",
			              row->adjustment.reason);
	add(line, buffer_text(&text));
	buffer_free(&text);
}

void gradebook_grades(struct buffer *out, const struct batch *batch)
{
	const struct rubric *rubric = batch->rubric;
	struct line line = {0};
	sheet_begin(out);
	buffer_puts(out, "student,score,max_score,");
	EACH (step, rubric->steps) {
		bool is_taken = sheet_is_one_of(
			step->id, "student score maxscore status late flags reason latepenalty");
		add(&line, is_taken ? arena_printf(&line.arena, "step:%s", step->id) : step->id);
	}
	add(&line, "status");
	add(&line, "late");
	add(&line, "flags");
	add(&line, "reason");
	add(&line, "late_penalty");
	finish(out, &line);
	EACH (student, batch->students) {
		add(&line, student->key);
		add(&line, student->scored ? POINTS(student->score) : "");
		add(&line, POINTS(rubric->max_score));
		for (size_t i = 0; i < rubric->steps.count; i++)
			add(&line, student->step_scores ? POINTS(student->step_scores[i]) : "");
		add(&line,
		    student->pending_score ? "pending" : student_status_names[student->status]);
		add(&line, student->late ? "yes" : "");
		add_flags(&line, student);
		add_reason(&line, batch, student);
		add(&line, student->scored ? POINTS(student->late_penalty) : "");
		finish(out, &line);
	}
}

static void add_files(struct line *line, const struct rubric *rubric, uint64_t outputs)
{
	strings paths = outputs ? (strings){0} : clues_reports(&line->arena, rubric);
	for (const struct target *target = rubric->outputs.items; outputs; target++, outputs >>= 1)
		if (outputs & 1)
			*VEC_PUSH(&line->arena, &paths) = target->path;
	add(line, arena_join(&line->arena, &paths, " "));
}

void gradebook_similar(struct buffer *out, const struct batch *batch)
{
	const char *header[] = {"group", "reason", "student", "files"};
	struct line line = {0};
	sheet_begin(out);
	sheet_put_row(out, &(strings){header, COUNT_OF(header)});
	EACH (group, batch->groups) {
		EACH (member, *group) {
			add(&line, PLAIN(group - batch->groups.items + 1));
			add(&line, flag_names[group->flag]);
			add(&line, member->student->key);
			if (group->flag == FLAG_SHARED_ID)
				add(&line, MANIFEST_NAME);
			else
				add_files(&line, batch->rubric, member->outputs);
			finish(out, &line);
		}
	}
}

void gradebook_summary(struct buffer *out, const struct batch *batch)
{
	enum lang lang = batch->lang;
	struct arena arena = {0};
	SAY_LINE(out, lang, BATCH_GRADED, GROUPED(batch->graded), GROUPED(batch->students.count));
	EACH (student, batch->students) {
		if (student->reason) {
			SAY(out, lang, BATCH_UNGRADED, student->key);
			message_line(out, lang, *student->reason);
		}
	}
	EACH (each, batch->set_aside)
		SAY_LINE(out, lang, BATCH_SET_ASIDE, each->student->key, each->used, each->others);
	size_t charged = 0;
	EACH (student, batch->students)
		charged += student->late_penalty != 0;
	if (charged)
		SAY_LINE(out, lang, LATE_CHARGED, GROUPED(charged));
	EACH (name, batch->passed_over)
		SAY_LINE(out, lang, BATCH_PASSED_OVER, *name);
	EACH (name, batch->left_over)
		SAY_LINE(out, lang, BATCH_LEFT_OVER, *name);
	EACH (student, batch->students)
		if (student->rule_flags.count)
			SAY_LINE(out, lang, BATCH_RULE_FLAGS, student->key,
			         arena_join(&arena, &student->rule_flags, ", "));
	arena_free(&arena);
	if (batch->groups.count)
		SAY_LINE(out, lang, BATCH_SIMILAR, GROUPED(batch->groups.count), OUTPUT_SIMILAR);
}
