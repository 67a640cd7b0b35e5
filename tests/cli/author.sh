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
	sed -i -E 's/# (- \{kind|partition_by|part_files|ordered)/\1/' "$draft"
	has "$draft" '  - {kind: method'
	run 0 check moved/solution --rubric "$draft"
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
