#!/bin/bash
# The JSON answers and the report.
# shellcheck source=tests/cli/lab.sh
. "$(dirname "$0")/lab.sh"

# answer JSON STEPS [CODE]
answer() {
	printf '%b' "$1" >lab/out/skew.json
	verdict "${@:2}"
}

# figure JQ: of the join stage's tasks in step 2's log.
figure() {
	zstd -dc "$(log_of spk-skew-plain)"/events_1_* |
		jq -s '[.[] | select(.Event == "SparkListenerTaskEnd" and ."Stage ID" == 2)
			| ."Task Metrics"."Shuffle Read Metrics"] | (map(."Total Records Read") | sort) as $records | '"$1"
}

test_keys_are_known_by_their_words() {
	fresh
	answer '{"스테이지": 2, "최댓값": "113,659", "중앙값(낮은 쪽)": 18303.0}' ''
	answer '\xef\xbb\xbf{"stageId":\xc2\xa02,\r\n"maxRecordsRead": 113659, "p50": 18303, "max_over_median": 6}' ''
	answer '[{"stage": {"id": 2, "attempt": 0}, "records": {"max": 113659, "median": 18303}}]' ''
	answer '{"max_stage": 2, "max_bytes": 1, "max_records": 113659, "median": 1, "median_low": 18303}' ''
}

test_other_keys_do_not_displace_the_answer() {
	fresh
	local extra
	for extra in '"stage_name": "csv at Writer.java:0"' '"stage_count": 4' '"max_record_share": 0.47' \
		'"max_records_task_id": 5' '"others": {"3": {"max_records": 16, "median_records": 0}}'; do
		answer "{\"stage_id\": 2, \"max\": 113659, \"median\": 18303, $extra}" ''
	done
	answer '{"stage": 2, "max_read": 113659, "median_read": 18303, "max_ms": 512}' ''
	answer '{"largest_stage": {"id": 2, "max": 113659, "median": 18303}}' ''
	answer '{"스테이지 번호": 2, "스테이지 수": 4, "최댓값": 113659, "중앙값": 1, "중앙값(낮은 쪽)": 18303}' ''
	answer '{"stage": 2, "max": 7, "median": 18303, "max_records_task": 113659}' 3 wrong-answer
}

test_a_boolean_or_a_time_may_be_spelt_as_json_does() {
	fresh
	cat >rubric.yaml <<-EOF
		{format: 1, name: a, title: A, workspace: /a, data: {tables: {users: {file: users.csv, columns: user_id}}},
		 steps: [{id: a, checks: [{kind: answer, points: 1, file: a.json, equals: "SELECT 'true' b, '2026-01-31 05:00:00' t"}]}]}
	EOF
	echo '{"b": true, "t": "2026-01-31T14:00:00+09:00"}' >lab/a.json
	run 0 check lab --rubric rubric.yaml --data "$DATA"
	echo '{"b": false, "t": "2026-01-31T05:00:01"}' >lab/a.json
	run 1 check lab --rubric rubric.yaml --data "$DATA" --format json
	same "$(jq '.steps[].checks[].findings | length' stdout)" 2
}

test_an_amount_is_right_to_the_cent() {
	fresh
	cat >rubric.yaml <<-EOF
		{format: 1, name: a, title: A, workspace: /a, data: {tables: {users: {file: users.csv, columns: user_id}}},
		 steps: [{id: a, checks: [{kind: answer, points: 1, file: a.json, equals: SELECT 9876543210123.45 total}]}]}
	EOF
	local each
	for each in 0:9876543210123.45 0:9876543210123.463 1:9876543210123.46; do
		echo "{\"total\": ${each#*:}}" >lab/a.json
		run "${each%:*}" check lab --rubric rubric.yaml --data "$DATA"
	done
	echo 'total = round(sum(map(float, amounts)), 2)' >lab/total.py
	run 0 check lab --rubric rubric.yaml --data "$DATA"
}

test_an_answer_may_be_a_folder_that_spark_wrote() {
	fresh
	mv lab/out/skew.json written
	mkdir lab/out/skew.json
	touch lab/out/skew.json/{_SUCCESS,part-00000.json}
	verdict 3 missing-file
	mv written lab/out/skew.json/part-00001.json
	verdict ''
}

test_an_answer_that_cannot_be_read_says_how_to_write_it() {
	fresh
	answer '{"a": 2, "b": 113659, "c": 18303}' 3 unclear-answer
	has stdout '{\"stage\": …, \"max\": …, \"median\": …}'
	answer '{"stage": 2, "max": 113659, "max": 7, "median": 18303}' 3 unclear-answer
	answer '{"stage": 2, "max": null, "median": 18303}' 3 unclear-answer
	answer '{"stage": true, "max": 113659, "median": 18303}' 3 unclear-answer
	answer "{'stage': 2}" 3 bad-json
	answer '{"stage": 2, "max": 113659, "median": 18303} x' 3 bad-json
	answer '\xff\xfe{\0}\0' 3 not-utf8
	answer '' 3 empty-file
}

test_each_way_to_a_wrong_figure_is_named() {
	fresh
	local start='{"stage": 2, "max": 113659, "median": '
	answer "$start$(figure '$records[4]')}" 3 upper-median
	answer "$start$(figure '($records[3] + $records[4]) / 2')}" 3 averaged-median
	answer "$start$(figure '$records | add / 8')}" 3 mean-not-median
	answer "${start}18304}" 3 wrong-answer
	answer "{\"stage\": 2, \"max\": $(figure 'map(."Local Bytes Read") | max'), \"median\": 1}" 3 bytes-not-records
	answer '{"stage": 1, "max": 113659, "median": 18303}' 3 wrong-stage
	answer '{"stage": 0, "max": 0, "median": 0}' 3 wrong-stage
	answer '{"stage": 2, "max": 18303, "median": 113659}' 3 wrong-answer
	answer '{"stage": 1, "max": 1354, "median": 1226}' 3 other-app-answer
}

test_an_answer_from_an_earlier_run_is_stale() {
	fresh
	cp -r "$(log_of spk-skew-plain)" earlier
	edit_log spk-skew-plain 's/"Stage ID":2,/"Stage ID":12,/g; s/local-1/local-2/g; s/("(time|Timestamp)":)1/\12/g'
	mv earlier lab/events/eventlog_v2_earlier
	verdict 3 stale-answer
}

test_a_report_that_repeats_a_wrong_answer_points_back() {
	fresh
	sed -i 's/18,303/18,304/' lab/report.md
	verdict 8 missing-number
	answer '{"stage": 2, "max": 113659, "median": 18304}' 3,8
	same "$(jq -r '.steps[7].checks[1].findings[0].code' stdout)" repeats-wrong-answer
}

test_charts_stay_rounded_while_the_answer_is_of_a_wrong_run() {
	make_data
	submission plain-broadcast-hint lab
	verdict 2
	same "$(jq '[.charts[] | has("median")] | any' stdout)" false
}

# report SED STEPS [CODE [TEXT]]
report() {
	sed "$1" "$SOURCE/tests/fixtures/lab/ok/report.md" >lab/report.md
	verdict "${@:2:2}"
	[ $# -lt 4 ] || has stdout "$4"
}

test_a_report_may_be_typed_in_any_usual_way() {
	fresh
	report 's/$/\r/; s/^## /## 1. /; s/113,659/**11만 3,659**/; s/1,226/`1226`/' ''
	report 's/^봇의.*/&\n---/' ''
}

test_a_near_miss_in_the_report_is_named() {
	fresh
	report 's/^## 세/##세/' 8 missing-section 'lacks the space'
	report 's/^## 세/### 세/' 8 missing-section 'at another level'
	report 's/^## 세/세/' 8 missing-section 'as plain text'
	report 's/^## 세 가지 처방/## 네 가지 처방/' 8 missing-section 'The nearest is'
	report '1s/^/```\n/' 8 missing-section 'inside a code block'
	report '/^- /d' 8 empty-section
	report 's/113,659/1136590/' 8 missing-number "step 3's \`max\`"
	report 's/^## 쏠림의 모양/## X/; s/^## 부분 집계/## 쏠림의 모양/; s/## X/## 부분 집계/' 8 number-in-wrong-section
}

test_a_number_that_a_stray_stage_shares_is_no_quotation() {
	fresh
	edit_log spk-skew-agg '/TaskEnd","Stage ID":1,.*"Index":0,/{p; s/"Stage ID":1,/"Stage ID":9,/
		s/"Total Records Read":[0-9]+/"Total Records Read":8/}'
	verdict ''
	report 's/^사용자별.*/파티션 8개에 고르게 퍼집니다./' 8 missing-number
	echo '{"max": 8, "median": 8}' >lab/out/agg_skew.json
	verdict ''
}

# misnamed FROM TO STEP
misnamed() {
	mv "lab/$1" "lab/$2"
	verdict "$3" misnamed-file
	has stdout "but there is \`$2\`"
	mv "lab/$2" "lab/$1"
}

test_a_near_miss_in_a_name_is_named() {
	fresh
	misnamed out/skew.json out/skew.JSON 3
	misnamed report.md out/report.md 8
	misnamed report.md report.md.txt 8
	misnamed out/by_segment out/by-segment 2
	misnamed salt.py salting.py 5
	rm lab/agg.py
	verdict 7 missing-file
	: >lab/agg.py
	verdict 7 empty-file
}

# general CHECK: grades lab/ by a rubric with that one check, into the file stdout.
general() {
	cat >general.yaml <<YAML
format: 1
name: general
title: General
workspace: /nowhere
data: {folder: /nowhere, tables: {users: {file: users.csv, columns: [user_id, segment]}}}
mistakes:
  doubled: {when: SELECT users = 2 * (SELECT count(*) FROM users) FROM found, say: 'Twice in {file}.'}
steps:
  - {id: plain, title: Plain, app: spk-skew-plain, output: out/by_segment, checks: [{kind: app, points: 1}]}
  - {id: ask, title: Ask, checks: [$1]}
YAML
	"$SKEWGRADE" check lab --rubric general.yaml --data "$DATA" --step 2 --format json |
		jq -r '.steps[0].checks[0] | [.status, .findings[].code] | join(" ")'
}

test_an_answer_may_hold_any_values() {
	fresh
	local check="{kind: answer, points: 1, file: a.json, tolerance: {share: 0.01}, mistakes: doubled, booleans: skewed,
		equals: \"SELECT count(*) AS users, 1 / 3.0 AS share, min(segment) AS first, true AS skewed,
			1 AS one, NULL AS none, json_array(1, 'a') AS list FROM users\"}"
	local right='{"users": 5001.0, "share": 0.34, "first": "basic", "skewed": true, "one": 1, "none": null, "list": [1.0, "a"], "more": 1}'
	check=${check//[$'\n\t']/ }
	while IFS='|' read -r edit wanted; do
		sed "$edit" <<<"$right" >lab/a.json
		same "$(general "$check")" "$wanted"
	done <<'CASES'
|pass
s/0.34/0.35/|fail wrong-answer
s/5001.0/5001.001/|fail wrong-answer
s/5001.0/10002/|fail doubled
s/basic/Basic/|fail wrong-answer
s/true/false/|fail wrong-answer
s/true/1/|pass
s/true/"True"/|pass
s/true/2/|fail wrong-answer
s/"one": 1/"one": "1"/|pass
s/"one": 1/"one": true/|pass
s/"one": 1/"one": false/|fail wrong-answer
s/"one": 1/"one": [true]/|fail unclear-answer
s/"one": 1/"one": "True"/|pass
s/5001.0/true/|fail wrong-answer
s/null/0/|fail wrong-answer
s/1.0, "a"/"a", 1/|fail wrong-answer
s/"users"/"n_users"/|fail unclear-answer
CASES
}

test_true_for_an_unlisted_1_passes_and_is_flagged() {
	fresh
	mkdir class
	local name
	for name in 1 true false; do
		mkdir "class/$name"
		echo "{\"many\": $name, \"none\": \"0 rows\"}" >"class/$name/a.json"
	done
	cat >rubric.yaml <<-EOF
		{format: 1, name: a, title: A, workspace: /a, data: {tables: {users: {file: users.csv, columns: user_id}}},
		 steps: [{id: a, checks: [{kind: answer, points: 1, file: a.json, equals: "SELECT count(*) > 9 many, 0 none FROM users"}]}]}
	EOF
	run 0 batch class --out out --rubric rubric.yaml --data "$DATA"
	same "$(grades 1,2,7)" '1,1, false,0, true,1,boolean-for-number'
}

test_a_boolean_stands_for_a_number_only_where_none_is_given() {
	fresh
	local json wanted check='{kind: answer, points: 1, file: a.json, keys: {n: shuffle}, equals: "SELECT 1 n UNION SELECT 2"}'
	while IFS='|' read -r json wanted; do
		echo "$json" >lab/a.json
		same "$(general "$check")" "$wanted"
	done <<'CASES'
{"shuffled": true}|pass
{"shuffled": false}|fail wrong-answer
{"number_of_shuffles": 1, "shuffle_skewed": false}|pass
{"shuffle_count": 7, "shuffled": true}|fail wrong-answer
CASES
}

test_a_report_may_repeat_a_true_that_stood_for_1() {
	fresh
	cat >rubric.yaml <<-EOF
		{format: 1, name: a, title: A, workspace: /a, data: {tables: {users: {file: users.csv, columns: user_id}}},
		 steps: [{id: a, checks: [{kind: answer, points: 1, file: a.json, equals: "SELECT 1.0 b UNION SELECT NULL"}]},
		         {id: b, checks: [{kind: quotes, points: 1, file: r.md, section: "## R", answer: a}]}]}
	EOF
	echo '{"b": true}' >lab/a.json
	printf '## R\nIt is true.\n' >lab/r.md
	run 0 check lab --rubric rubric.yaml --data "$DATA"
}

test_an_answer_about_a_run_waits_for_it() {
	fresh
	local check='{kind: answer, points: 1, file: a.json, run: out/by_segment, keys: n,
		equals: "SELECT count(*) AS n, 0 AS unasked FROM graded JOIN stages USING (app, query)"}'
	echo '{"n": 4}' >lab/a.json
	same "$(general "${check//[$'\n\t']/ }")" pass
	rm -r "$(log_of spk-skew-plain)"
	same "$(general "${check//[$'\n\t']/ }")" 'skip waiting'
}

test_a_report_may_quote_any_values() {
	fresh
	local check="{kind: quotes, points: 1, file: r.md, section: '# A', tolerance: {share: 0.005}, equals: \"SELECT count(*) AS n, -1 / 3.0 AS share, min(segment) AS first FROM users\"}"
	printf '# A\n5,001명 가운데 **Basic**이 -0.33입니다.\n' >lab/r.md
	same "$(general "$check")" pass
	printf '# A\n5,001 basically -0.33\n' >lab/r.md
	same "$(general "$check")" 'fail missing-number'
	printf '# A\nSee below.\n# B\n5001 basic -0.333\n' >lab/r.md
	same "$(general "$check")" 'fail number-in-wrong-section'
}

# Step 2's first join task reads nothing, and its second fails once after reading 5 records.
test_failed_and_idle_tasks_may_count_or_not() {
	fresh
	local log
	log=$(echo "$(log_of spk-skew-plain)"/events_1_*)
	zstd -dc "$log" | jq -c 'def reads(n): ."Task Metrics"."Shuffle Read Metrics"."Total Records Read" = n;
		if .Event != "SparkListenerTaskEnd" or ."Stage ID" != 2 then .
		elif ."Task Info".Index == 1 then (reads(5) | ."Task End Reason".Reason = "ExceptionFailure"), reads(10)
		elif ."Task Info".Index == 0 then reads(0)
		else reads(10 * ."Task Info".Index) end' | zstd -q >edited
	mv edited "$log"
	answer '{"stage": 2, "max": 70, "median": 30}' 8
	answer '{"stage": 2, "max": 70, "median": 40}' 8
	answer '{"stage": 2, "max": 70, "median": 20}' 3,8 wrong-answer
}

run_tests
