#include <criterion/criterion.h>

#include "report/html.h"

extern const struct report_format gradescope_format, junit_format, prairielearn_format, tap_format;

TestSuite(page, .timeout = 60);

static const struct wording wrong = {
	"wrong", "(key)", {{"Key `{key}` is wrong.", "키"}}, {{"Mend it.", "고치세요."}}};
static const struct wording waits = {"waits", "()", {{"It waits.", "대기"}}, {{"", ""}}};

static struct result result;
static struct buffer out;

static void clean_up(void)
{
	arena_free(&result.arena);
	buffer_free(&out);
}

static struct step_result *add_step(enum step_status status)
{
	int number = (int)result.steps.count + 1;
	struct step_result *step = VEC_PUSH(&result.arena, &result.steps);
	*step = (struct step_result){number, "id", {{"Step", "단계"}}, status};
	result.title = (struct phrase){{"Lab", "실습"}};
	return step;
}

/* A failed check's finding is about `key`. */
static struct finding *add_check(struct step_result *step, enum check_status status,
                                 const char *key)
{
	struct check_result *check = VEC_PUSH(&result.arena, &step->checks);
	*check = (struct check_result){
		"id", {{"Check", "검사"}}, status, .max_score = 2 * ONE_POINT};
	struct finding *finding = VEC_PUSH(&result.arena, &check->findings);
	finding->level = key ? LEVEL_ERROR : LEVEL_NOTE;
	finding->message = message_make(key ? &wrong : &waits, &key, key != NULL);
	return finding;
}

static void add_chart(size_t tasks, int64_t usual, int64_t last)
{
	struct chart *chart = VEC_PUSH(&result.arena, &result.charts);
	*chart = (struct chart){1, {{"Run", "실행"}}, .max = last, .median = usual};
	for (size_t i = 1; i <= tasks; i++)
		*VEC_PUSH(&result.arena, &chart->tasks) = i < tasks ? usual : last;
}

static void write_as(const struct report_format *format, const struct live_status *live)
{
	out.size = 0;
	format->write(&out, &result, &(struct report_style){.live = live});
}

static size_t times(const char *wanted)
{
	size_t count = 0;
	for (const char *at = buffer_text(&out); (at = strstr(at, wanted)); at++)
		count++;
	return count;
}

Test(page, prose_marks_code_and_nothing_else, .fini = clean_up)
{
	struct view *view = view_new(&result.arena, LANG_EN);
	view_text(view, "text", "a `<b>&` 'c' \"d\" ` <i>");
	view_render(&out, (struct piece[]){{PIECE_PROSE, 0, {"text"}}, {PIECE_END}}, view);
	cr_expect_str_eq(buffer_text(&out),
	                 "a <code>&lt;b&gt;&amp;</code> &#39;c&#39; &quot;d&quot; ` &lt;i&gt;");
}

Test(page, the_cause_leads_and_nothing_is_said_twice, .fini = clean_up)
{
	struct step_result *step = add_step(STEP_FAIL);
	add_check(step, CHECK_SKIP, NULL);
	add_check(step, CHECK_FAIL, "apple");
	add_check(step, CHECK_FAIL, "apple");
	add_check(step, CHECK_FAIL, "pear");
	add_check(step, CHECK_SKIP, NULL);
	const struct report_format *formats[] = {&gradescope_format, &html_format};
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		write_as(formats[i], NULL);
		cr_assert(times("apple") == 1 && times("pear") == 1 && times("It waits") == 1);
		cr_expect_lt(strstr(out.data, "apple"), strstr(out.data, "It waits"));
	}
	cr_expect_lt(strstr(out.data, "apple"), strstr(out.data, "<details>"));
	cr_expect_gt(strstr(out.data, "pear"), strstr(out.data, "<details>"));
}

Test(page, contrasts_show_until_they_are_concealed, .fini = clean_up)
{
	struct finding *finding = add_check(add_step(STEP_FAIL), CHECK_FAIL, "key");
	*VEC_PUSH(&result.arena, &finding->contrasts) = (struct contrast){"ms", "7,777", "8"};
	const struct report_format *formats[] = {&html_format, &junit_format, &tap_format,
	                                         &gradescope_format, &prairielearn_format};
	for (size_t shown = 2; shown--; result_conceal(&result)) {
		for (size_t i = 0; i < COUNT_OF(formats); i++) {
			write_as(formats[i], NULL);
			cr_expect_eq(times("7,777"), shown, "%s", formats[i]->name);
		}
	}
}

Test(page, a_running_step_hides_its_old_findings_and_the_page_reloads, .fini = clean_up)
{
	add_check(add_step(STEP_RUNNING), CHECK_FAIL, "stale");
	write_as(&html_format, &(struct live_status){0});
	cr_expect_eq(times("stale"), 0);
	cr_expect_eq(times("still running"), 1);
	cr_expect_eq(times("\"refresh\" content=\"2\""), 1);
	write_as(&html_format, NULL);
	cr_expect_eq(times("\"refresh\""), 0);
	write_as(&html_format, &(struct live_status){.stopped = true});
	cr_expect(times("\"refresh\"") == 0 && times("stopped at") == 1);
}

Test(page, a_lowered_score_is_explained_and_not_called_perfect, .fini = clean_up)
{
	add_step(STEP_PASS);
	result.max_score = 100 * ONE_POINT;
	*VEC_PUSH(&result.arena, &result.adjustments) =
		(struct adjustment){0, result.max_score, 0, "<9 days>", ADJUSTMENT_LATE};
	write_as(&html_format, NULL);
	cr_expect(times("Late penalty: 100 → 0") == 1 && times("&lt;9 days&gt;") == 1);
	cr_expect_eq(times("Everything passed"), 0);
}

Test(page, charts_share_a_scale_and_rounded_ones_have_no_figures, .fini = clean_up)
{
	add_step(STEP_PASS);
	add_chart(4, 1230, 10000);
	add_chart(4, 1230, 4560);
	write_as(&html_format, NULL);
	cr_expect(times("v-13h") == 6 && times("v-100h") == 1 && times("v-46h") == 1);
	cr_expect(times("1,230") == 2 && times("class=\"line\"") == 2);
	result_conceal(&result);
	write_as(&html_format, NULL);
	cr_expect(times("v-20h") == 6 && times("v-100h") == 1 && times("v-50h") == 1);
	cr_expect(times("1,230") == 0 && times("class=\"line\"") == 0);
}

Test(page, a_chart_of_many_tasks_stays_small_and_keeps_its_peak, .fini = clean_up)
{
	add_step(STEP_PASS);
	add_chart(100003, 1, 100);
	write_as(&html_format, NULL);
	cr_expect(times("v-1h") == 199 && times("v-100h") == 1 && times("100,003 tasks; each bar"));
	write_as(&text_format, NULL);
	cr_expect(times("100,003 tasks; each bar"));
}

Test(page, merged_bars_show_the_peak_wherever_it_is, .fini = clean_up)
{
	add_step(STEP_PASS);
	add_chart(401, 1, 100);
	int64_t *tasks = result.charts.items->tasks.items;
	for (int hot = 400; hot >= 0; tasks[hot--] = 1) {
		tasks[hot] = 100;
		write_as(&html_format, NULL);
		cr_assert(times("v-100h") == 1 && times("401 tasks") == 1, "page, task %d", hot);
		write_as(&text_format, NULL);
		cr_assert(times("█") == 1 && times("401 tasks") == 1, "text, task %d", hot);
	}
}

Test(page, a_skip_is_a_failure_unless_its_step_passed, .fini = clean_up)
{
	add_check(add_step(STEP_BLOCKED), CHECK_SKIP, NULL);
	add_check(add_step(STEP_PASS), CHECK_SKIP, NULL);
	write_as(&tap_format, NULL);
	cr_expect(times("\nnot ok 1 - 1. Step: Check\n") &&
	          times("\nok 2 - 2. Step: Check # SKIP\n"));
	write_as(&junit_format, NULL);
	cr_expect(times("<failure ") == 1 && times("<skipped ") == 1);
}

Test(page, a_rubric_cannot_put_directives_or_escapes_in_a_title, .fini = clean_up)
{
	struct step_result *step = add_step(STEP_FAIL);
	add_check(step, CHECK_FAIL, "key");
	step->title.in[LANG_EN] = "a \\# todo\nok 9\x1b";
	write_as(&tap_format, NULL);
	cr_expect(times("\nnot ok 1 - 1. a \\\\\\# todo ok 9<U+001B>: Check\n"), "%s", out.data);
	write_as(&junit_format, NULL);
	cr_expect_eq(times("\x1b"), 0);
}
