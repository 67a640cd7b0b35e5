/* marks.csv: a row for each mark still owed, to fill in and give back as overrides. */
#include <stdlib.h>
#include <unistd.h>

#include "class/batch.h"
#include "class/outputs.h"
#include "files/save.h"

#include "result/messages/class.def"

enum { MOST_MARKS_FILES = 1000 };

/* One question for the whole class and then the next, which is the fair way to mark. */
static int by_check(const void *left, const void *right)
{
	const struct owed_mark *a = left, *b = right;
	int order = ORDER(a->step, b->step);
	order = order ? order : ORDER(a->check, b->check);
	return order ? order : ORDER(a->student, b->student);
}

static void put_marks(struct buffer *out, struct batch *batch)
{
	struct arena *arena = &batch->arena;
	sheet_begin(out);
	buffer_puts(out, "student,step,points,reason,out_of,title,review\n");
	VEC_SORT(&batch->owed, by_check);
	EACH (mark, batch->owed) {
		const char *key = mark->student->key;
		const char *cells[] = {
			key,
			arena_printf(arena, "%s.%s", mark->step->id, mark->check->id),
			"",
			"",
			POINTS(mark->check->points),
			mark->check->title.in[batch->lang],
			arena_printf(arena, OUTPUT_REVIEWS "/%s.html", key)};
		sheet_put_row(out, &(strings){cells, COUNT_OF(cells)});
	}
}

static bool is_given_as_overrides(const struct batch *batch, const char *name)
{
	EACH (row, *batch->overrides)
		if (strcmp(file_name(row->file), name) == 0)
			return true;
	return false;
}

bool marks_write(struct batch *batch, struct buffer *out, struct message *why)
{
	struct arena *arena = &batch->arena;
	const char *name = OUTPUT_MARKS, *path = arena_printf(arena, "%s/%s", batch->out, name);
	/* One that was filled in stays in place, so that the same command reads it again. */
	for (int number = 2; number < MOST_MARKS_FILES && !save_allowed(path, SAVED_RECORDED, why);
	     number++) {
		if (batch->owed.count && !is_given_as_overrides(batch, name))
			*VEC_PUSH(arena, &batch->notices) =
				(struct notice){NULL, MESSAGE(MARKS_UNREAD, path)};
		name = arena_printf(arena, "marks-%d.csv", number);
		path = arena_printf(arena, "%s/%s", batch->out, name);
	}
	if (!batch->owed.count && access(path, F_OK) != 0)
		return true;
	struct buffer contents = {0};
	put_marks(&contents, batch);
	size_t waiting = 0;
	EACH (student, batch->students)
		waiting += student->pending_score != 0;
	if (waiting)
		SAY_LINE(out, batch->lang, MARKS_OWED, path, GROUPED(batch->owed.count),
		         GROUPED(waiting));
	return outputs_write(batch->out, name, &contents, why);
}
