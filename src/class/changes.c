#include "class/changes.h"

#include <unistd.h>

#include "class/outputs.h"
#include "lms/name-index.h"
#include "lms/sheet.h"

#include "result/messages/roster.def"

static bool read_grades(struct arena *arena, const char *disk_path, struct sheet *sheet,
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

static const struct student *student_in_cell(const students *class, const char *cell)
{
	const struct student *student = name_index_student(class, cell);
	bool guarded = *cell == '\'' && sheet_is_formula(cell + 1);
	return student || !guarded ? student : name_index_student(class, cell + 1);
}

static const char *or_dash(const char *score)
{
	return *score ? score : "-";
}

static bool is_same(const struct student *student, const char *before)
{
	double number;
	return student->scored ? sheet_number(before, &number) &&
	                                 number == (double)student->score / ONE_POINT
	                       : !*before;
}

/* The steps' columns lie between these two. Returns "" if the row has no scores in them. */
static const char *steps_before(struct arena *arena, const struct sheet *sheet,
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

static void check_total(struct batch *batch, const struct student *student,
                        const struct sheet *sheet, const struct sheet_row *row)
{
	if (!student->step_scores || !overrides_total(batch->overrides, student->key))
		return;
	int now = 0;
	for (size_t i = 0; i < batch->rubric->steps.count; i++)
		now += student->step_scores[i];
	const char *before = steps_before(&batch->arena, sheet, row);
	if (strcmp(before, POINTS(now)) != 0)
		*VEC_PUSH(&batch->arena, &batch->notices) = (struct notice){
			student, MESSAGE(CHANGES_HIDDEN, student->key, POINTS(student->score),
		                         or_dash(before), POINTS(now))};
}

/* Appends a line for each difference, and returns how many there are. */
static size_t compare(struct arena *arena, const struct sheet *sheet, struct batch *batch,
                      struct buffer *out)
{
	const students *class = &batch->students;
	enum lang lang = batch->lang;
	int keys = sheet_column(&sheet->header, "student");
	int scores = sheet_column(&sheet->header, "score");
	const char **before = arena_array(arena, class->count, sizeof(*before));
	size_t count = 0;
	EACH (row, sheet->rows) {
		const char *key = sheet_cell(row, keys), *score = sheet_cell(row, scores);
		const struct student *student = student_in_cell(class, key);
		if (student) {
			before[student - class->items] = score;
			check_total(batch, student, sheet, row);
		} else {
			SAY_LINE(out, lang, CHANGES_GONE, key, or_dash(score));
			count++;
		}
	}
	EACH (student, *class) {
		const char *was = before[student - class->items];
		char digits[NUMBER_SIZE];
		const char *now = student->scored ? points_text(digits, student->score) : "-";
		if (was && is_same(student, was))
			continue;
		if (was)
			SAY_LINE(out, lang, CHANGES_SCORE, student->key, or_dash(was), now);
		else
			SAY_LINE(out, lang, CHANGES_NEW, student->key, now);
		count++;
	}
	return count;
}

void changes_report(struct batch *batch, struct buffer *out)
{
	const char *disk_path = arena_printf(&batch->arena, "%s/" OUTPUT_GRADES, batch->out);
	enum lang lang = batch->lang;
	if (access(disk_path, F_OK) != 0)
		return;
	struct arena arena = {0};
	struct buffer lines = {0};
	struct sheet sheet;
	struct message why;
	if (read_grades(&arena, disk_path, &sheet, &why)) {
		size_t count = compare(&arena, &sheet, batch, &lines);
		message_line(out, lang,
		             count ? MESSAGE(CHANGES_SOME, GROUPED(count)) : MESSAGE(CHANGES_NONE));
		buffer_add(out, buffer_span(&lines));
	} else {
		message_text(&lines, &why, lang);
		SAY_LINE(out, lang, CHANGES_UNKNOWN, buffer_text(&lines));
	}
	buffer_free(&lines);
	arena_free(&arena);
}
