#!/bin/bash
# Finding the run behind an output: no run, no points.
# shellcheck source=tests/cli/lab.sh
. "$(dirname "$0")/lab.sh"

# rerun APP SED: adds a later run of the app, its log so edited.
rerun() {
	zstd -dcf "$(log_of "$1")"/events_1_* |
		sed -E "s/local-1/local-2/g; s/(\"(time|Timestamp)\":)1/\12/g; $2" >lab/events/local-2798900000000
}

wrong_partitions='s/(shuffle.partitions":")8/\132/g'

test_an_output_earns_nothing_without_its_run() {
	fresh
	rm -r "$(log_of spk-skew-salt)"
	verdict 5 no-run
	same "$(jq -c '[.steps[4].checks[].status]' stdout)" '["pass","fail","skip","skip","skip"]'
}

test_the_newest_write_is_the_one_judged() {
	fresh
	rerun spk-skew-salt "$wrong_partitions"
	verdict 5 wrong-setting
	has stdout '.config(\"spark.sql.shuffle.partitions\", \"8\")'
}

test_a_later_failure_or_scratch_copy_displaces_nothing() {
	fresh
	rerun spk-skew-salt "$wrong_partitions"'; s/"errorMessage":""/"errorMessage":"boom"/'
	verdict ''
	rm -r lab/out/by_segment_salt
	verdict 5 failed-run
	fresh
	rerun spk-skew-salt "$wrong_partitions; s|/out/by_segment|/scratch&|g"
	verdict ''
}

test_a_run_in_a_moved_workspace_counts() {
	fresh
	rerun spk-skew-salt "$wrong_partitions; s|file:[^ ]*/out/by_segment|file:$(pwd -P)/lab/out/by_segment|g"
	verdict 5 wrong-setting
}

test_a_renamed_output_counts_only_if_its_size_fits() {
	fresh
	edit_log spk-skew-salt 's|out/by_segment_salt|out/_tmp|g'
	verdict ''
	sed -i 's/$/\r/' lab/out/by_segment_salt/part-*
	verdict ''
	has stdout size-differs
	echo >>"$(echo lab/out/by_segment_salt/part-00000-*)"
	verdict 5 no-run
	has stdout 'wrote to `out/_tmp`'
}

test_a_copied_output_earns_nothing_and_its_original_loses_nothing() {
	fresh
	rm -r lab/out/by_segment
	cp -r lab/out/by_segment_aqe lab/out/by_segment
	verdict 2 output-changed
	same "$(jq .score stdout)" 94
}

test_a_write_to_another_steps_path_is_charged_there() {
	fresh
	rerun spk-skew-salt 's|by_segment_salt|by_segment|g'
	verdict 2,3,8 wrong-app-name
	same "$(jq -c '[.steps[2,7].status]' stdout)" '["blocked","blocked"]'
}

test_of_two_copies_of_a_log_the_fuller_is_read() {
	fresh
	mkdir lab/a
	zstd -dc "$(log_of spk-skew-plain)"/events_1_* | sed -n 1,20p >lab/a/local-1.inprogress
	verdict ''
}

test_a_log_that_stops_is_unfinished() {
	fresh
	edit_log spk-skew-split '/SQLExecutionEnd/,$d'
	verdict 6 unfinished-run
}

test_missing_task_events_cost_only_what_needs_them() {
	fresh
	edit_log spk-skew-aqe '/SparkListenerTaskEnd/d'
	verdict ''
	edit_log spk-skew-plain '/TaskEnd","Stage ID":2,.*"Index":7,/d'
	verdict 2,3,8 incomplete-log
	same "$(jq -c '[.steps[1].score, .steps[2].checks[0].findings[0].code]' stdout)" '[12,"incomplete-log"]'
}

test_the_partial_aggregate_must_have_keys() {
	fresh
	edit_log spk-skew-agg 's/keys=\[user_id#[0-9]+\], functions=\[partial/keys=[], functions=[partial/g'
	verdict 7 no-partial-aggregate
}

test_settings_are_compared_by_meaning() {
	fresh
	edit_log spk-skew-aqe 's/"256k"/"262144"/g; s/"64k"/"64KB"/g; s/(adaptive.enabled":")true/\1True/g'
	verdict ''
	edit_log spk-skew-aqe 's/advisoryPartitionSizeInBytes/advisoryPartitionSizeInbytes/g'
	verdict 4 wrong-setting
	has stdout 'looks like a slip'
}

test_a_default_or_an_override_is_named_as_the_cause() {
	fresh
	edit_log spk-skew-salt 's/"spark.sql.shuffle.partitions":"8"/"a":"8"/g'
	verdict 5 wrong-setting
	has stdout '`200`'
	fresh
	edit_log spk-skew-aqe 's/"spark.sql.shuffle.partitions":/"spark.sql.adaptive.coalescePartitions.initialPartitionNum":"99",&/g'
	verdict 4 wrong-setting
	has stdout initialPartitionNum
}

test_a_write_that_was_ignored_or_never_made_earns_nothing() {
	fresh
	edit_log spk-skew-salt 's/, Overwrite,/, Ignore,/g; /DriverAccumUpdates/d'
	verdict 5
	has stdout ignore
	edit_log spk-skew-salt '/SQLExecution/d'
	verdict 5 no-run
	rm -r "$(log_of spk-skew-salt)" lab/out/by_segment_salt
	cp -r lab/out/by_segment lab/out/by_segment_salt
	verdict 5
	has stdout 'of `out/by_segment`'
}

test_a_rule_that_fails_gives_no_score() {
	fresh
	local rule
	for rule in "s/SELECT NOT max(kind = 'union')/SELECT draw(0)/" 's/^expected:/&\n  bad: SELECT draw(0)/'; do
		"$SKEWGRADE" rubric show spark-skew | sed "$rule" >lab.yaml
		run 2 check lab --data "$DATA" --rubric lab.yaml --format json
		same "$(jq -c '[.error.code, .score]' stdout)" '["bad-rubric",null]'
	done
}

test_a_live_workspace_has_the_logs_that_sparks_settings_name() {
	fresh
	run 0 setup lab --data "$DATA" --seed "$SEED" --no-spark
	mv lab/events '로그 1'
	echo "spark.eventLog.dir = file://$PWD/로그%201" >spark-defaults.conf
	SPARK_CONF_DIR=$PWD verdict ''
}

test_a_newer_sparks_events_and_fields_are_passed_over() {
	fresh
	verdict ''
	mv stdout wanted
	local app new='"New":{"a":[1.5,null,"\\"Stage ID\\":9"]},'
	for app in plain aqe salt; do
		edit_log "spk-skew-$app" 's/"4\.1\.2"/"9.0.0"/
			s/"(Stage ID|Index|ID|executionId|nodeName|accumulatorId|Total Records Read)":/'"$new"'&/g
			a {"Event":"SparkListenerTaskEndSoon","Stage ID":2,"executionId":0}'
	done
	verdict ''
	cmp stdout wanted
}

test_the_apps_name_must_be_exact() {
	fresh
	edit_log spk-skew-agg 's/spk-skew-agg/spk_skew_agg/g'
	verdict 7 wrong-app-name
	same "$(jq .score stdout)" 99
}

run_tests
