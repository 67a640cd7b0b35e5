#!/bin/bash
# skewgrade setup, and what makes a workspace live.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# Setup keeps data that is there, so most tests need not wait for it.
set_up() {
	make_data
	SPARK_CONF_DIR=$PWD/conf run 0 setup "$@" --data "$DATA"
}

test_a_seed_always_gives_the_same_data() {
	DATA=data
	run 0 setup workspace --data "$DATA" --no-spark
	same "$(wc -l <"$DATA/clicks.jsonl")" 240000
	same "$(grep -c "\"$(grep ,bot "$DATA/users.csv" | cut -d, -f1)\"" "$DATA/clicks.jsonl")" 96000
	same "$(cat "$DATA/clicks.jsonl" "$DATA/users.csv" | cksum)" '980010473 17688666'
	run 0 setup second --data other --seed 2 --no-spark
	if cmp -s other/clicks.jsonl "$DATA/clicks.jsonl"; then fail 'the seed changed nothing'; fi
	run 0 rubric lint spark-skew --data other
}

test_the_data_has_one_hash_on_every_processor() {
	run 0 setup workspace --data data --no-spark
	run 1 check "$SOURCE/tests/fixtures/lab/ok" --data data --format json
	same "$(jq -r .data_hash stdout)" 1acee438536c0dd4
}

test_it_turns_logging_on_once_and_keeps_what_is_there() {
	mkdir conf
	printf 'spark.master local[2]' >conf/spark-defaults.conf
	set_up workspace
	set_up workspace
	has stdout 'already on'
	same "$(grep -v '^#' conf/spark-defaults.conf)" "spark.master local[2]
spark.eventLog.enabled true
spark.eventLog.dir $(pwd -P)/workspace/events"
}

test_it_prints_the_lines_rather_than_overrule_a_setting() {
	mkdir conf
	echo 'spark.eventLog.enabled=false' >conf/spark-defaults.conf
	set_up workspace
	has stdout 'spark.eventLog.enabled true'
	same "$(cat conf/spark-defaults.conf)" 'spark.eventLog.enabled=false'
}

test_it_finds_a_spark_that_python_installed() {
	make_data
	mkdir -p env/bin env/lib/python3.12/site-packages/pyspark/jars
	install /dev/null env/bin/spark-submit
	PATH=$PWD/env/bin:$PATH run 0 setup workspace --data "$DATA"
	has env/lib/python3.12/site-packages/pyspark/conf/spark-defaults.conf 'eventLog.enabled true'
}

test_half_a_data_set_is_not_completed() {
	mkdir data
	echo mine >data/users.csv
	run 2 setup workspace --data data --no-spark
	same "$(ls data) $(cat data/users.csv)" 'users.csv mine'
}

test_a_folder_that_cannot_be_made_gets_a_way_out() {
	make_data
	touch file
	run 2 setup workspace --data file/data --no-spark
	has stderr 'skewgrade setup ~/lab --data'
	run 2 setup file/workspace --data "$DATA" --no-spark
	has stderr 'skewgrade setup ~/lab --data'
}

test_a_lab_without_data_is_remembered_too() {
	cat >lab.yaml <<-EOF
		format: 1
		name: essay
		title: An essay
		workspace: essay
		data: {tables: {}}
		steps: [{id: a, title: Write, checks: [{kind: manual, points: 5, title: It is clear}]}]
	EOF
	run 0 setup workspace --rubric lab.yaml --data none --no-spark
	run 0 check workspace
	has stdout 'An essay'
}

test_only_a_live_workspace_gets_the_machines_logs() {
	submission ok workspace
	mv workspace/events logs
	mkdir conf
	printf 'spark.eventLog.enabled true\nspark.eventLog.dir file://%s/logs\n' "$PWD" >conf/spark-defaults.conf
	set_up workspace
	export SPARK_CONF_DIR=$PWD/conf
	(cd workspace && run 0 check)
	cp -r workspace copy
	run 1 check copy --data "$DATA"
	has stdout 'No Spark event log was found'
	has stdout 'spark.eventLog.enabled true'
	run 0 check copy --data "$DATA" --events logs
}

run_tests
