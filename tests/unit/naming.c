#include <criterion/criterion.h>

#include "lms/moment.h"
#include "lms/moodle-words.h"
#include "lms/platform.h"

extern const struct platform canvas_platform, moodle_platform, blackboard_platform,
	autolab_platform;

TestSuite(naming, .timeout = 60);

Test(naming, reads_each_lms_and_plain_names)
{
	static const struct {
		const char *name, *student, *id, *own;
		const struct platform *platform;
		bool late;
	} cases[] = {
		{"kimminsu_101_9001_lab.zip", "kimminsu", "101", "lab.zip", &canvas_platform},
		{"김민수_LATE_101_9001_a_1_2_b.zip", "김민수", "101", "a_1_2_b.zip",
	         &canvas_platform, true},
		{"van_dyke_7_8_report-2.md", "van_dyke", "7", "report-2.md", &canvas_platform},
		{"lee_102_link.html", "lee", "102", "link.html", &canvas_platform},
		{"LATE_anon_x7Kq2_55_lab.zip", "anon", "x7Kq2", "lab.zip", &canvas_platform, true},
		{"김 민수_31_assignsubmission_file", "김 민수", "31", "", &moodle_platform},
		{"A_B_31_assignsubmission_file_", "A_B", "31", "", &moodle_platform},
		{"Ann_31_assignsubmission_file_x_1_2_y.zip", "Ann", "31", "x_1_2_y.zip",
	         &moodle_platform},
		{"20270001_kim.TAR.GZ", "20270001_kim", "", "20270001_kim.TAR.GZ", &plain_platform},
		{"kim_2027_01_lab.zip", "kim_2027_01_lab", "", "kim_2027_01_lab.zip",
	         &plain_platform},
		{"Default group_assignsubmission_file", "Default group", "", "", &moodle_platform},
		{"Lab_3_101_9_attempt_2027-03-02-23-41-07_a_1.zip", "Lab_3_101_9", "Lab_3_101_9",
	         "a_1.zip", &blackboard_platform},
		{"a_b@x.example_12_2027_lab.zip", "a_b@x.example", "a_b@x.example", "2027_lab.zip",
	         &autolab_platform},
		{"a@x.example_a@x.example_2_lab.zip", "a@x.example", "a@x.example", "lab.zip",
	         &autolab_platform},
		{"2_a@x.example_lab_3.zip", "a@x.example", "a@x.example", "lab_3.zip",
	         &autolab_platform},
		{"kim_101_9001_a@x.example_1_b.zip", "kim", "101", "a@x.example_1_b.zip",
	         &canvas_platform},
		{"anon", "anon", "", "anon", &plain_platform},
	};
	struct arena arena = {0};
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct file file = file_in_memory(cases[i].name, span_of(""));
		struct entry entry = platform_read_name(&arena, &file, file.path);
		const struct owner *owner = entry.owners.items;
		cr_expect(entry.platform == cases[i].platform &&
		                  (entry.timing.lateness == LATENESS_MARKED) == cases[i].late &&
		                  strcmp(owner->name, cases[i].student) == 0 &&
		                  strcmp(owner->id ? owner->id : "", cases[i].id) == 0 &&
		                  strcmp(entry.own_name, cases[i].own) == 0,
		          "%s", cases[i].name);
	}
	arena_free(&arena);
}

/* 2027-03-02 14:41:00 UTC */
#define THEN INT64_C(1803998460)

Test(naming, reads_times_with_and_without_an_offset)
{
	const char *same[] = {"2027-03-02T14:41Z",      "2027-03-02 14:41:00.250000000 Z",
	                      "2027-03-02T23:41+09:00", "2027-03-02 23:41:00 +0900",
	                      "2027-03-02 9:11-05:30",  "2027-03-02 14:41 UTC",
	                      "2027/03/02 15:41"};
	for (size_t i = 0; i < COUNT_OF(same); i++)
		cr_expect_eq(moment_utc(moment_read(same[i]), HOUR), THEN, "%s", same[i]);
	const char *bad[] = {"",
	                     "2027-03-02",
	                     "2027-02-30T10:00Z",
	                     "2027-03-02T24:00Z",
	                     "2027-03-02 11:41 PM",
	                     "3/2/27 23:59",
	                     "2027-03-02T10:00+09:00x",
	                     "2027-03-02 10:00 KST"};
	for (size_t i = 0; i < COUNT_OF(bad); i++)
		cr_expect_not(moment_read(bad[i]).known, "%s", bad[i]);
}

Test(naming, reads_moodles_words_in_three_languages)
{
	const char *dates[] = {"Tuesday, 2 March 2027, 2:41 PM", "화요일, 2 3월 2027, 2:41 오후",
	                       "Dienstag, 2. März 2027, 14:41"};
	const char *late[] = {"Submitted for grading - 2 days 3 hours late - Graded - ",
	                      "채점을 위해 제출되었습니다. - 2 일 3 시간 늦음",
	                      "Zur Bewertung abgegeben – 2 Tage 3 Stunden zu spät"};
	struct arena arena = {0};
	for (size_t i = 0; i < COUNT_OF(dates); i++) {
		struct person person = {0};
		moodle_read_status(&arena, late[i], &person);
		cr_expect_eq(person.timing.late_seconds, 2 * DAY + 3 * HOUR, "%s", late[i]);
		cr_expect_eq(moment_utc(moodle_read_date(dates[i]), 0), THEN, "%s", dates[i]);
	}
	struct person french = {0};
	moodle_read_status(&arena, "Remis pour évaluation - 2 jours en retard", &french);
	cr_expect_eq(french.timing.lateness, LATENESS_UNSAID);
	cr_expect_not(moodle_read_date("mardi 2 mars 2027, 14:41").known);
	arena_free(&arena);
}

Test(naming, orders_uploads_as_a_person_would)
{
	const char *names[] = {"lab", "lab.zip", "lab (1).zip", "lab-2.zip", "lab-10.zip"};
	for (size_t i = 1; i < COUNT_OF(names); i++)
		cr_expect_lt(entry_name_order(names[i - 1], names[i]), 0, "%s", names[i]);
}

Test(naming, keys_are_safe_file_names)
{
	struct arena arena = {0};
	char long_name[400] = {0};
	cr_expect_str_eq(entry_name_key(&arena, "../a:b?", "12"), "_._a_b__12");
	cr_expect_str_eq(entry_name_key(&arena, " ", NULL), "_");
	cr_expect_str_eq(entry_name_key(&arena, "\xB1\xE8", NULL), "_xB1_xE8");
	cr_expect_lt(strlen(entry_name_key(&arena, memset(long_name, 'a', 399), "1")), 240);
	arena_free(&arena);
}
