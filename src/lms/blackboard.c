/* Blackboard Learn: "Assignment File Download", and the gradebook of "Work Offline". */
#include <time.h>

#include "base/text.h"
#include "lms/moment.h"
#include "lms/platform.h"

#include "result/messages/roster.def"

#define ATTEMPT "_attempt_"
#define POINTS_MARK "[Total Pts:"

extern const struct platform blackboard_platform;

/* TITLE_USER_attempt_TIME_FILE, or .txt after the time for the attempt's receipt. */
static bool blackboard_read_name(struct arena *arena, struct entry *entry)
{
	for (const char *mark = entry->name; (mark = strstr(mark, ATTEMPT)); mark++) {
		struct tm time = {0};
		const char *rest = strptime(mark + strlen(ATTEMPT), "%Y-%m-%d-%H-%M-%S", &time);
		if (!rest || (*rest != '_' && strcmp(rest, ".txt") != 0))
			continue;
		/* TITLE_USER stands for the user until the title is known. */
		const char *stem = arena_span(arena, span_between(entry->name, mark));
		entry_add_owner(arena, entry, (struct owner){stem, stem});
		entry->role = *rest == '_' ? ENTRY_WORK : ENTRY_RECORD;
		entry->own_name = rest + 1;
		entry->timing.handed_in = moment_of(&time);
		entry->attempt = entry->timing.handed_in.clock;
		return true;
	}
	return false;
}

/* A receipt begins "Name: Minsu Kim (USER)", with the first word translated. */
static bool read_receipt(struct arena *arena, const struct entry *receipt, struct owner *owner)
{
	struct span text = receipt->text;
	char *line = arena_span(arena, text_trim(span_cut(&text, '\n')));
	char *colon = strchr(line, ':'), *open = strrchr(line, '(');
	if (!colon || !open || open < colon || !ends_with(open, ")"))
		return false;
	owner->name = text_compose(arena, text_trim(span_between(colon + 1, open)));
	owner->id = text_compose(arena, (struct span){open + 1, strlen(open) - 2});
	return *owner->id &&
	       ends_with(receipt->owners.items->id, arena_printf(arena, "_%s", owner->id));
}

/* The length of the TITLE_ that all the entries begin with. It serves where there is no receipt. */
static size_t shared_title_size(const entries *all)
{
	const char *first = NULL;
	size_t size = 0;
	EACH (entry, *all) {
		if (entry->platform != &blackboard_platform)
			continue;
		const char *stem = entry->owners.items->id;
		if (!first)
			size = strlen(first = stem);
		while (size && (first[size - 1] != '_' || strncmp(first, stem, size) != 0))
			size--;
	}
	return size;
}

static bool blackboard_read_download(struct arena *arena, entries *all, const struct roster *roster,
                                     struct message *why)
{
	(void)roster;
	const char *title = NULL;
	VEC(struct owner) known = {0};
	struct name_index stems = {.of_ids = true};
	EACH (entry, *all) {
		struct owner owner = {0};
		if (entry->platform != &blackboard_platform || entry->role != ENTRY_RECORD ||
		    !read_receipt(arena, entry, &owner))
			continue;
		const char *stem = entry->owners.items->id;
		const char *own_title =
			arena_span(arena, (struct span){stem, strlen(stem) - strlen(owner.id) - 1});
		if (title && strcmp(title, own_title) != 0)
			return FAIL(why, CLASS_TWO_ASSIGNMENTS, title, own_title);
		title = own_title;
		name_index_add(arena, &stems, stem, known.count);
		*VEC_PUSH(arena, &known) = owner;
	}
	name_index_sort(&stems);
	size_t title_size = shared_title_size(all);
	if (title && strlen(title) < title_size)
		title_size = strlen(title) + 1;
	EACH (entry, *all) {
		if (entry->platform != &blackboard_platform)
			continue;
		struct owner *owner = entry->owners.items;
		size_t receipt;
		if (known.count && name_index_find(&stems, owner->id, &receipt) != MATCH_NONE)
			*owner = known.items[receipt];
		else
			owner->name = owner->id += title_size;
	}
	return true;
}

/* "Lab 3 [Total Pts: 20 Score] |664617". An upload finds the column by that last number. */
static void add_choice(struct arena *arena, const char *heading, int column, struct layout *layout)
{
	const char *bar = strrchr(heading, '|'), *points = strstr(heading, POINTS_MARK);
	if (!bar || !number_integer(span_of(bar + 1), &(int64_t){0}))
		return;
	struct grade_column *choice = VEC_PUSH(arena, &layout->choices);
	struct span title = text_trim(span_between(heading, points ? points : bar));
	*choice = (struct grade_column){column, arena_span(arena, title), bar + 1};
	if (points) {
		points += strlen(POINTS_MARK);
		points += strspn(points, " ");
		choice->maximum =
			arena_span(arena, (struct span){points, strspn(points, "0123456789.,")});
	}
}

static bool blackboard_read_header(struct arena *arena, const struct sheet *sheet,
                                   const struct sheet_row *header, bool own_download,
                                   struct layout *layout)
{
	(void)sheet, (void)own_download;
	layout->name = sheet_column(header, "lastname 성");
	layout->first_name = sheet_column(header, "firstname 이름");
	layout->id = sheet_column(header, "username 사용자명 사용자이름");
	layout->no_grade = "Needs Grading";
	for (int column = 0; column < (int)header->cells.count; column++)
		if (column == layout->name || column == layout->first_name || column == layout->id)
			*VEC_PUSH(arena, &layout->kept) = column;
		else
			add_choice(arena, sheet_cell(header, column), column, layout);
	return layout->id != NO_COLUMN && layout->choices.count;
}

const struct platform blackboard_platform = {
	.read_name = blackboard_read_name,
	.read_download = blackboard_read_download,
	.read_header = blackboard_read_header,
	.uses_school_ids = true,
};
