#!/bin/bash
# The rubric language: includes, views, rules and their arguments, pending checks, and lint.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# lab CHECK...: writes lab.yaml, whose one step has these checks. Standard input comes first in it.
lab() {
	make_data
	[ -d work ] || submission ok work
	{
		cat
		cat <<-EOF
			format: 1
			name: lab
			title: Lab
			workspace: /root/spk/skew
			app: ${APP:-spk-skew-plain}
			data: {folder: $DATA, tables: {users: {file: users.csv, columns: [user_id, segment]}}}
			steps:
			- id: one
			  title: One
			  checks:
		EOF
		printf '  - {%s}\n' "$@"
	} >lab.yaml
}

# graded STATUS VERDICTS: each check's status and messages, with | between checks.
graded() {
	run "$1" check work --rubric lab.yaml --format json "${@:3}"
	same "$(jq -r '[.steps[].checks[] | [.status, (.findings[]?.message | select(startswith("This is about") | not))] | join(" ")] | join("|")' stdout)" "$2"
}

joined='kind: method, points: 1, output: out/by_segment'

test_a_step_may_have_several_outputs_or_none() {
	lab 'kind: app, points: 1, output: out/by_segment' 'kind: app, id: b, points: 1, output: out/hot' \
		'kind: settings, points: 1, values: {spark.sql.shuffle.partitions: 8}' </dev/null
	run 1 check work --rubric lab.yaml --format json
	same "$(jq -c '[.steps[].checks[].status]' stdout)" '["pass","fail","pass"]'
	has stdout 'named `spk-skew-hot`'
}

test_only_rules_on_logs_need_a_run() {
	APP=never-ran lab 'kind: method, points: 1, require: own' 'kind: method, id: b, points: 1, mistakes: logged' \
		'kind: app, points: 1' <<-EOF
			rules: {own: {holds: SELECT count(*) FROM users, say: No.}}
			mistakes: {logged: {when: SELECT count(*) FROM jobs, say: Jobs.}}
		EOF
	run 1 check work --rubric lab.yaml --format json
	same "$(jq -c '[.steps[].checks[] | .findings[0].code]' stdout)" '[null,"no-run","waiting"]'
}

test_a_rule_fails_unless_it_is_true() {
	lab "$joined, require: t" "$joined, id: b, require: f" "$joined, id: c, require: n" \
		"$joined, id: d, require: e" <<-EOF
			rules:
			  t: {holds: SELECT 1, say: T.}
			  f: {holds: 'SELECT 0, 7 AS n', say: 'F {n}.'}
			  n: {holds: SELECT NULL, say: N.}
			  e: {holds: 'SELECT 1, 7 AS n WHERE 0', say: 'E {n}.'}
		EOF
	graded 1 'pass|fail F 7.|fail N.|fail E ?.'
	sed -i 's/require: t/mistakes: t/' lab.yaml
	run 2 rubric lint lab.yaml
	has stderr 'under `require`'
}

test_a_flag_costs_nothing_and_a_wait_skips() {
	lab "$joined, mistakes: odd" "$joined, id: b, mistakes: [odd, bad]" "$joined, id: c, mistakes: [early, bad]" <<-EOF
		mistakes:
		  odd: {when: SELECT 1, say: Odd., flag: true}
		  bad: {when: SELECT 1, say: Bad.}
		  early: {when: SELECT 1, say: Not yet., wait: true}
	EOF
	graded 1 'pass Odd.|fail Odd. Bad.|skip Not yet.' --reveal
	graded 1 'pass|fail Bad.|skip Not yet.'
}

test_a_rule_takes_arguments() {
	lab "$joined, mistakes: [is: 007x]" "$joined, id: b, mistakes: [is: -2]" "$joined, id: c, mistakes: [is: '2']" \
		"$joined, id: d, mistakes: [is: {value: \"it's\", more: [a, 1]}]" \
		"$joined, id: e, mistakes: [is: SELECT 1.5]" "$joined, id: f, mistakes: [rows: users]" <<-EOF
			mistakes:
			  is:
			    takes: [value, more: 0]
			    when: SELECT 1, typeof(:value) AS type, json_array(:more) AS list, ':value' AS text -- :other
			    say: '{type} {list} {text} {more}'
			  rows: {takes: table, when: 'SELECT count(*) > 1 FROM :table', say: '{table} {output} {step}'}
		EOF
	graded 1 'fail text [0] :value 0|fail integer [0] :value 0|fail text [0] :value 0|fail text ["a",1] :value a, 1|fail real [0] :value 0|fail users out/by_segment one'
	sed -i 's/\[rows: users\]/rows/; s/more: \[a/mor: [a/' lab.yaml
	run 2 rubric lint lab.yaml
	has stderr '`rows` needs a value for `table`'
	has stderr 'The nearest is `more`'
}

libraries() {
	mkdir lib
	cat >lib/a.yaml <<-EOF
		include: [b.yaml, ../lib/b.yaml]
		views: {largest: SELECT max(rows) AS n FROM joins}
		mistakes:
		  big: {when: 'SELECT n > 0, n FROM largest', say: 'Joined {n}.'}
		  own: {when: SELECT 1, say: The library's.}
		templates: {counted: {like: base, mistakes: big}}
	EOF
	cat >lib/b.yaml <<-EOF
		templates: {base: {$joined}}
		views:
		  joins: SELECT * FROM nodes WHERE kind = 'shuffle-join';
	EOF
	lab 'like: counted' 'like: counted, id: b, mistakes: own' <<-EOF
		include: [lib/a.yaml, spark]
		mistakes: {own: {when: SELECT 1, say: Mine.}}
	EOF
}

test_includes_nest_and_the_rubrics_own_names_win() {
	libraries
	graded 1 'fail Joined 240000.|fail Mine.'
	local hash
	hash=$(jq .rubric_hash stdout)
	echo '# changed' >>lib/b.yaml
	graded 1 'fail Joined 240000.|fail Mine.'
	lacks stdout "$hash"
}

test_a_fault_in_an_included_file_is_placed_there() {
	libraries
	sed -i 's/WHERE kind/WHERE knd/' lib/b.yaml
	run 2 check work --rubric lab.yaml
	has stderr 'lib/b.yaml:3: '
	echo 'include: a.yaml' >lib/b.yaml
	run 2 rubric lint lab.yaml
	has stderr 'lib/b.yaml:1: `a.yaml` leads back to itself'
	rm lib/b.yaml
	run 2 rubric lint lab.yaml
	has stderr 'lib/a.yaml:1: '
}

test_a_library_is_shown_but_is_no_lab() {
	run 0 rubric show spark
	cmp stdout "$SOURCE/rubrics/library/spark.yaml"
	run 0 rubric list
	lacks stdout 'spark '
}

test_a_manual_check_is_pending_in_every_format() {
	lab 'kind: app, points: 7.25, hidden: true' 'kind: manual, points: 2.5, title: Clear, show: report.md' </dev/null
	graded 0 'pass|pending Your instructor marks this after hand-in.'
	same "$(jq -c '[.score, .pending_score, .max_score, .steps[0].status]' stdout)" '[7.25,2.5,9.75,"pending"]'
	local format
	for format in $("$SKEWGRADE" check --format none 2>&1 | grep -oP '[a-z]+(?=, )'); do
		run 0 check work --rubric lab.yaml --format "$format"
		mv stdout "$format"
		[ "$format" = json ] || has "$format" 'after hand-in'
	done
	has text 7.25/9.75
	has junit '<skipped'
	has tap '# SKIP'
	same "$(jq -c '[.score, .tests[0].max_score]' gradescope)" '[7.25,7.25]'
	same "$(jq .score prairielearn)" 1
	rm work/report.md
	run 1 check work --rubric lab.yaml --format json
	same "$(jq -c '[.score, .pending_score]' stdout)" '[7.25,0]'
}

test_lint_reports_each_fault_once() {
	lab "$joined, titel: A, mistakes: [bad, absent]" 'kind: table, points: x, output: out/hot, format: cvs, equals: b' \
		'kind: zebra, points: 1' 'kind: table, id: t, points: 1, output: out/hot, format: csv, equals: a' <<-EOF
			expected: {a: SELECT nothing, b: SELECT 1 AS n, c: SELECT * FROM a, d: SELEKT}
			mistakes:
			  bad: {when: SELECT rowz FROM nodes, say: Bad.}
			  unused: {when: SELECT 1, say: '{n}'}
		EOF
	run 2 rubric lint lab.yaml
	same "$(grep -oP '^skewgrade: lab.yaml:\K\d+' stderr | paste -sd' ')" '1 1 3 4 15 15 16 16 17'
	has stderr 'The nearest is `title`'
	grep zebra stderr >far
	lacks far nearest
}

# objects SQL TEXT: lint objects to a rule with this query, which grades all the same.
objects() {
	printf 'mistakes:\n  a:\n    say: A.\n    when: |\n      %s\n' "$1" | lab "$joined, mistakes: a"
	if [ "$2" = - ]; then
		run 0 rubric lint lab.yaml
	else
		run 1 rubric lint lab.yaml
		has stderr "lab.yaml:4: $2"
		run 0 check work --rubric lab.yaml
	fi
}

test_lint_objects_to_what_is_never_true() {
	local never='The column `kind` is never'
	objects "SELECT 1 FROM nodes WHERE kind = 'shuffle_join'" "$never \`shuffle_join\`. The nearest is \`shuffle-join\`"
	objects "SELECT 0 FROM nodes n WHERE 'typo' <> n.kind" "$never \`typo\`."
	objects "SELECT 0 FROM operators WHERE kind NOT IN ('scan', 'typo')" "$never \`typo\`."
	objects "SELECT 1 FROM nodes WHERE kind LIKE '%typo'" "$never"
	objects "SELECT 0 FROM nodes n WHERE CASE n.kind WHEN 'scan' THEN 1 WHEN 'typo' THEN 2 END" "$never \`typo\`."
	objects "SELECT 1 FROM steps WHERE step = 'on'" 'The column `step` is never `on`. The nearest is `one`'
	objects "SELECT 1 FROM nodes WHERE reads = 'user'" 'The column `reads` is never `user`. The nearest is `users`'
	objects "SELECT 1 FROM writes WHERE format = 'parquet'" 'The column `format` is never `parquet`'
	objects "SELECT 0 FROM writes WHERE format = 'Avro' OR CASE WHEN 1 THEN mode WHEN '1' THEN 2 END" -
	objects "SELECT 1 FROM tasks WHERE ok = 'true'" 'The column `ok` holds numbers'
	objects "SELECT 1 FROM settings WHERE key = 'spark.sql.shuffle.partition'" '`spark.sql.shuffle.partition` looks like a slip'
	objects "SELECT 1 FROM nodes WHERE kind LIKE '%-JOIN' OR kind = 'shuffle' || '-join' OR upper(kind) = 'SCAN'" -
	objects "SELECT datetime('NOW') < '2000'" 'This query asks for the current time'
	objects "SELECT strftime('%Y') < '2000'" 'This query asks for the current time'
	objects "SELECT current_date < '2000'" 'This query asks for the current time'
	objects "SELECT strftime('%Y', date('2026-01-01')) = 'now'" -
	objects "SELECT 1 FROM (SELECT name AS kind FROM nodes) WHERE kind = 'Sort'" -
	objects "WITH t(kind, n) AS (SELECT name, id FROM nodes) SELECT 1 FROM t WHERE kind = 'Sort'" -
}

test_lint_objects_to_a_misspelt_setting_and_an_empty_table() {
	lab 'kind: settings, points: 1, values: {spark.sql.shuffle.partition: 8, spark.course.week: 3}' \
		<<<"expected: {bots: SELECT * FROM users WHERE segment = 'Bot'}"
	run 1 rubric lint lab.yaml --data "$DATA"
	has stdout '2 likely slips'
	has stderr 'lab.yaml:1: On this data the expected table `bots` has no rows'
	has stderr 'slip for Spark'"'"'s setting `spark.sql.shuffle.partitions`'
}

test_a_slip_in_an_argument_gives_no_grade() {
	local use
	for use in 'avoids-operator: [sort, shuffle_join]' 'prunes-columns: {table: user, columns: a}' \
		'part-files: one' 'part-files: SELECT nothing FROM users'; do
		lab "$joined, require: [$use]" <<<'include: spark'
		run 2 check work --rubric lab.yaml
		has stderr lab.yaml:12
	done
	lab "$joined, require: [never-names: {file: plane.py, names: collect}]" <<<'include: spark'
	run 1 check work --rubric lab.yaml
	has stdout plane.py
}

test_every_machine_has_the_same_time_zone() {
	lab "$joined, require: utc" <<-EOF
		rules: {utc: {say: No., holds: "SELECT time(0, 'unixepoch', 'localtime') || time('01:00', 'UTC') || trim('utc') = '00:00:0001:00:00utc'"}}
	EOF
	TZ=KST-9 graded 0 pass
}

run_tests
