#include "class/overrides.h"

#include <stdlib.h>

#include "base/text.h"
#include "lms/name-index.h"
#include "lms/sheet.h"

#include "result/messages/roster.def"

enum { TOTAL = 0, LONGEST_REASON = 2000 };

enum { STUDENT, STEP, POINTS_COLUMN, REASON, COLUMN_COUNT };

static const char *const headings[COLUMN_COUNT] = {
	[STUDENT] = "student name studentid id 학생 이름 성명 학번",
	[STEP] = "step steportotal 단계",
	[POINTS_COLUMN] = "points score 점수",
	[REASON] = "reason comment note 사유 이유",
};

struct override {
	const char *key;
	size_t line;
	struct adjustment adjustment;
};

struct overrides {
	const char *path;
	VEC(struct override) rows; /* by key, each student's total last */
};

struct reader {
	struct arena *arena;
	const struct rubric *rubric;
	const students *class;
	names index;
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

static void index_class(struct reader *reader)
{
	for (size_t i = 0; i < reader->class->count; i++) {
		const struct student *student = &reader->class->items[i];
		name_index_add(reader->arena, &reader->index, student->key, i);
		name_index_add(reader->arena, &reader->index, student->name, i);
		if (student->lms_id)
			name_index_add(reader->arena, &reader->index, student->lms_id, i);
	}
	name_index_sort(&reader->index);
}

static bool read_student(struct reader *reader, const char **key)
{
	const char *typed = cell(reader, STUDENT);
	const struct student *student =
		name_index_student(reader->class, text_compose(reader->arena, span_of(typed)));
	size_t owner = 0;
	enum match match = student ? MATCH_ONE : name_index_find(&reader->index, typed, &owner);
	if (match == MATCH_NONE)
		return REFUSE(reader, OVERRIDES_NO_STUDENT, typed);
	*key = (student ? student : &reader->class->items[owner])->key;
	return match == MATCH_ONE || REFUSE(reader, OVERRIDES_TWO_STUDENTS, typed, *key);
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

/* Also gives the most points that the step, or the whole, can have. */
static bool read_step(struct reader *reader, int *number, int *most)
{
	const char *typed = cell(reader, STEP);
	struct sheet_row alone = {.cells = {&typed, 1}};
	int matches = sheet_column(&alone, "total 합계 총점") != NO_COLUMN;
	*number = TOTAL;
	*most = reader->rubric->max_score;
	EACH (step, reader->rubric->steps) {
		if (is_step(reader->arena, step, typed)) {
			*number = step->number;
			*most = step->max_score;
			matches++;
		}
	}
	return matches == 1 ||
	       REFUSE(reader, OVERRIDES_NO_STEP, typed, PLAIN(reader->rubric->steps.count));
}

/* A sign is refused, because +5 may well mean five more. */
static bool read_score(struct reader *reader, int most, int *points)
{
	const char *typed = cell(reader, POINTS_COLUMN);
	double number;
	if (!sheet_number(typed, &number) || *typed == '-' || !points_from(number, points) ||
	    *points > most)
		return REFUSE(reader, OVERRIDES_BAD_POINTS, typed, POINTS(most));
	return true;
}

static bool read_reason(struct reader *reader, const char **reason)
{
	struct buffer shown = {0};
	char *typed = arena_text(reader->arena, cell(reader, REASON));
	for (char *space = typed; (space = strpbrk(space, "\t\r\n"));)
		*space = ' ';
	text_visible(&shown, span_of(text_plain(reader->arena, span_of(typed))), LONGEST_REASON);
	*reason = arena_span(reader->arena, buffer_span(&shown));
	buffer_free(&shown);
	return **reason || REFUSE(reader, OVERRIDES_NO_REASON, cell(reader, STUDENT));
}

static bool read_row(struct reader *reader, struct override *override)
{
	struct adjustment *adjustment = &override->adjustment;
	int most;
	override->line = reader->row->line;
	return read_student(reader, &override->key) &&
	       read_step(reader, &adjustment->step, &most) &&
	       read_score(reader, most, &adjustment->after) &&
	       read_reason(reader, &adjustment->reason);
}

static int by_target(const struct override *a, const struct override *b)
{
	int order = strcmp(a->key, b->key);
	/* Unsigned, one less than TOTAL is the largest. */
	return order ? order
	             : ORDER((unsigned)a->adjustment.step - 1, (unsigned)b->adjustment.step - 1);
}

static int by_target_and_line(const void *left, const void *right)
{
	const struct override *a = left, *b = right;
	int order = by_target(a, b);
	return order ? order : ORDER(a->line, b->line);
}

static bool check_repeats(const struct overrides *overrides, struct message *why)
{
	EACH (row, overrides->rows)
		if (row > overrides->rows.items && by_target(row - 1, row) == 0)
			return FAIL(why, OVERRIDES_TWICE, overrides->path, PLAIN(row[-1].line),
			            PLAIN(row->line), row->key);
	return true;
}

struct overrides *overrides_load(struct arena *arena, const struct file *file, const char *encoding,
                                 const struct rubric *rubric, const students *class,
                                 struct message *why)
{
	struct reader reader = {arena, rubric, class, .why = why};
	if (!sheet_read(arena, file, encoding, &reader.sheet, why) || !find_header(&reader))
		return NULL;
	index_class(&reader);
	struct overrides *overrides = ARENA_NEW(arena, struct overrides);
	overrides->path = reader.sheet.path;
	EACH (row, reader.sheet.rows) {
		reader.row = row;
		if (!read_row(&reader, VEC_PUSH(arena, &overrides->rows)))
			return NULL;
	}
	VEC_SORT(&overrides->rows, by_target_and_line);
	return check_repeats(overrides, why) ? overrides : NULL;
}

static void adjust(struct result *result, struct adjustment adjustment)
{
	int *score = adjustment.step == TOTAL ? &result->score
	                                      : &result->steps.items[adjustment.step - 1].score;
	adjustment.before = *score;
	adjustment.reason = arena_text(&result->arena, adjustment.reason);
	adjustment.kind = adjustment.step == TOTAL ? ADJUSTMENT_TOTAL : ADJUSTMENT_STEP;
	*score = adjustment.after;
	if (adjustment.step != TOTAL)
		result->score += adjustment.after - adjustment.before;
	*VEC_PUSH(&result->arena, &result->adjustments) = adjustment;
}

void overrides_apply(const struct overrides *overrides, const char *key, struct result *result)
{
	if (!overrides)
		return;
	EACH (row, overrides->rows)
		if (strcmp(row->key, key) == 0)
			adjust(result, row->adjustment);
}

void overrides_explain(const struct overrides *overrides, const char *key, struct buffer *out)
{
	if (!overrides)
		return;
	EACH (row, overrides->rows)
		if (strcmp(row->key, key) == 0)
			buffer_printf(out, "%s%s", out->size ? " / " : "", row->adjustment.reason);
}

const struct adjustment *overrides_total(const struct overrides *overrides, const char *key)
{
	if (!overrides)
		return NULL;
	EACH (row, overrides->rows)
		if (row->adjustment.step == TOTAL && strcmp(row->key, key) == 0)
			return &row->adjustment;
	return NULL;
}

void overrides_finish(const struct overrides *overrides, students *class, struct buffer *out,
                      enum lang lang)
{
	if (!overrides)
		return;
	EACH (row, overrides->rows) {
		struct student *student = name_index_student(class, row->key);
		if (row->adjustment.step == TOTAL) {
			student->scored = true;
			student->score = row->adjustment.after;
		} else if (student->status != STUDENT_GRADED) {
			SAY_LINE(out, lang, OVERRIDES_UNUSED, overrides->path, PLAIN(row->line),
			         row->key);
			continue;
		}
		student->flags |= 1U << FLAG_OVERRIDDEN;
	}
}
