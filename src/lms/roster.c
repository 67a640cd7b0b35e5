#include "lms/roster.h"

#include "base/text.h"
#include "lms/platform.h"

#include "result/messages/roster.def"

enum { LARGEST_GRADE = 1000000 };

static bool choose_scale(struct roster *roster, const char *typed, struct message *why)
{
	double max = roster->layout.max;
	char digits[NUMBER_SIZE];
	roster->out_of = max > 0 ? max : (double)roster->max_score / ONE_POINT;
	if (!typed && max <= 0 && !roster->layout.is_list)
		return FAIL(why, ROSTER_NO_MAXIMUM, roster->sheet.path, roster->layout.title);
	if (typed && (!sheet_number(typed, &roster->out_of) || roster->out_of <= 0 ||
	              roster->out_of > LARGEST_GRADE))
		return FAIL(why, ROSTER_BAD_OUT_OF, typed, GROUPED(LARGEST_GRADE));
	return !roster->layout.is_worksheet || roster->out_of <= max ||
	       FAIL(why, ROSTER_ABOVE_MAXIMUM, typed, roster->sheet.path,
	            number_shortest(digits, max));
}

static void read_people(struct arena *arena, struct roster *roster)
{
	const struct layout *layout = &roster->layout;
	const struct sheet_row *header = &roster->sheet.header;
	const int school_ids[] = {
		layout->is_list || layout->platform->uses_school_ids ? layout->id : NO_COLUMN,
		sheet_column(header, "sisuserid studentid idnumber id번호 idnummer 학번"),
		sheet_column(header, "sisloginid username"),
		sheet_column(header, EMAIL_HEADINGS),
	};
	EACH (row, roster->sheet.rows) {
		struct person person = {row, sheet_cell(row, layout->name),
		                        sheet_cell(row, layout->id)};
		if (row == layout->possible || (!*person.name && !*person.id))
			continue;
		if (layout->first_name != NO_COLUMN)
			person.name = arena_printf(arena, "%s, %s", person.name,
			                           sheet_cell(row, layout->first_name));
		for (size_t i = 0; i < COUNT_OF(school_ids); i++)
			if (*sheet_cell(row, school_ids[i]))
				*VEC_PUSH(arena, &person.school_ids) =
					sheet_cell(row, school_ids[i]);
		if (layout->platform->read_person)
			layout->platform->read_person(arena, roster, &person);
		name_index_add(arena, &roster->by_id, person.id, roster->people.count);
		*VEC_PUSH(arena, &roster->people) = person;
	}
	name_index_sort(&roster->by_id);
}

struct roster *roster_read(struct arena *arena, const struct file *file,
                           const struct roster_options *options, const entries *download,
                           struct message *why)
{
	struct roster *roster = ARENA_NEW(arena, struct roster);
	*roster = (struct roster){
		.by_id.of_ids = true, .max_score = options->max_score, .replaces = options->column};
	if (!sheet_read(arena, file, options->encoding, &roster->sheet, why) ||
	    !layout_find(arena, &roster->sheet, download, &roster->layout, why) ||
	    !layout_pick_grade(arena, &roster->sheet, options->column, &roster->layout, why) ||
	    !choose_scale(roster, options->out_of, why))
		return NULL;
	read_people(arena, roster);
	return roster;
}

const struct person *roster_person(const struct roster *roster, const char *id)
{
	size_t found;
	return name_index_find(&roster->by_id, id, &found) == MATCH_ONE
	               ? &roster->people.items[found]
	               : NULL;
}

/* What shows that a row is a student's. The stronger evidence wins the row. */
enum strength { BY_NOTHING, BY_SEVERAL_ROWS, BY_NAME, BY_ID };

struct claim {
	enum strength strength;
	size_t person;
};

/* For one row: the strength of the strongest claim on it, and how many are that strong. */
struct best_claims {
	enum strength strength;
	size_t claims;
};

struct indexes {
	struct name_index school_ids;
	struct name_index typed_ids; /* in any punctuation, alone or beside the name */
	struct name_index people;
};

static struct indexes index_people(struct arena *arena, const struct roster *roster)
{
	struct indexes indexes = {.school_ids.of_ids = true};
	for (size_t i = 0; i < roster->people.count; i++) {
		const char *name = roster->people.items[i].name, *comma = strchr(name, ',');
		name_index_add(arena, &indexes.people, name, i);
		if (comma)
			name_index_add(
				arena, &indexes.people,
				arena_printf(arena, "%s%.*s", comma, (int)(comma - name), name), i);
		EACH (id, roster->people.items[i].school_ids) {
			name_index_add(arena, &indexes.school_ids, *id, i);
			name_index_add(arena, &indexes.typed_ids, *id, i);
			name_index_add(arena, &indexes.typed_ids,
			               arena_printf(arena, "%s%s", *id, name), i);
			name_index_add(arena, &indexes.typed_ids,
			               arena_printf(arena, "%s%s", name, *id), i);
		}
	}
	name_index_sort(&indexes.school_ids);
	name_index_sort(&indexes.typed_ids);
	name_index_sort(&indexes.people);
	return indexes;
}

static struct claim look_up(const struct name_index *index, const char *name,
                            enum strength strength)
{
	size_t person = 0;
	enum match match = name_index_find(index, name, &person);
	return (struct claim){match == MATCH_ONE    ? strength
	                      : match == MATCH_NONE ? BY_NOTHING
	                                            : BY_SEVERAL_ROWS,
	                      person};
}

/* Two ways of finding one student's row must not find different rows. */
static struct claim combine(struct claim first, struct claim second)
{
	if (first.strength && second.strength &&
	    (second.strength == BY_SEVERAL_ROWS || second.person != first.person))
		first.strength = BY_SEVERAL_ROWS;
	return first.strength ? first : second;
}

/* If the student and the roster both have ids, only those count: a name may be a namesake's. */
static struct claim claim_of(const struct roster *roster, const struct indexes *indexes,
                             const struct student *student)
{
	if (student->platform == roster->layout.platform && student->platform != &plain_platform)
		return look_up(&roster->by_id, student->lms_id ? student->lms_id : "", BY_ID);
	struct claim by_id = {0};
	if (student->school_ids.count && indexes->school_ids.count) {
		EACH (id, student->school_ids)
			by_id = combine(by_id, look_up(&indexes->school_ids, *id, BY_ID));
		return by_id;
	}
	by_id = look_up(&indexes->school_ids, student->download_name, BY_ID);
	if (!by_id.strength)
		by_id = look_up(&indexes->typed_ids, student->download_name, BY_ID);
	/* One student's login can be another's name. */
	return combine(by_id, look_up(&indexes->people, student->download_name, BY_NAME));
}

static void give_row(struct arena *arena, struct person *person, struct student *student,
                     enum strength strength)
{
	person->student = student;
	student->roster_line = person->row->line;
	EACH (id, person->school_ids)
		*VEC_PUSH(arena, &student->school_ids) = *id;
	if (strength == BY_ID && *person->name)
		student->name = text_shown(arena, span_of(person->name));
	if (person->timing.lateness || person->timing.handed_in.known)
		student->timing = person->timing;
	student->flags |= (unsigned)person->draft << FLAG_DRAFT;
}

void roster_match(struct arena *arena, struct roster *roster, students *class)
{
	struct arena scratch = {0};
	struct indexes indexes = index_people(&scratch, roster);
	struct claim *claims = arena_array(&scratch, class->count, sizeof(*claims));
	struct best_claims *best = arena_array(&scratch, roster->people.count + 1, sizeof(*best));
	for (size_t i = 0; i < class->count; i++) {
		struct claim claim = claims[i] = claim_of(roster, &indexes, &class->items[i]);
		if (claim.strength > best[claim.person].strength)
			best[claim.person] = (struct best_claims){claim.strength};
		best[claim.person].claims += claim.strength == best[claim.person].strength;
	}
	EACH (student, *class) {
		struct claim claim = claims[student - class->items];
		struct message why = MESSAGE(ROSTER_NO_ROW, student->key);
		if (claim.strength) {
			struct person *person = &roster->people.items[claim.person];
			if (claim.strength == BY_SEVERAL_ROWS) {
				why = MESSAGE(ROSTER_TWO_ROWS, student->key,
				              PLAIN(person->row->line));
			} else if (claim.strength < best[claim.person].strength ||
			           best[claim.person].claims > 1) {
				why = MESSAGE(ROSTER_SHARED_ROW, student->key,
				              PLAIN(person->row->line));
			} else {
				give_row(arena, person, student, claim.strength);
				continue;
			}
		}
		*VEC_PUSH(arena, &roster->unmatched) = (struct notice){student, why};
	}
	arena_free(&scratch);
}

students roster_absent(struct arena *arena, const struct roster *roster)
{
	students absent = {0};
	EACH (person, roster->people)
		if (!person->student)
			*VEC_PUSH(arena, &absent) = (struct student){
				text_shown(arena,
			                   span_of(*person->name ? person->name : person->id)),
				.school_ids = person->school_ids, .roster_line = person->row->line};
	return absent;
}
