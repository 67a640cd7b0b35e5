#!/bin/bash
# skewgrade check: its options, its reports, and the difference between wrong and not graded.
# shellcheck source=tests/cli/lab.sh
. "$(dirname "$0")/lab.sh"

test_a_correct_lab_fits_one_screen_and_changes_nothing() {
	fresh
	find lab -printf '%p %s %T@\n' | sort >before
	run 0 check lab --data "$DATA"
	has stdout 100/100
	has stdout 'max 113,659  median 18,303'
	lacks stdout $'\033'
	[ "$(wc -l <stdout)" -le 24 ]
	find lab -printf '%p %s %T@\n' | sort | cmp - before
}

test_the_points_are_the_labs() {
	fresh
	verdict ''
	same "$(jq -c '[.steps[] | [.checks[].score]]' stdout)" \
		'[[1,1,8],[1,1,4,3,6],[10],[1,1,4,4,3],[1,1,2,6,3],[1,1,2,6,3],[1,1,2,2,5,5],[4,3,3]]'
}

test_the_current_folder_is_the_default() {
	fresh
	cd lab
	run 0 check --data "$DATA"
}

test_one_step_has_its_own_points_and_status() {
	fresh
	rm lab/report.md
	run 0 check lab --data "$DATA" --step 3 --format json
	same "$(jq -c '[.score, .max_score, [.steps[].number]]' stdout)" '[10,10,[3]]'
	run 1 check lab --data "$DATA" --step 8
	run 2 check lab --data "$DATA" --step 9
	has stderr 'from 1 to 8'
}

test_steps_are_todo_or_blocked_until_they_can_be_judged() {
	fresh
	rm -r "$(log_of spk-skew-plain)" lab/plain.py lab/out/by_segment
	verdict 2,3,8
	same "$(jq -c '[.steps[1,2,7].status]' stdout)" '["todo","blocked","blocked"]'
	run 1 check lab --data "$DATA"
	same "$(grep Next: stdout)" 'Next: step 2, A plain join'
}

test_what_cannot_be_graded_gets_no_score() {
	fresh
	run 2 check lab --data nowhere --format json
	same "$(jq -c '[.format, .error.code, .score]' stdout)" '[1,"no-data",null]'
	run 2 check nowhere --data "$DATA"
	has stderr nowhere
	run 2 check lab --data "$DATA" --events nowhere
	run 2 check lab --data "$DATA" --rubric spark-scew
	has stderr 'built-in rubrics are: spark-skew'
	mkdir class
	cp -r lab class/kim
	mv lab class/lee
	run 2 check class --data "$DATA"
	has stderr 'skewgrade batch'
}

test_no_format_gives_an_answer_away() {
	fresh
	echo '{"stage": 9, "max": 5, "median": 5}' >lab/out/skew.json
	echo '{"max": 5, "median": 5}' >lab/out/agg_skew.json
	printf 'user_id,clicks\nu00001,5\n' | put hot
	printf 'segment,clicks,ms\nfree,1,1\n' | put by_segment
	printf '## 쏠림의 모양\n.\n## 세 가지 처방\n.\n## 부분 집계\n.\n' >lab/report.md
	local format secrets='113,?659|18,?303|1,?354|1,?226|96,?000|72,?127|bot-5507|u04516|enterprise'
	for format in text json html junit tap gradescope prairielearn; do
		run 1 check lab --data "$DATA" --format "$format"
		if grep -E "$secrets" stdout; then fail "$format leaks"; fi
		run 1 check lab --data "$DATA" --format "$format" --reveal
		has stdout 18303
	done
	run 1 check lab --data "$DATA" --format json
	same "$(jq -c '.charts[0]' stdout)" "$(jq -c '.charts[0] | del(.max, .median, .records)' stdout)"
	same "$(jq '[.charts[].levels[]] | max' stdout)" 10
}

test_korean_needs_no_locale_and_lines_up() {
	fresh
	rm lab/out/skew.json
	run 1 check lab --data "$DATA" --lang ko
	has stdout '`out/skew.json` 파일이 아직 없습니다.'
	# Hangul is three bytes, and two columns wide.
	same "$(head -9 stdout | sed 's/[\xea-\xed]../xx/g; s|/.*||' | awk '{print length}' | sort -u | wc -l)" 1
}

test_a_students_text_cannot_reach_the_terminal() {
	fresh
	printf 'user_id,clicks\n\033[2Jx\xe2\x80\xae,5\n' | put hot
	run 1 check lab --data "$DATA" --reveal
	has stdout '<U+001B>[2Jx<U+202E>'
	lacks stdout $'\033'
}

test_colour_is_for_terminals_that_want_it() {
	fresh
	local pty='import pty, sys; pty.spawn(sys.argv[1:])'
	NO_COLOR='' TERM=xterm python3 -c "$pty" "$SKEWGRADE" check lab --data "$DATA" >stdout </dev/null
	has stdout $'\033[32mpassed'
	NO_COLOR=1 TERM=xterm python3 -c "$pty" "$SKEWGRADE" check lab --data "$DATA" >stdout </dev/null
	lacks stdout $'\033'
}

test_archives_and_wrapping_folders_grade_the_same() {
	fresh
	verdict ''
	mv stdout wanted
	mkdir '과제 1'
	mv lab '과제 1/skew'
	zip -qr lab.zip '과제 1'
	tar czf lab.tar.gz '과제 1'
	local each
	for each in lab.zip lab.tar.gz '과제 1'; do
		run 0 check "$each" --data "$DATA" --format json
		cmp stdout wanted
	done
}

test_a_scan_of_several_paths_shows_no_other_data() {
	submission ok lab
	edit_log spk-skew-hot 's/\(1 paths\)\[/(2 paths)[file:\/data\/more.jsonl, /g'
	run 1 check lab --student b --format json
	same "$(jq -c '[.steps[:2][] | any(.checks[].findings[]; .code == "run-on-other-data")]' stdout)" '[false,true]'
}

run_tests
