#include "lms/roster.h"

#include <criterion/criterion.h>
#include <unistd.h>

#include "class/changes.h"
#include "scratch.h"

enum { NO_SCORE = -1 };

static struct arena arena;
static students class;
static struct roster_options options = {.max_score = 80 * ONE_POINT, .output = "roster.csv"};
static struct buffer said;
static struct message why;

static void release(void)
{
	arena_free(&arena);
	buffer_free(&said);
	scratch_leave();
}

TestSuite(roster, .timeout = 60, .init = scratch_enter, .fini = release);

static void add(enum lms lms, const char *name, const char *id, int score)
{
	const char *key = id ? arena_printf(&arena, "%s_%s", name, id) : name;
	*VEC_PUSH(&arena, &class) = (struct student){
		name, key, lms, id, .scored = score != NO_SCORE, .score = score * ONE_POINT};
}

/* What is written for the roster, without its BOM; or the message that refuses it. */
static const char *fill(const char *text)
{
	struct file file = file_in_memory("list.csv", span_of(text));
	struct roster *roster = roster_load(&arena, &file, &options, &class, &why);
	struct span written;
	said.size = 0;
	if (!roster) {
		message_text(&said, &why, LANG_EN);
		return buffer_text(&said);
	}
	cr_assert(roster_write(roster, &class, &said, LANG_EN, &why));
	cr_assert(file_at(&arena, options.output, &file, &why));
	cr_assert(file_read_text(&arena, &file, &written, &why));
	return written.data;
}

static void expect_said(const char *text)
{
	cr_expect(strstr(buffer_text(&said), text), "no '%s' in: %s", text, buffer_text(&said));
}

static void expect_refusal(const char *roster, const char *text)
{
	fill(roster);
	expect_said(text);
	cr_expect_neq(access(options.output, F_OK), 0);
}

static const char canvas[] = "Student,ID,SIS User ID,Section,Lab 1 (11),Lab 2 (12),Final Score\n"
			     ",,,,Manual Posting,Manual Posting,\n"
			     "    Points Possible,,,,5.00,10.00,(read only)\n"
			     "\"Kim, Minsu\",101,2024001,A,4.00,,80\n"
			     "\"Kim, Minsu\",102,2024002,A,5.00,3.00,90\n"
			     "\"Lee, Jia\",103,2024003,B,5.00,9.00,90\n"
			     "\"Park, Jun\",104,2024004,B,,EX,\n"
			     "\"Choi, Ara\",105,2024005,B,,7.00,\n";

Test(roster, canvas_gets_one_column_and_only_the_rows_with_a_new_grade)
{
	add(LMS_CANVAS, "kimminsu", "101", 0);
	add(LMS_CANVAS, "kimminsu", "102", 77);
	add(LMS_CANVAS, "leejia", "999", 80);
	add(LMS_CANVAS, "parkjun", "104", 80);
	add(LMS_CANVAS, "choiara", "105", NO_SCORE);
	options.column = "lab 2";
	cr_expect_str_eq(fill(canvas), "Student,ID,SIS User ID,Section,Lab 2 (12)\n"
	                               "Points Possible,,,,10.00\n"
	                               "\"Kim, Minsu\",101,2024001,A,0\n"
	                               "\"Kim, Minsu\",102,2024002,A,9.63\n");
	cr_expect_str_eq(buffer_text(&said),
	                 "roster.csv: 2 grades in the column `Lab 2 (12)`, out of 10.\n"
	                 "  no submission matched: Lee, Jia (line 6)\n"
	                 "  left as `EX`, which is not a number: Park, Jun (line 7)\n"
	                 "  could not be graded: Choi, Ara (line 8)\n"
	                 "  not on the roster: leejia_999\n");
}

Test(roster, plain_names_match_a_canvas_roster_unless_they_are_shared)
{
	add(LMS_NONE, "Minsu Kim", NULL, 10);
	add(LMS_NONE, "Jia Lee", NULL, 20);
	add(LMS_NONE, "2024002", NULL, 40);
	options.column = "12";
	options.out_of = "20";
	cr_expect(ends_with(fill(canvas), "10.00\n\"Kim, Minsu\",102,2024002,A,10\n"
	                                  "\"Lee, Jia\",103,2024003,B,5\n"));
	expect_said("fits line 4 and another: Minsu Kim");
}

Test(roster, a_canvas_column_is_never_guessed)
{
	add(LMS_CANVAS, "kim", "101", 40);
	expect_refusal(canvas, "isn't clear which column");
	expect_refusal("Student,ID,Section,Lab (1)\nKim,101,A,3\n", "isn't clear which column");
	expect_refusal("Student,ID,Section,Final Score\nKim,101,A,\n", "no assignment's column");
	options.column = "Final Score";
	expect_refusal(canvas, "no grade column");
	options.column = "Lab";
	expect_refusal("Student,ID,Section,Lab (1),Lab (2)\n", "More than one column");
	expect_refusal("Student,ID,Section,Lab (1)\nPoints Possible,,,\"1,000\"\n", "`1,000`");
	options.column = NULL;
	expect_refusal("Student,ID,Section,Lab (1)\nKim,101,A,\n", "no points possible");
	options.out_of = "80";
	cr_expect(ends_with(fill("Student,ID,Section,Lab (1)\nKim,101,A,\n"), "Kim,101,A,40\n"));
}

Test(roster, a_moodle_worksheet_is_known_in_any_language)
{
	static const char worksheet[] =
		"ID;Vollständiger Name;Status;Bewertung;Bestwertung;Änderbar;Geändert;Kommentar\n"
		"Teilnehmer/in7;김민수;Abgegeben;;50,00;Ja;-;- gut\n"
		"Teilnehmer/in8;김민수;Keine Abgabe;12,50;50,00;Ja;-;\n";
	add(LMS_MOODLE, "김민수", "7", 60);
	options.out_of = "100";
	expect_refusal(worksheet, "above the maximum");
	options.out_of = NULL;
	cr_expect_str_eq(fill(worksheet),
	                 "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Geändert\n"
	                 "Teilnehmer/in7,김민수,Abgegeben,37.5,\"50,00\",Ja,-\n");
	expect_said("no submission matched: 김민수 (line 3)");
}

Test(roster, a_plain_list_keeps_all_its_rows_and_cells)
{
	add(LMS_NONE, "김민수_2024002", NULL, 70);
	add(LMS_NONE, "이지아", NULL, 60);
	add(LMS_MOODLE, "Somebody", "3", 50);
	options.column = "점수";
	cr_expect_str_eq(
		fill("학생\n\n학번,이름,점수,메모\n2024001,김민수,5,=A1\n2024002,김민수\n4,이 지아,1\n3,박준\n"),
		"학번,이름,점수,메모\n2024001,김민수,5,'=A1\n2024002,김민수,70,\n4,이 지아,60,\n3,박준,,\n");
	expect_said("not on the roster: Somebody_3");
}

Test(roster, an_id_with_a_decimal_point_is_still_that_id)
{
	add(LMS_NONE, "101", NULL, 60);
	add(LMS_NONE, "1010", NULL, 70);
	cr_expect_str_eq(fill("id\n101.0\n"), "id,score\n101.0,60\n");
}

Test(roster, a_list_of_names_needs_no_header)
{
	add(LMS_CANVAS, "leejia", "1", 60);
	cr_expect_str_eq(fill("Jia Lee\nLee Jia\n"), "student,score\nJia Lee,\nLee Jia,60\n");
}

Test(roster, two_submissions_for_one_row_give_no_grade)
{
	add(LMS_CANVAS, "kim", "1", 10);
	add(LMS_CANVAS, "kim", "2", 20);
	add(LMS_NONE, "lee", NULL, 30);
	cr_expect_str_eq(fill("name,username\nKim,mk\nLee,jl\nPark,lee\n"),
	                 "name,username,score\nKim,mk,\nLee,jl,\nPark,lee,\n");
	expect_said("fits line 2 too: kim_1");
	expect_said("fits line 2 too: kim_2");
	expect_said("and another: lee");
}

Test(roster, refuses_what_it_cannot_use)
{
	expect_refusal("", "is not a Canvas gradebook");
	expect_refusal("a,b\n1,2\n", "is not a Canvas gradebook");
	expect_refusal("name,score\nKim,3\n", "isn't clear which column");
	expect_refusal("Section,SIS User ID,ID,Student\n", "out of place");
	expect_refusal(
		"Identifier,Full name,Grade,Scale,Grade can be changed\nParticipant 1,Kim,,Pass,Yes\n",
		"out of place");
	options.column = "Name";
	expect_refusal("name\nKim\n", "no grade column");
	options.column = NULL;
	options.out_of = "0";
	expect_refusal("name\nKim\n", "`--out-of` takes");
}

Test(roster, the_instructors_file_is_never_the_output)
{
	struct file file;
	scratch_write("roster.csv", "name\nKim\n");
	cr_assert_eq(symlink("roster.csv", "mine.csv"), 0);
	cr_assert(file_at(&arena, "mine.csv", &file, &why));
	cr_expect_null(roster_load(&arena, &file, &options, &class, &why));
	cr_expect_str_eq(why.wording->code, "bad-roster");
}

Test(roster, a_regrade_lists_the_scores_that_changed)
{
	add(LMS_NONE, "=same", NULL, 10);
	add(LMS_NONE, "broken", NULL, NO_SCORE);
	add(LMS_NONE, "mended", NULL, 0);
	add(LMS_NONE, "new", NULL, 5);
	add(LMS_NONE, "up", NULL, 20);
	changes_report("grades.csv", &class, &said, LANG_EN);
	cr_expect_eq(said.size, 0);
	scratch_write("grades.csv", "student,score,max_score\nup,15,80\n'=same,10,80\ngone,1,80\n"
	                            "broken,,80\nmended,,80\n");
	changes_report("grades.csv", &class, &said, LANG_EN);
	cr_expect_str_eq(buffer_text(&said), "4 scores have changed since the last run:\n"
	                                     "  gone: no longer in the class, was 1\n"
	                                     "  mended: - → 0\n"
	                                     "  new: new, 5\n"
	                                     "  up: 15 → 20\n");
	scratch_write("grades.csv", "notes\n");
	changes_report("grades.csv", &class, &said, LANG_EN);
	expect_said("can't be compared");
}
