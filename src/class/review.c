#include "class/review.h"

#include <assert.h>
#include <stdatomic.h>
#include <sys/param.h>

#include "base/parallel.h"
#include "checks/kinds.h"
#include "class/excerpts.h"
#include "class/outputs.h"
#include "class/spool.h"
#include "class/student-view.h"
#include "copying/overlap.h"
#include "report/html.h"

#include "result/messages/class-page.def"

extern const struct piece graded_html[], review_html[], review_css[];

enum { PAGES_FOR_A_THREAD = 32 };

static void add_manual_check(struct view *parent, const struct check *check,
                             const struct check_result *graded, struct evidence *evidence,
                             const struct step *step, const struct excerpt_options *options)
{
	struct view *view = view_add(parent, "marks");
	const char *id = arena_printf(view->arena, "%s.%s", step->id, graded->id);
	view_text(view, "title", graded->title.in[view->lang]);
	if (graded->status == CHECK_PENDING)
		VIEW_SAY(view, "points", REVIEW_MARK, id, POINTS(graded->max_score));
	else
		VIEW_SAY(view, "points", REVIEW_MARK_GIVEN, id, POINTS(graded->score),
		         POINTS(graded->max_score));
	EACH (path, *manual_files(check)) {
		struct excerpt excerpt = excerpt_of_file(evidence, *path, options);
		struct view *file = view_add(view, "files");
		view_text(file, "label", excerpt.label);
		view_text(file, "text", excerpt.text);
		view_text(file, "note", excerpt.note);
	}
}

static void add_step(struct view *view, const struct step *step, const struct step_result *graded,
                     struct evidence *evidence, const struct excerpt_options *options)
{
	for (size_t i = 0; i < graded->checks.count; i++) {
		const struct check *check = &step->checks.items[i];
		const struct check_result *verdict = &graded->checks.items[i];
		if (manual_files(check))
			add_manual_check(view, check, verdict, evidence, step, options);
		EACH (finding, verdict->findings) {
			if (finding->level != LEVEL_FLAG)
				continue;
			struct view *flag = view_add(view, "flags");
			view_text(flag, "number", PLAIN(step->number));
			view_text(flag, "title", step->title.in[view->lang]);
			view_fault(flag, &finding->message);
		}
	}
}

/* A draft is graded.html, a NUL, and the packed excerpts. */
bool review_draft(const struct batch *batch, const struct student *student,
                  const struct handin *handin, struct evidence *evidence,
                  const struct result *result, struct message *why)
{
	struct excerpt_options options = {batch->lang, batch->encoding};
	struct view *view = view_new(&evidence->arena, batch->lang);
	html_result(view, result);
	EACH (step, evidence->rubric->steps)
		add_step(view, step, &result->steps.items[step->number - 1], evidence, &options);
	EACH (name, handin->used)
		view_text(view_add(view, "uploads"), "name", *name);
	VIEW_SAY(view, "logs", REVIEW_LOG_COUNT, GROUPED(evidence->submission->apps.count));

	struct buffer draft = {0};
	view_render(&draft, graded_html, view);
	buffer_putc(&draft, '\0');
	excerpts all = excerpts_gather(evidence, &options);
	excerpts_pack(&draft, &all);
	bool fine = spool_put(batch->drafts, (size_t)(student - batch->students.items),
	                      buffer_span(&draft), why);
	buffer_free(&draft);
	return fine;
}

/* The view has all but the student's name and `graded`, which is HTML. */
static bool write_page(const struct batch *batch, const struct student *student, struct view *view,
                       struct span graded, struct message *why)
{
	const struct piece markup[] = {{PIECE_MARKUP, (unsigned)graded.size, {graded.data}},
	                               {PIECE_END}};
	view_template(view, "graded", markup);
	view_text(view, "title", batch->rubric->title.in[batch->lang]);
	student_view_link(view, student);
	struct buffer out = {0};
	html_page(&out, &(struct html_page){review_html, review_css}, view);
	const char *name = arena_printf(view->arena, OUTPUT_REVIEWS "/%s.html", student->key);
	return outputs_write(batch->out, name, &out, why);
}

bool review_write_error(const struct batch *batch, const struct student *student,
                        const struct message *error, const struct result *given,
                        struct message *why)
{
	struct arena arena = {0};
	struct buffer graded = {0};
	struct view *view = view_new(&arena, batch->lang);
	view_fault(view_add(view, "error"), error);
	if (given)
		html_result(view, given);
	view_render(&graded, graded_html, view);
	bool fine = write_page(batch, student, view_new(&arena, batch->lang), buffer_span(&graded),
	                       why);
	buffer_free(&graded);
	arena_free(&arena);
	return fine;
}

/* One of the two students on a page. */
struct side {
	const struct student *student;
	struct buffer draft;
	struct span graded;
	excerpts excerpts;
	struct phrases phrases; /* of all the excerpts; made when first needed */
};

static bool load_side(struct arena *arena, const struct batch *batch, struct side *side,
                      struct message *why)
{
	if (!side->student)
		return true;
	size_t index = (size_t)(side->student - batch->students.items);
	if (!spool_get(batch->drafts, index, &side->draft, why))
		return false;
	struct span rest = buffer_span(&side->draft);
	side->graded = span_cut(&rest, '\0');
	side->excerpts = excerpts_unpack(arena, rest);
	return true;
}

/* Finds the passages of a text that are in any of the other student's excerpts, since a copied file
 * may have been renamed. */
static passages find_shared(struct arena *arena, struct span text, struct side *other)
{
	if (!other->phrases.slots) {
		other->phrases = overlap_begin(arena, other->draft.size - other->graded.size);
		EACH (excerpt, other->excerpts)
			overlap_add(&other->phrases, span_of(excerpt->text));
	}
	return overlap_find(arena, &other->phrases, text);
}

static void add_text(struct view *parent, const struct student *owner,
                     const struct excerpt *excerpt, const passages *shared)
{
	struct view *view = view_add(parent, "sides");
	if (owner)
		student_view_link(view, owner);
	if (!excerpt)
		return;
	view_text(view, "note", excerpt->note);
	const char *rest = excerpt->text;
	EACH (passage, *shared) {
		struct view *item = view_add(view, "passages");
		view_span(item, "unshared", span_between(rest, passage->data));
		view_span(item, "shared", *passage);
		rest = passage->data + passage->size;
	}
	view_text(view_add(view, "passages"), "unshared", rest);
}

/* `pair` has each side's excerpt of one label; one of them may be NULL. */
static void add_excerpt(struct view *parent, struct side sides[2], const struct excerpt *pair[2])
{
	assert(pair[0] || pair[1]);
	struct view *view = view_add(parent, "excerpts");
	view_text(view, "label", (pair[0] ? pair[0] : pair[1])->label);
	if (!sides[1].student) {
		add_text(view, NULL, pair[0], &(passages){0});
	} else if (pair[0] && pair[1] && *pair[0]->text && !*pair[0]->note &&
	           strcmp(pair[0]->text, pair[1]->text) == 0) {
		view_flag(view, "same", true);
		add_text(view, NULL, pair[0],
		         &(passages){(struct span[]){span_of(pair[0]->text)}, 1});
	} else {
		for (size_t i = 0; i < 2; i++) {
			passages shared = {0};
			if (pair[i])
				shared = find_shared(view->arena, span_of(pair[i]->text),
				                     &sides[!i]);
			add_text(view, sides[i].student, pair[i], &shared);
		}
	}
}

static const struct excerpt *with_label(const struct side *side, const char *label)
{
	EACH (excerpt, side->excerpts)
		if (strcmp(excerpt->label, label) == 0)
			return excerpt;
	return NULL;
}

static void add_excerpts(struct view *view, struct side sides[2])
{
	EACH (own, sides[0].excerpts)
		add_excerpt(view, sides,
		            (const struct excerpt *[]){own, with_label(&sides[1], own->label)});
	EACH (other, sides[1].excerpts)
		if (!with_label(&sides[0], other->label))
			add_excerpt(view, sides, (const struct excerpt *[]){NULL, other});
}

/* A student's place in a group. */
struct membership {
	const struct group *group;
	const struct member *member;
};

typedef VEC(struct membership) memberships;

static void add_group(struct view *parent, const struct batch *batch, struct membership place)
{
	struct view *view = view_add(parent, "groups");
	const struct flag_words *words = &flag_words[place.group->flag];
	view_text(view, "name", words->name->text.in[view->lang]);
	view_text(view, "about", words->about->text.in[view->lang]);
	view_text(view, "number", PLAIN(place.group - batch->groups.items + 1));
	if (place.group->count > 1)
		VIEW_SAY(view, "whole", REVIEW_WHOLE_GROUP, GROUPED(place.group->count));
	EACH (target, batch->rubric->outputs)
		if (target->index < OUTPUT_BITS && place.member->outputs >> target->index & 1)
			view_text(view_add(view, "outputs"), "path", target->path);
}

struct page_job {
	const struct batch *batch;
	memberships *groups; /* for each student */
	atomic_bool failed;
	struct message *why; /* of the first failure */
};

static void finish_page(void *context, size_t index)
{
	struct page_job *job = context;
	const struct batch *batch = job->batch;
	struct side sides[2] = {{&batch->students.items[index]}};
	if (sides[0].student->status != STUDENT_GRADED || job->failed)
		return;
	struct arena arena = {0};
	struct view *view = view_new(&arena, batch->lang);
	EACH (place, job->groups[index]) {
		add_group(view, batch, *place);
		sides[1].student = place->member->closest;
	}
	if (sides[1].student)
		student_view_link(view_add(view, "closest"), sides[1].student);
	struct message why;
	bool fine = load_side(&arena, batch, &sides[0], &why) &&
	            load_side(&arena, batch, &sides[1], &why);
	add_excerpts(view, sides);
	fine = fine && write_page(batch, sides[0].student, view, sides[0].graded, &why);
	if (!fine && !atomic_exchange(&job->failed, true))
		*job->why = why;
	buffer_free(&sides[0].draft);
	buffer_free(&sides[1].draft);
	arena_free(&arena);
}

bool review_finish(const struct batch *batch, struct message *why)
{
	struct arena arena = {0};
	size_t count = batch->students.count;
	struct page_job job = {batch, arena_array(&arena, count, sizeof(memberships)), false, why};
	EACH (group, batch->groups) {
		EACH (member, *group) {
			memberships *groups = &job.groups[member->student - batch->students.items];
			*VEC_PUSH(&arena, groups) = (struct membership){group, member};
		}
	}
	size_t threads = parallel_threads((int64_t)count, PAGES_FOR_A_THREAD);
	size_t jobs = (size_t)batch->limits.workers;
	parallel_for(count, MIN(threads, jobs), finish_page, &job);
	arena_free(&arena);
	return !job.failed;
}
