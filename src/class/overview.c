/* class.html: how the class did, who needs a person, and a way to each student's page. */
#include <ctype.h>
#include <stdlib.h>

#include "class/batch.h"
#include "class/outputs.h"
#include "report/page.h"

#include "result/messages/batch.def"

/* What is shown unfolded. */
enum { BINS = 10, MOST_CAUSES = 10, MOST_CASES = 12, MOST_MEMBERS = 6 };

static const struct wording *const flag_words[FLAG_COUNT] = {
	[FLAG_SHARED_RUN] = &M_FLAG_WORDS_RUN,
	[FLAG_SHARED_PARTS] = &M_FLAG_WORDS_PARTS,
	[FLAG_SIMILAR_TEXT] = &M_FLAG_WORDS_TEXT,
	[FLAG_SIZE_MISMATCH] = &M_FLAG_WORDS_SIZE,
	[FLAG_FOREIGN_LOG] = &M_FLAG_WORDS_FOREIGN,
	[FLAG_RESUBMITTED] = &M_FLAG_WORDS_RESUBMITTED,
	[FLAG_OVERRIDDEN] = &M_FLAG_WORDS_OVERRIDDEN,
	[FLAG_SHARED_ID] = &M_FLAG_WORDS_ID,
	[FLAG_DRAFT] = &M_FLAG_WORDS_DRAFT,
};

static void say_in(struct page *page, const char *tag, const struct wording *words)
{
	page_element(page, tag, words->text.in[page->lang]);
}

static void begin_section(struct page *page, const struct wording *title)
{
	say_in(page, "h2", title);
	page_markup(page, "\n<div class=\"card scroll\"><table>\n");
}

static void end_section(struct page *page)
{
	page_markup(page, "</table></div>\n");
}

static void number_cell(struct page *page, const char *text)
{
	page_element(page, "td class=\"number\"", text);
}

/* Ends a row with a bar, a count and its share of the whole. */
static void end_with_bar(struct page *page, size_t count, size_t whole, size_t scale)
{
	buffer_printf(page->out,
	              "<td style=\"width:45%%\"><div style=\"height:.7rem;border-radius:3px;"
	              "background:var(--bar);width:%zu%%\"></div></td>",
	              scale ? (100 * count + scale - 1) / scale : 0);
	number_cell(page, GROUPED(count));
	buffer_printf(page->out, "<td class=\"number quiet\">%zu%%</td></tr>\n",
	              whole ? 100 * count / whole : 0);
}

static void write_link(struct page *page, const struct student *student)
{
	page_markup(page, "<a href=\"" OUTPUT_REVIEWS "/");
	for (const unsigned char *at = (const unsigned char *)student->key; *at; at++)
		if (*at > 0x7F || isalnum(*at) || strchr("-_.", *at))
			buffer_putc(page->out, (char)*at);
		else
			buffer_printf(page->out, "%%%02X", *at);
	page_markup(page, ".html\">");
	page_text(page, student->key);
	page_markup(page, "</a>");
}

static int ascending(const void *a, const void *b)
{
	return ORDER(*(const int *)a, *(const int *)b);
}

/* The lowest score of a bin. The last bin is full marks alone. */
static int64_t bin_floor(int64_t bin, int64_t max_score)
{
	return bin > BINS ? max_score + 1 : (bin * max_score + BINS - 1) / BINS;
}

static void write_bins(struct page *page, const int *scores, size_t count, int max_score)
{
	size_t bins[BINS + 1] = {0}, fullest = 0;
	for (size_t i = 0; i < count; i++) {
		size_t *bin = &bins[scores[i] >= max_score ? BINS
		                                           : (int64_t)scores[i] * BINS / max_score];
		fullest = ++*bin > fullest ? *bin : fullest;
	}
	for (int bin = BINS; bin >= 0; bin--) {
		int64_t low = bin_floor(bin, max_score / ONE_POINT),
			high = bin_floor(bin + 1, max_score / ONE_POINT) - 1;
		if (low > high)
			continue;
		buffer_printf(page->out, "<tr><td>%s%s%s</td>", PLAIN(low), low < high ? "–" : "",
		              low < high ? PLAIN(high) : "");
		end_with_bar(page, bins[bin], count, fullest);
	}
}

static void write_scores(struct page *page, const struct batch *batch)
{
	int *scores = xcalloc(batch->students.count, sizeof(*scores));
	size_t count = 0;
	int64_t sum = 0;
	EACH (student, batch->students)
		if (student->scored)
			sum += scores[count++] = student->score;
	qsort(scores, count, sizeof(*scores), ascending);
	if (count) {
		int max_score = batch->lab->rubric->max_score;
		int64_t tenths = (sum + 5 * (int64_t)count) / (10 * (int64_t)count);
		int64_t middle_two = (int64_t)scores[(count - 1) / 2] + scores[count / 2];
		double median = (double)middle_two / 2 / ONE_POINT;
		begin_section(page, &M_CLASS_SCORES);
		page_markup(page, "<caption class=\"quiet\">");
		PAGE_SAY(page, CLASS_AVERAGES,
		         number_shortest((char[NUMBER_SIZE]){0}, (double)tenths / 10),
		         number_shortest((char[NUMBER_SIZE]){0}, median), POINTS(max_score));
		page_markup(page, "</caption>\n");
		write_bins(page, scores, count, max_score);
		end_section(page);
	}
	free(scores);
}

static void write_pass_rates(struct page *page, const struct batch *batch)
{
	begin_section(page, &M_CLASS_PASS_RATES);
	EACH (step, batch->lab->rubric->steps) {
		buffer_printf(page->out, "<tr><td>%d. ", step->number);
		page_prose(page, step->title.in[page->lang]);
		page_markup(page, "</td>");
		end_with_bar(page, batch->passed[step->number - 1], batch->graded, batch->graded);
	}
	end_section(page);
}

static void write_causes(struct page *page, const struct batch *batch)
{
	begin_section(page, &M_CLASS_CAUSES);
	page_markup(page, "<tr>");
	say_in(page, "th class=\"number\"", &M_CLASS_COUNT);
	say_in(page, "th class=\"number\"", &M_CLASS_STEP);
	say_in(page, "th", &M_CLASS_EXAMPLE);
	page_markup(page, "</tr>\n");
	for (size_t i = 0; i < batch->causes.count && i < MOST_CAUSES; i++) {
		const struct cause *cause = &batch->causes.items[i];
		page_markup(page, "<tr>");
		number_cell(page, GROUPED(cause->students));
		number_cell(page, PLAIN(cause->step->number));
		page_markup(page, "<td>");
		page_say(page, cause->example);
		page_markup(page, "<p class=\"source\">");
		page_text(page, cause->example.wording->code);
		page_markup(page, " · ");
		write_link(page, &batch->students.items[cause->first]);
		page_markup(page, "</p></td></tr>\n");
	}
	end_section(page);
}

/* A list whose end is folded away once it grows long. */
struct cases {
	struct page *page;
	size_t count;
};

static void add_case(struct cases *cases, const struct student *student, struct message what)
{
	struct page *page = cases->page;
	if (cases->count++ == MOST_CASES) {
		page_markup(page, "<details>");
		say_in(page, "summary", &M_CLASS_MORE);
	}
	page_markup(page, "<p>");
	if (student) {
		write_link(page, student);
		page_markup(page, " · ");
	}
	page_say(page, what);
}

static void add_whole_case(struct cases *cases, const struct student *student, struct message what)
{
	add_case(cases, student, what);
	page_markup(cases->page, "</p>\n");
}

static bool has_same_members(const struct group *a, const struct group *b)
{
	bool same = a->count == b->count;
	for (size_t i = 0; same && i < a->count; i++)
		same = a->items[i].student == b->items[i].student;
	return same;
}

/* A whole copy shows in several ways, and is one case. Returns the group after those. */
static const struct group *add_group(struct cases *cases, const struct group *group,
                                     const struct group *end)
{
	struct page *page = cases->page;
	const struct group *next = group + 1;
	add_case(cases, NULL, message_make(flag_words[group->flag], NULL, 0));
	for (; next < end && has_same_members(group, next); next++) {
		page_markup(page, " · ");
		page_text(page, flag_words[next->flag]->text.in[page->lang]);
	}
	for (size_t i = 0; i < group->count && i < MOST_MEMBERS; i++) {
		page_markup(page, i ? ", " : ": ");
		write_link(page, group->items[i].student);
	}
	if (group->count > MOST_MEMBERS)
		PAGE_SAY(page, CLASS_MORE_MEMBERS, GROUPED(group->count - MOST_MEMBERS),
		         OUTPUT_SIMILAR);
	page_markup(page, "</p>\n");
	return next;
}

/* Those without a grade come first. An override means that a person has seen to it. */
static void write_cases(struct page *page, const struct batch *batch)
{
	struct cases cases = {page};
	say_in(page, "h2", &M_CLASS_CASES);
	page_markup(page, "\n<div class=\"card\">\n");
	EACH (student, batch->students)
		if (!student->scored)
			add_whole_case(&cases, student, *student->reason);
	EACH (student, batch->students)
		if (student->scored && !student->score && !student_has(student, FLAG_OVERRIDDEN))
			add_whole_case(&cases, student, MESSAGE(CLASS_ZERO));
	EACH (each, batch->set_aside)
		add_whole_case(&cases, each->student,
		               MESSAGE(CLASS_SET_ASIDE, each->used, each->others));
	EACH (name, batch->passed_over)
		add_whole_case(&cases, NULL, MESSAGE(BATCH_PASSED_OVER, *name));
	const struct group *groups = batch->groups.items;
	for (size_t i = 0; i < batch->groups.count;)
		i = (size_t)(add_group(&cases, groups + i, groups + batch->groups.count) - groups);
	EACH (name, batch->left_over)
		add_whole_case(&cases, NULL, MESSAGE(BATCH_LEFT_OVER, *name));
	if (!cases.count)
		say_in(page, "p", &M_CLASS_NO_CASES);
	page_markup(page, cases.count > MOST_CASES ? "</details>" : "");
	if (batch->groups.count)
		say_in(page, "p class=\"quiet\"", &M_CLASS_EVIDENCE);
	page_markup(page, "</div>\n");
}

static void write_notes(struct page *page, const struct student *student)
{
	const struct wording *notes[FLAG_COUNT + 2];
	size_t count = 0;
	if (student->reason)
		notes[count++] = &M_CLASS_UNGRADED;
	if (student->late)
		notes[count++] = &M_CLASS_LATE;
	for (enum flag flag = 0; flag < FLAG_COUNT; flag++)
		if (student_has(student, flag))
			notes[count++] = flag_words[flag];
	for (size_t i = 0; i < count; i++) {
		page_markup(page, i ? " · " : "");
		page_text(page, notes[i]->text.in[page->lang]);
	}
}

static void write_student(struct page *page, const struct rubric *rubric,
                          const struct student *student)
{
	page_markup(page, "<tr><td>");
	write_link(page, student);
	page_markup(page, "</td>");
	page_element(page, "td", student->scored ? POINTS(student->score) : "–");
	for (size_t i = 0; i < rubric->steps.count; i++) {
		const int *scores = student->step_scores;
		bool lost = scores && scores[i] < rubric->steps.items[i].max_score;
		page_element(page, lost ? "td class=\"fail\"" : "td",
		             scores ? POINTS(scores[i]) : "");
	}
	page_markup(page, "<td>");
	write_notes(page, student);
	page_markup(page, "</td></tr>\n");
}

static void write_students(struct page *page, const struct batch *batch)
{
	const struct rubric *rubric = batch->lab->rubric;
	say_in(page, "h2", &M_CLASS_STUDENTS);
	say_in(page, "p class=\"quiet\"", &M_CLASS_STUDENTS_ABOUT);
	page_markup(page, "\n<div class=\"card scroll\"><table class=\"marks\"><thead><tr>");
	say_in(page, "th", &M_CLASS_STUDENT);
	say_in(page, "th", &M_CLASS_SCORE);
	EACH (step, rubric->steps)
		page_element(page, "th", PLAIN(step->number));
	say_in(page, "th", &M_CLASS_NOTES);
	page_markup(page, "</tr></thead>\n");
	EACH (student, batch->students)
		write_student(page, rubric, student);
	end_section(page);
}

void overview_write(struct buffer *out, const struct batch *batch)
{
	const char *title = batch->lab->rubric->title.in[batch->lang];
	struct page page = page_begin(out, &(struct report_style){batch->lang}, title);
	page_element(&page, "h1", title);
	page_markup(&page, "\n<p>");
	PAGE_SAY(&page, BATCH_GRADED, GROUPED(batch->graded), GROUPED(batch->students.count));
	page_markup(&page, "</p>\n");
	write_cases(&page, batch);
	write_scores(&page, batch);
	if (batch->graded)
		write_pass_rates(&page, batch);
	if (batch->causes.count)
		write_causes(&page, batch);
	write_students(&page, batch);
	page_end(&page);
}
