/* Canvas: "Download Submissions", the gradebook's export, and "Re-Upload Submissions". */
#include <stdlib.h>
#include <sys/param.h>

#include "base/text.h"
#include "lms/platform.h"

/* No real download has this many archives for each student, on average. */
enum { TOO_MANY_ARCHIVES = 3 };

/* One class's attachment ids lie within this factor of each other. */
enum { ATTACHMENT_SPREAD = 2 };

extern const struct platform canvas_platform;

/* What follows the user's id: ATTACHMENT_FILE, or the page of a typed text or a link. */
static bool read_upload(struct arena *arena, struct span name, struct span user, const char *rest,
                        struct entry *entry)
{
	struct span attachment;
	bool is_page = strcmp(rest, "text.html") == 0 || strcmp(rest, "link.html") == 0;
	if (!is_page && !(entry_take_number(&rest, &attachment) && *rest &&
	                  number_integer(attachment, &entry->serial)))
		return false;
	struct owner owner = {arena_span(arena, name), arena_span(arena, user)};
	entry_add_owner(arena, entry, owner);
	entry->own_name = rest;
	/* The upload takes the first two numbers for the ids, so the name is left out. */
	if (!is_page)
		entry->feedback = arena_printf(arena, "%s_%s_%s_feedback.zip",
		                               span_is(name, "anon") ? "anon" : "x", owner.id,
		                               PLAIN(entry->serial));
	return true;
}

/* [LATE_]anon_CODE_..., where the code may have letters. */
static bool read_anonymous(struct arena *arena, struct entry *entry)
{
	bool late = starts_with(entry->name, "LATE_");
	struct span rest = span_of(entry->name + (late ? strlen("LATE_") : 0));
	struct span name = span_cut(&rest, '_'), code = span_cut(&rest, '_');
	entry->timing.lateness = late ? LATENESS_MARKED : LATENESS_MEASURED;
	return span_is(name, "anon") && code.size &&
	       read_upload(arena, name, code, rest.data, entry);
}

/* NAME[_LATE]_USER_..., given the underscore before USER. */
static bool read_at(struct arena *arena, const char *underscore, struct entry *entry)
{
	struct span name = span_between(entry->name, underscore), user;
	const char *rest = underscore + 1;
	bool late = span_ends(name, "_LATE") || span_ends(name, "_late");
	name.size -= late ? strlen("_LATE") : 0;
	entry->timing.lateness = late ? LATENESS_MARKED : LATENESS_MEASURED;
	return !memchr(name.data, '@', name.size) && entry_take_number(&rest, &user) &&
	       read_upload(arena, name, user, rest, entry);
}

static bool canvas_read_name(struct arena *arena, struct entry *entry)
{
	if (read_anonymous(arena, entry))
		return true;
	for (const char *at = entry->name; (at = strchr(at, '_')); at++)
		if (read_at(arena, at, entry))
			return true;
	return false;
}

/* NAME may end in a number and FILE may begin with one: kim_2_101_9001_lab.zip reads two ways. */
static bool read_other_way(struct arena *arena, const struct entry *entry, struct entry *other)
{
	const struct owner *owner = entry->owners.items;
	*other = (struct entry){entry->file, entry->name, entry->platform};
	return entry->timing.lateness != LATENESS_MARKED && strcmp(owner->name, "anon") != 0 &&
	       read_at(arena, entry->name + strlen(owner->name) + 1 + strlen(owner->id), other);
}

/* Whether the gradebook has this user, under a name from which Canvas would make the entry's. */
static bool is_confirmed(struct arena *arena, const struct roster *gradebook,
                         const struct entry *entry)
{
	const struct owner *owner = entry->owners.items;
	const struct person *person = gradebook ? roster_person(gradebook, owner->id) : NULL;
	return person && strcmp(text_fold(arena, span_of(person->name)),
	                        text_fold(arena, span_of(owner->name))) == 0;
}

/* The attachment ids of the entries that can be read only one way. */
struct range {
	int64_t low, high;
};

static bool is_near(struct range range, const struct entry *entry)
{
	return entry->serial >= range.low / ATTACHMENT_SPREAD &&
	       entry->serial / ATTACHMENT_SPREAD <= range.high;
}

/*
 * Picks one of a name's two parses: by the gradebook's names, by the usual attachment ids, or by
 * the gradebook's ids. If a gradebook favours neither, a guess could give the grade to another
 * student, so the entry is left plain.
 */
static void choose_parse(struct arena *arena, const struct roster *gradebook, struct range sure,
                         struct entry *entry, const struct entry *other)
{
	int order = is_confirmed(arena, gradebook, other) - is_confirmed(arena, gradebook, entry);
	if (!order && sure.high)
		order = is_near(sure, other) - is_near(sure, entry);
	if (!order && gradebook)
		order = !roster_person(gradebook, entry->owners.items->id) -
		        !roster_person(gradebook, other->owners.items->id);
	if (order > 0)
		*entry = *other;
	else if (!order && gradebook)
		platform_read_as_plain(arena, entry);
}

typedef VEC(struct entry *) canvas_list;

static canvas_list canvas_entries(struct arena *arena, entries *all)
{
	canvas_list own = {0};
	EACH (entry, *all)
		if (entry->platform == &canvas_platform)
			*VEC_PUSH(arena, &own) = entry;
	return own;
}

static void choose_parses(struct arena *arena, canvas_list own, const struct roster *gradebook)
{
	struct range sure = {INT64_MAX, 0};
	struct entry other;
	EACH (each, own) {
		int64_t serial = (*each)->serial;
		if (serial && !read_other_way(arena, *each, &other))
			sure = (struct range){MIN(serial, sure.low), MAX(serial, sure.high)};
	}
	EACH (each, own)
		if (read_other_way(arena, *each, &other))
			choose_parse(arena, gradebook, sure, *each, &other);
}

static const struct owner *owner_of(const void *item)
{
	return (*(struct entry *const *)item)->owners.items;
}

static int by_user(const void *a, const void *b)
{
	return strcmp(owner_of(a)->id, owner_of(b)->id);
}

static int by_name(const void *a, const void *b)
{
	return strcmp(owner_of(a)->name, owner_of(b)->name);
}

static int by_attachment(const void *a, const void *b)
{
	return ORDER((*(struct entry *const *)a)->serial, (*(struct entry *const *)b)->serial);
}

/* How many different entries there are by this order, in which it leaves the list. */
static size_t count_distinct(canvas_list *list, int (*order)(const void *, const void *))
{
	size_t count = 0;
	VEC_SORT(list, order);
	EACH (each, *list)
		count += each == list->items || order(each - 1, each) != 0;
	return count;
}

/*
 * Names such as bench_3_20270001_kim.zip have Canvas's form by chance, and would make one student
 * of several. In a real download that form is the rule, a user has one name, names seldom repeat,
 * and few users have several archives.
 */
static bool are_lookalikes(struct arena *arena, const entries *all, canvas_list own)
{
	canvas_list archives = {0};
	size_t plain = 0, with_several = 0;
	EACH (entry, *all)
		plain += entry->platform == &plain_platform && entry->role == ENTRY_WORK;
	size_t distinct_names = count_distinct(&own, by_name),
	       users = count_distinct(&own, by_user);
	EACH (each, own) {
		if (each > own.items && by_user(each - 1, each) == 0 &&
		    by_name(each - 1, each) != 0)
			return true;
		if ((*each)->file->type == FILE_FOLDER || archive_is_named((*each)->name))
			*VEC_PUSH(arena, &archives) = *each;
	}
	EACH (each, archives)
		with_several += each > archives.items && by_user(each - 1, each) == 0 &&
		                !entry_names_are_copies(each[-1]->own_name, (*each)->own_name);
	return plain > own.count || archives.count >= TOO_MANY_ARCHIVES * users ||
	       2 * with_several > users || (with_several && 2 * distinct_names <= users);
}

/* A group that is graded one by one has an entry for each member, all of the same attachment. */
static void find_groups(struct arena *arena, canvas_list own)
{
	VEC_SORT(&own, by_attachment);
	for (size_t i = 1; i < own.count; i++) {
		struct entry *a = own.items[i - 1], *b = own.items[i];
		if (a->serial && a->serial == b->serial && a->file->size == b->file->size &&
		    strcmp(a->own_name, b->own_name) == 0)
			a->group_id = b->group_id = arena_text(arena, PLAIN(a->serial));
	}
}

static bool canvas_read_download(struct arena *arena, entries *all, const struct roster *gradebook,
                                 struct message *why)
{
	(void)why;
	choose_parses(arena, canvas_entries(arena, all), gradebook);
	canvas_list own = canvas_entries(arena, all);
	bool confirmed = false;
	EACH (each, own)
		confirmed = confirmed || is_confirmed(arena, gradebook, *each);
	if (confirmed || !are_lookalikes(arena, all, own))
		find_groups(arena, own);
	else
		EACH (each, own)
			platform_read_as_plain(arena, *each);
	return true;
}

/* An assignment's heading is as in "Lab 3 (4567)". */
static void add_choice(struct arena *arena, const char *heading, int column, struct layout *layout)
{
	const char *open = strrchr(heading, '(');
	struct span id = {open ? open + 1 : "", open ? strspn(open + 1, "0123456789") : 0};
	if (id.size && open > heading && strcmp(id.data + id.size, ")") == 0)
		*VEC_PUSH(arena, &layout->choices) = (struct grade_column){
			column, arena_span(arena, text_trim(span_between(heading, open))),
			arena_span(arena, id),
			layout->possible ? sheet_cell(layout->possible, column) : NULL};
}

/* Canvas keeps these headings in English everywhere. It may give the name in two columns. */
static bool canvas_read_header(struct arena *arena, const struct sheet *sheet,
                               const struct sheet_row *header, bool own_download,
                               struct layout *layout)
{
	(void)own_download;
	int id = sheet_column(header, "id"), section = sheet_column(header, "section");
	if (sheet_column(header, "student lastname") != 0 || id < 1 || id > 2 || section < id)
		return false;
	layout->name = 0;
	layout->first_name = id == 2 ? 1 : NO_COLUMN;
	layout->id = id;
	layout->refuses_bom = true;
	EACH (row, sheet->rows)
		if (!*sheet_cell(row, id) && sheet_column(row, "pointspossible") == 0)
			layout->possible = row;
	/* An import leaves alone what the file lacks, so other columns are left out. */
	for (int column = 0; column < (int)header->cells.count; column++)
		if (column <= section)
			*VEC_PUSH(arena, &layout->kept) = column;
		else
			add_choice(arena, sheet_cell(header, column), column, layout);
	return true;
}

const struct platform canvas_platform = {
	.read_name = canvas_read_name,
	.read_download = canvas_read_download,
	.read_header = canvas_read_header,
};
