#!/bin/bash
# Submissions that test how work is traced get their verdicts, in both labs on skew.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/../cli/lib.sh"

STUDENTS=${SHARED:?is the folder of reference material}/students

test_spark_skew() { run 0 rubric test spark-skew "$STUDENTS/skew" --data "$SHARED/lab/data"; }
test_spark_skew_remedies() { run 0 rubric test spark-skew-remedies "$STUDENTS/remedies"; }

run_tests
