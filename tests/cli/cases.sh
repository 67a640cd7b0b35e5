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

# keep NAME STEPS: moves `lab` into the folder `variants`, as a case that fails those steps.
keep() {
	mkdir -p variants/cases
	[ -f variants/cases.tsv ] || printf 'case\tsteps_not_passed\n' >variants/cases.tsv
	mv lab "variants/cases/$1"
	printf '%s\t%s\n' "$1" "$2" >>variants/cases.tsv
	fresh
}

test_spark_stages() {
	fresh
	local name query plain="FROM tasks JOIN apps USING (app) WHERE name = 'spk-skew-plain' AND stage"
	while IFS='|' read -r name query; do
		run 0 sql "SELECT ${query//@/shuffle_records_read}" lab --format json
		jq '.[0] | [.[]] | {stage: .[0], max: .[1], median: .[2]}' stdout >lab/out/skew.json
		keep "$name" 3
	done <<CASES
upper|stage, max(@), high_median(@) $plain = 2
averaged|stage, max(@), (low_median(@) + high_median(@)) / 2 $plain = 2
mean|stage, max(@), sum(@) / 8 $plain = 2
off-by-one|stage, max(@), low_median(@) + 1 $plain = 2
misnumbered|1, max(@), low_median(@) $plain = 2
bytes|stage, max(shuffle_bytes_read), 1 $plain = 2
total|stage, sum(@), low_median(@) $plain = 2
swapped|stage, low_median(@), max(@) $plain = 2
lesser|stage, max(@), low_median(@) $plain = 3
unshuffled|stage, max(@), low_median(@) $plain = 0
other-app|stage, max(@), low_median(@) ${plain/plain/agg} = 1
CASES
	rerun spk-skew-plain 's/"Stage ID":2,/"Stage ID":12,/g'
	keep stale 3
	rerun spk-skew-salt 's|by_segment_salt|by_segment|g'
	keep written-over 2,3,8
	edit_log spk-skew-plain '/TaskEnd","Stage ID":2,.*"Index":7,/d'
	keep task-lost 2,3,8
	edit_log spk-skew-plain 's/("Total Records Read":)[0-9]+/\10/'
	keep nothing-read 3,8
	run 0 rubric test spark-skew variants --data "$DATA"
	same "$(unfired library/spark-stages)" ''
}

# Of its two collects, the plain join is tried first.
test_a_run_that_is_passed_over_fires_no_rule() {
	make_data
	submission ok-both-collected lab
	keep collected -
	run 0 rubric test spark-skew variants --data "$DATA"
	has stdout not-salted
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

test_of_two_saves_to_one_folder_the_newest_counts() {
	"$SKEWGRADE" setup workspace --rubric spark-words --data data --seed "$SEED" --no-spark >/dev/null
	submission ok-saved-twice lab words
	rm -r lab/out/slow
	run 1 check lab --rubric spark-words --data data
	has stdout groupByKey
}

# A version 2 scan logs no count of files, so its log is the same with and without the empty one.
test_a_file_with_no_rows_may_be_counted_or_not() {
	"$SKEWGRADE" setup workspace --rubric spark-plans --data data --seed "$SEED" --no-spark >/dev/null
	submission ok-batch-scans lab plans
	cp "$SOURCE/tests/fixtures/plans/no-rows.parquet" data/trips/month=3
	local more
	for more in -1 0 1 2; do
		jq ".march_files += $more" "$SOURCE/tests/fixtures/plans/ok/answers.json" >lab/answers.json
		run $((more < 0 || more > 1)) check lab --rubric spark-plans --data data
	done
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
