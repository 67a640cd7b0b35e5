#include "class/changes.h"

#include <unistd.h>

#include "class/outputs.h"
#include "class/student-names.h"
#include "lms/sheet.h"

#include "result/messages/roster.def"

/* Reads grades.csv or totals.csv, which both have the columns `student` and `score`. */
static bool read_scores(struct arena *arena, const char *disk_path, struct sheet *sheet,
                        struct message *why)
{
	struct file file;
	if (!file_at(arena, disk_path, &file, why) || !sheet_read(arena, &file, NULL, sheet, why))
		return false;
	EACH (row, sheet->rows)
		if (sheet_column(row, "student") != NO_COLUMN &&
		    sheet_column(row, "score") != NO_COLUMN)
			return sheet_take_header(sheet, row, why);
	return FAIL(why, CHANGES_NO_HEADER, disk_path);
}

static const char *cell(const struct sheet *sheet, const struct sheet_row *row, const char *heading)
{
	return sheet_cell(row, sheet_column(&sheet->header, heading));
}

/* Whether sheet_put_cell wrote this cell for the text. */
static bool cell_is_text(const char *written, const char *text)
{
	return strcmp(written + (*written == '\'' && sheet_is_formula(text)), text) == 0;
}

static const struct student *student_in_cell(const students *class, const char *key)
{
	const struct student *student = student_with_key(class, key);
	bool guarded = *key == '\'' && sheet_is_formula(key + 1);
	return student || !guarded ? student : student_with_key(class, key + 1);
}

/* For each student of the class, their row of the sheet or NULL. */
static const struct sheet_row **rows_of(struct arena *arena, const struct sheet *sheet,
                                        const students *class)
{
	const struct sheet_row **rows = arena_array(arena, class->count, sizeof(void *));
	int keys = sheet_column(&sheet->header, "student");
	EACH (row, sheet->rows) {
		const struct student *student = student_in_cell(class, sheet_cell(row, keys));
		if (student)
			rows[student - class->items] = row;
	}
	return rows;
}

static const char *score_or_dash(const char *score)
{
	return *score ? score : "-";
}

static bool has_score(const struct student *student, const char *before)
{
	double number;
	return student->scored ? sheet_number(before, &number) &&
	                                 number == (double)student->score / ONE_POINT
	                       : !*before;
}

/* The steps' columns lie between `max_score` and `status`. Returns "" if they hold no scores. */
static const char *sum_of_old_steps(struct arena *arena, const struct sheet *sheet,
                                    const struct sheet_row *row)
{
	int64_t sum = 0;
	int end = sheet_column(&sheet->header, "status");
	for (int column = sheet_column(&sheet->header, "maxscore") + 1; column < end; column++) {
		double number;
		int points;
		if (!sheet_number(sheet_cell(row, column), &number) ||
		    !points_from(number, &points))
			return "";
		sum += points;
	}
	return arena_text(arena, POINTS(sum));
}

/* Returns "" if the student was not graded. */
static const char *sum_of_steps(struct batch *batch, const struct student *student)
{
	int sum = 0;
	for (size_t i = 0; student->step_scores && i < batch->rubric->steps.count; i++)
		sum += student->step_scores[i];
	return student->step_scores ? arena_text(&batch->arena, POINTS(sum)) : "";
}

/*
 * Lists each student whose steps have changed since their total was overridden. grades.csv would
 * show that for only one run, so totals.csv keeps the steps' sum from when the total was set, until
 * its points or its reason change.
 */
static bool check_totals(struct batch *batch, const struct sheet *grades, struct message *why)
{
	struct arena *arena = &batch->arena;
	const students *class = &batch->students;
	struct sheet totals = {0};
	if (!read_scores(arena, arena_printf(arena, "%s/" OUTPUT_TOTALS, batch->out), &totals, why))
		totals = (struct sheet){0};
	const struct sheet_row **set = rows_of(arena, &totals, class),
			       **graded = rows_of(arena, grades, class);
	struct buffer lines = {0};
	for (size_t i = 0; i < class->count; i++) {
		const struct student *student = &class->items[i];
		const struct adjustment *total = overrides_total(batch->overrides, student->key);
		if (!total)
			continue;
		const char *now = sum_of_steps(batch, student), *then = now;
		if (set[i] && has_score(student, cell(&totals, set[i], "score")) &&
		    cell_is_text(cell(&totals, set[i], "reason"), total->reason))
			then = cell(&totals, set[i], "steps");
		else if (graded[i])
			then = sum_of_old_steps(arena, grades, graded[i]);
		if (*now && strcmp(then, now) != 0)
			*VEC_PUSH(arena, &batch->notices) = (struct notice){
				student, MESSAGE(CHANGES_HIDDEN, student->key,
			                         POINTS(student->score), score_or_dash(then), now)};
		const char *cells[] = {student->key, POINTS(student->score), then, total->reason};
		sheet_put_row(&lines, &(strings){cells, COUNT_OF(cells)});
	}
	if (!lines.size && !totals.rows.count)
		return true;
	struct buffer contents = {0};
	sheet_begin(&contents);
	buffer_printf(&contents, "student,score,steps,reason\n%s", buffer_text(&lines));
	buffer_free(&lines);
	return outputs_write(batch->out, OUTPUT_TOTALS, &contents, why);
}

static void tell_changes(struct batch *batch, const struct sheet *grades, struct buffer *out)
{
	const students *class = &batch->students;
	enum lang lang = batch->lang;
	int keys = sheet_column(&grades->header, "student");
	int scores = sheet_column(&grades->header, "score");
	struct buffer lines = {0};
	size_t count = 0;
	EACH (row, grades->rows) {
		if (student_in_cell(class, sheet_cell(row, keys)))
			continue;
		SAY_LINE(&lines, lang, CHANGES_GONE, sheet_cell(row, keys),
		         score_or_dash(sheet_cell(row, scores)));
		count++;
	}
	const struct sheet_row **rows = rows_of(&batch->arena, grades, class);
	EACH (student, *class) {
		const struct sheet_row *row = rows[student - class->items];
		char digits[NUMBER_SIZE];
		const char *now = student->scored ? points_text(digits, student->score) : "-";
		if (row && has_score(student, sheet_cell(row, scores)))
			continue;
		if (row)
			SAY_LINE(&lines, lang, CHANGES_SCORE, student->key,
			         score_or_dash(sheet_cell(row, scores)), now);
		else
			SAY_LINE(&lines, lang, CHANGES_NEW, student->key, now);
		count++;
	}
	message_line(out, lang,
	             count ? MESSAGE(CHANGES_SOME, GROUPED(count)) : MESSAGE(CHANGES_NONE));
	buffer_add(out, buffer_span(&lines));
	buffer_free(&lines);
}

bool changes_report(struct batch *batch, struct buffer *out, struct message *why)
{
	const char *disk_path = arena_printf(&batch->arena, "%s/" OUTPUT_GRADES, batch->out);
	struct sheet grades = {0};
	struct message unread;
	if (read_scores(&batch->arena, disk_path, &grades, &unread)) {
		tell_changes(batch, &grades, out);
	} else if (access(disk_path, F_OK) == 0) {
		SAY_LINE(out, batch->lang, CHANGES_UNKNOWN,
		         message_string(&batch->arena, batch->lang, unread));
		grades = (struct sheet){0};
	}
	return check_totals(batch, &grades, why);
}
