#!/bin/bash
# Each submission recorded on real Spark gets the verdict that its folder's cases.tsv gives it.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# verdicts RUBRIC FIXTURES
verdicts() {
	all_cases "$2" "$1" lab
	run 0 rubric test "$1" lab
}

test_spark_skew() { verdicts spark-skew lab; }
test_spark_skew_remedies() { verdicts spark-skew-remedies remedies; }

run_tests
