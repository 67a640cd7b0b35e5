#!/bin/bash
# The students' copy of a rubric: what it withholds, and that it grades as the full one does.
# shellcheck source=tests/cli/copies-lib.sh
. "$(dirname "$0")/copies-lib.sh"

# verdicts RUBRIC WORK: the status of each check, on a line.
verdicts() {
	"$SKEWGRADE" check "$2" --rubric "$1" --data "$DATA" --format json |
		jq -r '[.steps[].checks[].status] | join(" ")'
}

# tests/shared/student.sh tries every case.
test_the_copies_give_the_verdicts_on_collected_staged_and_copied_outputs() {
	make_data
	for name in ok-pandas ok-both-collected ok-staged-by-other-app aqe-counted-then-typed \
		aqe-rewrites-output aqe-from-counts salt-stage-overwritten hot-top-ten; do
		submission "$name" "cases/$name"
	done
	copies_agree spark-skew cases "$DATA"
}

test_the_copies_of_drafts_give_their_verdicts() {
	for lab in "$SOURCE"/tests/fixtures/{rides,doors}; do
		run 0 rubric draft "$lab/cases/ok" --data "$lab/data" --output draft.yaml
		copies_agree draft.yaml "$lab/cases" "$lab/data"
	done
}

test_no_built_in_lab_leaves_an_answer_in_its_copy() {
	for lab in $("$SKEWGRADE" rubric list | cut -d' ' -f1); do
		run 0 setup "$lab/work" --rubric "$lab" --data "$lab/data" --no-spark
		run 0 rubric student "$lab" --data "$lab/data" --output "$lab.yaml"
		lacks stdout 'it is the answer'
	done
	lacks spark-skew.yaml 'GROUP BY segment'
	lacks spark-skew.yaml 'LIMIT 6'
	lacks spark-skew-remedies.yaml 'GROUP BY region'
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
	has stdout 'failed'
	has stdout 'event log'
	sed -i '/kind: method, points: 2/d; /id: near/,+1d' lab.yaml
	run 0 rubric student lab.yaml --output copy.yaml
	same "$(verdicts copy.yaml work)" 'pending pending pending pass'
	run 1 check work --rubric copy.yaml --data "$DATA"
	has stdout 'event log'
}

test_an_answer_that_a_rule_keeps_in_the_copy_is_named() {
	secrets
	sed -i 's/require: read,/require: [read, most: SELECT max(clicks) FROM clicks],/
		s/^rules: {/&most: {takes: n, holds: SELECT :n IN (SELECT clicks FROM top), say: No.}, /' lab.yaml
	run 0 rubric student lab.yaml --data "$DATA" --output copy.yaml
	has stdout '`expected.top` stays, though it is the answer to hot.table'
	has stdout '  hot.method'
}

test_sql_shows_no_table_of_a_copy() {
	make_data
	submission ok work
	run 0 rubric student spark-skew --data "$DATA" --output copy.yaml
	for table in clicks bot largest_stages '"CLICKS"' main.clicks 'found, main.bot' "'clicks'" '(clicks)' 'apps, [bot]'; do
		run 2 sql "SELECT count(*) FROM $table" work --rubric copy.yaml --data "$DATA" --step 2
	done
	has stderr "students' copy"
	run 0 sql 'SELECT kind FROM nodes' work --rubric copy.yaml --data "$DATA" --step 2
	has stdout shuffle-join
}

test_every_format_says_what_is_checked_later() {
	secrets
	run 0 rubric student lab.yaml --data "$DATA" --output copy.yaml
	for format in text html junit tap gradescope prairielearn autolab; do
		run 0 check work --rubric copy.yaml --data "$DATA" --format "$format"
		grep -qE '28\.25 (more )?points are checked after hand-in' stdout || fail "$format: $(cat stdout)"
	done
	run 0 check work --rubric copy.yaml --data "$DATA" --format json
	same "$(jq .pending_score stdout)" 28.25
}

# Only a hidden check names out/per_user, and its application is not the step's.
test_a_pack_made_with_the_copy_is_graded_in_full() {
	secrets
	run 0 rubric student lab.yaml --data "$DATA" --output copy.yaml
	run 0 pack work --rubric copy.yaml --data "$DATA" --output work.zip
	has stdout '3 of 31.25 so far, and 28.25 more are checked'
	same "$(verdicts lab.yaml work.zip)" 'pass pass pass pass pass pass'
}

run_tests
