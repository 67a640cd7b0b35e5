#include "lms/roster-columns.h"

#include "base/text.h"
#include "lms/platform.h"

#include "result/messages/roster.def"

enum { MOST_TITLE_ROWS = 20 }; /* above the header */

static bool read_header(struct arena *arena, const struct sheet *sheet, const struct sheet_row *row,
                        const entries *download, struct layout *layout)
{
	for (const struct platform *const *each = platforms; *each; each++) {
		*layout = (struct layout){*each, NO_COLUMN, NO_COLUMN, NO_COLUMN};
		if ((*each)->read_header &&
		    (*each)->read_header(arena, sheet, row, platform_is_among(*each, download),
		                         layout))
			return true;
	}
	return false;
}

/* An LMS's file that was edited until it reads as a plain list would be unfit to import. */
static bool is_from_lms(const struct sheet_row *header)
{
	return sheet_column(header, CHANGEABLE_HEADINGS) != NO_COLUMN ||
	       (sheet_column(header, "section") != NO_COLUMN &&
	        sheet_column(header, "sisuserid sisloginid") != NO_COLUMN);
}

/* A list of one column needs no header. */
static bool add_header(struct arena *arena, struct sheet *sheet, struct layout *layout)
{
	EACH (row, sheet->rows)
		if (row->cells.count > 1)
			return false;
	*VEC_PUSH(arena, &sheet->header.cells) = "student";
	*layout = (struct layout){&plain_platform, NO_COLUMN, NO_COLUMN, NO_COLUMN};
	return sheet->rows.count &&
	       plain_platform.read_header(arena, sheet, &sheet->header, false, layout);
}

/* The widest row that could be a header is the one, since a title may hold a word like "Name". */
bool layout_find(struct arena *arena, struct sheet *sheet, const entries *download,
                 struct layout *layout, struct message *why)
{
	const struct sheet_row *header = NULL;
	for (size_t i = 0; i < sheet->rows.count && i <= MOST_TITLE_ROWS; i++) {
		const struct sheet_row *row = &sheet->rows.items[i];
		struct layout found;
		if ((!header || row->cells.count > header->cells.count) &&
		    read_header(arena, sheet, row, download, &found)) {
			header = row;
			*layout = found;
		}
	}
	if (!header)
		return add_header(arena, sheet, layout) || FAIL(why, ROSTER_NO_HEADER, sheet->path);
	if (layout->is_list && is_from_lms(header))
		return FAIL(why, ROSTER_ALTERED, sheet->path);
	return sheet_take_header(sheet, header, why);
}

bool layout_has_grade(const struct layout *layout, const struct sheet_row *row)
{
	const char *cell = sheet_cell(row, layout->grade);
	return row != layout->possible && *cell && strcmp(cell, "-") != 0 &&
	       !(layout->no_grade && strcmp(cell, layout->no_grade) == 0);
}

static const struct grade_column *choice_at(const struct layout *layout, int column)
{
	EACH (choice, layout->choices)
		if (choice->column == column)
			return choice;
	return NULL;
}

static const char *list_choices(struct arena *arena, const struct sheet *sheet,
                                const struct layout *layout)
{
	strings headings = {0};
	EACH (choice, layout->choices)
		*VEC_PUSH(arena, &headings) = sheet_cell(&sheet->header, choice->column);
	return headings.count ? arena_join(arena, &headings, ", ") : "-";
}

/* How well `wanted` names the heading: 3 exactly, 2 by its title or id, 1 loosely, or 0. */
static int match_strength(struct arena *arena, const char *heading,
                          const struct grade_column *choice, const char *wanted)
{
	const char *folded = text_fold(arena, span_of(wanted));
	if (strcmp(heading, wanted) == 0)
		return 3;
	if (choice && *wanted &&
	    (strcmp(choice->title, wanted) == 0 || strcmp(choice->id, wanted) == 0))
		return 2;
	return *folded && (sheet_is_one_of(heading, folded) ||
	                   (choice && sheet_is_one_of(choice->title, folded)));
}

static bool pick_named(struct arena *arena, const struct sheet *sheet, const char *wanted,
                       struct layout *layout, struct message *why)
{
	int best = 0, ties = 0, width = (int)sheet->header.cells.count;
	layout->grade = width;
	for (int column = 0; column < width; column++) {
		int strength = match_strength(arena, sheet_cell(&sheet->header, column),
		                              choice_at(layout, column), wanted);
		ties += strength && strength == best;
		if (strength > best) {
			best = strength;
			ties = 0;
			layout->grade = column;
		}
	}
	if (ties)
		return FAIL(why, ROSTER_TWO_COLUMNS, sheet->path, wanted);
	return choice_at(layout, layout->grade) || (layout->is_list && !best) ||
	       FAIL(why, ROSTER_NO_COLUMN, sheet->path, wanted, list_choices(arena, sheet, layout));
}

/* A column that holds grades may be another lab's, unless the roster is of one assignment. */
static bool pick_unasked(struct arena *arena, const struct sheet *sheet, struct layout *layout,
                         struct message *why)
{
	layout->grade = layout->is_list
	                        ? sheet_column(&sheet->header, "grade score points 성적 점수")
	                        : layout->choices.items->column;
	if (layout->grade == NO_COLUMN)
		layout->grade = (int)sheet->header.cells.count;
	bool clear = layout->is_list || layout->choices.count == 1;
	EACH (row, sheet->rows) {
		bool is_student = *sheet_cell(row, layout->name) || *sheet_cell(row, layout->id);
		clear &= layout->is_worksheet || !is_student || !layout_has_grade(layout, row);
	}
	return clear ||
	       FAIL(why, ROSTER_WHICH_COLUMN, sheet->path, list_choices(arena, sheet, layout));
}

bool layout_pick_grade(struct arena *arena, const struct sheet *sheet, const char *wanted,
                       struct layout *layout, struct message *why)
{
	if (!layout->is_list && !layout->choices.count)
		return FAIL(why, ROSTER_NO_ASSIGNMENT, sheet->path);
	if (wanted ? !pick_named(arena, sheet, wanted, layout, why)
	           : !pick_unasked(arena, sheet, layout, why))
		return false;
	const struct grade_column *choice = choice_at(layout, layout->grade);
	layout->title = choice   ? sheet_cell(&sheet->header, layout->grade)
	                : wanted ? arena_text(arena, wanted)
	                         : "score";
	if (!choice || !choice->maximum || !*choice->maximum ||
	    (sheet_number(choice->maximum, &layout->max) && layout->max >= 0))
		return true;
	return FAIL(why, ROSTER_BAD_MAXIMUM, sheet->path,
	            PLAIN((layout->possible ? layout->possible : &sheet->header)->line),
	            choice->maximum);
}
