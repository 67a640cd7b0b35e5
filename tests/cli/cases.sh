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

# with_sources CASE: grades that run with each script on standard input, given as `STATUS SCRIPT`.
# The script's last line becomes the one that the log names for the shuffle.
with_sources() {
	"$SKEWGRADE" setup workspace --rubric spark-words --data data --seed "$SEED" --no-spark >/dev/null
	submission "$1" lab words
	local line status script
	line=$(grep -n reduceByKey lab/words.py | cut -d: -f1)
	while read -r status script; do
		{ printf '\n%.0s' $(seq "$line") && printf '%b\n' "$script"; } | tail -n "$line" >lab/words.py
		(run "$status" check lab --rubric spark-words --data data --step 1) || fail "with the script $script"
	done
}

# One task leaves the same log for words as for their counts.
test_the_source_tells_counts_from_words_in_one_task() {
	with_sources counted-for-one-task <<'CASES'
1 save(sc.parallelize(list(count(text).most_common()), numSlices=1).reduceByKey(add))
1 rows = sorted(tally.items(), key=len)\nrdd = sc.parallelize(rows, 1).cache()\nprint(rows)\nc = rdd.foldByKey(0, add)
1 c = (sc.parallelize([(w, n) for w, n in tally.items() if w not in stop], 1)\n  .map(lambda p: (p[0], p[1]))\n  .reduceByKey(add))
1 c = sc.parallelize([(w, tally[w]) for w in tally], 1) \\\n  .reduceByKey(add)
1 c = sc.parallelize([(w, words.count(w)) for w in set(words)], 1)\nc = c.reduceByKey(add)
1 rows = pairs.groupByKey().mapValues(sum).take(9999)\nc = sc.parallelize(rows, 1).reduceByKey(add)
0 c = sc.parallelize(list(books.items()), 1).flatMap(pairs_of).reduceByKey(add)
0 c = sc.parallelize(list(books.items()), 1).map(lambda b: (0, Counter(b[1]))).reduceByKey(add)
0 c = sc.parallelize([(w, 1) for name, text in books.items() for w in split(text)], 1).reduceByKey(add)
0 c = sc.parallelize([(w, 1) for n, w in numbered.items()], 1).reduceByKey(add)
0 c = sc.parallelize(pairs_of(books.items()), 1).reduceByKey(add)
0 rows = list(tally.items())\nrows = [(w, 1) for w in words]\nc = sc.parallelize(rows, 1).reduceByKey(add)
0 if real:\n  rows = pairs\nelse:\n  rows = tally.items()\nc = sc.parallelize(rows, 1).reduceByKey(add)
CASES
}

# Several tasks leave the same log for sorted words as for their counts.
test_the_source_tells_counts_from_sorted_words() {
	with_sources ok-sorted-in-driver <<'CASES'
1 c = sc.parallelize(count(text), 3).reduceByKey(add)
0 tally = Counter(words)\nordered = sorted(words)\nc = sc.parallelize(ordered, 3).map(pair).reduceByKey(add)
0 tally = Counter(words)\nrows = [(w, 1) for w in ordered]\nc = sc.parallelize(rows, 3).reduceByKey(add)
0 rows = []\nfor w in ordered:\n  rows.append((w.lower(), 1))\nc = sc.parallelize(rows, 3).reduceByKey(add)
0 c = sc.parallelize([p for book in books for p in Counter(book).items()], 3).reduceByKey(add)
0 rows = []\nfor book in books:\n  rows += Counter(book).items()\nc = sc.parallelize(rows, 3).reduceByKey(add)
0 c = sc.parallelize(zip(ordered, itertools.repeat(1)), 3).reduceByKey(add)
0 c = sc.parallelize(zip(ordered, [1] * len(ordered)), 3).reduceByKey(add)
0 c = sc.parallelize([(w, None) for w in ordered], 3).aggregateByKey(0, lambda n, _: n + 1, add)
CASES
}

# The filter of a version 2 scan tells which files it read, and failing that, its rows do.
test_the_files_of_a_version_2_scan_follow_from_its_filter() {
	"$SKEWGRADE" setup workspace --rubric spark-plans --data data --seed "$SEED" --no-spark >/dev/null
	local filter expected
	while IFS='|' read -r filter expected; do
		rm -rf lab
		submission ok-batch-scans lab plans
		zstd -qd --rm lab/events/*.zstd
		sed -Ei "s/\(month#[0-9]+ = 3\)/$filter/g" lab/events/*
		run 0 sql 'SELECT DISTINCT most FROM file_counts ORDER BY 1' lab --rubric spark-plans --data data --step 1 --format csv
		same "$(tail -n +2 stdout | tr -d '\r' | xargs)" "$expected"
	done <<'CASES'
(month#1 = 2)|1
(month#1 > 2), (month#1 <= 4)|11
NOT (month#1 = 3)|8
month#1 IN (1,6)|3
((month#1 = 3) OR (month#1 = 6))|10
(month#1 > 3), ((month#1 % 2) = 0)|1 2
CASES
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
