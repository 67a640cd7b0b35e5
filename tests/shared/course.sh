#!/bin/bash
# The three labs of the course get the right verdict on each submission recorded on other data.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/../cli/lib.sh"

accept() {
	python3 "${SHARED:?is the folder of reference material}/lab/accept" "$SKEWGRADE" "$SHARED/course/$1" --rubric "$1"
}

test_spark_etl() { accept spark-etl; }
test_spark_plans() { accept spark-plans; }
test_spark_words() { accept spark-words; }

run_tests
