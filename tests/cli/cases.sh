#!/bin/bash
# Each submission recorded on real Spark gets the verdict that its folder's cases.tsv gives it.
# shellcheck source=tests/cli/lab.sh
. "$(dirname "$0")/lab.sh"

# verdicts RUBRIC FIXTURES
verdicts() {
	all_cases "$2" "$1" lab
	run 0 rubric test "$1" lab
}

# unfired RUBRIC: the rules of that file in rubrics/ that the last run lists as never fired.
unfired() {
	sed -n '/^mistakes:/,$s/^  \([a-z-]*\):$/  \1/p' "$SOURCE/rubrics/$1.yaml" | { grep -xFf - stdout || true; } | xargs
}

# No run on this data could fire the two that are left, so the tests below edit an output.
test_spark_skew() {
	verdicts spark-skew lab
	same "$(unfired spark-skew) $(unfired library/spark-hot-keys)" 'tie-break outer-join '
}

test_spark_skew_remedies() {
	verdicts spark-skew-remedies remedies
	same "$(unfired spark-skew-remedies)" ''
}

test_spark_words() {
	verdicts spark-words words
	lacks stdout 'fired in no case'
}

test_spark_plans() {
	verdicts spark-plans plans
	lacks stdout 'fired in no case'
}

test_a_tie_goes_to_the_lower_id() {
	fresh
	cp -R "$DATA" data
	echo '{"user_id":"u00772","ms":0}' >>data/clicks.jsonl
	run 1 check lab --data data --step 1 --format json
	has stdout tie-break
}

test_a_row_with_no_segment_is_from_an_outer_join() {
	fresh
	{ tail -qn +2 lab/out/by_segment/part-* && echo ,1,1; } | put by_segment
	verdict 2 extra-rows
	has stdout outer
}
test_spark_etl() { verdicts spark-etl etl; }

test_regions_with_numerals_for_names_sort_as_text() {
	"$SKEWGRADE" setup workspace --rubric spark-etl --data data --seed "$SEED" --no-spark >/dev/null
	submission ok lab etl
	sed -i 's/^centre/1/; s/^east/10/; s/^north/11/; s/^south/2/; s/^west/3/' lab/out/ranking/part-*
	run 1 check lab --rubric spark-etl --data data --format json
	same "$(jq -r '.steps[2].checks[] | select(.id == "layout").status' stdout)" pass
}

run_tests
