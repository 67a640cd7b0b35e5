#!/bin/bash
# The explain command, on small logs that are written here, and on those of fixtures/jobs.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

event() { printf '{"Event":"SparkListener%s",%s}\n' "$1" "$2"; }

# node NAME DETAILS METRIC ID CHILDREN
node() {
	printf '{"nodeName":"%s","simpleString":"%s %s","children":[%s],' "$1" "$1" "$2" "${5-}"
	printf '"metrics":[{"name":"%s","accumulatorId":%d}]}' "$3" "$4"
}

shuffle() { node Exchange "hashpartitioning(user#1L, 4), ${2-ENSURE_REQUIREMENTS}" 'records read' "$1" "${3-}"; }
join_of() { node SortMergeJoin "[user#1L], [user#2L], $1" none 0 "$(shuffle 1),$(shuffle 2)"; }

# begin NAME PLAN: an application on Spark $version with two cores, and its one query.
begin() {
	event LogStart '"Spark Version":"'"${version-3.1.1}"'"'
	event ApplicationStart '"App Name":"'"$1"'","App ID":"local-1","Timestamp":1'
	event ExecutorAdded '"Executor Info":{"Total Cores":2}'
	printf '{"Event":"org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart",%s}\n' \
		'"executionId":0,"sparkPlanInfo":'"$2"
}

# stage ID ATTEMPT TASK...: a task is RECORDS[:MILLISECONDS[:LAUNCH[:REASON]]], and reads the plan's
# first shuffle. A record is 200 bytes and takes a millisecond. A REASON makes the next task a retry,
# unless it is FetchFailed, which ends the attempt.
stage() {
	local id='"Stage ID":'$1',"Stage Attempt ID":'$2 index=0 task records time launch reason failure=
	local info='"Stage Info":{'$id',"Stage Name":"line '$1'","Number of Tasks":'${size-$(($# - 2))}
	shift 2
	event StageSubmitted "$info"'},"Properties":{"spark.sql.execution.id":"0"}'
	for task; do
		IFS=: read -r records time launch reason <<<"$task"
		launch=$((1 + ${launch:-0}))
		event TaskEnd "$id"',"Task End Reason":{"Reason":"'"${reason:-Success}"'"},"Task Info":{"Index":'"$index"',"Launch Time":'"$launch"',"Finish Time":'$((launch + ${time:-$records}))',"Accumulables":[{"ID":1,"Name":"records read","Update":"'"$records"'"}]},"Task Metrics":{"Shuffle Read Metrics":{"Local Bytes Read":'$((records * 200))',"Total Records Read":'"$records"'}}'
		[ "$reason" ] || index=$((index + 1))
		[ "$reason" != FetchFailed ] || failure=',"Failure Reason":"FetchFailedException"'
	done
	event StageCompleted "$info$failure}"
}

end() { event ApplicationEnd '"Timestamp":2'; }

# log NAME PLAN TASK...: an application with one stage.
log() {
	begin "$1" "$2"
	stage 7 0 "${@:3}"
	end
}

# found STATUS LOG: its findings, after a run with the gate that must exit so.
found() {
	run "$1" explain "$2" --format json --max-skew 5
	jq -r '[.apps[].findings[] | "\(.code)@\(.stage)"] | join(",")' stdout
}

skewed() { log "${1-nightly}" "$(join_of Inner)" 1000 9000 2000 1500; }
even() { log nightly "$(join_of Inner)" 3000 3600 3400 3500; }

test_a_skewed_join_gets_figures_a_cause_and_remedies() {
	skewed >a
	run 0 explain a --format json
	same "$(jq -c '[.format, (.apps[] | .name, .id, (.stages[] | .stage, .attempt, .tasks, .max, .median))]' stdout)" \
		'[1,"nightly","local-1",7,0,4,9000,1500]'
	same "$(jq -c '.apps[].stages[] | [.bytes.max, .milliseconds.median, .balance, .key, .join.aqe]' stdout)" \
		'[1800000,1500,"costly","user","aqe-off"]'
	run 0 explain a
	has stdout 'Shuffle skew in stage 7: cost about 7.2s'
	has stdout 'SortMergeJoin Inner by user'
	has stdout 'One task read 67% of the shuffle'
	has stdout 'AQE was off'
	has stdout 'over about 6 values'
	run 0 explain a --lang ko
	has stdout '스테이지 7'
	lacks stdout 'median'
}

test_remedies_fit_the_operator() {
	log a "$(join_of LeftOuter)" 1000 9000 1000 >left
	log a "$(join_of FullOuter)" 1000 9000 1000 >full
	log a "$(node Window '' none 0 "$(shuffle 1)")" 1000 9000 1000 >window
	run 0 explain left
	has stdout 'Nulls:'
	has stdout 'Salt:'
	run 0 explain full
	has stdout 'inner'
	lacks stdout 'Salt:'
	lacks stdout 'Let AQE'
	run 0 explain window
	has stdout 'groupBy'
}

test_remedies_fit_the_version_and_the_settings() {
	local many version
	many=$(join_of Inner | sed 's/, 4)/, 2400)/g')
	for version in 3.1.1 3.5.5; do
		log a "$(shuffle 1 REPARTITION_BY_COL)" 1000 9000 1000 >"repartition-$version"
		log a "$many" 1000 9000 1000 >"many-$version"
	done
	run 0 explain repartition-3.1.1
	lacks stdout rebalance
	run 0 explain repartition-3.5.5
	has stdout rebalance
	has stdout 'spark.sql.adaptive.enabled=true'
	run 0 explain many-3.1.1
	has stdout 'spark.sql.shuffle.partitions=2000'
	begin a "$many" | sed 's/"executionId":0/&,"modifiedConfigs":{"spark.sql.adaptive.enabled":"false"}/' >newest
	stage 7 0 1000 9000 1000 >>newest
	run 0 explain newest
	has stdout 'accurateBlockSkewedFactor=5'
}

test_recorded_jobs_get_their_findings_remedies_and_gate() {
	local jobs=$SOURCE/tests/fixtures/jobs name findings remedy gate
	while IFS=$'\t' read -r name findings remedy gate; do
		same "$name $(found "$gate" "$jobs/$name.zstd")" "$name ${findings#-}"
		same "$name $(jq -r '[.apps[].findings[].remedies[].code] - ["cure-skew"] | .[0] // "-"' stdout)" "$name $remedy"
	done < <(tail -n +2 "$jobs/cases.tsv")
}

test_a_slow_start_is_no_straggler_but_a_slow_task_is() {
	local plan
	plan=$(shuffle 1)
	log a "$plan" 5000:9000 5000:9100 5000:500:9000 5000:500:9100 5000:500:9500 >start
	log a "$plan" 5000:900 5000:910 5000:9000:900 5000:500:910 5000:500:1410 >slow
	same "$(found 0 start)" ''
	same "$(found 0 slow)" straggler@7
}

test_a_cheap_skew_counts_only_where_the_time_goes() {
	log a "$(shuffle 1)" 1000:20 9000:200 1000:20 >short
	{
		sed '$d' short
		stage 8 0 1000:60000:200 1000:60000:200
		end
	} >long
	same "$(found 1 short)" shuffle-skew@7
	same "$(found 0 long)" ''
}

test_a_stage_is_judged_over_all_its_attempts() {
	{
		begin a "$(shuffle 1)"
		stage 7 0 1000 1100 1200 0:10:1200:FetchFailed
		stage 7 1 9000:9000:2000
		end
	} >retried
	same "$(found 1 retried)" shuffle-skew@7,stage-retried@7
	same "$(jq -c '[.apps[].stages[] | [.attempt, .over_max_skew]] | sort' stdout)" '[[0,false],[1,true]]'
	even >other
	run 0 explain retried other
	grep -q '^  1\. a  *7\.1  *9,000  *1,100 ' stdout || fail 'the comparison has other figures than the finding'
}

test_the_gate_never_passes_a_hot_task_that_failed() {
	size=3 log a "$(shuffle 1)" 1000 1000 0:5000:0:ExceptionFailure 4000:4000:5000 >hot
	size=3 log a "$(shuffle 1)" 0:500:0:ExceptionFailure 1000:1000:500 1000 4000 >other
	same "$(found 1 hot)" task-failures@7,shuffle-skew@7
	same "$(found 0 other)" shuffle-skew@7,task-failures@7
}

# failed_job ID MESSAGE
failed_job() {
	event JobStart '"Job ID":'"$1"
	event JobEnd '"Job ID":'"$1"',"Job Result":{"Result":"JobFailed","Exception":{"Message":"'"$2"'"}}'
}

test_failures_are_told_apart_by_their_cause() {
	{
		even | sed '$d'
		failed_job 1 'No column executor_memory in row 1'
		failed_job 2 'No column executor_memory in row 22'
		failed_job 3 'java.lang.OutOfMemoryError'
		failed_job 4 'ExecutorLostFailure'
		end
	} >a
	run 0 explain a --format json
	same "$(jq -r '[.apps[].findings[].remedies[0].code] | sort | join(" ")' stdout)" \
		'keep-executors mend-error mend-error more-partitions'
	run 0 explain a
	has stdout '3 findings'
}

test_a_stage_in_which_no_task_finished_is_placed_in_its_plan() {
	zstd -dc "$SOURCE/tests/fixtures/jobs/hash-join-dies.zstd" |
		grep -v '"SparkListenerTaskEnd","Stage ID":2,.*"Reason":"Success"' >a
	same "$(found 2 a)" job-failed@2
	same "$(jq -c '.apps[].findings[] | [.work, .remedies[0].code]' stdout)" '["join","merge-join"]'
	has stdout 'spark.sql.shuffle.partitions=64'
}

test_the_sizes_that_aqe_logged_show_a_hot_task_that_read_nothing() {
	run 0 explain "$SOURCE/tests/fixtures/jobs/merged-join-dies-first.zstd" --format json
	has stdout 'had about 6.3 MiB, or 41% of the shuffle, against 2.0 MiB'
	lacks stdout 'size of the records'
}

test_the_pieces_of_a_split_that_have_yet_to_run_are_no_hot_task() {
	zstd -dc "$SOURCE/tests/fixtures/jobs/ok-split-by-aqe.zstd" |
		awk 'ended < 3 { print } /TaskEnd","Stage ID":4,/ { ended++ }' >a
	same "$(found 2 a)" ''
}

test_the_cost_of_a_spill_is_called_a_guess() {
	run 0 explain "$SOURCE/tests/fixtures/jobs/spills.zstd"
	has stdout 'cost perhaps'
	has stdout 'guess'
}

test_an_exploding_join_is_not_left_to_aqe() {
	run 0 explain "$SOURCE/tests/fixtures/jobs/many-to-many.zstd" --format json
	same "$(jq -r '[.apps[].findings[].remedies[].code] | join(" ")' stdout)" 'drop-duplicates broadcast salt'
	has stdout 'no fewer'
}

test_a_job_that_aqe_cancelled_did_not_fail() {
	{
		even | sed '$d'
		event JobStart '"Job ID":1,"Properties":{"spark.sql.execution.id":"0"}'
		event JobEnd '"Job ID":1,"Job Result":{"Result":"JobFailed","Exception":{"Message":"Job 1 cancelled"}}'
		event JobStart '"Job ID":2,"Properties":{"spark.sql.execution.id":"0"}'
		event JobEnd '"Job ID":2,"Job Result":{"Result":"JobSucceeded"}'
		echo '{"Event":"org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd","executionId":0,"time":2}'
		end
	} >a
	same "$(found 0 a)" ''
	run 0 explain a
	has stdout Healthy
	has stdout 'Where the time went'
}

test_many_findings_fit_80_lines_and_like_ones_are_folded() {
	local id lang
	{
		begin a '{"nodeName":"Range"}'
		for id in {1..40}; do
			stage "$id" 0 "1000:1000:${id}0000" "9000:9000:${id}0000" "1000:1000:${id}0000"
		done
		end
	} >different
	sed 's/"line [0-9]*"/"loop"/' different >alike
	for lang in en ko; do
		run 1 explain different --max-skew 5 --lang "$lang"
		[ "$(wc -l <stdout)" -le 80 ] || fail "$(wc -l <stdout) lines"
	done
	run 0 explain alike
	has stdout '39 more'
	has stdout '1 finding.'
	run 0 explain alike --format json
	same "$(jq '.apps[].findings | length' stdout)" 40
}

test_runs_are_set_side_by_side() {
	skewed >before
	even >after
	run 0 explain before after
	has stdout 'Side by side'
	has stdout '-60%'
}

test_small_sessions_of_one_name_are_not_one_job() {
	mkdir logs
	log shell "$(join_of Inner)" 4 3 >logs/a
	log shell "$(join_of Inner)" 5 3 >logs/b
	run 0 explain logs
	lacks stdout change
}

test_the_gate_fails_above_its_ratio_and_passes_over_small_stages() {
	skewed >a
	log a "$(join_of Inner)" 0 16 1 >small
	run 1 explain a --max-skew 5.9
	has stdout 'the ratio 6.00 is over the limit of 5.9'
	run 0 explain a small --max-skew 6
	run 1 explain small --max-skew 6 --min-records 1
	log a "$(join_of Inner)" 2000 5000 2000 >mild
	run 1 explain mild --max-skew 2
	run 2 explain a --max-skew 0.5
}

test_a_log_that_lacks_tasks_is_not_judged_and_cannot_pass_the_gate() {
	skewed | grep -v '"Index":1,' >holed
	even | head -c -300 >short
	run 0 explain holed
	has stdout 'lacks task events'
	lacks stdout Healthy
	run 2 explain holed --max-skew 9
	run 2 explain short --max-skew 9
	has stderr 'may be missing'
}

test_folders_and_archives_are_searched() {
	mkdir -p 'my logs/eventlog_v2_local-1' databricks
	skewed | head -n 6 >'my logs/eventlog_v2_local-1/events_1_local-1'
	skewed | tail -n +7 >'my logs/eventlog_v2_local-1/events_2_local-1'
	skewed | head -n 6 | gzip >databricks/eventlog-2027-01-01--00-00.gz
	skewed | tail -n +7 >databricks/eventlog
	mkdir downloads
	zip -qr downloads/eventLogs-local-1.zip 'my logs'
	mkdir renamed
	skewed | gzip >renamed/run.bak
	local path
	for path in 'my logs' 'my logs/eventlog_v2_local-1/' databricks downloads{,/eventLogs-local-1.zip} renamed; do
		run 0 explain "$path" --format json
		same "$(jq -c '[.apps[] | .complete, .stages[].tasks]' stdout)" '[true,4]'
	done
	: >'my logs/eventlog_v2_local-1/appstatus_local-1'
	run 0 explain databricks/* 'my logs'/*/* --format json
	same "$(jq -c '[.apps[] | .complete, .stages[].tasks]' stdout)" '[true,4,true,4]'
}

test_a_log_that_threads_share_gives_the_same_report() {
	local plain=$SOURCE/tests/fixtures/jobs/many-to-many.zstd filler
	filler=$(event TaskStart '"Filler":"'"$(printf '%100000s' '')"'"')
	zstd -dc "$plain" | while IFS= read -r line; do printf '%s\n%s\n' "$line" "$filler"; done >large
	run 0 explain "$plain" --format json
	jq 'del(.apps[].log)' stdout >expected
	run 0 explain large --format json
	jq 'del(.apps[].log)' stdout | diff expected -
}

test_what_is_not_a_log_is_an_error() {
	mkdir empty
	echo hello >notes
	run 2 explain empty --format json
	same "$(jq -r .error.code stdout)" no-event-log
	run 2 explain notes
	has stderr "not one of Spark's events"
	run 2 explain absent
}

test_names_stay_text() {
	skewed '<b>\u001b[2J' >a
	run 0 explain a
	lacks stdout $'\e'
	run 0 explain a --format html
	has stdout '&lt;b&gt;'
	has stdout 'slowest task 9.0s'
}

run_tests
