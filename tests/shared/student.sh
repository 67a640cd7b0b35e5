#!/bin/bash
# The students' copies of the built-in rubrics give their verdicts on each recorded submission.
# shellcheck source=tests/cli/copies-lib.sh
. "$(dirname "$0")/../cli/copies-lib.sh"

: "${SHARED:?is the folder of reference material}"
agree() { copies_agree "$1" "$SHARED/$2/cases" "$SHARED/${3:-$2}/data"; }

test_spark_skew() { agree spark-skew lab; }
test_spark_skew_in_several_queries() { agree spark-skew students/skew lab; }
test_spark_skew_remedies() { agree spark-skew-remedies students/remedies; }
test_spark_etl() { agree spark-etl course/spark-etl; }
test_spark_plans() { agree spark-plans course/spark-plans; }
test_spark_words() { agree spark-words course/spark-words; }

agree_on_fixtures() {
	all_cases "$2" "$1" lab
	copies_agree "$1" lab/cases lab/data
}

test_spark_skew_on_fixtures() { agree_on_fixtures spark-skew lab; }
test_spark_skew_remedies_on_fixtures() { agree_on_fixtures spark-skew-remedies remedies; }

run_tests
