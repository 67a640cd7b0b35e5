#include "lms/roster.h"

#include <math.h>
#include <sys/stat.h>

#include "files/save.h"
#include "lms/name-index.h"
#include "lms/roster-columns.h"

#include "result/messages/roster.def"

enum { LARGEST_GRADE = 1000000 };

/* How a submission is tied to a row. The stronger tie wins the row. */
enum tie { TIE_NONE, TIE_UNSURE, TIE_NAME, TIE_ID };

struct claim {
	enum tie tie;
	size_t row;
};

/* What is known of one row. */
struct seat {
	enum tie tie;
	size_t student;
	bool contested; /* by equally strong ties */
};

struct roster {
	struct sheet sheet;
	struct layout layout;
	const char *output;
	double out_of;
	int max_score;
	struct seat *seats;   /* one for each row */
	struct claim *claims; /* one for each student */
};

struct indexes {
	names lms_ids;
	names ids;    /* the school's ids and logins, alone or beside the name */
	names people; /* names */
};

static void index_name(struct arena *arena, names *index, const char *name, size_t row)
{
	const char *comma = strchr(name, ',');
	name_index_add(arena, index, name, row);
	if (comma)
		name_index_add(arena, index,
		               arena_printf(arena, "%s%.*s", comma, (int)(comma - name), name),
		               row);
}

static void index_id(struct arena *arena, names *index, const char *id, const char *name,
                     size_t row)
{
	if (!*id)
		return;
	name_index_add(arena, index, id, row);
	name_index_add(arena, index, arena_printf(arena, "%s%s", id, name), row);
	name_index_add(arena, index, arena_printf(arena, "%s%s", name, id), row);
}

static const char *name_in(struct arena *arena, const struct layout *layout,
                           const struct sheet_row *row)
{
	if (layout->lms == LMS_CANVAS && layout->id == 2)
		return arena_printf(arena, "%s, %s", sheet_cell(row, 0), sheet_cell(row, 1));
	return sheet_cell(row, layout->name);
}

static struct indexes index_rows(struct arena *arena, const struct roster *roster)
{
	const struct layout *layout = &roster->layout;
	const struct sheet_row *header = &roster->sheet.header;
	const int school_ids[] = {layout->lms == LMS_NONE ? layout->id : NO_COLUMN,
	                          sheet_column(header, "sisuserid idnumber 학번"),
	                          sheet_column(header, "sisloginid username")};
	struct indexes indexes = {0};
	for (size_t i = 0; i < roster->sheet.rows.count; i++) {
		const struct sheet_row *row = &roster->sheet.rows.items[i];
		if (!layout_is_student(layout, row))
			continue;
		const char *name = name_in(arena, layout, row);
		index_name(arena, &indexes.people, name, i);
		name_index_add(arena, &indexes.lms_ids, layout_id(layout, row), i);
		for (size_t j = 0; j < COUNT_OF(school_ids); j++)
			index_id(arena, &indexes.ids, sheet_cell(row, school_ids[j]), name, i);
	}
	name_index_sort(&indexes.lms_ids);
	name_index_sort(&indexes.ids);
	name_index_sort(&indexes.people);
	return indexes;
}

static struct claim look_up(const names *index, const char *name, enum tie tie)
{
	size_t row = 0;
	enum match match = name_index_find(index, name, &row);
	return (struct claim){match == MATCH_ONE    ? tie
	                      : match == MATCH_NONE ? TIE_NONE
	                                            : TIE_UNSURE,
	                      row};
}

/* An id that the LMS's own list lacks is somebody else's, whatever the name. */
static struct claim claim_of(const struct indexes *indexes, enum lms lms,
                             const struct student *student)
{
	if (student->lms_id && student->lms == lms)
		return look_up(&indexes->lms_ids, student->lms_id, TIE_ID);
	struct claim by_id = look_up(&indexes->ids, student->name, TIE_ID);
	struct claim by_name = look_up(&indexes->people, student->name, TIE_NAME);
	/* One student's login can be another's name. */
	if (by_id.tie && by_name.tie && (by_name.tie == TIE_UNSURE || by_name.row != by_id.row))
		by_id.tie = TIE_UNSURE;
	return by_id.tie ? by_id : by_name;
}

static void match_class(struct arena *arena, struct roster *roster, const students *class)
{
	struct arena scratch = {0};
	struct indexes indexes = index_rows(&scratch, roster);
	roster->seats = arena_array(arena, roster->sheet.rows.count, sizeof(struct seat));
	roster->claims = arena_array(arena, class->count, sizeof(struct claim));
	for (size_t i = 0; i < class->count; i++) {
		struct claim claim = claim_of(&indexes, roster->layout.lms, &class->items[i]);
		roster->claims[i] = claim;
		if (claim.tie < TIE_NAME)
			continue;
		struct seat *seat = &roster->seats[claim.row];
		if (claim.tie > seat->tie)
			*seat = (struct seat){claim.tie, i};
		else if (claim.tie == seat->tie)
			seat->contested = true;
	}
	arena_free(&scratch);
}

static bool is_output(const struct file *file, const char *output)
{
	struct stat a, b;
	return file->disk_path && stat(file->disk_path, &a) == 0 && stat(output, &b) == 0 &&
	       a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool is_from_moodle(const students *class)
{
	EACH (student, *class)
		if (student->lms == LMS_MOODLE)
			return true;
	return false;
}

/* Canvas takes a grade above the maximum as extra credit; Moodle refuses it. */
static bool choose_scale(struct roster *roster, const char *typed, struct message *why)
{
	double max = roster->layout.max;
	char digits[NUMBER_SIZE];
	roster->out_of = max > 0 ? max : (double)roster->max_score / ONE_POINT;
	if (!typed && max <= 0 && roster->layout.lms != LMS_NONE)
		return FAIL(why, ROSTER_NO_MAXIMUM, roster->sheet.path, roster->layout.title);
	if (typed && (!sheet_number(typed, &roster->out_of) || roster->out_of <= 0 ||
	              roster->out_of > LARGEST_GRADE))
		return FAIL(why, ROSTER_BAD_OUT_OF, typed, GROUPED(LARGEST_GRADE));
	return roster->layout.lms != LMS_MOODLE || roster->out_of <= max ||
	       FAIL(why, ROSTER_ABOVE_MAXIMUM, typed, roster->sheet.path,
	            number_shortest(digits, max));
}

struct roster *roster_load(struct arena *arena, const struct file *file,
                           const struct roster_options *options, const students *class,
                           struct message *why)
{
	struct roster *roster = ARENA_NEW(arena, struct roster);
	roster->output = arena_text(arena, options->output);
	roster->max_score = options->max_score;
	if (is_output(file, options->output)) {
		*why = MESSAGE(ROSTER_IS_OUTPUT, file->path, options->output);
		return NULL;
	}
	if (!sheet_read(arena, file, options->encoding, &roster->sheet, why) ||
	    !layout_find(arena, &roster->sheet, options->column, is_from_moodle(class),
	                 &roster->layout, why) ||
	    !choose_scale(roster, options->out_of, why))
		return NULL;
	match_class(arena, roster, class);
	return roster;
}

struct writer {
	const struct roster *roster;
	struct arena arena;
	VEC(int) columns; /* those that are written */
	struct buffer file, remarks;
	enum lang lang;
	size_t filled;
};

/* Moodle would import the apostrophe that guards a formula, and reads \" as an escape. */
static bool survives_moodle(const struct sheet *sheet, int column)
{
	EACH (row, sheet->rows) {
		const char *cell = sheet_cell(row, column);
		if (sheet_is_formula(cell) || strstr(cell, "\\\"") || ends_with(cell, "\\"))
			return false;
	}
	return true;
}

/* An import leaves alone what the file lacks, so Canvas gets no other, perhaps stale, grades. */
static bool is_written(const struct roster *roster, int column)
{
	const struct layout *layout = &roster->layout;
	if (column == layout->grade || column == layout->id || layout->lms == LMS_NONE)
		return true;
	return layout->lms == LMS_CANVAS ? column < layout->identity
	                                 : survives_moodle(&roster->sheet, column);
}

static void put_row(struct writer *writer, const struct sheet_row *row, const char *grade)
{
	strings cells = {0};
	EACH (column, writer->columns)
		*VEC_PUSH(&writer->arena, &cells) =
			*column == writer->roster->layout.grade ? grade : sheet_cell(row, *column);
	sheet_put_row(&writer->file, &cells);
}

/* Two decimals are what both LMSs keep. */
static const char *scaled(struct writer *writer, int score)
{
	const struct roster *roster = writer->roster;
	double hundredths = round(100 * roster->out_of * score / roster->max_score);
	return number_shortest(arena_array(&writer->arena, NUMBER_SIZE, 1),
	                       fmin(hundredths / 100, roster->out_of));
}

/* The row's new grade; or NULL, with a remark on why it gets none. */
static const char *grade_for(struct writer *writer, const struct sheet_row *row,
                             const students *class)
{
	const struct roster *roster = writer->roster;
	const struct seat *seat = &roster->seats[row - roster->sheet.rows.items];
	const char *old = sheet_cell(row, roster->layout.grade);
	const char *name = name_in(&writer->arena, &roster->layout, row);
	const char *who = *name ? name : layout_id(&roster->layout, row);
	struct message remark;
	if (!seat->tie || seat->contested)
		remark = MESSAGE(ROSTER_NO_SUBMISSION, PLAIN(row->line), who);
	else if (!class->items[seat->student].scored)
		remark = MESSAGE(ROSTER_NO_SCORE, PLAIN(row->line), who);
	else if (!layout_is_blank(old) && !number_real(span_of(old), &(double){0}) &&
	         !sheet_number(old, &(double){0}))
		remark = MESSAGE(ROSTER_KEPT, PLAIN(row->line), who, old);
	else
		return scaled(writer, class->items[seat->student].score);
	message_line(&writer->remarks, writer->lang, remark);
	return NULL;
}

/* A row with no new grade stays out of an LMS's file, where a blank would erase a grade. */
static void put_rows(struct writer *writer, const students *class)
{
	const struct layout *layout = &writer->roster->layout;
	EACH (row, writer->roster->sheet.rows) {
		const char *grade =
			layout_is_student(layout, row) ? grade_for(writer, row, class) : NULL;
		writer->filled += grade != NULL;
		if (grade || layout->lms == LMS_NONE || row == layout->possible)
			put_row(writer, row, grade ? grade : sheet_cell(row, layout->grade));
	}
}

static void list_strays(struct writer *writer, const students *class)
{
	const struct roster *roster = writer->roster;
	for (size_t i = 0; i < class->count; i++) {
		const struct claim *claim = &roster->claims[i];
		const char *key = class->items[i].key;
		if (!claim->tie) {
			SAY_LINE(&writer->remarks, writer->lang, ROSTER_NO_ROW, key);
			continue;
		}
		const struct seat *seat = &roster->seats[claim->row];
		size_t line = roster->sheet.rows.items[claim->row].line;
		if (claim->tie == TIE_UNSURE)
			SAY_LINE(&writer->remarks, writer->lang, ROSTER_TWO_ROWS, key, PLAIN(line));
		else if (seat->contested || seat->student != i)
			SAY_LINE(&writer->remarks, writer->lang, ROSTER_SHARED_ROW, key,
			         PLAIN(line));
	}
}

bool roster_write(const struct roster *roster, const students *class, struct buffer *out,
                  enum lang lang, struct message *why)
{
	const struct layout *layout = &roster->layout;
	struct writer writer = {roster, .lang = lang};
	for (int column = 0;
	     column < (int)roster->sheet.header.cells.count || column == layout->grade; column++)
		if (is_written(roster, column))
			*VEC_PUSH(&writer.arena, &writer.columns) = column;
	sheet_begin(&writer.file);
	put_row(&writer, &roster->sheet.header, layout->title);
	put_rows(&writer, class);
	list_strays(&writer, class);
	bool written =
		save_file_keeping(roster->output, SAVED_RECORDED, buffer_span(&writer.file), why);
	if (written) {
		SAY_LINE(out, lang, ROSTER_WRITTEN, roster->output, GROUPED(writer.filled),
		         layout->title, number_shortest((char[NUMBER_SIZE]){0}, roster->out_of));
		buffer_add(out, buffer_span(&writer.remarks));
	}
	buffer_free(&writer.file);
	buffer_free(&writer.remarks);
	arena_free(&writer.arena);
	return written;
}
