/* Which platform a roster is from, and what its columns hold. */
#ifndef LMS_ROSTER_COLUMNS_H
#define LMS_ROSTER_COLUMNS_H

#include "lms/entry.h"
#include "lms/sheet.h"

/* Lists for sheet_column. The first is in every Moodle worksheet. */
#define CHANGEABLE_HEADINGS "gradecanbechanged bewertungkanngeändertwerden"
#define EMAIL_HEADINGS "email emailaddress emailadresse 이메일 이메일주소"

/* A column that could take the grades. */
struct grade_column {
	int column;
	const char *title, *id; /* the parts of its heading that --column may give; or "" */
	const char *maximum;    /* as the roster writes it; or NULL */
};

struct layout {
	const struct platform *platform;

	/* The platform's read_header fills these in. A column that it lacks stays NO_COLUMN. */
	int name, first_name, id;
	VEC(int) kept; /* the columns that are written back besides the grade's */
	VEC(struct grade_column) choices;
	const struct sheet_row *possible; /* a row that holds the maximums, or NULL */
	const char *no_grade;             /* what a cell holds in place of a grade, or NULL */
	bool is_list;      /* not for an import: all rows are kept, and a column may be added */
	bool is_worksheet; /* of one assignment, which takes no grade above its maximum */
	bool refuses_bom;

	int grade;         /* in a list, it may be one past the last column */
	const char *title; /* of the grade column */
	double max;        /* the platform's maximum for the grade, or 0 */
};

/* Finds the sheet's header, and which platform wrote it. `download` helps to tell that. */
bool layout_find(struct arena *arena, struct sheet *sheet, const entries *download,
                 struct layout *layout, struct message *why);

/* Picks the grade column: the one that `wanted` names, unless that is NULL. */
bool layout_pick_grade(struct arena *arena, const struct sheet *sheet, const char *wanted,
                       struct layout *layout, struct message *why);

/* Whether the row has a grade already. */
bool layout_has_grade(const struct layout *layout, const struct sheet_row *row);

#endif
