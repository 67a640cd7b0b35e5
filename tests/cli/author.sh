#!/bin/bash
# The tools for a rubric's author: test, student and draft.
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
	printf '\xef\xbb\xbfcase\tsteps_not_passed\r\nhot-top-ten\t"1"\r\n\r\n' >lab/cases.tsv
	run 0 rubric test spark-skew lab --data "$DATA"
}

run_tests
