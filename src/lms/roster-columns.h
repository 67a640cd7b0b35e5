/* Whose list a roster is, and what its columns hold. */
#ifndef LMS_ROSTER_COLUMNS_H
#define LMS_ROSTER_COLUMNS_H

#include "lms/sheet.h"
#include "result/student.h"

struct layout {
	enum lms lms;      /* LMS_NONE for a plain list */
	int name, id;      /* a plain list may lack either */
	int identity;      /* Canvas: how many columns, from the first, say who the student is */
	int grade;         /* in a plain list, it may be one past the last column */
	const char *title; /* of the grade column */
	double max;        /* the LMS's maximum for the grade, or 0 */
	const struct sheet_row *possible; /* Canvas's Points Possible row, or NULL */
};

/*
 * Takes the sheet's header, and picks the grade column: the one that `column` names, if that is not
 * NULL. `moodle_class` says that the submissions came from Moodle.
 */
bool layout_find(struct arena *arena, struct sheet *sheet, const char *column, bool moodle_class,
                 struct layout *layout, struct message *why);

/* The row's id as the LMS's download has it, or the school's in a plain list; "" if it has none. */
const char *layout_id(const struct layout *layout, const struct sheet_row *row);

/* Whether the row is a student's, and not one in which Canvas describes its columns. */
bool layout_is_student(const struct layout *layout, const struct sheet_row *row);

/* Whether a grade cell holds no grade. */
bool layout_is_blank(const char *cell);

#endif
