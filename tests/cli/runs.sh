#!/bin/bash
# Finding the run behind an output: no run, no points.
# shellcheck source=tests/cli/lab.sh
. "$(dirname "$0")/lab.sh"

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
	for rule in "s/SELECT NOT max(kind = 'union'.*/SELECT draw(0)/" 's/^expected:/&\n  bad: SELECT draw(0)/'; do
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

# recorded CASE: makes `lab` from a recorded case.
recorded() {
	rm -rf lab
	make_data
	submission "$1" lab
}

# shows STEP QUERY WANTED: the rows of a query on that step's run, on one line.
shows() {
	run 0 sql "$2" lab --step "$1" --format csv
	same "$(tail -n +2 stdout | paste -sd ' ')" "$3"
}

test_each_link_says_how_it_hands_its_rows_on() {
	local links='SELECT via, consumer, works FROM run'
	recorded ok-cached-join
	shows 5 "$links" 'output,,0 cache,0,1'
	recorded ok-checkpoint
	shows 2 "$links" 'output,,0 checkpoint,0,1'
	recorded ok-staged-by-other-app
	shows 5 'SELECT via, name FROM run JOIN apps USING (app)' 'output,spk-skew-salt files,prepare'
	recorded ok-rdd-union
	shows 6 'SELECT via FROM run' 'output rdd'
	recorded ok-parts-in-pandas
	shows 6 "$links" 'driver,,1 driver,,1'
	shows 6 'SELECT kind, name FROM nodes WHERE id < 2' 'write,Driver union,Union'
	shows 6 "SELECT reads, count(*) FROM nodes WHERE input = 'data' GROUP BY reads" 'clicks,2 users,2'
}

test_a_finding_names_the_query_that_it_judged() {
	recorded salt-stage-overwritten
	run 0 sql "SELECT query FROM run WHERE via = 'files'" lab --step 5 --format csv
	local query
	query=$(tail -n 1 stdout)
	verdict 5 not-salted
	has stdout "query $query of the app \`spk-skew-salt\`"
}

test_the_chart_shows_the_stage_that_the_finding_is_about() {
	recorded plain-preaggregated
	run 0 sql "SELECT max(shuffle_records_read) FROM tasks JOIN nodes USING (app, stage) WHERE kind = 'shuffle-join'" \
		lab --step 2 --format csv
	local most
	most=$(tail -n 1 stdout)
	run 1 check lab --data "$DATA" --format json --reveal
	same "$(jq '.charts[] | select(.step == 2).max' stdout)" "$most"
}

# The last task of the join is lost, and a second attempt at the stage runs it alone.
test_the_chart_of_a_retried_stage_has_every_task() {
	fresh
	verdict ''
	jq .charts stdout >whole
	edit_log spk-skew-plain '/TaskEnd","Stage ID":2,.*"Index":7,/s/"Stage Attempt ID":0/"Stage Attempt ID":1/
		/StageCompleted.*"Stage ID":2,/s/"Stage Attempt ID":0/&,"Failure Reason":"FetchFailed"/'
	run 0 check lab --data "$DATA" --step 2 --format json --reveal
	same "$(jq -c '.charts[0]' stdout)" "$(jq -c '.[0]' whole)"
}

test_a_pack_keeps_every_log_of_a_chain() {
	recorded ok-staged-by-other-app
	mkdir kim
	run 0 pack lab --data "$DATA" --output kim/handin.zip
	run 0 check kim --data "$DATA"
}

test_a_collect_must_give_enough_rows_and_a_show_is_none() {
	recorded ok-parts-in-pandas
	printf 'gold,1,1\n%.0s' 1 2 3 4 5 >>lab/out/by_segment_split
	verdict 6 no-run
	recorded ok-both-collected
	zstd -dq --rm lab/events/local-*.zstd
	sed -i 's/Dataset.collectToPython/Dataset.showString/g' lab/events/local-*
	verdict 5 no-run
	has stdout 'only counted or shown'
}

test_a_plain_file_may_hold_the_rows_that_spark_wrote_elsewhere() {
	fresh
	edit_log spk-skew-salt 's|out/by_segment_salt|out/_tmp|g'
	tail -qn +2 lab/out/by_segment_salt/part-* >table
	rm -r lab/out/by_segment_salt
	mv table lab/out/by_segment_salt
	verdict ''
	mv lab/out/by_segment_salt table
	mkdir lab/out/by_segment_salt
	mv table lab/out/by_segment_salt/part-00000.csv
	verdict ''
	sed -i 1,3d lab/out/by_segment_salt/part-00000.csv
	verdict 5 no-run
}

test_an_rdds_write_is_tied_by_its_tasks_and_records() {
	recorded ok-saved-as-text
	echo u00001,1 >>lab/out/hot/part-00000
	verdict 1 no-run
	has stdout saveAsTextFile
}

test_a_move_between_steps_costs_nothing() {
	fresh
	edit_log spk-skew-hot 's|/opt/lab/skew|/opt/first-place|g'
	edit_log spk-skew-plain 's|/opt/lab/skew|/opt/first-place|g'
	verdict ''
}

test_a_run_in_a_copy_of_the_workspace_displaces_nothing() {
	fresh
	rerun spk-skew-salt "$wrong_partitions; s|/opt/lab/skew|/opt/lab/skew-copy|g"
	verdict ''
}

# Nothing says whether the later folder is a copy or the workspace's new place.
test_a_mended_run_in_an_unknown_place_counts() {
	fresh
	rerun spk-skew-salt 's|/opt/lab/skew|/opt/second-place|g'
	edit_log spk-skew-salt "$wrong_partitions"
	verdict ''
	run 0 check lab --data "$DATA" --format json --reveal
	has stdout run-elsewhere
}

# rerun_all SED: adds a later run of every step, each log so edited.
rerun_all() {
	local part
	for part in lab/events/*/events_1_*; do
		zstd -dcf "$part" | sed -E "s/local-1/local-2/g; s/(\"(time|Timestamp)\":)1/\12/g; $1" \
			>"lab/events/again-$(basename "$part" .zstd | tr -cd 0-9)"
	done
}

test_a_copy_in_which_every_step_ran_again_is_not_the_workspace() {
	fresh
	rerun_all "$wrong_partitions; s|/opt/lab/skew/out|/opt/lab/skew2/out|g"
	run 0 check lab --data "$DATA" --format json --reveal
	lacks stdout run-elsewhere
	# With their logs in neither folder, it may be the new place. So the better runs count.
	sed -i 's|/opt/lab/skew/events|/opt/events|g' lab/events/again-*
	for app in plain salt split agg; do edit_log "spk-skew-$app" 's|/opt/lab/skew/events|/opt/events|g'; done
	run 0 check lab --data "$DATA" --step 5 --format json --reveal
	has stdout run-elsewhere
	# With their logs in the new place, and handed in from there, it is.
	sed -i 's|/opt/events|/opt/lab/skew2/events|g' lab/events/again-*
	run 1 check lab --data "$DATA" --step 5
}

test_a_right_run_in_a_copy_mends_nothing() {
	fresh
	rerun spk-skew-salt 's|/opt/lab/skew/out|/opt/lab/copy/out|g'
	edit_log spk-skew-salt "$wrong_partitions"
	verdict 5 wrong-setting
	# Its log went to the copy too, but a later step shows that the workspace had not moved.
	sed -i 's|/opt/lab/skew|/opt/lab/copy|g' lab/events/local-2*
	edit_log spk-skew-agg 's/("(time|Timestamp)":)1/\13/g'
	verdict 5 wrong-setting
}

test_a_file_in_utf16_is_a_finding_that_says_so() {
	recorded ok-parts-in-pandas
	iconv -t UTF-16 lab/out/by_segment_split >wide
	mv wide lab/out/by_segment_split
	verdict 6 not-utf8
}

test_clicks_with_no_user_are_not_taken_for_copies() {
	recorded salt-two-values
	cp -R "$DATA" data
	echo '{"user_id":null,"ms":0}' >>data/clicks.jsonl
	run 1 check lab --data data --step 5 --format json
	has stdout wrong-salt-count
}

test_a_v2_scan_has_its_path() {
	recorded ok-staged-v2
	shows 5 "SELECT DISTINCT reads FROM nodes WHERE input = 'data'" 'clicks users'
	shows 5 'SELECT scans.path, format, columns, scans.files FROM graded JOIN scans USING (app, query)' \
		'/opt/lab/stage,parquet,"ms, segment",'
}

test_one_query_cannot_have_made_two_outputs() {
	fresh
	rm -r "$(log_of spk-skew-salt)" lab/out/by_segment_salt
	edit_log spk-skew-split 's/spk-skew-split/spk-skew-salt/g'
	cp -r lab/out/by_segment_split lab/out/by_segment_salt
	verdict 5,6 no-run
	same "$(jq '.steps[4].score' stdout)" 1
}

test_the_workspace_is_the_fullest_folder() {
	make_data
	submission ok lab/spk/skew
	mkdir lab/first-try
	cp lab/spk/skew/{common,hot}.py lab/first-try
	cp lab/spk/skew/report.md lab
	touch lab/spk/skew/pyvenv.cfg
	verdict ''
	submission ok lab/spk/skew/backup
	rm lab/spk/skew/hot.py
	verdict 1 misnamed-file
}

test_a_log_that_may_not_be_read_gives_no_score() {
	fresh
	chmod 0 "$(log_of spk-skew-agg)"/events_1_*
	local reader=()
	# Root reads any file, unless it gives that up.
	[ "$(id -u)" != 0 ] || reader=(setpriv --bounding-set "-dac_override,-dac_read_search")
	"${reader[@]}" "$SKEWGRADE" check lab --data "$DATA" --format json >stdout 2>stderr || same $? 2
	same "$(jq -c '[.error.code, .score]' stdout)" '["permission-denied",null]'
}

run_tests
