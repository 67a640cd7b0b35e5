#!/bin/bash
# What batch does after grading: marks by hand, bonuses, lateness and the rubric's flags.
# shellcheck source=tests/cli/batch-lib.sh
. "$(dirname "$0")/batch-lib.sh"

# Writes essay.yaml: a step of 10 points for the scripts, and two manual checks of 5 and 2.5.
essay_rubric() {
	cat >essay.yaml <<-'EOF'
		format: 1
		name: spark-skew
		title: Essay
		workspace: /home/student/lab
		data:
		  folder: /data/clicks
		  tables:
		    users: {file: users.csv, columns: [user_id, segment]}
		mistakes:
		  odd-run: {say: The run looks odd., when: SELECT 1, flag: true}
		steps:
		  - id: code
		    title: Code
		    app: spk-skew-hot
		    output: out/hot
		    checks:
		      - {kind: method, points: 10, mistakes: odd-run}
		  - id: essay
		    title: Essay
		    checks:
		      - {kind: manual, id: clarity, points: 5, title: It is clear, show: report.md}
		      - {kind: manual, id: style, points: 2.5, title: It reads well}
	EOF
	make_data
	submission ok class/Kim_31_assignsubmission_file
	submission ok class/Lee_32_assignsubmission_file
	worksheet '31,Kim,Submitted for grading,' '32,Lee,Submitted for grading,'
}

test_marks_go_out_in_a_sheet_and_come_back() {
	essay_rubric
	local options=(--rubric essay.yaml --roster worksheet.csv)
	batch 0 "${options[@]}"
	same "$(column step marks.csv)" 'essay.clarity essay.clarity essay.style essay.style'
	same "$(column status) $(column Grade roster.csv)" 'pending pending '
	lacks out/feedback.zip feedback.html

	sed -i 's/^\(Kim_31,essay.clarity\),,/\1,"3,5",Say why/; s/^\(.*_3.,essay.style\),,/\1,2.5,/' out/marks.csv
	cp out/marks.csv filled.csv
	batch 0 "${options[@]}"
	has stdout 'no mark was read'
	options+=(--overrides out/marks.csv)
	batch 0 "${options[@]}"
	cmp filled.csv out/marks.csv
	same "$(column score) $(column status) $(column Grade roster.csv)" '16 12.5 graded pending 18.29'
	same "$(column student marks-2.csv) $(unzip -Z1 out/feedback.zip)" 'Lee_32 Kim_31_assignsubmission_file_/feedback.html'
	same "$(jq -c '[.pending_score, .steps[1].status, .steps[1].checks[].status]' out/students/Kim_31.json)" '[0,"fail","fail","pass"]'
	has out/students/Kim_31.html 'Say why'
	lacks out/grades.csv overridden

	printf '%s\n' student,step,points,reason 'Lee_32,2,7,read in person' >mine.csv
	batch 0 "${options[@]}" --overrides mine.csv
	same "$(column score) $(column status) $(column student marks-2.csv)" '16 17 graded graded '
	batch 2 "${options[@]}" --overrides filled.csv
	has stderr 'both set the same score'
}

test_a_rubrics_flag_is_for_the_instructor_alone() {
	essay_rubric
	rm -r class/Lee*
	batch 0 --rubric essay.yaml
	same "$(column flags) $(column code)" 'odd-run 10'
	has out/review/Kim_31.html 'looks odd'
	! grep -r 'odd-run\|looks odd' out/students || fail 'the student is told of the flag'
}

test_a_total_that_hides_a_change_is_listed() {
	make_packs
	cp 92.zip class/=kim.zip
	cp 92.zip class/lee.zip
	printf '%s\n' student,step,points,reason =kim,total,95,agreed lee,adjust,+3,bonus >mine.csv
	batch 0 --overrides mine.csv
	batch 0 --overrides mine.csv
	has stdout 'No score has changed'
	lacks stdout hides
	cp 100.zip class/=kim.zip
	cp 100.zip class/lee.zip
	cp 90.zip class/park.zip
	batch 0 --overrides mine.csv
	has stdout 'lee: 95 → 103'
	has stdout 'park: new, 90'
	has stdout 'for =kim now hides a change: the steps came to 92, and now come to 100'
	batch 0 --overrides mine.csv
	has out/class.html 'the steps came to 92, and now come to 100'
	sed -i 's/agreed/=agreed again/' mine.csv
	batch 0 --overrides mine.csv
	lacks stdout hides
	cp 90.zip class/=kim.zip
	batch 0 --overrides mine.csv
	batch 0 --overrides mine.csv
	has stdout 'the steps came to 100, and now come to 90'
}

test_our_marks_stay_utf8_beside_a_roster_in_cp949() {
	essay_rubric
	sed -i 's/,Kim,/,Kim 민수,/' worksheet.csv
	iconv -f UTF-8 -t CP949 worksheet.csv >korean.csv
	local options=(--rubric essay.yaml --roster korean.csv --encoding CP949)
	batch 0 "${options[@]}"
	sed -i 's/^\(Kim_31,essay.clarity\),,/\1,4,잘 썼습니다/' out/marks.csv
	printf 'reason;points;step;student\r\n군더더기 없음;1,5;essay.style;Kim_31\r\n' | iconv -f UTF-8 -t CP949 >excel.csv
	batch 0 "${options[@]}" --overrides out/marks.csv --overrides excel.csv
	same "$(column score)" '15.5 10'
	has out/students/Kim_31.html '잘 썼습니다'
	has out/students/Kim_31.html '군더더기 없음'
}

test_rules_and_deadlines_as_people_spell_them() {
	make_packs
	gradescope_upload 1 100.zip '2027-03-03 16:00:00' a:1 # 25 hours and a minute late
	local each
	for each in '20 10 % / Day' '20 10% per day' '52 2 points/hour' '13 .5/h' '20 20%' '48 2/hr; grace: 1h30m' \
		'15 10%/day grace 1 hour max 15' '0 5,grace=2d'; do
		batch 0 --due 2027-03-02T23:59+09:00 --late "${each#* }"
		same "$each $(column late_penalty)" "$each ${each%% *}"
	done
	for each in '2027-03-02 23:59 +0900' '2027/3/2 23:59:00 UTC+9' 2027-03-02t14:59z '2027-03-02 14:59 GMT' 2027-03-02T11:29-03:30; do
		batch 0 --due "$each" --late 1/hour
		same "$each $(column late_penalty)" "$each 26"
	done
	for each in KST +25:00 +09:60 +090 + UTCZ; do
		batch 2 --due "2027-03-02 23:59 $each"
	done
}

test_gradescope_times_with_each_kind_of_rule() {
	make_packs
	gradescope_upload 1 100.zip '2027-03-02 14:59:00' a:1
	gradescope_upload 2 100.zip '2027-03-02 14:59:01' b:2
	gradescope_upload 3 92.zip '2027-03-03 14:59:00' c:3
	gradescope_upload 4 92.zip '2027-03-12 15:00:00' d:4
	local due=(--due 2027-03-02T23:59+09:00)
	batch 0 "${due[@]}"
	same "$(column late) $(column score)" '- yes yes yes 100 100 92 92'
	batch 0 "${due[@]}" --late 10%/day
	same "$(column late_penalty) / $(column score)" '0 10 10 100 / 100 90 82 0'
	same "$(jq -c '.adjustments[0] | [.kind, .before, .after]' out/students/c_3.json)" '["late",92,82]'
	has out/students/c_3.html 'It was due at 2027-03-02 23:59:00 +09:00, and came at 2027-03-03 23:59:00 +09:00'
	batch 0 "${due[@]}" --late 0.5/hour,grace=90m,cap=40%
	same "$(column late_penalty) $(column late)" '0 0 11.5 40 - - yes yes'
	printf '%s\n' student,step,points,reason 'c_3,due,2027-03-03 23:59,ill' 4,total,70,agreed >mine.csv
	batch 0 "${due[@]}" --late 20% --overrides mine.csv
	same "$(column late_penalty) / $(column score)" '0 20 0 0 / 100 80 92 70'
}

test_a_time_with_no_zone_is_read_in_the_deadlines() {
	make_packs
	blackboard_upload kim 2027-03-02-10-00-00 100.zip
	blackboard_upload kim 2027-03-03-00-30-00 100.zip
	blackboard_upload lee 2027-03-02-23-30-00 100.zip
	cp 100.zip class/ann@school.example_1_lab.zip
	printf '%s\n' 'Submission Time,Email,Total' '2027-03-03 13:30:00 +0900,ann@school.example,0' >autolab.csv
	batch 0 --due 2027-03-02T23:59-03:00 --late 2/hour --roster autolab.csv
	same "$(column late_penalty)" '2 0 4'
}

test_moodles_status_decides() {
	make_packs
	local name sent='Submitted for grading'
	for name in A_1 B_2 C_3 D_4; do
		moodle_upload "$name" 100.zip
	done
	worksheet "1,A,$sent - 2 days 3 hours late," "2,B,$sent - Extension granted until: Friday," "3,C,$sent - 2 days 3 hours late," '4,D,Remis,'
	printf '%s\n' student,step,points,reason C_3,due,2027-03-04T23:59+09:00, >mine.csv
	batch 0 --roster worksheet.csv --late 10%/day --overrides mine.csv
	same "$(column late_penalty) $(column Grade roster.csv)" '30 0 10 0 14 20 18 20'
	has stdout 'No time is known for D_4'
}

test_moodle_rounds_lateness_down() {
	make_packs
	moodle_upload A_1 100.zip
	moodle_upload B_2 100.zip
	worksheet '1,A,Submitted for grading - 1 day late,' '2,B,Submitted for grading - 15 mins late,'
	batch 0 --roster worksheet.csv --late 10%/day
	same "$(column late_penalty)" '20 10'
	has out/students/A_1.html 'more than 1 day late'
	batch 0 --roster worksheet.csv --late 10%/day,grace=15m
	same "$(column late_penalty)" '10 0'
	has stdout 'rounds down how late A_1'
	batch 0 --roster worksheet.csv --late 10%/day,grace=15m --due 2027-03-04T02:29+09:00
	same "$(column late_penalty)" '20 0'
}

test_an_extension_may_come_before_the_work() {
	make_packs
	moodle_upload A_1 100.zip
	worksheet '1,A,Submitted for grading,' '2,B,No submission,'
	printf '%s\n' student,step,points,reason B,due,2027-03-04T23:59+09:00,ill >mine.csv
	batch 0 --roster worksheet.csv --late 20% --overrides mine.csv
	same "$(column score)" 100
	echo B,adjust,+2,bonus >>mine.csv
	batch 2 --roster worksheet.csv --late 20% --overrides mine.csv
	has stderr 'no submission has that name'
}

test_no_time_is_ever_guessed() {
	make_packs
	cp 100.zip class/kim_LATE_101_9001_lab.zip
	cp 100.zip class/lee_102_9002_lab.zip
	cp 100.zip class/park.zip
	batch 0 --due 2000-01-01T00:00Z --late 20%
	same "$(column score) $(column late)" '100 100 100 yes - -'
	has stdout 'marks kim_101 late'
	has stdout 'No time is known for park'
	rm -r out class/*_lab.zip
	batch 2 --late 20%
	batch 2 --due 2027-03-02T23:59
	local rule
	for rule in '' 10%/week 101% -1/day 10%/day,grace 10%/day,grace=15 10%/day,most=5 2,5/hour 1/min '10% day'; do
		batch 2 --due 2027-03-02T23:59Z --late "$rule"
		has stderr 'takes a rule'
	done
	[ ! -e out ]
}

test_autolab_reads_the_last_line() {
	essay_rubric
	run 0 check class/Kim* --data "$DATA" --rubric essay.yaml --format autolab
	same "$(tail -n 1 stdout)" '{"scores":{"code":10,"essay":0}}'
	has stdout 7.5
	run 2 check class/Kim* --data absent --format autolab
	has stdout absent
	lacks stdout scores
}

run_tests
