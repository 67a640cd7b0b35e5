#!/bin/bash
# Bad input and input past a limit: a quick refusal that names the cause, and costs nothing else.
# shellcheck source=tests/cli/lab.sh
. "$(dirname "$0")/lab.sh"

# Bounds memory and processor time. A sanitizer needs more of both.
bounded() {
	fresh
	grep -qaE '__[at]san_init' "$SKEWGRADE" || ulimit -v 1500000 -t 8
}

# refused STEPS CODE TEXT
refused() {
	verdict "$1" "$2"
	has stdout "$3"
}

# repeat COUNT TEXT
repeat() { awk -v count="$1" -v text="$2" 'BEGIN { while (count--) printf "%s", text }'; }

# numbered COUNT FORMAT: prints the format with each number from 1 in place of every @.
numbered() { seq "$1" | sed "s|.*|${2//@/\&}|"; }

# doubled TIMES FILE: every codec here reads a concatenation as one stream.
doubled() {
	for _ in $(seq "$1"); do
		cat "$2" "$2" >twice
		mv twice "$2"
	done
}

# add_events APP: appends standard input to the app's log.
add_events() {
	edit_log "$1" '' </dev/null
	cat >>"$(echo "$(log_of "$1")"/events_1_*)"
}

query='{"Event":"org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart","executionId":@'

test_a_bomb_in_an_output_meets_the_limit() {
	bounded
	repeat 1024 "$(repeat 1023 ' ')\n" | zstd -q >lab/out/hot/part-1.csv.zst
	doubled 14 lab/out/hot/part-1.csv.zst
	refused 1 too-large 'limit of 268,435,456 bytes for all of `out/hot`'
}

test_a_parquet_file_is_not_taken_at_its_word() {
	bounded
	local bomb
	for bomb in bomb-dictionary bomb-nulls bomb-page bomb-value claims-billions claims-millions; do
		cat "$SOURCE/tests/fixtures/parquet/$bomb.parquet" >lab/out/per_user/part-0.parquet
		verdict 7
		same "$(jq .score stdout)" 95
	done
}

test_a_huge_table_costs_only_its_own_points() {
	bounded
	repeat 9000 "1$(repeat 1200 ,)\n" | put hot
	refused 1 too-large 'past the limit of 10,000,000 values'
}

test_logs_share_a_limit() {
	fresh
	head -c 1M /dev/zero | tr '\0' '\n' | zstd -q >blank
	doubled 10 blank
	for each in $(seq 100 499); do
		ln blank "lab/events/app-0000000$each.zstd"
	done
	verdict 1,2,3,4,5,6,7,8 too-large
	same "$(jq .score stdout)" 10
}

test_documents_have_limits() {
	bounded
	repeat 100000 '[' >lab/out/skew.json
	refused 3 too-large 'limit of 1,000 levels'
	{ echo '{' && numbered 10000 '"@":1,' && tail -c +2 "$SOURCE/tests/fixtures/lab/ok/out/skew.json"; } >lab/out/skew.json
	refused 3 too-large 'limit of 10,000 values'
	truncate -s 1T lab/out/skew.json
	refused 3 too-large 'limit of 1,048,576 bytes'
}

test_markdown_is_never_quadratic() {
	bounded
	cp lab/report.md right
	{ cat right && repeat 100000 '[a]('; } >lab/report.md
	refused 8 too-large 'limit of 20,000 opening brackets'
	{ cat right && repeat 200000 '- ' && echo a && repeat 400000 '\n'; } >lab/report.md
	refused 8 too-large 'limit of 500 columns'
	{ cat right && repeat 200000 $'\xcc\x81\xcc\x96'; } >lab/report.md
	verdict ''
}

test_many_stages_meet_a_long_report() {
	bounded
	numbered 50000 '{"Event":"SparkListenerTaskEnd","Stage ID":1@,"Stage Attempt ID":0,"Task End Reason":{"Reason":"Success"},"Task Info":{"Index":0},"Task Metrics":{"Shuffle Read Metrics":{"Total Records Read":7}}}' |
		add_events spk-skew-agg
	sed -i 's/1,354/?/' lab/report.md
	{ repeat 200000 '3,' && repeat 50000 '\n# a\n3'; } >>lab/report.md
	verdict 8 missing-number
}

test_many_writes_elsewhere_change_nothing() {
	bounded
	numbered 100000 "$query"',"sparkPlanInfo":{"nodeName":"Execute InsertIntoHadoopFsRelationCommand","simpleString":"Execute InsertIntoHadoopFsRelationCommand file:/@/out/hot, false, CSV, [], Overwrite, [a]"}}' |
		add_events spk-skew-hot
	verdict ''
}

test_settings_have_limits() {
	bounded
	edit_log spk-skew-hot "s/\"Spark Properties\":\{/&$(numbered 9000 '"x@":"",' | tr -d '\n')/"
	numbered 20000 "$query"',"modifiedConfigs":{"a":"1"}}' | add_events spk-skew-hot
	run 0 explain "$(log_of spk-skew-hot)"
	has stdout 'limit of 20,000,000'
	edit_log spk-skew-agg "s/\"Spark Properties\":\{/&$(repeat 10001 '"x":"",')/"
	run 0 explain "$(log_of spk-skew-agg)"
	has stdout '10,000 settings'
}

test_a_huge_plan_is_the_students_finding() {
	bounded
	edit_log spk-skew-split "s/\"nodeName\":\"Union\",\"simpleString\":\"Union\",\"children\":\[/&$(repeat 2000 '{"nodeName":"Union"},')/"
	refused 6 too-large 'limit of 2,000 operators'
	same "$(jq .score stdout)" 94
}

test_special_files_and_links_are_never_opened() {
	bounded
	mv lab/report.md .
	mkfifo lab/report.md lab/events/local-1798900000000
	refused 8 unreadable-file 'a pipe'
	ln -sf /dev/zero lab/report.md
	refused 8 unreadable-file outside
	ln -sf ../report.md lab/report.md
	refused 8 unreadable-file outside
	ln -sf report.md lab/report.md
	ln -s . lab/out/loop
	refused 8 unreadable-file circle
}

test_an_archive_keeps_to_itself_and_its_limit() {
	bounded
	mv lab/report.md .
	tar cPf lab.tar lab lab/../report.md
	run 1 check lab.tar --data "$DATA" --format json
	same "$(jq .score stdout)" 90
	truncate -s 1T lab/report.md
	tar cSzf lab.tar.gz lab
	run 2 check lab.tar.gz --data "$DATA"
	has stderr 'limit of 536,870,912'
}

# Root can read anything, so it gives that up.
as_a_user() {
	[ "$(id -u)" = 0 ] || return 0
	printf '#!/bin/sh\nexec setpriv --bounding-set -dac_override,-dac_read_search "%s" "$@"\n' "$SKEWGRADE" >user
	chmod +x user
	SKEWGRADE=$PWD/user
}

test_an_unreadable_log_is_not_a_run_that_never_was() {
	fresh
	as_a_user
	local log closed
	log=$(log_of spk-skew-hot)
	for closed in "$log"/events_1_* "$log" lab/events; do
		chmod 0 "$closed"
		run 2 check lab --data "$DATA"
		has stderr 'no permission'
	done
	mkdir -m 0 outside
	run 2 check lab --data "$DATA" --events outside
	has stderr 'no permission'
	chmod u+rwx lab/events
	run 0 setup lab --data "$DATA" --seed "$SEED" --no-spark
	echo "spark.eventLog.dir $PWD/outside" >spark-defaults.conf
	SPARK_CONF_DIR=$PWD run 2 check lab
	has stderr 'no permission'
}

test_a_failed_write_is_an_error() {
	fresh
	local status=0
	"$SKEWGRADE" check lab --data "$DATA" >/dev/full 2>stderr || status=$?
	same "$status" 2
}

run_tests
