#include "copying/similar.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>

/* Among sketches with one band equal, each is compared with this many before it, and the first. */
enum { NEIGHBOURS = 8 };

/* Disjoint sets of students, for one kind of evidence. A set's root is its first student. */
struct link {
	size_t parent;
	bool involved;
	uint64_t outputs;
	size_t size, group; /* of a root */
};

typedef VEC(uint64_t) hashes;

/* The best match found so far for one student. */
struct closest {
	hashes values; /* of the student's own clues */
	size_t match;
	size_t score; /* 0 if there is no match */
};

struct clue_range {
	struct clue *items;
	size_t count;
};

struct similar similar_begin(size_t class_size)
{
	return (struct similar){.sketches = xcalloc(class_size, sizeof(struct sketch)),
	                        .sketched = xcalloc(class_size, sizeof(bool))};
}

void similar_add(struct similar *similar, struct span clues, size_t student,
                 const struct sketch *sketch)
{
	assert(clues.size % sizeof(struct clue) == 0);
	buffer_add(&similar->clues, clues);
	similar->sketched[student] = sketch;
	if (sketch)
		similar->sketches[student] = *sketch;
}

static size_t root_of(struct link *links, size_t student)
{
	while (links[student].parent != student)
		student = links[student].parent = links[links[student].parent].parent;
	return student;
}

static void join(struct link *links, size_t a, size_t b)
{
	links[a].involved = links[b].involved = true;
	a = root_of(links, a);
	b = root_of(links, b);
	links[MAX(a, b)].parent = MIN(a, b);
}

/*
 * Makes each of two linked students the other's closest match, unless they have a better one. A
 * shared clue outweighs any likeness of reports. Only neighbours in a sorted list are compared, so
 * that the cost for each student does not grow with the group.
 */
static void note_if_closer(const struct similar *similar, size_t a, size_t b)
{
	struct closest *first = &similar->closest[a], *second = &similar->closest[b];
	if (first->score && first->match == b && second->score && second->match == a)
		return;
	size_t score = 1;
	EACH (ours, first->values)
		EACH (theirs, second->values)
			score += *ours == *theirs ? SKETCH_SIZE + 1 : 0;
	if (similar->sketched[a] && similar->sketched[b])
		score += (size_t)sketch_agreement(&similar->sketches[a], &similar->sketches[b]);
	if (score > first->score)
		*first = (struct closest){first->values, b, score};
	if (score > second->score)
		*second = (struct closest){second->values, a, score};
}

static int by_value(const void *left, const void *right)
{
	const struct clue *a = left, *b = right;
	int order = ORDER(a->flag, b->flag);
	order = order ? order : ORDER(a->value, b->value);
	return order ? order : ORDER(a->student, b->student);
}

/* Takes the first clue from sorted ones, with all that equal it. */
static struct clue_range take_equal(struct clue_range *rest)
{
	struct clue_range equal = {rest->items, 1};
	while (equal.count < rest->count && equal.items[equal.count].flag == equal.items->flag &&
	       equal.items[equal.count].value == equal.items->value)
		equal.count++;
	*rest = (struct clue_range){rest->items + equal.count, rest->count - equal.count};
	return equal;
}

/* Those who handed in one work together have not copied it. */
static bool worked_apart(const students *class, size_t a, size_t b)
{
	size_t group = class->items[a].group_number;
	return a != b && (!group || group != class->items[b].group_number);
}

static bool is_shared(const students *class, struct clue_range equal)
{
	EACH (clue, equal)
		if (worked_apart(class, equal.items->student, clue->student))
			return true;
	return false;
}

/* The nearest student before this clue's, going round, who is apart from them. One must exist. */
static size_t neighbour(const students *class, struct clue_range equal, const struct clue *clue)
{
	const struct clue *other = clue;
	while (!worked_apart(class, clue->student, other->student))
		other = (other == equal.items ? equal.items + equal.count : other) - 1;
	return other->student;
}

static void link_clues(struct link *links, const students *class, const struct similar *similar,
                       struct clue_range rest, enum flag flag)
{
	bool anomaly = flag == FLAG_SIZE_MISMATCH || flag == FLAG_FOREIGN_LOG;
	while (rest.count) {
		struct clue_range equal = take_equal(&rest);
		size_t first = equal.items->student;
		if (equal.items->flag != flag || (!anomaly && !is_shared(class, equal)))
			continue;
		EACH (clue, equal) {
			join(links, clue->student, anomaly ? clue->student : first);
			if (!anomaly)
				note_if_closer(similar, clue->student,
				               neighbour(class, equal, clue));
			links[clue->student].outputs |=
				clue->output < OUTPUT_BITS ? 1ULL << clue->output : 0;
		}
	}
}

static void link_bucket(struct link *links, const students *class, const struct similar *similar,
                        struct clue_range bucket)
{
	for (size_t i = 1; i < bucket.count; i++) {
		size_t student = bucket.items[i].student;
		for (size_t back = 0; back <= NEIGHBOURS && back < i; back++) {
			size_t other = bucket.items[back ? i - back : 0].student;
			if (!worked_apart(class, student, other) ||
			    !sketch_alike(&similar->sketches[student], &similar->sketches[other]))
				continue;
			join(links, student, other);
			note_if_closer(similar, student, other);
		}
	}
}

static void link_texts(struct link *links, const students *class, const struct similar *similar)
{
	struct clue *bands = xcalloc(class->count, sizeof(*bands));
	for (size_t band = 0; band < SKETCH_BANDS; band++) {
		struct clue_range rest = {bands};
		for (uint32_t i = 0; i < class->count; i++)
			if (similar->sketched[i])
				bands[rest.count++] =
					(struct clue){sketch_band(&similar->sketches[i], band), i};
		VEC_SORT(&rest, by_value);
		while (rest.count)
			link_bucket(links, class, similar, take_equal(&rest));
	}
	free(bands);
}

static void add_groups(struct arena *arena, struct link *links, students *class, enum flag flag,
                       student_groups *groups)
{
	for (size_t i = 0; i < class->count; i++)
		links[root_of(links, i)].size++;
	for (size_t i = 0; i < class->count; i++) {
		if (!links[i].involved)
			continue;
		if (links[i].parent == i) {
			links[i].group = groups->count;
			*VEC_PUSH(arena, groups) = (struct group){
				flag, arena_array(arena, links[i].size, sizeof(struct member))};
		}
		size_t place = links[root_of(links, i)].group;
		assert(groups->items &&
		       place < groups->count); /* a root comes before its members */
		struct group *group = &groups->items[place];
		group->items[group->count++] = (struct member){&class->items[i], links[i].outputs};
		class->items[i].flags |= 1U << flag;
	}
}

static int by_first_member(const void *left, const void *right)
{
	const struct group *a = left, *b = right;
	int order = ORDER(a->items->student, b->items->student);
	order = order ? order : ORDER(b->count, a->count);
	return order ? order : ORDER(a->flag, b->flag);
}

student_groups similar_group(struct arena *arena, struct similar *similar, students *class)
{
	student_groups groups = {0};
	struct clue_range clues = {(void *)similar->clues.data,
	                           similar->clues.size / sizeof(struct clue)};
	VEC_SORT(&clues, by_value);
	struct arena scratch = {0};
	similar->closest = arena_array(&scratch, class->count, sizeof(struct closest));
	EACH (clue, clues)
		if (clue->value)
			*VEC_PUSH(&scratch, &similar->closest[clue->student].values) = clue->value;
	struct link *links = xcalloc(class->count, sizeof(*links));
	for (enum flag flag = FLAG_SHARED_RUN; flag <= FLAG_FOREIGN_LOG; flag++) {
		for (size_t i = 0; i < class->count; i++)
			links[i] = (struct link){i};
		if (flag == FLAG_SIMILAR_TEXT)
			link_texts(links, class, similar);
		else
			link_clues(links, class, similar, clues, flag);
		add_groups(arena, links, class, flag, &groups);
	}
	EACH (group, groups) {
		EACH (member, *group) {
			const struct closest *closest =
				&similar->closest[member->student - class->items];
			member->closest = closest->score ? &class->items[closest->match] : NULL;
		}
	}
	free(links);
	arena_free(&scratch);
	VEC_SORT(&groups, by_first_member);
	return groups;
}

void similar_free(struct similar *similar)
{
	buffer_free(&similar->clues);
	free(similar->sketches);
	free(similar->sketched);
	*similar = (struct similar){0};
}
