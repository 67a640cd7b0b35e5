#include <criterion/criterion.h>

#include "lms/entry-name.h"

TestSuite(naming, .timeout = 60);

Test(naming, reads_each_lms_and_plain_names)
{
	static const struct {
		const char *name, *student, *id, *own;
		enum lms lms;
		bool late;
	} cases[] = {
		{"kimminsu_101_9001_lab.zip", "kimminsu", "101", "lab.zip", LMS_CANVAS},
		{"김민수_LATE_101_9001_a_1_2_b.zip", "김민수", "101", "a_1_2_b.zip", LMS_CANVAS,
	         true},
		{"van_dyke_7_8_report-2.md", "van_dyke", "7", "report-2.md", LMS_CANVAS},
		{"lee_102_link.html", "lee", "102", "link.html", LMS_CANVAS},
		{"LATE_anon_x7Kq2_55_lab.zip", "anon", "x7Kq2", "lab.zip", LMS_CANVAS, true},
		{"김 민수_31_assignsubmission_file", "김 민수", "31", "", LMS_MOODLE},
		{"A_B_31_assignsubmission_file_", "A_B", "31", "", LMS_MOODLE},
		{"Ann_31_assignsubmission_file_x_1_2_y.zip", "Ann", "31", "x_1_2_y.zip",
	         LMS_MOODLE},
		{"20270001_kim.TAR.GZ", "20270001_kim", "", "20270001_kim.TAR.GZ", LMS_NONE},
		{"kim_2027_01_lab.zip", "kim_2027_01_lab", "", "kim_2027_01_lab.zip", LMS_NONE},
		{"anon", "anon", "", "anon", LMS_NONE},
	};
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct entry_name naming = entry_name_of(cases[i].name);
		cr_expect(naming.lms == cases[i].lms && naming.late == cases[i].late &&
		                  span_is(naming.student, cases[i].student) &&
		                  span_is(naming.id, cases[i].id) &&
		                  span_is(naming.own, cases[i].own),
		          "%s", cases[i].name);
	}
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
