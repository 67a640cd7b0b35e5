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

# Nothing but the outputs' paths then tells pack which logs the full rubric will need.
agree_with_all_hidden() {
	"$SKEWGRADE" rubric show "$1" |
		sed -E 's/^( +)points: .*/&\n\1hidden: true/; s/, points: /, hidden: true&/' >hidden.yaml
	agree hidden.yaml "${@:2}"
	lacks digests.yaml 'equals:'
}

test_spark_skew_hidden() { agree_with_all_hidden spark-skew students/skew lab; }
test_spark_skew_remedies_hidden() { agree_with_all_hidden spark-skew-remedies students/remedies; }
test_spark_etl_hidden() { agree_with_all_hidden spark-etl course/spark-etl; }
test_spark_plans_hidden() { agree_with_all_hidden spark-plans course/spark-plans; }
test_spark_words_hidden() { agree_with_all_hidden spark-words course/spark-words; }

agree_on_fixtures() {
	all_cases "$2" "$1" lab
	copies_agree "$1" lab/cases lab/data
}

test_spark_skew_on_fixtures() { agree_on_fixtures spark-skew lab; }
test_spark_skew_remedies_on_fixtures() { agree_on_fixtures spark-skew-remedies remedies; }
test_spark_etl_on_fixtures() { agree_on_fixtures spark-etl etl; }
test_spark_plans_on_fixtures() { agree_on_fixtures spark-plans plans; }
test_spark_words_on_fixtures() { agree_on_fixtures spark-words words; }

run_tests
