#!/bin/bash
# skewgrade sql, and the tables' manual. The figures follow from fixtures/record_tables.py.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

fixture=$SOURCE/tests/fixtures/tables
manual=$SOURCE/man/skewgrade-tables.5
rubric=(--rubric "$fixture/rubric.yaml")

# answers WANTED QUERY [ARGUMENT...]: the rows as CSV, on one line. The default is the fixture's log.
answers() {
	local wanted=$1 query=$2
	shift 2
	run 0 sql "$query" "${@:-$fixture/events}" --format csv
	same "$(tail -n +2 stdout | paste -sd ' ')" "$wanted"
}

# Makes `work`, a copy of the fixture, and `data`.
copy_fixture() {
	cp -R --no-preserve=mode "$fixture" work
	mkdir data
	printf 'rider,job\n1,cook\n2,poet\n' >data/jobs.csv
}

test_the_manual_has_exactly_the_tables_and_columns() {
	run 0 sql --format csv
	awk '/^\.Sh/ { inside = $2 == "TABLES" }
		inside && /^\.Ss/ { table = $2 }
		inside && /^\.It Sy/ { for (i = 3; i <= NF; i += 2) print table "," $i }' "$manual" | sort >documented
	tail -n +2 stdout | sort | diff - documented
}

test_each_table_has_an_example_that_runs() {
	local example
	awk '/^\.Ss/ { name = $2 } /^\.Sh/ { name = $2 } /^\.Ed/ { inside = 0 }
		inside { gsub(/\\e/, "\\"); print >(name ".sql") } /^\.Bd/ { inside = 1 }' "$manual"
	run 0 sql
	diff <(grep -v '^ ' stdout | sort) <(basename -s .sql -- [a-z]*.sql | sort)
	sed 's/^    jobs:/    people:/; s/FROM jobs/FROM people/' "$fixture/rubric.yaml" >rubric.yaml
	for example in *.sql; do
		run 0 sql "$(cat "$example")" "$fixture" --rubric rubric.yaml --step 1 --format csv
		[ "$example" = code.sql ] || [ "$(wc -l <stdout)" -gt 1 ] || fail "$example has no rows"
	done
}

test_the_guides_examples_run() {
	local example
	awk '/^```$/ { inside = 0 } inside { print >(count ".sql") } /^```sql/ { inside = ++count }' "$SOURCE/docs/sql.md"
	submission ok work
	for example in *.sql; do
		run 0 sql "$(cat "$example")" work
	done
}

test_rdd_jobs() {
	answers '0,rdd,Text,3,4' 'SELECT job, kind, format, files, rows FROM writes WHERE query IS NULL'
	answers /opt/tables/book.txt,3 'SELECT path, rows FROM scans WHERE id IS NULL'
	answers 'reduceByKey,0 reduceByKey,1' \
		"SELECT regexp_extract(call_site, '^\w+'), skipped FROM rdds WHERE name = 'PairwiseRDD'"
	answers 1,2 'SELECT job, stage FROM job_stages WHERE skipped'
	answers DISK_ONLY,1 'SELECT DISTINCT storage_level, after_job FROM rdds JOIN unpersists USING (app, rdd)'
	answers failed,failed,ExceptionFailure,1 "SELECT j.state, s.state, t.reason, t.error LIKE '%ZeroDivisionError%'
		FROM tasks t JOIN stages s USING (app, stage, attempt) JOIN jobs j USING (app, job) WHERE NOT ok"
}

test_scans_and_writes() {
	answers '"id, rider, tags",1,27' "SELECT s.columns, s.files, o.rows FROM scans s, operators o
		WHERE s.format = 'Parquet' AND o.query = s.query AND o.kind = 'shuffle-join'"
	answers '"id, rider, tags, month",month,3,90' \
		"SELECT columns, partition_columns, files, rows FROM writes WHERE format = 'Parquet'"
	answers /opt/tables/out/stream,,2 "SELECT path, files, rows FROM writes WHERE kind = 'stream'"
	answers 3, "SELECT total, max_task FROM metrics WHERE name = 'number of dynamic part' AND query = 0"
}

test_settings_have_meanings_and_defaults() {
	answers '1k,1024,1 128MB,134217728,0' "SELECT value, meaning, explicit FROM settings WHERE query = 1
		AND key IN ('spark.sql.autoBroadcastJoinThreshold', 'spark.sql.files.maxPartitionBytes') ORDER BY key"
	answers 0 "SELECT meaning FROM settings WHERE job = 0 AND key = 'spark.sql.adaptive.enabled'"
}

test_what_the_log_lacks_is_null() {
	answers 0 "SELECT count(rows) FROM operators WHERE kind = 'sort'"
	zstd -dc "$fixture"/events/* | grep -v 'TaskEnd","Stage ID":9,' >holed
	answers 1, "SELECT lacks_tasks, rows FROM apps, operators WHERE kind = 'shuffle-join'" holed
	has stderr 'lacks some task events'
	zstd -dc "$fixture"/events/* | sed 's/,"Task Metrics":.*/}/' >bare
	answers 0,0,1 'SELECT count(shuffle_records_read), count(spilled_bytes), count(ms) > 0 FROM tasks' bare
}

test_two_copies_of_a_log_count_once() {
	zstd -dc "$fixture"/events/* | head -n 20 >part
	answers 1,7 'SELECT count(DISTINCT app), count(*) FROM jobs' part "$fixture/events"
}

test_a_submission_has_files_and_the_rubrics_tables() {
	copy_fixture
	answers '0,30 1,30 ,30' "SELECT json_extract(partition_values, '$.month'), rows FROM files
		WHERE output = 'out/trips'" work "${rubric[@]}"
	answers 7 "SELECT rows FROM files WHERE output = :output" work "${rubric[@]}" --step 1
	answers Inner 'SELECT join_type FROM joins' work "${rubric[@]}"
	answers 2,7 'SELECT count(*), (SELECT count(*) FROM builtin_jobs) FROM jobs' work "${rubric[@]}" --data data
	answers 2 'SELECT sum(trips) FROM riders' work "${rubric[@]}" --data data
	answers 7,27 'SELECT count(*), sum(trips) FROM found' work "${rubric[@]}" --data data --step 1
	run 2 sql 'SELECT * FROM nodes' work "${rubric[@]}"
	has stderr --step
}

test_code_is_the_same_however_it_is_saved() {
	local query="SELECT line, code FROM code WHERE path = 'main.py'"
	local wanted='1,"""""""""""""" 2,"names = [""""]  " 3,collect_names = len(names)'
	copy_fixture
	answers "$wanted" "$query" work
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' "$fixture/main.py"; } >work/main.py
	answers "$wanted" "$query" work
	tr '\n' '\r' <"$fixture/main.py" >work/main.py
	answers "$wanted" "$query" work
}

test_notebooks() {
	copy_fixture
	cat >work/lab.IPYNB <<-'EOF'
		{"cells": [{"cell_type": "markdown", "source": ["collect"]},
		 {"cell_type": "code", "source": ["x = 1\n", "y.collect()#why"], "outputs": [{"text": "collect"}]},
		 {"cell_type": "code", "source": "%%sql\nSELECT 1--collect"}]}
	EOF
	answers '2,1,python,x = 1 2,2,python,y.collect() 3,1,sql,%%sql 3,2,sql,SELECT 1' \
		"SELECT cell, line, language, code FROM code WHERE path = 'lab.IPYNB'" work
}

test_a_script_that_cannot_be_read_does_not_pass_a_rule() {
	copy_fixture
	printf 'a\0b' >work/other.py
	run 0 check work "${rubric[@]}" --data data --step 2
	iconv -t UTF-16 <<<'rdd.collect()' >work/main.py
	run 1 check work "${rubric[@]}" --data data --step 2 --format json
	has stdout unreadable-script
}

test_hashes_are_those_of_spark() {
	answers -1748189086,745276275,1293116811,-1618159745,-892273744,142593372 \
		"SELECT spark_hash('u1'), spark_hash('한글 bot'), spark_hash(7), spark_hash(spark_int(-7)), spark_hash(2.5), spark_hash('')"
	answers 532252686,-951283508,-559580957,2,55 "SELECT spark_hash('a', spark_int(1)), spark_hash(NULL, 'a', 3),
		spark_hash(spark_int(true)), spark_partition(8, 'u1', 5), spark_partition(200, spark_int(-7))"
}

test_medians() {
	answers 2,2.5 "SELECT low_median(value), high_median(value) FROM json_each('[9, null, 2.5, 1, 2]')"
	answers 9007199254740993, "SELECT high_median(value), low_median(NULL)
		FROM json_each('[9007199254740993, 9007199254740992]')"
}

test_regular_expressions() {
	answers 1,0,,b,ab,,'<a>-<b>' "SELECT '한 collect' REGEXP '\bcollect\b', '한collect' REGEXP '\bcollect', NULL REGEXP 'a',
		regexp_extract('ab', 'a(.)'), regexp_extract('ab', 'a(.)', 0), regexp_extract('ab', 'c'), regexp_replace('a-b', '(\w)', '<\$1>')"
	answers a_b_c,1 "SELECT regexp_replace(CAST(x'61FF620063' AS TEXT), '[^a-z]', '_'), CAST(x'C0AF61' AS TEXT) REGEXP 'a'"
	answers 600000 "SELECT length(regexp_replace(printf('%.300000c', 'a'), 'a', '가 '))"
	answers 3000 "SELECT length(regexp_replace(printf('%.1000c', 'a'), 'a', 'bcd'))"
	run 2 sql "SELECT 'a' REGEXP '('" "$fixture/events"
	has stderr 'missing closing parenthesis'
	run 2 sql "SELECT printf('%.60c', 'a') || '!' REGEXP '^(a+)+\$'" "$fixture/events"
	has stderr 'match limit'
}

test_there_is_no_chance_and_nothing_changes() {
	run 2 sql 'SELECT random()' "$fixture/events"
	run 2 sql "ATTACH 'file' AS other" "$fixture/events"
	run 2 sql 'SELECT shuffle_record_read FROM tasks' "$fixture/events"
	has stderr shuffle_records_read
}

test_text_stays_text() {
	local query="SELECT '=1+1' AS a, char(27) || '[2J' AS b, 'x,\"y' AS c, -5 AS d, '' AS e, NULL AS a"
	answers "'=1+1,<U+001B>[2J,\"x,\"\"y\",-5,\"\"," "$query"
	answers '<U+009B>2J,±' "SELECT char(155) || '2J', '±'"
	run 0 sql "$query" "$fixture/events"
	lacks stdout $'\e'
	run 0 sql "$query" "$fixture/events" --format json
	same "$(tr -d '\n' <stdout)" '[{"a":"=1+1","b":"\u001b[2J","c":"x,\"y","d":-5,"e":"","a:1":null}]'
	run 0 sql 'SELECT * FROM tasks WHERE 0' "$fixture/events" --format json
	same "$(cat stdout)" '[]'
}

run_tests
