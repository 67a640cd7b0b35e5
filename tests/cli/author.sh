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
	sed -i 1s/finding/findings/ lab/cases.tsv
	run 2 rubric test spark-skew lab --data "$DATA"
	has stderr 'The nearest is `finding`'
	printf '\xef\xbb\xbfCase\tsteps_not_passed\r\nhot-top-ten\t"1"\r\n\r\n' >lab/cases.tsv
	run 0 rubric test spark-skew lab --data "$DATA"
}

# verdicts RUBRIC WORK: the status of each check, on a line.
verdicts() {
	"$SKEWGRADE" check "$2" --rubric "$1" --data "$DATA" --format json |
		jq -r '[.steps[].checks[].status] | join(" ")'
}

test_the_students_copy_of_the_lab_gives_its_verdicts() {
	make_data
	run 0 rubric student spark-skew --data "$DATA" --output copy.yaml
	has stdout '  expected.bot'
	lacks copy.yaml 'LIMIT 5'
	for name in ok ok-pandas hot-top-ten salt-both-random split-killed; do
		submission "$name" "$name"
		same "$(verdicts copy.yaml "$name")" "$(verdicts spark-skew "$name")"
	done
}

secrets() {
	make_data
	submission ok work
	cp -R work/out/per_user SECRET-solution
	cat >shared.yaml <<-EOF
		views: {unused: SELECT 'SECRET view'}
		mistakes: {unused: {when: SELECT 'SECRET mistake', say: Unused.}}
	EOF
	cat >lab.yaml <<-EOF
		# SECRET comment
		format: 1
		name: lab
		title: Lab
		workspace: /root/spk/skew
		include: shared.yaml
		data:
		  folder: /data
		  tables: {clicks: {file: clicks.jsonl, rollup: {by: user_id, count: clicks}}}
		expected:
		  all: SELECT user_id, clicks FROM clicks WHERE 'ANSWER' NOTNULL
		  top: SELECT * FROM "all" ORDER BY clicks DESC, user_id LIMIT 5
		  total: SELECT sum(clicks) FROM clicks -- SECRET in SQL
		mistakes:
		  fewest: {gives: SELECT * FROM "all" ORDER BY clicks LIMIT 5, say: ANSWER}
		  suspect: {when: SELECT 'SECRET flag' = '', say: Odd., flag: true}
		  late: {when: SELECT 'SECRET rule' = '', say: Late.}
		rules: {read: {holds: SELECT max(rows) = (SELECT * FROM total) FROM nodes, say: Read all.}}
		steps:
		- id: hot
		  title: Hot
		  app: spk-skew-hot
		  output: out/hot
		  checks:
		  - {kind: table, points: 1, format: csv, equals: top, mistakes: fewest}
		  - {kind: method, points: 2, require: read, mistakes: suspect}
		  - {kind: method, id: more, title: More, points: 0.25, mistakes: late, hidden: true}
		  - {kind: table, id: near, points: 4, format: csv, tolerance: 0.1,
		     equals: 'SELECT user_id, clicks + 0.01 AS clicks FROM top'}
		  - {kind: table, id: file, points: 8, output: out/per_user, format: parquet,
		     equals: {file: SECRET-solution}, hidden: true}
		  - {kind: answer, points: 16, file: count.json, equals: SELECT 7 AS ANSWER}
	EOF
	echo '{"ANSWER": 7}' >work/count.json
}

test_the_students_copy_keeps_its_secrets() {
	secrets
	run 0 rubric student lab.yaml --data "$DATA" --output copy.yaml
	same "$(grep '^  ' stdout | xargs)" 'hot.more hot.file hot.near hot.answer expected.total rules.read'
	lacks copy.yaml SECRET
	lacks copy.yaml ANSWER
	run 0 rubric student lab.yaml --output own-data.yaml
	lacks own-data.yaml SECRET
	rm -r shared.yaml SECRET-solution
	same "$(verdicts copy.yaml work)" 'pass pass pending pending pending pending'
	same "$(verdicts own-data.yaml work)" 'pass pass pending pass pending pass'
	run 0 check work --rubric copy.yaml --data "$DATA"
	has stdout '28.25 points are checked after hand-in'
	for copy in copy.yaml own-data.yaml; do
		run 2 check work --rubric "$copy" --data "$DATA" --reveal
		has stderr "students' copy"
	done
	mkdir other
	head -n 100 "$DATA/clicks.jsonl" >other/clicks.jsonl
	run 2 check work --rubric copy.yaml --data other
	has stderr 'made for other data'
}

test_a_missing_run_gets_the_same_verdicts_after_a_hidden_check() {
	secrets
	sed -i 's/mistakes: fewest}/hidden: true}/' lab.yaml
	rm -r work/events
	run 0 rubric student lab.yaml --output copy.yaml
	same "$(verdicts lab.yaml work | cut -d' ' -f1,2)" 'fail skip'
	same "$(verdicts copy.yaml work | cut -d' ' -f1,2)" 'pending skip'
	run 1 check work --rubric copy.yaml --data "$DATA"
	has stdout 'event log'
}

# Only a hidden check names out/per_user, and its application is not the step's.
test_a_pack_made_with_the_copy_is_graded_in_full() {
	secrets
	run 0 rubric student lab.yaml --data "$DATA" --output copy.yaml
	run 0 pack work --rubric copy.yaml --data "$DATA" --output work.zip
	has stdout '3 of 31.25 so far, and 28.25 more are checked'
	same "$(verdicts lab.yaml work.zip)" 'pass pass pass pass pass pass'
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
