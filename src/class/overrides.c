#include "class/overrides.h"

#include <stdlib.h>
#include <strings.h>

#include "base/text.h"
#include "checks/kinds.h"
#include "class/student-names.h"
#include "lms/moment.h"
#include "lms/sheet.h"

#include "result/messages/roster.def"

enum { LONGEST_REASON = 2000 };

enum { STUDENT, STEP, POINTS_COLUMN, REASON, COLUMN_COUNT };

static const char *const headings[COLUMN_COUNT] = {
	[STUDENT] = "student name studentid id 학생 이름 성명 학번",
	[STEP] = "step steportotal 단계",
	[POINTS_COLUMN] = "points score 점수",
	[REASON] = "reason comment note 사유 이유",
};

struct reader {
	struct arena *arena;
	const struct rubric *rubric;
	struct student_names names;
	struct sheet sheet;
	int columns[COLUMN_COUNT];
	const struct sheet_row *row;
	struct message *why;
};

/* For `return REFUSE(reader, ID, strings...)`: a fault of the row that is being read. */
#define REFUSE(reader, id, ...) \
	FAIL((reader)->why, id, (reader)->sheet.path, PLAIN((reader)->row->line), __VA_ARGS__)

static const char *cell(const struct reader *reader, int column)
{
	return sheet_cell(reader->row, reader->columns[column]);
}

static bool find_header(struct reader *reader)
{
	EACH (row, reader->sheet.rows) {
		int found = 0;
		while (found < COLUMN_COUNT &&
		       (reader->columns[found] = sheet_column(row, headings[found])) != NO_COLUMN)
			found++;
		if (found == COLUMN_COUNT)
			return sheet_take_header(&reader->sheet, row, reader->why);
	}
	return FAIL(reader->why, OVERRIDES_NO_HEADER, reader->sheet.path);
}

/* By its id, or as 3, step 3 or 3단계. */
static bool is_step(struct arena *arena, const struct step *step, const char *typed)
{
	const char *folded = text_fold(arena, span_of(typed));
	double number;
	if (sheet_number(typed, &number))
		return number == step->number;
	return strcmp(folded, text_fold(arena, span_of(step->id))) == 0 ||
	       strcmp(folded, arena_printf(arena, "step%d", step->number)) == 0 ||
	       strcmp(folded, arena_printf(arena, "%d단계", step->number)) == 0;
}

/* Reads a target of the form STEP.CHECK. `most` gets the points that the row may give. */
static bool read_check(struct reader *reader, struct override *override, int *most)
{
	const char *typed = text_plain(reader->arena, span_of(cell(reader, STEP))),
		   *dot = strrchr(typed, '.');
	if (!dot)
		return false;
	EACH (step, reader->rubric->steps) {
		if (!is_step(reader->arena, step,
		             arena_span(reader->arena, span_between(typed, dot))))
			continue;
		EACH (check, step->checks) {
			if (strcasecmp(check->id, dot + 1) != 0)
				continue;
			override->adjustment =
				(struct adjustment){step->number, .kind = ADJUSTMENT_CHECK};
			override->check = (size_t)(check - step->checks.items);
			override->is_routine = check->kind == &manual_kind;
			*most = check->points;
			return true;
		}
	}
	return false;
}

/* Reads any target: a check, a step, `total`, `adjust` or `due`. */
static bool read_target(struct reader *reader, struct override *override, int *most)
{
	if (read_check(reader, override, most))
		return true;
	const char *typed = cell(reader, STEP);
	int matches = sheet_is_one_of(typed, "total 합계 총점");
	override->adjustment.kind = ADJUSTMENT_TOTAL;
	*most = reader->rubric->max_score;
	EACH (step, reader->rubric->steps) {
		if (is_step(reader->arena, step, typed)) {
			override->adjustment =
				(struct adjustment){step->number, .kind = ADJUSTMENT_STEP};
			*most = step->max_score;
			matches++;
		}
	}
	if (!matches && sheet_is_one_of(typed, "adjust 가감 due 기한")) {
		override->is_routine = sheet_is_one_of(typed, "due 기한");
		override->adjustment.kind =
			override->is_routine ? ADJUSTMENT_LATE : ADJUSTMENT_ADJUST;
		return true;
	}
	return matches == 1 ||
	       REFUSE(reader, OVERRIDES_NO_STEP, typed, PLAIN(reader->rubric->steps.count));
}

/* Only `adjust` takes a sign: elsewhere +5 may well be meant as five more. */
static bool read_value(struct reader *reader, struct override *override, int most)
{
	const char *typed = cell(reader, POINTS_COLUMN),
		   *digits = text_plain(reader->arena, span_of(typed));
	struct adjustment *adjustment = &override->adjustment;
	if (adjustment->kind == ADJUSTMENT_LATE)
		return (override->due = moment_read(digits)).known ||
		       REFUSE(reader, OVERRIDES_BAD_DUE, typed);
	bool is_signed = adjustment->kind == ADJUSTMENT_ADJUST, negative = false;
	if (is_signed) {
		/* A spreadsheet needs an apostrophe to keep a plus sign. */
		digits += *digits == '\'';
		negative = *digits == '-' || starts_with(digits, "−");
		digits += starts_with(digits, "−") ? strlen("−") : *digits == '-' || *digits == '+';
	}
	double number;
	if (sheet_number(digits, &number) && *digits != '-' &&
	    points_from(negative ? -number : number, &adjustment->after) &&
	    abs(adjustment->after) <= most)
		return true;
	return is_signed ? REFUSE(reader, OVERRIDES_BAD_ADJUST, typed, POINTS(most))
	                 : REFUSE(reader, OVERRIDES_BAD_POINTS, typed, POINTS(most));
}

static bool read_reason(struct reader *reader, struct override *override)
{
	struct buffer shown = {0};
	char *typed = arena_text(reader->arena, cell(reader, REASON));
	for (char *space = typed; (space = strpbrk(space, "\t\r\n"));)
		*space = ' ';
	text_visible(&shown, span_of(text_plain(reader->arena, span_of(typed))), LONGEST_REASON);
	override->adjustment.reason = arena_span(reader->arena, buffer_span(&shown));
	buffer_free(&shown);
	return *override->adjustment.reason || override->is_routine ||
	       REFUSE(reader, OVERRIDES_NO_REASON, cell(reader, STUDENT));
}

static bool read_row(struct reader *reader, struct overrides *overrides)
{
	struct override override = {.file = reader->sheet.path, .line = reader->row->line};
	const char *typed = cell(reader, STUDENT);
	int most;
	if (!read_target(reader, &override, &most))
		return false;
	if (override.adjustment.kind == ADJUSTMENT_CHECK && override.is_routine &&
	    !*cell(reader, POINTS_COLUMN))
		return true;
	student_list named = {0};
	enum match match = student_names_find(reader->arena, &reader->names, typed, &named);
	/* An extension is usually granted before the work comes. */
	if (match == MATCH_NONE || (!named.count && override.adjustment.kind != ADJUSTMENT_LATE))
		return REFUSE(reader, OVERRIDES_NO_STUDENT, typed);
	if (match == MATCH_SEVERAL)
		return REFUSE(reader, OVERRIDES_TWO_STUDENTS, typed, (*named.items)->key);
	if (!read_value(reader, &override, most) || !read_reason(reader, &override))
		return false;
	EACH (student, named) {
		override.key = (*student)->key;
		*VEC_PUSH(reader->arena, overrides) = override;
	}
	return true;
}

/* Equal if they set the same thing. `adjust` rows add up, so only one that is repeated is equal. */
static int target_order(const struct override *a, const struct override *b)
{
	const struct adjustment *x = &a->adjustment, *y = &b->adjustment;
	int order = strcmp(a->key, b->key);
	order = order ? order : ORDER(x->kind, y->kind);
	order = order ? order : ORDER(x->step, y->step);
	order = order ? order : ORDER(a->check, b->check);
	if (order || x->kind != ADJUSTMENT_ADJUST)
		return order;
	return x->after != y->after ? ORDER(y->after, x->after) : strcmp(x->reason, y->reason);
}

static int by_target_and_place(const void *left, const void *right)
{
	const struct override *a = left, *b = right;
	int order = target_order(a, b);
	order = order ? order : strcmp(a->file, b->file);
	return order ? order : ORDER(a->line, b->line);
}

static bool check_repeats(const struct overrides *overrides, struct message *why)
{
	EACH (row, *overrides) {
		if (row == overrides->items || target_order(row - 1, row) != 0)
			continue;
		if (row[-1].file == row->file)
			return FAIL(why, OVERRIDES_TWICE, row->file, PLAIN(row[-1].line),
			            PLAIN(row->line), row->key);
		return FAIL(why, OVERRIDES_IN_TWO_FILES, row[-1].file, PLAIN(row[-1].line),
		            row->file, PLAIN(row->line), row->key);
	}
	return true;
}

bool overrides_read(struct arena *arena, struct overrides *overrides, const struct file *file,
                    const char *encoding, const struct rubric *rubric, const students *class,
                    const students *absent, struct message *why)
{
	struct reader reader = {arena, rubric, student_names_index(arena, class, absent),
	                        .why = why};
	if (!sheet_read(arena, file, encoding, &reader.sheet, why) || !find_header(&reader))
		return false;
	EACH (row, reader.sheet.rows) {
		reader.row = row;
		if (!read_row(&reader, overrides))
			return false;
	}
	VEC_SORT(overrides, by_target_and_place);
	return check_repeats(overrides, why);
}

static int compare_key(const void *key, const void *row)
{
	return strcmp(key, ((const struct override *)row)->key);
}

struct override_range overrides_of(const struct overrides *overrides, const char *key)
{
	const struct override *all = overrides->items,
			      *first = overrides->count ? bsearch(key, all, overrides->count,
	                                                          sizeof(*all), compare_key)
	                                                : NULL;
	struct override_range rows = {first};
	while (rows.items && rows.items > all && compare_key(key, rows.items - 1) == 0)
		rows.items--;
	while (rows.items && rows.items + rows.count < all + overrides->count &&
	       compare_key(key, rows.items + rows.count) == 0)
		rows.count++;
	return rows;
}

const struct override *overrides_find(struct override_range rows, enum adjustment_kind kind)
{
	EACH (row, rows)
		if (row->adjustment.kind == kind)
			return row;
	return NULL;
}

const struct adjustment *overrides_total(const struct overrides *overrides, const char *key)
{
	const struct override *total =
		overrides_find(overrides_of(overrides, key), ADJUSTMENT_TOTAL);
	return total ? &total->adjustment : NULL;
}

void overrides_finish(struct arena *arena, const struct overrides *overrides, students *class,
                      notices *told)
{
	EACH (row, *overrides) {
		struct student *student = student_with_key(class, row->key);
		enum adjustment_kind kind = row->adjustment.kind;
		bool has_total = overrides_total(overrides, row->key);
		if (kind == ADJUSTMENT_TOTAL) {
			student->scored = true;
			student->score = row->adjustment.after;
		} else if (kind != ADJUSTMENT_LATE && student->status != STUDENT_GRADED) {
			*VEC_PUSH(arena, told) =
				(struct notice){student, MESSAGE(OVERRIDES_UNUSED, row->file,
			                                         PLAIN(row->line), row->key)};
			continue;
		} else if (kind == ADJUSTMENT_ADJUST && has_total) {
			*VEC_PUSH(arena, told) =
				(struct notice){student, MESSAGE(OVERRIDES_REPLACED, row->file,
			                                         PLAIN(row->line), row->key)};
		}
		student->flags |= (unsigned)!row->is_routine << FLAG_OVERRIDDEN;
	}
}
