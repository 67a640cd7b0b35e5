/* Writes a roster back with the grades in it. */
#include <assert.h>
#include <math.h>

#include "lms/roster.h"

#include "result/messages/roster.def"

struct writer {
	struct arena *arena;
	const struct roster *roster;
	struct buffer *out;
	notices *told;
};

static void put_row(struct writer *writer, const struct sheet_row *row, const char *grade)
{
	const struct layout *layout = &writer->roster->layout;
	strings cells = {0};
	bool placed = false;
	EACH (column, layout->kept) {
		if (!placed && *column >= layout->grade) {
			*VEC_PUSH(writer->arena, &cells) = grade;
			placed = true;
		}
		if (*column != layout->grade)
			*VEC_PUSH(writer->arena, &cells) = sheet_cell(row, *column);
	}
	if (!placed)
		*VEC_PUSH(writer->arena, &cells) = grade;
	sheet_put_row(writer->out, &cells);
}

/* Adds a notice about the row. Returns NULL, so that grade_for can return its result. */
static const char *tell(struct writer *writer, const struct person *person, struct message message)
{
	*VEC_PUSH(writer->arena, writer->told) = (struct notice){person->student, message};
	return NULL;
}

/* The row's new grade; or NULL, with a notice of why it gets none. */
static const char *grade_for(struct writer *writer, const struct person *person)
{
	const struct roster *roster = writer->roster;
	const struct student *student = person->student;
	const char *who = student->name, *line = PLAIN(person->row->line);
	if (!student->scored)
		return tell(writer, person, MESSAGE(ROSTER_NO_SCORE, line, who));
	if (!student_is_complete(student))
		return NULL; /* the list of marks owed tells of these */
	if (person->locked)
		return tell(writer, person, MESSAGE(ROSTER_LOCKED, line, who));

	/* Two decimals are what the platforms keep. */
	double grade = round(100 * roster->out_of * student->score / roster->max_score) / 100;
	bool is_bonus = student->score > roster->max_score;
	bool is_cut = is_bonus && roster->layout.is_worksheet && grade > roster->layout.max;
	if (is_cut || (!is_bonus && grade > roster->out_of))
		grade = is_cut ? roster->layout.max : roster->out_of;
	const char *text = number_shortest(arena_array(writer->arena, NUMBER_SIZE, 1), grade);

	const char *old = sheet_cell(person->row, roster->layout.grade);
	double before = grade;
	if (layout_has_grade(&roster->layout, person->row) && !sheet_decimal(old, &before) &&
	    !number_real(span_of(old), &before))
		return tell(writer, person, MESSAGE(ROSTER_KEPT, line, who, old));
	if (!roster->replaces && before != grade)
		return tell(writer, person,
		            MESSAGE(ROSTER_HAS_GRADE, line, who, old, text, roster->layout.title));
	if (is_cut)
		tell(writer, person, MESSAGE(ROSTER_CUT, line, who, text));
	return text;
}

/* A row with no new grade stays out of an LMS's file, where a blank would erase a grade. */
size_t roster_fill(struct arena *arena, const struct roster *roster, struct buffer *out,
                   notices *told)
{
	const struct layout *layout = &roster->layout;
	struct writer writer = {arena, roster, out, told};
	assert(roster->max_score > 0);
	size_t filled = 0, next = 0;
	if (!layout->refuses_bom)
		sheet_begin(out);
	put_row(&writer, &roster->sheet.header, layout->title);
	EACH (row, roster->sheet.rows) {
		const char *grade = NULL;
		if (next < roster->people.count && roster->people.items[next].row == row) {
			const struct person *person = &roster->people.items[next++];
			if (person->student) {
				grade = grade_for(&writer, person);
				person->student->grade_kept =
					!grade && student_is_complete(person->student);
			}
		}
		filled += grade != NULL;
		if (grade || layout->is_list || row == layout->possible)
			put_row(&writer, row, grade ? grade : sheet_cell(row, layout->grade));
	}
	assert(next == roster->people.count);
	EACH (notice, roster->unmatched)
		*VEC_PUSH(arena, told) = *notice;
	return filled;
}
