/* Moodle: "Download all submissions", the grading worksheet, and the upload of feedback files. */
#include <ctype.h>

#include "base/text.h"
#include "lms/moodle-words.h"
#include "lms/platform.h"

#include "result/messages/roster.def"

#define SUBMISSION_MARK "_assignsubmission_"
#define STATUS_HEADINGS "status 상태"

/* Identifier, status, grade, maximum and "can be changed" are in every worksheet. */
enum { FEWEST_COLUMNS = 5 };

/* Where two columns lie, counted from the grade's. */
enum { MAXIMUM_COLUMN = 1, AFTER_MAXIMUM };

extern const struct platform moodle_platform;

/* NAME_ID_assignsubmission_KIND, perhaps followed by _FILE. The default group has no id. */
static bool moodle_read_name(struct arena *arena, struct entry *entry)
{
	const char *mark = strstr(entry->name, SUBMISSION_MARK);
	if (!mark)
		return false;
	const char *before = memrchr(entry->name, '_', (size_t)(mark - entry->name));
	struct span id, rest = span_of(mark + strlen(SUBMISSION_MARK));
	if (before && !entry_take_number(&(const char *){before + 1}, &id))
		return false;
	struct owner owner = {arena_span(arena, span_between(entry->name, before ? before : mark)),
	                      before ? arena_span(arena, id) : NULL};
	entry_add_owner(arena, entry, owner);
	span_cut(&rest, '_');
	entry->own_name = rest.data;
	if (!owner.id)
		return true;
	/* The upload cuts the name at underscores, and passes over one that begins with . or ~. */
	char *name = entry_name_key(arena, owner.name, NULL);
	for (char *at = name; (at = strpbrk(at, "_~"));)
		*at = '-';
	entry->feedback =
		arena_printf(arena, "%s_%s" SUBMISSION_MARK "file_/feedback.html", name, owner.id);
	return true;
}

/* Whether Moodle would make `entry_name` of this name: _ becomes a space, and some marks go. */
static bool is_named(const char *entry_name, const char *name)
{
	static const char dropped[] = "&<>\"`|':\\/*?";
	for (;; entry_name++, name++) {
		entry_name += strspn(entry_name, dropped);
		name += strspn(name, dropped);
		if ((*entry_name == '_' ? ' ' : *entry_name) != (*name == '_' ? ' ' : *name))
			return false;
		if (!*name)
			return true;
	}
}

/* In a language that we don't know, it is the column that holds some entry's name. */
static int find_group_column(const struct roster *worksheet, const entries *all)
{
	int named = sheet_column(&worksheet->sheet.header, "group 그룹 gruppe");
	if (named != NO_COLUMN ||
	    sheet_column(&worksheet->sheet.header, STATUS_HEADINGS) != NO_COLUMN)
		return named;
	for (int column = 2; column < worksheet->layout.grade; column++)
		EACH (entry, *all)
			EACH (person, worksheet->people)
				if (entry->platform == &moodle_platform &&
				    *sheet_cell(person->row, column) &&
				    is_named(entry->owners.items->name,
				             sheet_cell(person->row, column)))
					return column;
	return NO_COLUMN;
}

/* The number in a group's entry is the group's id, and may equal anybody's participant id. */
static void give_to_members(struct arena *arena, const struct roster *worksheet,
                            const char *const *groups, struct entry *entry)
{
	struct owner named = *entry->owners.items;
	const struct person *numbered = named.id ? roster_person(worksheet, named.id) : NULL;
	entry->owners.count = 0;
	EACH (person, worksheet->people) {
		const char *group = groups[person - worksheet->people.items];
		/* Before Moodle 4.1, each member had a copy named GROUP-FULL NAME_PARTICIPANT. */
		bool is_copy =
			person == numbered &&
			is_named(named.name, arena_printf(arena, "%s-%s", group, person->name));
		if (!*group || !(is_copy || is_named(named.name, group)))
			continue;
		/* Groups such as A/B and AB have one name here, so it could be either's. */
		if (entry->group && strcmp(entry->group, group) != 0) {
			entry->owners.count = 0;
			entry->group = entry->group_id = NULL;
			break;
		}
		entry_add_owner(arena, entry,
		                (struct owner){is_copy ? named.name : person->name, person->id});
		entry->group = entry->group_id = group;
	}
	if (entry->owners.count)
		return;
	if (named.id && !(numbered && is_named(named.name, numbered->name)))
		named = (struct owner){arena_printf(arena, "%s_%s", named.name, named.id)};
	entry_add_owner(arena, entry, named);
}

/* Whether the text has each word of the name, in any order, as that differs between sites. */
static bool has_words_of(struct arena *arena, const char *text, const char *name)
{
	const char *folded = text_fold(arena, span_of(text));
	for (struct span rest = span_of(name); rest.size;)
		if (!strstr(folded, text_fold(arena, span_cut(&rest, ' '))))
			return false;
	return true;
}

/* Whether an entry's name may be the person's. With names hidden, it is the row's identifier. */
static bool could_be(struct arena *arena, const char *name, const struct person *person)
{
	return text_valid_size(span_of(name)) < strlen(name) ||
	       has_words_of(arena, name, person->name) || has_words_of(arena, person->name, name) ||
	       has_words_of(arena, sheet_cell(person->row, 0), name);
}

/*
 * Fails if no entry's name fits the worksheet's row with the entry's number. The numbers are then
 * groups' or another assignment's, and each grade would go to a stranger. One fit is enough, as
 * students may change their names.
 */
static bool numbers_are_participants(struct arena *arena, const entries *all,
                                     const struct roster *worksheet, struct message *why)
{
	const struct entry *mismatched = NULL;
	const struct person *stranger = NULL;
	EACH (entry, *all) {
		const struct owner *owner =
			entry->platform == &moodle_platform ? entry->owners.items : NULL;
		const struct person *person =
			owner && owner->id ? roster_person(worksheet, owner->id) : NULL;
		if (!person)
			continue;
		if (could_be(arena, owner->name, person))
			return true;
		mismatched = entry;
		stranger = person;
	}
	return !mismatched || FAIL(why, WORKSHEET_UNRELATED, worksheet->sheet.path,
	                           mismatched->name, stranger->name);
}

static bool moodle_read_download(struct arena *arena, entries *all, const struct roster *worksheet,
                                 struct message *why)
{
	if (!worksheet)
		return true;
	int column = find_group_column(worksheet, all);
	if (column == NO_COLUMN)
		return worksheet->layout.name == NO_COLUMN ||
		       numbers_are_participants(arena, all, worksheet, why);
	const char **groups = arena_array(arena, worksheet->people.count, sizeof(*groups));
	EACH (person, worksheet->people)
		groups[person - worksheet->people.items] =
			text_compose(arena, span_of(sheet_cell(person->row, column)));
	EACH (entry, *all)
		if (entry->platform == &moodle_platform)
			give_to_members(arena, worksheet, groups, entry);
	return true;
}

static const char *last_digits(const char *text)
{
	const char *digits = text + strlen(text);
	while (digits > text && isdigit((unsigned char)digits[-1]))
		digits--;
	return digits;
}

/* The rows below a header. */
struct rows {
	const struct sheet_row *items;
	size_t count;
};

/* The maximum grade, if from this column on each row has a grade, that maximum and a word; or 0. */
static double maximum_after(struct rows rows, int column)
{
	double maximum = 0, number;
	EACH (row, rows) {
		const char *grade = sheet_cell(row, column),
			   *word = sheet_cell(row, column + AFTER_MAXIMUM);
		if (!*last_digits(sheet_cell(row, 0)))
			continue;
		if (!sheet_decimal(sheet_cell(row, column + MAXIMUM_COLUMN), &number) ||
		    number <= 0 || (maximum > 0 && number != maximum))
			return 0;
		maximum = number;
		bool is_grade = !*grade || strcmp(grade, "-") == 0 ||
		                (sheet_decimal(grade, &number) && number <= maximum);
		if (!is_grade || !*word || sheet_decimal(word, &number))
			return 0;
	}
	return maximum;
}

/*
 * Whether the column can be written back without changing anything in Moodle. A blank comment would
 * erase the student's comment; in a language that we don't know, any column after the grade that
 * has a blank may be the comments. Moodle would also import the apostrophe that guards a formula,
 * and read \" as an escape.
 */
static bool is_safe_to_upload(const struct sheet_row *header, struct rows rows, int column,
                              int grade)
{
	EACH (row, rows) {
		const char *cell = sheet_cell(row, column);
		if (sheet_is_formula(cell) || strstr(cell, "\\\"") || ends_with(cell, "\\") ||
		    (column > grade && !*cell && *last_digits(sheet_cell(row, 0))))
			return false;
	}
	return !sheet_is_one_of(sheet_cell(header, column),
	                        "feedbackcomments 피드백코멘트 feedbackalskommentar");
}

/*
 * A worksheet's headings are translated, so it is known by its shape: "Participant 123" first, and
 * the grade just before the maximum. The columns between those differ from site to site.
 */
static bool moodle_read_header(struct arena *arena, const struct sheet *sheet,
                               const struct sheet_row *header, bool own_download,
                               struct layout *layout)
{
	struct rows rows = {header + 1,
	                    sheet->rows.count - (size_t)(header + 1 - sheet->rows.items)};
	if (!rows.count || header->cells.count < FEWEST_COLUMNS)
		return false;
	const char *identifier = sheet_cell(rows.items, 0), *digits = last_digits(identifier);
	if (!*digits || digits == identifier || *last_digits(sheet_cell(header, 0)) ||
	    !(own_download || sheet_column(header, "identifier 식별자") == 0))
		return false;
	int named = sheet_column(header, "grade 성적"), width = (int)header->cells.count;
	for (int column = 2; column + MAXIMUM_COLUMN < width; column++) {
		double maximum =
			named == NO_COLUMN || column == named ? maximum_after(rows, column) : 0;
		if (maximum > 0)
			*VEC_PUSH(arena, &layout->choices) = (struct grade_column){
				column, "", "", arena_printf(arena, "%.2f", maximum)};
	}
	if (layout->choices.count != 1)
		return false;
	layout->id = 0;
	layout->name = sheet_column(header, STATUS_HEADINGS) == 1 ? NO_COLUMN : 1;
	layout->is_worksheet = true;
	for (int column = 0; column < width; column++)
		if (!column ||
		    is_safe_to_upload(header, rows, column, layout->choices.items->column))
			*VEC_PUSH(arena, &layout->kept) = column;
	return true;
}

static void moodle_read_person(struct arena *arena, const struct roster *worksheet,
                               struct person *person)
{
	const struct sheet_row *header = &worksheet->sheet.header, *row = person->row;
	int changeable = sheet_column(header, CHANGEABLE_HEADINGS);
	int time = sheet_column(header,
	                        "lastmodifiedsubmission 마지막수정됨제출 zuletztgeändertabgabe");
	if (worksheet->layout.name == NO_COLUMN)
		person->name = text_compose(
			arena, text_trim(span_between(person->id, last_digits(person->id))));
	person->id = last_digits(person->id);
	person->locked = sheet_is_one_of(sheet_cell(row, changeable), "no 아니오 nein");
	person->timing.handed_in = moodle_read_date(sheet_cell(row, time));
	moodle_read_status(arena, sheet_cell(row, sheet_column(header, STATUS_HEADINGS)), person);
}

const struct platform moodle_platform = {
	.read_name = moodle_read_name,
	.read_download = moodle_read_download,
	.read_header = moodle_read_header,
	.read_person = moodle_read_person,
	.makes_folders = true,
};
