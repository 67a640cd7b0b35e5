#!/bin/bash
# Rubrics that were written for 1.0 give the verdicts and codes that 1.0 gave. Each NAME.verdicts in
# fixtures/rubrics-1.0 is what that release made of the cases that it names. The note `judged-run`,
# which 1.0 lacked, is left out.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

stored=$SOURCE/tests/fixtures/rubrics-1.0

# as_before NAME FIXTURES LAB: grades those fixtures, on that lab's data, by NAME.yaml.
as_before() {
	local name
	local summary='[.score, (.steps[] | .id as $step | .checks[] | select(.status != "pass")
		| "\($step).\(.id):\(.status):\([.findings[].code] - ["judged-run"] | join(","))")] | join(" ")'
	[ -d "$scratch/$2" ] || all_cases "$2" "$3" "$scratch/$2"
	while read -r name _; do
		"$SKEWGRADE" check "$scratch/$2/cases/$name" --rubric "$stored/$1.yaml" \
			--data "$scratch/$2/data" --format json >result || same $? 1
		echo "$name $(jq -r "$summary" result)"
	done <"$stored/$1.verdicts" >verdicts
	has verdicts 'ok '
	diff "$stored/$1.verdicts" verdicts
}

test_the_skew_lab() { as_before spark-skew lab spark-skew; }
test_the_remedies_lab() { as_before spark-skew-remedies remedies spark-skew-remedies; }
test_the_manuals_example() { as_before manual lab spark-skew; }
test_the_tutorials_example() { as_before tutorial remedies spark-skew-remedies; }

# on_parquet HOW QUERY [FILE]: a rubric that reads Parquet's times so, and whose one mistake is that query.
on_parquet() {
	[ -d work ] || submission ok work
	cat >lab.yaml <<-EOF
		{format: 1, name: a, title: A, workspace: /root/spk/skew,
		 data: {folder: /data, tables: {t: {file: ${3:-spark-default}.parquet, $1}}},
		 mistakes: {m: {when: "$2", say: Made.}},
		 steps: [{id: a, title: A, app: spk-skew-hot, output: out/hot, checks: [{kind: method, points: 1, mistakes: m}]}]}
	EOF
	run 1 check work --rubric lab.yaml --data "$SOURCE/tests/fixtures/parquet" --format json
	has stdout Made.
}

# The hashes are those that 1.0 put in its packs.
test_parquets_times_keep_their_hash_and_their_arithmetic() {
	on_parquet 'columns: [date, time, local, narrow, float]' "SELECT count(*) FROM t WHERE date(t.date * 86400, 'unixepoch') = '1969-12-31'"
	same "$(jq -r .data_hash stdout)" de927cd928aef41e
	on_parquet 'rollup: {by: [date, time, local, narrow, float]}' 'SELECT max(time) > 1e18 FROM t'
	same "$(jq -r .data_hash stdout)" 7638e65ad2baa476
	on_parquet 'rollup: {by: nanos, sum: [millis, amount]}' \
		'SELECT sum(millis) = 6000 * 1700000000001 AND abs(sum(amount) - 420) < 1e-13 FROM t' sums
	same "$(jq -r .data_hash stdout)" cc36de422143f15b
}

test_a_rule_that_reads_the_clock_still_can() {
	on_parquet 'columns: date' "SELECT date('now') > '2020'"
}

run_tests
