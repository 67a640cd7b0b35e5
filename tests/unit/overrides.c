#include "class/overrides.h"

#include <criterion/criterion.h>

#include "class/scoring.h"
#include "report/report.h"

#define HEADER "student,step,points,reason\n"

static struct step steps[] = {{1, "hot", .max_score = 1000}, {2, "by-segment", .max_score = 2000}};
static const struct rubric rubric = {.steps = {steps, COUNT_OF(steps)}, .max_score = 3000};

static struct student rows[] = {
	{"Lee Jia", "Lee Jia", .download_name = "Lee Jia", .status = STUDENT_UNREADABLE},
	{"김민수", "김민수_101", .lms_id = "101", "김민수"},
	{"김민수", "김민수_102", .lms_id = "102", "김민수"},
};
static students class = {rows, COUNT_OF(rows)};

static struct step_result graded[] = {
	{1, "hot", {{"", ""}}, STEP_FAIL, 400, 1000},
	{2, "by-segment", {{"", ""}}, STEP_PASS, 2000, 2000},
};
static struct result result = {.rubric = "lab",
                               .title = {{"", ""}},
                               .score = 2400,
                               .max_score = 3000,
                               .steps = {graded, COUNT_OF(graded)}};
static struct buffer said;

static void release(void)
{
	arena_free(&result.arena);
	buffer_free(&said);
}

TestSuite(overrides, .timeout = 60, .fini = release);

static struct overrides *load(const char *text)
{
	struct message why;
	struct file file = file_in_memory("manual.csv", span_of(text));
	struct overrides *overrides = ARENA_NEW(&result.arena, struct overrides);
	said.size = 0;
	if (overrides_read(&result.arena, overrides, &file, NULL, &rubric, &class, &(students){0},
	                   &why))
		return overrides;
	message_text(&said, &why, LANG_EN);
	return NULL;
}

static int apply(const struct overrides *overrides, const char *key, int penalty)
{
	return scoring_apply(&result, overrides_of(overrides, key),
	                     &(struct penalty){penalty, "late"}, LANG_EN);
}

static void finish(const struct overrides *overrides)
{
	notices told = {0};
	overrides_finish(&result.arena, overrides, &class, &told);
	EACH (notice, told)
		message_line(&said, LANG_EN, notice->message);
}

static void expect_said(const char *text)
{
	cr_expect(strstr(buffer_text(&said), text), "no '%s' in: %s", text, buffer_text(&said));
}

static void expect_refusal(const char *file, const char *text)
{
	cr_expect_null(load(file), "%s", file);
	expect_said(text);
}

Test(overrides, a_step_moves_the_total_and_others_are_left_alone)
{
	struct overrides *overrides = load(
		"조정 내역\n사유;점수;단계;학생\n재검토;9,0;1단계;101\n표절;0;By Segment;김민수_102\n");
	cr_assert(overrides, "%s", buffer_text(&said));
	apply(overrides, "김민수_101", 0);
	cr_expect_eq(graded[0].score, 900);
	cr_expect_eq(graded[1].score, 2000);
	cr_expect_eq(result.score, 2900);
	cr_expect_null(overrides_total(overrides, "김민수_101"));
}

Test(overrides, the_total_comes_last_and_reports_show_both)
{
	apply(load(HEADER "102,Total,15,\"late\n<2 days>\"\n102,1,10,appeal\n"), "김민수_102", 0);
	cr_expect_eq(result.score, 1500);
	json_format.write(&said, &result, &(struct report_style){0});
	expect_said("\"adjustments\":[{\"step\":1,\"before\":4,\"after\":10,\"reason\":\"appeal\"},"
	            "{\"before\":30,\"after\":15,\"reason\":\"late <2 days>\"}]");
	html_format.write(&said, &result, &(struct report_style){0});
	expect_said("<b>Total: 30 → 15</b> · late &lt;2 days&gt;");
}

Test(overrides, steps_come_before_the_penalty_and_then_adjust_and_the_floor)
{
	struct overrides *overrides =
		load(HEADER "101,adjust,'+1.5,bonus\n101,2,0,copied\n101,adjust,−0.25,form\n");
	cr_expect_eq(apply(overrides, "김민수_101", 600), 600);
	const int after[] = {0, -200, -50, -75, 0};
	cr_assert_eq(result.adjustments.count, COUNT_OF(after));
	for (size_t i = 0; i < COUNT_OF(after); i++)
		cr_expect_eq(result.adjustments.items[i].after, after[i]);
}

Test(overrides, a_total_replaces_the_penalty_and_adjust)
{
	struct overrides *overrides = load(HEADER "101,adjust,2,bonus\n101,total,20,agreed\n");
	cr_expect_eq(apply(overrides, "김민수_101", 600), 0);
	cr_expect_eq(result.score, 2000);
	finish(overrides);
	expect_said("Line 2 of `manual.csv` was not applied");
}

Test(overrides, only_a_total_scores_an_upload_that_was_not_graded)
{
	finish(load(HEADER "lee jia,1,5,by mail\n101,2,5,appeal\n"));
	expect_said("Line 2 of `manual.csv` was not applied");
	cr_expect(!rows[0].scored && !rows[0].flags && !rows[2].flags);
	cr_expect(student_has(&rows[1], FLAG_OVERRIDDEN));

	finish(load(HEADER "lee jia,total,25,by mail\n"));
	cr_expect(rows[0].scored && rows[0].score == 2500 &&
	          student_has(&rows[0], FLAG_OVERRIDDEN));
	cr_expect_eq(said.size, 0);
}

Test(overrides, every_faulty_row_is_refused_with_its_cause)
{
	expect_refusal("101,1,5,why\n", "No row of `manual.csv` names the columns");
	expect_refusal(HEADER "Park,1,5,why\n",
	               "Line 2 of `manual.csv` names `Park`, and no submission");
	expect_refusal(HEADER ",1,5,why\n", "no submission");
	expect_refusal(HEADER "김민수,1,5,why\n", "more than one student");
	expect_refusal(HEADER "101,3,5,why\n", "the step `3`");
	expect_refusal(HEADER "101,0,5,why\n", "the step `0`");
	expect_refusal(HEADER "101,,5,why\n", "the step ``");
	expect_refusal(HEADER "101,hot,11,why\n", "from 0 to 10");
	expect_refusal(HEADER "101,total,31,why\n", "from 0 to 30");
	expect_refusal(HEADER "101,1,+5,why\n", "`+5`");
	expect_refusal(HEADER "101,1,-5,why\n", "`-5`");
	expect_refusal(HEADER "101,1,2.125,why\n", "`2.125`");
	expect_refusal(HEADER "101,adjust,--5,why\n", "from -30 to +30");
	expect_refusal(HEADER "101,adjust,5,why\n101,adjust,+5,why\n", "Lines 2 and 3");
	expect_refusal(HEADER "101,due,2027-03-05,why\n", "a date and a time");
	expect_refusal(HEADER "101,hot.nothing,1,why\n", "the step `hot.nothing`");
	expect_refusal(HEADER "101,1,,why\n", "the points ``");
	expect_refusal(HEADER "101,1,2,5,why\n", "more cells");
	expect_refusal(HEADER "101,1,5, \n", "no reason");
	expect_refusal(HEADER "101,1,5,why\n102,1,5,why\n김민수_101,hot,5,why\n", "Lines 2 and 4");
}
