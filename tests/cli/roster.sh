#!/bin/bash
# batch with the instructor's own files: a roster, overrides, and the grades of an earlier run.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# class NAME NAME NAME: submissions that earn 100 and 92, and one that can't be opened.
class() {
	make_data
	submission ok "class/$1"
	submission hot-top-ten "class/$2"
	echo 'not an archive' >"class/$3.zip"
}

canvas_class() {
	class kimminsu_101_9001_lab kimminsu_LATE_102_9002_lab leejia_103_9003_lab
	cat >canvas.csv <<-'EOF'
		Student,ID,SIS User ID,Section,Quiz (11),Skew lab (12),Final Score
		    Points Possible,,,,5.00,20.00,(read only)
		"Kim, Minsu",101,2024001,A,4.00,,80
		"Kim, Minsu",102,2024002,A,5.00,,90
		"Lee, Jia",103,2024003,A,5.00,7.00,90
		"Park, Jun",104,2024004,A,5.00,9.00,90
	EOF
}

batch() { run "$1" batch class --out out --data "$DATA" "${@:2}"; }

# cells FILE FIELDS: those fields of each line but the first, on one line.
cells() { tail -n +2 "$1" | cut -d, -f"$2" | paste -sd' '; }

test_canvas_gets_its_column_filled_and_scaled() {
	canvas_class
	cp canvas.csv before.csv
	batch 0 --roster canvas.csv --column 'skew lab'
	cmp canvas.csv before.csv
	diff out/roster.csv - <<-EOF
		Student,ID,SIS User ID,Section,Skew lab (12)
		Points Possible,,,,20.00
		"Kim, Minsu",101,2024001,A,20
		"Kim, Minsu",102,2024002,A,18.4
	EOF
	has stdout 'could not be graded: Lee, Jia'
	has stdout 'no submission matched: Park, Jun'
}

test_a_korean_moodle_worksheet_saved_by_excel() {
	class {김민수_7,김민수_8,이지아_9}_assignsubmission_file
	printf '%s\r\n' '식별자,이름,상태,성적,최고 성적,성적 변경 가능,마지막 수정 (성적)' \
		'참가자 8,김민수,제출함,,10,예,-' '참가자 7,김민수,제출함,,10,예,-' | iconv -f utf-8 -t cp949 >moodle.csv
	batch 2 --roster moodle.csv
	has stderr '--encoding cp949'
	batch 0 --roster moodle.csv --encoding cp949 --lang ko
	same "$(cells out/roster.csv 1,4,7)" '참가자 8,9.2,- 참가자 7,10,-'
	has stdout '명단에 없음: 이지아_9'
}

test_overrides_reach_every_output_and_survive_a_regrade() {
	canvas_class
	batch 0
	lacks stdout changed
	printf '%s\n' 'Appeals' 'Student;Step;Points;Reason' '102;1;8;ten rows were <allowed>' \
		'Lee, Jia;total;55;sent by mail' >manual.csv
	batch 0 --overrides manual.csv --roster canvas.csv --column 12 --out-of 10
	same "$(cells out/grades.csv 1,2,4)" 'kimminsu_101,100,10 kimminsu_102,98,8 leejia_103,55,'
	same "$(grep -c overridden out/grades.csv)" 2
	same "$(cells out/roster.csv 3,6)" ' 101,10 102,9.8 103,5.5'
	same "$(jq -c '[.score, .adjustments]' out/students/kimminsu_102.json)" \
		'[98,[{"step":1,"before":2,"after":8,"reason":"ten rows were <allowed>"}]]'
	has out/students/kimminsu_102.html 'ten rows were &lt;allowed&gt;'
	has out/students/leejia_103.json '55 of 100'
	has out/students/leejia_103.html 'sent by mail'
	has stdout 'kimminsu_102: 92 → 98'
	has stdout 'leejia_103: - → 55'
	batch 0 --overrides manual.csv
	has stdout 'No score has changed'
}

test_a_faulty_file_stops_the_run_before_anything_is_written() {
	canvas_class
	printf '%s\n' student,step,points,reason 'Kim Minsu,1,8,appeal' >manual.csv
	batch 2 --overrides manual.csv
	has stderr 'more than one student'
	batch 2 --roster canvas.csv
	has stderr 'Quiz (11), Skew lab (12)'
	batch 2 --roster class
	batch 2 --roster absent.csv
	[ ! -e out ]
}

test_a_roster_in_the_outputs_place_is_left_alone() {
	class kim lee park
	mkdir out
	printf 'name\nKim\n' >out/roster.csv
	batch 2 --roster ./out/../out/roster.csv
	has stderr 'left alone'
	same "$(cat out/roster.csv)" $'name\nKim'
}

run_tests
