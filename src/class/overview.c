/* class.html: who needs a person, how the class did, and a way to each student's review. */
#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>

#include "class/batch.h"
#include "class/student-view.h"
#include "report/html.h"

#include "result/messages/class-page.def"

extern const struct piece class_html[], class_css[];

/* How many of each are shown unfolded. */
enum { OPEN_CAUSES = 10, OPEN_CASES = 12, OPEN_NAMES = 6, OPEN_SENTENCES = 2 };

enum { BINS = 10 };

/* Fills in names.html: call it for each of `count` students, in order. */
static void add_name(struct view *view, const struct student *student, size_t index, size_t count)
{
	bool open = index < OPEN_NAMES || count == OPEN_NAMES + 1;
	student_view_link(view_add(view, open ? "names" : "other_names"), student);
	if (index == OPEN_NAMES)
		VIEW_SAY(view, "others", OVERVIEW_OTHERS, GROUPED(count - OPEN_NAMES));
}

struct case_list {
	struct view *view;
	size_t count;
};

static void add_case(struct case_list *list, const struct student *student, struct message what)
{
	struct view *view =
		view_add(list->view, list->count++ < OPEN_CASES ? "cases" : "other_cases");
	if (student)
		student_view_link(view, student);
	view_message(view, "message", &what);
}

/* Those without a grade come first. An override means that a person has seen to it. */
static void add_cases(struct view *view, const struct batch *batch)
{
	struct case_list list = {view};
	EACH (student, batch->students)
		if (!student->scored && student->reason)
			add_case(&list, student, *student->reason);
	EACH (notice, batch->notices)
		add_case(&list, notice->student, notice->message);
	EACH (student, batch->students) {
		if (student->scored && !student->score && !student->pending_score &&
		    !student->late_penalty && !student_has(student, FLAG_OVERRIDDEN))
			add_case(&list, student, MESSAGE(OVERVIEW_ZERO));
		if (student->rule_flags.count)
			add_case(&list, student,
			         MESSAGE(OVERVIEW_RULE_FLAG,
			                 arena_join(view->arena, &student->rule_flags, ", ")));
	}
	EACH (each, batch->set_aside)
		add_case(&list, each->student,
		         MESSAGE(OVERVIEW_SET_ASIDE, each->used, each->others));
	EACH (name, batch->passed_over)
		add_case(&list, NULL, MESSAGE(OVERVIEW_PASSED_OVER, *name));
	EACH (name, batch->left_over)
		add_case(&list, NULL, MESSAGE(OVERVIEW_LEFT_OVER, *name));
	if (list.count > OPEN_CASES)
		VIEW_SAY(view, "more_cases", OVERVIEW_REST, GROUPED(list.count - OPEN_CASES));
}

static bool has_same_members(const struct group *a, const struct group *b)
{
	bool same = a->count == b->count;
	for (size_t i = 0; same && i < a->count; i++)
		same = a->items[i].student == b->items[i].student;
	return same;
}

/* A whole copy makes a group of each kind, with the same members. Those are shown as one. */
static void add_groups(struct view *parent, const student_groups *groups)
{
	struct view *view = NULL;
	EACH (group, *groups) {
		if (!view || !has_same_members(group, group - 1)) {
			view = view_add(parent, "groups");
			VIEW_SAY(view, "headcount", OVERVIEW_HEADCOUNT, GROUPED(group->count));
			for (size_t i = 0; i < group->count; i++)
				add_name(view, group->items[i].student, i, group->count);
		}
		struct view *kind = view_add(view, "kinds");
		view_text(kind, "number", PLAIN(group - groups->items + 1));
		view_text(kind, "name", flag_words[group->flag].name->text.in[view->lang]);
	}
}

/* Fills in bar.html. The percentage is rounded, but is 0 or 100 only if it is so exactly. */
static void set_bar(struct view *view, const char *label, size_t count, size_t whole, size_t scale)
{
	assert(count <= scale && scale <= whole && scale > 0);
	size_t percent = (200 * count + whole) / (2 * whole);
	view_text(view, "label", label);
	view_text(view, "count", GROUPED(count));
	view_text(view, "width", PLAIN((100 * count + scale - 1) / scale));
	view_text(view, "percent",
	          count && !percent                 ? "<1"
	          : count < whole && percent == 100 ? ">99"
	                                            : PLAIN(percent));
}

static int ascending(const void *a, const void *b)
{
	return ORDER(*(const int *)a, *(const int *)b);
}

/*
 * A bin begins at each tenth of the maximum, and the last is for full marks and more. Its label
 * gives the first and last score that it can hold, in steps of `unit`.
 */
static void add_bins(struct view *view, const int *scores, size_t count, int64_t max_score)
{
	size_t bins[BINS + 1] = {0}, fullest = 0;
	int64_t unit = max_score % ONE_POINT ? 1 : ONE_POINT;
	for (size_t i = 0; i < count; i++) {
		int64_t score = MAX(scores[i], 0);
		size_t *bin = &bins[score >= max_score ? BINS : score * BINS / max_score];
		fullest = ++*bin > fullest ? *bin : fullest;
		unit = score % ONE_POINT ? 1 : unit;
	}
	int64_t high = scores[count - 1] > max_score ? scores[count - 1] : max_score;
	for (int bin = BINS; bin >= 0; bin--) {
		int64_t low = (bin * max_score + BINS * unit - 1) / (BINS * unit) * unit;
		if (low > high)
			continue;
		const char *label =
			low < high ? arena_printf(view->arena, "%s–%s", POINTS(low), POINTS(high))
				   : arena_text(view->arena, POINTS(low));
		set_bar(view_add(view, "bins"), label, bins[bin], count, fullest);
		high = low - unit;
	}
}

static void add_scores(struct view *view, const struct batch *batch)
{
	int *scores = arena_array(view->arena, batch->students.count + 1, sizeof(*scores));
	int64_t count = 0, sum = 0;
	EACH (student, batch->students)
		if (student->scored)
			sum += scores[count++] = student->score;
	if (!count)
		return;
	qsort(scores, (size_t)count, sizeof(*scores), ascending);
	int max_score = batch->rubric->max_score;
	int64_t mean = (sum + 5 * count) / (10 * count) * 10; /* to a tenth of a point */
	int64_t median = ((int64_t)scores[(count - 1) / 2] + scores[count / 2] + 1) / 2;
	VIEW_SAY(view, "averages", OVERVIEW_AVERAGES, POINTS(mean), POINTS(median),
	         POINTS(max_score));
	add_bins(view, scores, (size_t)count, max_score);
}

static void add_steps(struct view *view, const struct batch *batch)
{
	EACH (step, batch->rubric->steps) {
		const char *label = arena_printf(view->arena, "%d. %s", step->number,
		                                 step->title.in[view->lang]);
		struct view *column = view_add(view, "steps");
		view_text(column, "label", label);
		view_text(column, "max_score", POINTS(step->max_score));
		if (batch->graded)
			set_bar(view_add(view, "pass_rates"), label,
			        batch->passed[step->number - 1], batch->graded, batch->graded);
	}
}

/* The students of a cause who were told the very same. */
struct sentence {
	const struct cause_case *items;
	size_t count;
};

static int by_text(const void *left, const void *right)
{
	const struct cause_case *a = left, *b = right;
	int order = strcmp(a->text, b->text);
	return order ? order : ORDER(a->student, b->student);
}

static int commonest_first(const void *left, const void *right)
{
	const struct sentence *a = left, *b = right;
	int order = ORDER(b->count, a->count);
	return order ? order : ORDER(a->items->student, b->items->student);
}

/* One code covers many sentences, so each stands over just the students of whom it is true. */
static void add_sentences(struct view *view, const struct cause *cause)
{
	size_t count = cause->cases.count, folded = 0;
	struct cause_case *sorted = arena_array(view->arena, count, sizeof(*sorted));
	memcpy(sorted, cause->cases.items, count * sizeof(*sorted));
	qsort(sorted, count, sizeof(*sorted), by_text);
	VEC(struct sentence) sentences = {0};
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && strcmp(sorted[end].text, sorted[first].text) == 0)
			end++;
		*VEC_PUSH(view->arena, &sentences) = (struct sentence){sorted + first, end - first};
	}
	VEC_SORT(&sentences, commonest_first);
	EACH (sentence, sentences) {
		bool open = sentence < sentences.items + OPEN_SENTENCES;
		struct view *item = view_add(view, open ? "sentences" : "other_sentences");
		view_text(item, "text", sentence->items->text);
		for (size_t i = 0; i < sentence->count; i++)
			add_name(item, sentence->items[i].student, i, sentence->count);
		folded += open ? 0 : sentence->count;
	}
	VIEW_SAY(view, "other_words", OVERVIEW_OTHER_WORDS, GROUPED(folded));
}

static void add_causes(struct view *parent, const struct batch *batch)
{
	size_t listed = 0;
	EACH (cause, batch->causes) {
		struct view *view = view_add(parent, cause->not_begun         ? "not_begun"
		                                     : listed++ < OPEN_CAUSES ? "causes"
		                                                              : "other_causes");
		view_text(view, "number", PLAIN(cause->step->number));
		view_text(view, "title", cause->step->title.in[view->lang]);
		view_text(view, "code", cause->code);
		VIEW_SAY(view, "headcount", OVERVIEW_HEADCOUNT, GROUPED(cause->cases.count));
		if (cause->not_begun)
			for (size_t i = 0; i < cause->cases.count; i++)
				add_name(view, cause->cases.items[i].student, i,
				         cause->cases.count);
		else
			add_sentences(view, cause);
	}
	if (listed > OPEN_CAUSES)
		VIEW_SAY(parent, "more_causes", OVERVIEW_REST, GROUPED(listed - OPEN_CAUSES));
}

static void add_note(struct view *row, struct message note)
{
	view_message(view_add(row, "notes"), "text", &note);
}

static void add_notes(struct view *row, const struct student *student)
{
	if (student->reason)
		add_note(row, student->status == STUDENT_EMPTY ? MESSAGE(NOTE_ABSENT)
		                                               : MESSAGE(NOTE_UNGRADED));
	if (student->group)
		add_note(row, MESSAGE(NOTE_GROUP, student->group));
	if (student->late_penalty)
		add_note(row, MESSAGE(NOTE_PENALTY, POINTS(student->late_penalty)));
	else if (student->late)
		add_note(row, MESSAGE(NOTE_LATE));
	if (student->pending_score)
		add_note(row, MESSAGE(NOTE_PENDING, POINTS(student->pending_score)));
	for (enum flag flag = 0; flag < FLAG_COUNT; flag++)
		if (student_has(student, flag))
			add_note(row, (struct message){flag_words[flag].name});
	EACH (code, student->rule_flags)
		view_text(view_add(row, "notes"), "text", *code);
}

/* A row serves both the table of scores and the account of entries. */
static struct view *add_row(struct view *view, const struct rubric *rubric,
                            const struct student *student)
{
	struct view *row = view_add(view, "rows");
	view_text(row, "score", student->scored ? POINTS(student->score) : NULL);
	view_text(row, "roster_line", student->roster_line ? PLAIN(student->roster_line) : NULL);
	for (size_t i = 0; i < rubric->steps.count; i++) {
		const int *scores = student->step_scores;
		struct view *mark = view_add(row, "marks");
		view_text(mark, "score", scores ? POINTS(scores[i]) : NULL);
		view_flag(mark, "lost", scores && scores[i] < rubric->steps.items[i].max_score);
	}
	EACH (entry, student->entries)
		view_text(view_add(row, "entries"), "name", *entry);
	add_notes(row, student);
	return row;
}

static void add_rows(struct view *view, const struct batch *batch)
{
	size_t downloaded = batch->records.count + batch->passed_over.count;
	size_t roster_rows = batch->absent.count;
	EACH (student, batch->students) {
		student_view_link(add_row(view, batch->rubric, student), student);
		downloaded += student->entries.count;
		roster_rows += student->roster_line > 0;
	}
	EACH (student, batch->absent) {
		struct view *row = add_row(view, batch->rubric, student);
		view_text(row, "student", student->name);
		add_note(row, MESSAGE(NOTE_ABSENT));
	}
	EACH (name, batch->records)
		view_text(view_add(view, "records"), "name", *name);
	EACH (name, batch->passed_over)
		view_text(view_add(view, "passed_over"), "name", *name);
	VIEW_SAY(view, "account", ACCOUNT_TOTALS, GROUPED(downloaded), GROUPED(roster_rows));
}

void overview_write(struct buffer *out, const struct batch *batch)
{
	struct arena arena = {0};
	struct view *view = view_new(&arena, batch->lang);
	view_text(view, "title", batch->rubric->title.in[batch->lang]);
	VIEW_SAY(view, "graded", OVERVIEW_GRADED, GROUPED(batch->graded),
	         GROUPED(batch->students.count));
	if (batch->absent.count)
		VIEW_SAY(view, "absent", OVERVIEW_ABSENT, GROUPED(batch->absent.count));
	add_cases(view, batch);
	add_groups(view, &batch->groups);
	add_scores(view, batch);
	add_steps(view, batch);
	add_causes(view, batch);
	add_rows(view, batch);
	html_page(out, &(struct html_page){class_html, class_css, .script = true}, view);
	arena_free(&arena);
}
