#include "class/id-holders.h"

#include <assert.h>

#include "data/student-id.h"
#include "lms/platform.h"

#include "result/messages/class.def"
#include "result/messages/own-data.def"

/* In the order in which they are trusted. */
enum id_source { FROM_SCHOOL, FROM_NAME, FROM_PLATFORM, SOURCE_COUNT };

struct id_holder {
	const struct student *student;
	strings ids[SOURCE_COUNT];
	bool handed_in;
};

static void add_id(struct arena *arena, strings *ids, struct span text)
{
	const char *id = student_id(arena, arena_span(arena, text));
	if (id)
		*VEC_PUSH(arena, ids) = id;
}

/* A plain entry such as lab3_20270001_kim.zip may have the ID as any run of its words. */
static void add_words(struct arena *arena, strings *ids, const char *name)
{
	static const char separators[] = "_- ()[].,";
	enum { MOST_WORDS = 3 };
	for (const char *start = name; *(start += strspn(start, separators));
	     start += strcspn(start, separators)) {
		const char *end = start;
		for (int words = 0; words < MOST_WORDS && *end; words++) {
			end += strspn(end, separators);
			end += strcspn(end, separators);
			add_id(arena, ids, span_between(start, end));
		}
	}
}

static struct id_holder holder_of(struct arena *arena, const struct student *student,
                                  bool handed_in)
{
	struct id_holder holder = {student, .handed_in = handed_in};
	EACH (id, student->school_ids) {
		add_id(arena, &holder.ids[FROM_SCHOOL], span_of(*id));
		if (strchr(*id, '@'))
			add_id(arena, &holder.ids[FROM_NAME], span_between(*id, strchr(*id, '@')));
	}
	add_id(arena, &holder.ids[FROM_NAME], span_of(student->name));
	if (handed_in)
		add_id(arena, &holder.ids[FROM_NAME], span_of(student->download_name));
	if (student->platform == &plain_platform)
		add_words(arena, &holder.ids[FROM_NAME], student->download_name);
	if (student->lms_id)
		add_id(arena, &holder.ids[FROM_PLATFORM], span_of(student->lms_id));
	return holder;
}

struct id_holders id_holders_list(struct arena *arena, const students *class,
                                  const students *absent)
{
	struct id_holders holders = {0};
	EACH (student, *class)
		*VEC_PUSH(arena, &holders) = holder_of(arena, student, true);
	EACH (student, *absent)
		*VEC_PUSH(arena, &holders) = holder_of(arena, student, false);
	return holders;
}

static bool is_number(const char *id)
{
	return !id[strspn(id, "0123456789")];
}

/* The holder's own ID of the same kind: a student number, an address or a login. Or NULL. */
static const char *comparable_id(const struct id_holder *holder, const char *id)
{
	EACH (own, holder->ids[FROM_SCHOOL])
		if (is_number(*own) == is_number(id) && !strchr(*own, '@') == !strchr(id, '@'))
			return *own;
	EACH (own, holder->ids[FROM_NAME])
		if (is_number(*own) && is_number(id) && strlen(*own) == strlen(id))
			return *own;
	return NULL;
}

bool id_holders_allow(const struct id_holders *holders, size_t student, const char *id,
                      struct message *why)
{
	const struct id_holder *self = &holders->items[student];
	assert(student < holders->count && self->handed_in);
	size_t group = self->student->group_number;
	/* A student whom the roster doesn't match may be the very row that seems to have no
	 * submission. */
	bool is_known = self->student->roster_line || self->ids[FROM_SCHOOL].count;
	for (enum id_source source = 0; source < SOURCE_COUNT; source++) {
		if (strings_find(&self->ids[source], id, NULL))
			return true;
		const struct id_holder *other = NULL;
		EACH (holder, *holders) {
			if (!strings_find(&holder->ids[source], id, NULL))
				continue;
			if (group && holder->student->group_number == group)
				return true;
			if (!other && (holder->handed_in || is_known))
				other = holder;
		}
		if (other)
			return FAIL(why, PACK_OF_ANOTHER, id, other->student->name);
	}
	const char *own = comparable_id(self, id);
	/* A spreadsheet drops the zeros that a number begins with. */
	return !own || strcmp(own + strspn(own, "0"), id + strspn(id, "0")) == 0 ||
	       FAIL(why, PACK_OTHER_STUDENT, id, own);
}
