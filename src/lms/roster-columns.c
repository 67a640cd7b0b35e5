#include "lms/roster-columns.h"

#include <ctype.h>

#include "base/text.h"

#include "result/messages/roster.def"

/* Identifier, name, grade, maximum and "can be changed" are in every worksheet. */
enum { MOODLE_COLUMNS = 5, LONGEST_TITLE = 20 /* rows */ };

static const char name_headings[] =
	"name fullname studentname student 이름 성명 학생이름 학생명 학생";
static const char id_headings[] =
	"학번 studentid studentnumber studentno idnumber username login userid 아이디 id";
static const char grade_headings[] = "grade score points 성적 점수";

static const char *last_digits(const char *text)
{
	const char *digits = text + strlen(text);
	while (digits > text && isdigit((unsigned char)digits[-1]))
		digits--;
	return digits;
}

const char *layout_id(const struct layout *layout, const struct sheet_row *row)
{
	const char *cell = sheet_cell(row, layout->id);
	return layout->lms == LMS_MOODLE ? last_digits(cell) : cell;
}

bool layout_is_student(const struct layout *layout, const struct sheet_row *row)
{
	return row != layout->possible &&
	       (*layout_id(layout, row) || *sheet_cell(row, layout->name));
}

bool layout_is_blank(const char *cell)
{
	return !*cell || strcmp(cell, "-") == 0;
}

/* Canvas keeps these names in English everywhere. It may give the name in two columns. */
static bool is_canvas(const struct sheet_row *header, struct layout *layout)
{
	int id = sheet_column(header, "id"), section = sheet_column(header, "section");
	if (sheet_column(header, "student lastname") != 0 || id < 1 || id > 2 || section < id)
		return false;
	*layout = (struct layout){LMS_CANVAS, .id = id, .identity = section + 1};
	return true;
}

/* Whether the column has one maximum in every row, between grades and words. */
static bool is_maximum(const struct sheet_row *rows, const struct sheet_row *end, int column,
                       double *max)
{
	double number;
	if (!sheet_number(sheet_cell(rows, column), max) || *max <= 0)
		return false;
	for (const struct sheet_row *row = rows; row < end; row++) {
		const char *grade = sheet_cell(row, column - 1),
			   *word = sheet_cell(row, column + 1);
		if (!*last_digits(sheet_cell(row, 0)))
			continue;
		if (!sheet_number(sheet_cell(row, column), &number) || number != *max ||
		    !(layout_is_blank(grade) || (sheet_number(grade, &number) && number <= *max)) ||
		    !*word || sheet_number(word, &number))
			return false;
	}
	return true;
}

/*
 * A worksheet's headings are translated, so it is known by its shape: "Participant 123" first, and
 * the grade just before the maximum. The columns between those differ from site to site.
 */
static bool is_moodle(const struct sheet *sheet, const struct sheet_row *header, bool moodle_class,
                      struct layout *layout)
{
	const struct sheet_row *first = header + 1, *end = sheet->rows.items + sheet->rows.count;
	if (first == end || header->cells.count < MOODLE_COLUMNS)
		return false;
	const char *identifier = sheet_cell(first, 0), *digits = last_digits(identifier);
	if (!*digits || digits == identifier || *last_digits(sheet_cell(header, 0)) ||
	    !(moodle_class || sheet_column(header, "identifier 식별자") == 0))
		return false;
	int named = sheet_column(header, "grade 성적"), found = 0;
	double max;
	for (int grade = 2; grade + 1 < (int)header->cells.count; grade++) {
		if ((named == NO_COLUMN || grade == named) &&
		    is_maximum(first, end, grade + 1, &max)) {
			*layout =
				(struct layout){LMS_MOODLE, .name = 1, .grade = grade, .max = max};
			found++;
		}
	}
	return found == 1;
}

static bool is_plain(const struct sheet_row *header, struct layout *layout)
{
	*layout = (struct layout){LMS_NONE, sheet_column(header, name_headings),
	                          sheet_column(header, id_headings)};
	return layout->name != NO_COLUMN || layout->id != NO_COLUMN;
}

/* Read as a plain list, an LMS's file would come back unscaled and with blanks. */
static bool is_from_lms(const struct sheet_row *header)
{
	return sheet_column(header, "gradecanbechanged") != NO_COLUMN ||
	       (sheet_column(header, "section") != NO_COLUMN &&
	        sheet_column(header, "sisuserid sisloginid") != NO_COLUMN);
}

static size_t width_of(const struct sheet *sheet)
{
	size_t width = 0;
	EACH (row, sheet->rows)
		width = row->cells.count > width ? row->cells.count : width;
	return width;
}

/* The widest row that could be a header is the one, since a title may hold a word like "Name". */
static bool find_header(struct arena *arena, struct sheet *sheet, bool moodle_class,
                        struct layout *layout, struct message *why)
{
	const struct sheet_row *header = NULL;
	for (size_t i = 0; i < sheet->rows.count && i <= LONGEST_TITLE; i++) {
		const struct sheet_row *row = &sheet->rows.items[i];
		struct layout found;
		if ((!header || row->cells.count > header->cells.count) &&
		    (is_canvas(row, &found) || is_moodle(sheet, row, moodle_class, &found) ||
		     is_plain(row, &found))) {
			header = row;
			*layout = found;
		}
	}
	if (header && layout->lms == LMS_NONE && is_from_lms(header))
		return FAIL(why, ROSTER_ALTERED, sheet->path);
	if (header)
		return sheet_take_header(sheet, header, why);
	/* One column needs no header. */
	*layout = (struct layout){LMS_NONE, .id = NO_COLUMN};
	*VEC_PUSH(arena, &sheet->header.cells) = "student";
	return width_of(sheet) == 1 || FAIL(why, ROSTER_NO_HEADER, sheet->path);
}

/* The "Lab 3" of Canvas's "Lab 3 (4567)"; empty for a heading that is not an assignment's. */
static struct span assignment_title(const char *heading)
{
	const char *open = strrchr(heading, '(');
	size_t digits = open ? strspn(open + 1, "0123456789") : 0;
	bool numbered = digits && strcmp(open + 1 + digits, ")") == 0;
	return text_trim(span_between(heading, numbered ? open : heading));
}

static bool can_hold_grades(const struct layout *layout, int column, const char *heading)
{
	if (layout->lms == LMS_CANVAS)
		return column >= layout->identity && assignment_title(heading).size;
	if (layout->lms == LMS_MOODLE)
		return column == layout->grade;
	return column != layout->name && column != layout->id;
}

/* How well `wanted` names the heading: 3 exactly, 2 by its title or id, 1 loosely, or 0. */
static int fit(struct arena *arena, const char *heading, const char *wanted)
{
	struct span title = assignment_title(heading);
	const char *folded = text_fold(arena, span_of(wanted));
	if (strcmp(heading, wanted) == 0)
		return 3;
	if (title.size &&
	    (span_is(title, wanted) || ends_with(heading, arena_printf(arena, "(%s)", wanted))))
		return 2;
	return *folded && (strcmp(folded, text_fold(arena, span_of(heading))) == 0 ||
	                   strcmp(folded, text_fold(arena, title)) == 0);
}

static bool has_grades(const struct sheet *sheet, const struct layout *layout)
{
	EACH (row, sheet->rows)
		if (layout_is_student(layout, row) &&
		    !layout_is_blank(sheet_cell(row, layout->grade)))
			return true;
	return false;
}

static bool pick_named(struct arena *arena, const struct sheet *sheet, const char *wanted,
                       const strings *choices, struct layout *layout, struct message *why)
{
	int best = 0, ties = 0, column = (int)sheet->header.cells.count;
	EACH (heading, sheet->header.cells) {
		int fitness = fit(arena, *heading, wanted);
		ties += fitness && fitness == best;
		if (fitness > best) {
			best = fitness;
			ties = 0;
			column = (int)(heading - sheet->header.cells.items);
		}
	}
	if (ties)
		return FAIL(why, ROSTER_TWO_COLUMNS, sheet->path, wanted);
	if (!can_hold_grades(layout, column, sheet_cell(&sheet->header, column)))
		return FAIL(why, ROSTER_NO_COLUMN, sheet->path, wanted,
		            choices->count ? arena_join(arena, choices, ", ") : "-");
	layout->grade = column;
	return true;
}

/* Unasked, a column that holds grades is not picked, unless it can only be this lab's. */
static bool pick_grade(struct arena *arena, const struct sheet *sheet, const char *wanted,
                       struct layout *layout, struct message *why)
{
	const struct sheet_row *header = &sheet->header;
	strings choices = {0};
	int last = NO_COLUMN;
	for (int column = 0; column < (int)header->cells.count; column++)
		if (can_hold_grades(layout, column, sheet_cell(header, column)))
			*VEC_PUSH(arena, &choices) = sheet_cell(header, last = column);
	if (layout->lms == LMS_CANVAS && !choices.count)
		return FAIL(why, ROSTER_NO_ASSIGNMENT, sheet->path);
	if (wanted)
		return pick_named(arena, sheet, wanted, &choices, layout, why);
	layout->grade = layout->lms == LMS_NONE ? sheet_column(header, grade_headings) : last;
	if (layout->grade == NO_COLUMN)
		layout->grade = (int)header->cells.count;
	if (layout->lms == LMS_MOODLE ||
	    (!has_grades(sheet, layout) && (layout->lms == LMS_NONE || choices.count == 1)))
		return true;
	return FAIL(why, ROSTER_WHICH_COLUMN, sheet->path, arena_join(arena, &choices, ", "));
}

static bool read_points_possible(const struct sheet *sheet, struct layout *layout,
                                 struct message *why)
{
	const char *cell = sheet_cell(layout->possible, layout->grade);
	return !*cell || (sheet_number(cell, &layout->max) && layout->max >= 0) ||
	       FAIL(why, ROSTER_BAD_MAXIMUM, sheet->path, PLAIN(layout->possible->line), cell);
}

bool layout_find(struct arena *arena, struct sheet *sheet, const char *column, bool moodle_class,
                 struct layout *layout, struct message *why)
{
	if (!find_header(arena, sheet, moodle_class, layout, why))
		return false;
	EACH (row, sheet->rows)
		if (layout->lms == LMS_CANVAS && !*layout_id(layout, row) &&
		    sheet_column(row, "pointspossible") == 0)
			layout->possible = row;
	if (!pick_grade(arena, sheet, column, layout, why))
		return false;
	layout->title = sheet_cell(&sheet->header, layout->grade);
	if (layout->grade == (int)sheet->header.cells.count)
		layout->title = column ? arena_text(arena, column) : "score";
	return !layout->possible || read_points_possible(sheet, layout, why);
}
