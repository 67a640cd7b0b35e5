#include "lms/roster.h"

#include <criterion/criterion.h>

#include "base/text.h"
#include "lms/platform.h"

extern const struct platform canvas_platform, moodle_platform, blackboard_platform;

enum { NO_SCORE = -1 };

static struct arena arena;
static students class;
static struct roster_options options = {.max_score = 80 * ONE_POINT};
static entries download;
static struct buffer said, written;
static struct message why;

static void release(void)
{
	arena_free(&arena);
	buffer_free(&said);
	buffer_free(&written);
}

TestSuite(roster, .timeout = 60, .fini = release);

static void add(const struct platform *platform, const char *name, const char *id, int score)
{
	struct student *student = VEC_PUSH(&arena, &class);
	*student = (struct student){name,
	                            entry_name_key(&arena, name, id),
	                            platform,
	                            id,
	                            name,
	                            .scored = score != NO_SCORE,
	                            .score = score * ONE_POINT};
	if (platform->uses_school_ids)
		*VEC_PUSH(&arena, &student->school_ids) = id;
	*VEC_PUSH(&arena, &download) = (struct entry){.platform = platform};
}

/* What is written for the roster, without its BOM; "" if it is refused. */
static const char *fill(const char *text)
{
	struct file file = file_in_memory("list.csv", span_of(text));
	struct roster *roster = roster_read(&arena, &file, &options, &download, &why);
	notices told = {0};
	said.size = written.size = 0;
	if (!roster) {
		message_text(&said, &why, LANG_EN);
		return "";
	}
	roster_match(&arena, roster, &class);
	roster_fill(&arena, roster, &written, &told);
	students absent = roster_absent(&arena, roster);
	EACH (student, absent)
		buffer_printf(&said, "absent: %s (line %zu)\n", student->name,
		              student->roster_line);
	EACH (notice, told)
		message_line(&said, LANG_EN, notice->message);
	return text_without_bom(span_of(buffer_text(&written))).data;
}

static void expect_said(const char *text)
{
	cr_expect(strstr(buffer_text(&said), text), "no '%s' in: %s", text, buffer_text(&said));
}

static void expect_refusal(const char *roster, const char *text)
{
	cr_expect_str_empty(fill(roster));
	expect_said(text);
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
	add(&canvas_platform, "kimminsu", "101", 0);
	add(&canvas_platform, "kimminsu", "102", 77);
	add(&canvas_platform, "leejia", "999", 80);
	add(&canvas_platform, "parkjun", "104", 80);
	add(&canvas_platform, "choiara", "105", NO_SCORE);
	options.column = "lab 2";
	cr_expect_str_eq(fill(canvas), "Student,ID,SIS User ID,Section,Lab 2 (12)\n"
	                               "Points Possible,,,,10.00\n"
	                               "\"Kim, Minsu\",101,2024001,A,0\n"
	                               "\"Kim, Minsu\",102,2024002,A,9.63\n");
	cr_expect_str_eq(buffer_text(&said),
	                 "absent: Lee, Jia (line 6)\n"
	                 "left as `EX`, which is not a number: Park, Jun (line 7)\n"
	                 "not entered, as it could not be graded: Choi, Ara (line 8)\n"
	                 "not on the roster: leejia_999\n");
}

Test(roster, plain_names_match_a_canvas_roster_unless_they_are_shared)
{
	add(&plain_platform, "Minsu Kim", NULL, 10);
	add(&plain_platform, "Jia Lee", NULL, 20);
	add(&plain_platform, "2024002", NULL, 40);
	options.column = "12";
	options.out_of = "20";
	cr_expect(ends_with(fill(canvas), "10.00\n\"Kim, Minsu\",102,2024002,A,10\n"
	                                  "\"Lee, Jia\",103,2024003,B,5\n"));
	expect_said("fits line 4 and another: Minsu Kim");
}

Test(roster, a_canvas_column_is_never_guessed)
{
	add(&canvas_platform, "kim", "101", 40);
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
	add(&moodle_platform, "김민수", "7", 60);
	options.out_of = "100";
	expect_refusal(worksheet, "above the maximum");
	options.out_of = NULL;
	cr_expect_str_eq(fill(worksheet),
	                 "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Geändert\n"
	                 "Teilnehmer/in7,김민수,Abgegeben,37.5,\"50,00\",Ja,-\n");
	expect_said("absent: 김민수 (line 3)");
}

Test(roster, a_plain_list_keeps_all_its_rows_and_cells)
{
	add(&plain_platform, "김민수_2024002", NULL, 70);
	add(&plain_platform, "이지아", NULL, 60);
	add(&moodle_platform, "Somebody", "3", 50);
	options.column = "점수";
	cr_expect_str_eq(
		fill("학생\n\n학번,이름,점수,메모\n2024001,김민수,5,=A1\n2024002,김민수\n4,이 지아,1\n3,박준\n"),
		"학번,이름,점수,메모\n2024001,김민수,5,'=A1\n2024002,김민수,70,\n4,이 지아,60,\n3,박준,,\n");
	expect_said("not on the roster: Somebody_3");
}

Test(roster, an_id_with_a_decimal_point_is_still_that_id)
{
	add(&plain_platform, "101", NULL, 60);
	add(&plain_platform, "1010", NULL, 70);
	cr_expect_str_eq(fill("id\n101.0\n"), "id,score\n101.0,60\n");
}

Test(roster, a_list_of_names_needs_no_header)
{
	add(&canvas_platform, "leejia", "1", 60);
	cr_expect_str_eq(fill("Jia Lee\nLee Jia\n"), "student,score\nJia Lee,\nLee Jia,60\n");
}

Test(roster, two_submissions_for_one_row_give_no_grade)
{
	add(&canvas_platform, "kim", "1", 10);
	add(&canvas_platform, "kim", "2", 20);
	add(&plain_platform, "lee", NULL, 30);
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

Test(roster, a_login_is_matched_with_its_punctuation_and_never_by_the_name)
{
	add(&blackboard_platform, "Jun Kim", "j.kim", 40);
	add(&blackboard_platform, "Ann Lee", "00412", 60);
	cr_expect_str_eq(fill("name,username\nJun Kim,jkim\nLee,412\n"),
	                 "name,username,score\nJun Kim,jkim,\nLee,412,60\n");
	expect_said("not on the roster: Jun Kim_j.kim");
}

Test(roster, blackboard_gets_its_names_and_one_numbered_column)
{
	add(&blackboard_platform, "Minsu Kim", "mkim", 60);
	cr_expect_str_eq(
		fill("Last Name,First Name,Username,Student ID,Last Access,Lab 3 [Total Pts: 20 Score] |664617\n"
	             "Kim,Minsu,mkim,1,,Needs Grading\nLee,Ann,alee,2,,\n"),
		"Last Name,First Name,Username,Lab 3 [Total Pts: 20 Score] |664617\nKim,Minsu,mkim,15\n");
}

#define WORKSHEET "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed\n"

Test(roster, moodle_keeps_a_grade_unless_asked_and_takes_no_bonus)
{
	static const char worksheet[] = WORKSHEET "Participant 1,Kim,x,\"5,000\",\"20,000\",Yes\n"
						  "Participant 2,Lee,x,,\"20,000\",Yes\n"
						  "Participant 3,Park,x,,\"20,000\",No\n";
	add(&moodle_platform, "Kim", "1", 40);
	add(&moodle_platform, "Lee", "2", 90);
	add(&moodle_platform, "Park", "3", 40);
	cr_expect_str_eq(fill(worksheet), WORKSHEET "Participant 2,Lee,x,20,\"20,000\",Yes\n");
	expect_said("left as 5,000");
	expect_said("cut to 20");
	expect_said("locked the grade: Park");
	options.column = "Grade";
	cr_expect(strstr(fill(worksheet), "Kim,x,10,"));
}

Test(roster, canvas_takes_a_bonus_and_no_grade_with_a_mark_owed)
{
	add(&canvas_platform, "kimminsu", "101", 88);
	add(&canvas_platform, "kimminsu", "102", 40);
	class.items[1].pending_score = 5;
	options.column = "12";
	cr_expect(ends_with(fill(canvas), "10.00\n\"Kim, Minsu\",101,2024001,A,11\n"));
	cr_expect(starts_with(buffer_text(&written), "Student,"));
}
