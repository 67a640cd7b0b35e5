#!/bin/bash
# The tools for a rubric's author: test and draft.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# table ROW...: the cases `ok` and `hot-top-ten` in the folder `lab`, with these rows in its table.
table() {
	make_data
	submission ok lab/cases/ok
	submission hot-top-ten lab/cases/hot-top-ten
	printf '%s\n' 'case steps_not_passed either_way finding' "$@" | tr ' ' '\t' >lab/cases.tsv
}

test_test_says_which_verdicts_differ() {
	table 'ok 2 - -' 'hot-top-ten - - -' 'hot-top-ten hot - tie-break|no-run' 'ok - 1,2 -' 'hot-top-ten - 1 -'
	run 1 rubric test spark-skew lab --data "$DATA"
	has stdout 'ok: step 2 (plain) passed, and should not.'
	has stdout 'hot-top-ten: step 1 (hot) should pass, but got '
	has stdout 'the finding should be tie-break|no-run'
	has stdout '2 of 5 cases'
}

test_test_names_the_rules_that_the_cases_leave_untested() {
	table 'ok - - -' 'hot-top-ten - - flagged'
	cat >lab.yaml <<-EOF
		{format: 1, name: a, title: A, workspace: /root/spk/skew,
		 data: {folder: $DATA, tables: {users: {file: users.csv, columns: user_id}}},
		 mistakes: {
		  flagged: {when: SELECT 1, say: Odd., flag: true},
		  quiet: {when: SELECT 0, say: Wrong.},
		  blind: {when: SELECT max(rows) > 0 FROM nodes WHERE id < 0, say: Wrong.}},
		 steps: [{id: a, title: A, app: spk-skew-hot, output: out/hot,
		  checks: [{kind: method, points: 1, mistakes: [flagged, quiet, blind]}]}]}
	EOF
	run 0 rubric test lab.yaml lab
	same "$(cut -c1-22 stdout | paste -sd'|')" \
		'Rules that fired in no|  quiet|Rules that never gave |  blind|2 of 2 cases got the v'
}

test_test_names_a_case_that_the_table_lacks() {
	table 'ok - - -'
	run 0 rubric test spark-skew lab --data "$DATA"
	same "$(head -n 2 stdout | paste -sd'|')" 'Cases that have no row in the table, and were not graded:|  hot-top-ten'
}

test_a_faulty_table_of_cases_is_an_error() {
	table
	run 2 rubric test spark-skew lab --data "$DATA"
	table 'ok 9 - -'
	run 2 rubric test spark-skew lab --data "$DATA"
	has stderr 'cases.tsv:2: The rubric has no step `9`'
	table 'absent - - -'
	run 2 rubric test spark-skew lab --data "$DATA"
	has stderr lab/cases/absent
	sed -i 1s/finding/findings/ lab/cases.tsv
	run 2 rubric test spark-skew lab --data "$DATA"
	has stderr 'The nearest is `finding`'
	printf '\xef\xbb\xbfCase\tsteps_not_passed\r\nhot-top-ten\t"1"\r\n\r\n' >lab/cases.tsv
	run 0 rubric test spark-skew lab --data "$DATA"
}

test_a_draft_passes_the_solution_and_fails_a_wrong_table() {
	make_data
	submission ok course/solution
	submission hot-top-ten wrong
	mkdir course/rubrics
	run 0 rubric draft course/solution --data "$DATA" --output course/rubrics/lab.yaml
	mv course moved
	local draft=moved/rubrics/lab.yaml
	has "$draft" 'spark.sql.shuffle.partitions: 8'
	has "$draft" '"## 세 가지 처방"'
	run 0 rubric lint "$draft" --data "$DATA"
	run 0 check moved/solution --rubric "$draft"
	run 1 check wrong --rubric "$draft" --format json
	same "$(jq -c '[(.steps | length), (.steps[] | select(.status != "pass").id)]' stdout)" '[7,"hot"]'
	submission aqe-counted-then-typed typed
	run 1 check typed --rubric "$draft" --format json
	same "$(jq -r '.steps[] | select(.status != "pass").checks[0].findings[0].code' stdout)" no-run
	sed -i -E 's/# (- \{kind|partition_by|part_files|ordered)/\1/' "$draft"
	has "$draft" '  - {kind: method'
	run 0 check moved/solution --rubric "$draft"
}

# draft LAB: drafts lab.yaml from a copy, in `lab`, of that folder of fixtures.
draft() {
	[ -d lab ] || cp -R --no-preserve=mode "$SOURCE/tests/fixtures/$1" lab
	run 0 rubric draft lab/cases/ok --data lab/data --output lab.yaml
}

# failed CASE: the ids of the steps that a case of that lab does not pass.
failed() {
	"$SKEWGRADE" check "lab/cases/$1" --rubric lab.yaml --format json |
		jq -r '[.steps[] | select(.status | IN("pass", "pending") | not).id] | join(" ")'
}

test_a_draft_has_what_pandas_saved_and_the_settings_that_the_code_names() {
	draft rides
	has lab.yaml 'spark.sql.session.timeZone: Asia/Seoul'
	same "$(grep -o '^ *spark\.[a-z][A-Za-z.]*:' lab.yaml | sort -u | wc -l)" 2
	same "$(failed ok)$(failed ok-dataframes)" ''
	sed -i '2s/,.*/,1/' lab/cases/ok-dataframes/out/top.csv/part*
	same "$(failed ok-dataframes)" top
}

# redraft SED JSON: drafts rides again, with its script so edited and these answers.
redraft() {
	rm -rf lab lab.yaml
	cp -R --no-preserve=mode "$SOURCE/tests/fixtures/rides" lab
	sed -i "$1" lab/cases/ok/rides.py
	echo "$2" >lab/cases/ok/answers.json
	draft rides
}

test_a_draft_checks_the_answers_that_are_about_the_data() {
	redraft '$a more = {"max": 7}' '{"n": 86, "of": {"rare": 0.001, "any": true}, "join_stages": 3, "max": 7}'
	has stdout 'the check of `join_stages, max` is commented out'
	local answers=lab/cases/ok/answers.json
	echo '{"n": 86, "of": {"rare": 0.001, "any": true}, "join_stages": 4}' >"$answers"
	same "$(failed ok)" ''
	sed -i s/0.001/0/ "$answers"
	same "$(failed ok)" answers
	sed -i -E 's/^# (      )/\1/' lab.yaml
	run 0 rubric lint lab.yaml
	local edit
	for edit in '1i import time' s/answers.json/other.json/; do
		redraft "$edit" '{"n": 86}'
		has stdout 'the check of `n` is commented out'
		has lab.yaml '#   - id: answers'
	done
}

test_a_draft_suggests_a_setting_that_only_the_log_names() {
	redraft s/session.timeZone/other/ '{}'
	has lab.yaml '#     spark.sql.session.timeZone: Asia/Seoul'
	redraft 's/"spark.sql.session.timeZone"/"SET spark.sql.session.timeZone=x"/' '{}'
	has lab.yaml '          spark.sql.session.timeZone: Asia/Seoul'
}

test_a_draft_infers_types_from_every_row_and_warns_of_a_large_table() {
	draft rides
	{ echo n && seq 1000000 && echo 0.5; } >lab/data/large.csv
	draft rides
	has lab.yaml 'n: double'
	has lab.yaml '1,000,001 rows'
}

test_a_draft_suggests_the_scripts_and_the_method() {
	draft rides
	sed -i -E 's/# (- \{kind)/\1/' lab.yaml
	run 0 rubric lint lab.yaml --data lab/data
	same "$(failed ok)$(failed ok-dataframes)" ''
	same "$(failed merge-join), $(failed riders-recounted)" 'districts, answers'
	rm lab/cases/ok-dataframes/rides.py
	same "$(failed ok-dataframes)" 'districts top'
}

test_a_draft_does_not_ask_for_the_index_of_pandas() {
	draft rides
	sed -i '1s/^/,/; 2,$s/^/0,/' lab/cases/ok/out/top.csv lab/data/stations.csv
	draft rides
	has stdout 'index=False'
	has lab.yaml '#   - id: top'
}

test_a_draft_takes_no_copy_of_the_data_for_an_output() {
	draft rides
	mkdir lab/cases/ok/input
	head -n 3 lab/data/stations.csv >lab/cases/ok/input/stations.csv
	draft rides
	lacks lab.yaml input/
}

test_a_draft_finds_a_renamed_folder_and_a_file_with_no_suffix() {
	draft rides
	mv lab/cases/ok/out/{districts,moved}
	mv lab/cases/ok/out/top{.csv,}
	sed -i s/top.csv/top/ lab/cases/ok/rides.py
	draft rides
	same "$(sed -n 's/^    output: //p' lab.yaml | xargs)" 'out/moved out/top'
	same "$(failed ok)" ''
}

test_a_draft_of_streams() {
	draft doors
	lacks lab.yaml adaptive
	sed -i -E 's/# (- \{kind)/\1/' lab.yaml
	run 0 rubric test lab.yaml lab
}

test_the_files_that_a_killed_stream_never_committed_do_not_count() {
	draft doors
	local folder=lab/cases/ok-one-batch/out/unique parts
	parts=("$folder"/part-*)
	for part in "${parts[@]}"; do
		cp "$part" "${part/-c000/-c001}"
	done
	same "$(failed ok-one-batch)" ''
	rm -r "$folder/_spark_metadata"
	same "$(failed ok-one-batch)" unique
}

# The sink's path is only in the reports of progress, and the first comes after the batch is committed.
test_a_stream_that_was_killed_before_its_first_report_is_known_by_its_files() {
	draft doors
	local case=lab/cases/ok-one-batch
	zstd -dc "$case"/events/* | sed -n '1,/SparkListenerJobEnd/p' >log
	rm -r "$case"/events/* "$case"/out/hourly "$case"/out/unique/_spark_metadata/1
	mv log "$case"/events/local-1.inprogress
	same "$(failed ok-one-batch)" hourly
	sed -i -E 's/("Bytes Written":[0-9]+)/\19/' "$case"/events/*
	same "$(failed ok-one-batch)" 'unique hourly'
}

test_an_edited_rubric_is_not_replaced() {
	make_data
	submission ok solution
	run 0 rubric student spark-skew --output lab.yaml
	run 0 rubric draft solution --data "$DATA" --output lab.yaml
	echo '# mine' >>lab.yaml
	run 2 rubric draft solution --data "$DATA" --output lab.yaml
	run 2 rubric student lab.yaml --output lab.yaml
	has lab.yaml '# mine'
	mkdir empty
	touch empty/notes.txt
	run 2 rubric draft empty --data "$DATA" --output other.yaml
	has stderr 'No event log shows a write'
}

run_tests
