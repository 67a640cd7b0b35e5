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

run_tests
