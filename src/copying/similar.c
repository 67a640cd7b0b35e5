#include "copying/similar.h"

#include <stdlib.h>

/* Among sketches with one band equal, each is compared with this many before it, and the first. */
enum { NEIGHBOURS = 8 };

enum { OUTPUT_BITS = 64 };

/* Disjoint sets of students, for one kind of evidence. A set's root is its first student. */
struct link {
	size_t parent;
	bool involved;
	uint64_t outputs;
	size_t size, group; /* of a root */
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
	links[a > b ? a : b].parent = a > b ? b : a;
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
static bool are_apart(const students *class, size_t a, size_t b)
{
	size_t group = class->items[a].group_number;
	return a != b && (!group || group != class->items[b].group_number);
}

static bool is_shared(const students *class, struct clue_range equal)
{
	EACH (clue, equal)
		if (are_apart(class, equal.items->student, clue->student))
			return true;
	return false;
}

static void link_clues(struct link *links, const students *class, struct clue_range rest,
                       enum flag flag)
{
	bool oddity = flag == FLAG_SIZE_MISMATCH || flag == FLAG_FOREIGN_LOG;
	while (rest.count) {
		struct clue_range equal = take_equal(&rest);
		size_t first = equal.items->student;
		if (equal.items->flag != flag || (!oddity && !is_shared(class, equal)))
			continue;
		EACH (clue, equal) {
			join(links, clue->student, oddity ? clue->student : first);
			links[clue->student].outputs |=
				clue->output < OUTPUT_BITS ? 1ULL << clue->output : 0;
		}
	}
}

static void link_bucket(struct link *links, const students *class, const struct sketch *sketches,
                        struct clue_range bucket)
{
	for (size_t i = 1; i < bucket.count; i++) {
		size_t student = bucket.items[i].student;
		for (size_t back = 0; back <= NEIGHBOURS && back < i; back++) {
			size_t other = bucket.items[back ? i - back : 0].student;
			if (are_apart(class, student, other) &&
			    sketch_alike(&sketches[student], &sketches[other]))
				join(links, student, other);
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
			link_bucket(links, class, similar->sketches, take_equal(&rest));
	}
	free(bands);
}

static void collect(struct arena *arena, struct link *links, students *class, enum flag flag,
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
		/* NOLINTBEGIN(clang-analyzer-core.NullDereference): a root comes before its members
		 */
		struct group *group = &groups->items[links[root_of(links, i)].group];
		group->items[group->count++] = (struct member){&class->items[i], links[i].outputs};
		/* NOLINTEND(clang-analyzer-core.NullDereference) */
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
	struct link *links = xcalloc(class->count, sizeof(*links));
	for (enum flag flag = FLAG_SHARED_RUN; flag <= FLAG_FOREIGN_LOG; flag++) {
		for (size_t i = 0; i < class->count; i++)
			links[i] = (struct link){i};
		if (flag == FLAG_SIMILAR_TEXT)
			link_texts(links, class, similar);
		else
			link_clues(links, class, clues, flag);
		collect(arena, links, class, flag, &groups);
	}
	free(links);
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
