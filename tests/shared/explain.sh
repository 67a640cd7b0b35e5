#!/bin/bash
# explain on other projects' logs, against figures that were computed apart from it.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/../cli/lib.sh"
logs=${SHARED:?is the folder of reference material}/public/logs

# rows NAME: the JSON in stdout, as rows of stages.tsv.
rows() {
	jq -r --arg log "$1" --arg root "$logs/" '.apps[] | (.log | ltrimstr($root)) as $own
		| .stages[] | [if $log == "" then $own else $log end, .stage, .attempt, .tasks, .max, .median]
		| @tsv' stdout
}

test_a_folder_of_logs_gives_every_row_and_no_other() {
	run 0 explain "$logs" --format json
	diff <(rows '' | sort) <(tail -n +2 "$logs/stages.tsv" | sort)
	same "$(jq '[.apps[] | select(.damage)] | length' stdout)" 0
}

test_each_log_alone_gives_its_rows() {
	local log
	for log in "$logs"/*/*; do
		case $log in */LICENSE | */NOTICE) continue ;; esac
		run 0 explain "$log" --format json
		rows "${log#"$logs/"}" >>found
	done
	diff <(sort found) <(tail -n +2 "$logs/stages.tsv" | sort)
}

test_the_recorded_joins_get_their_causes() {
	local pair
	for pair in ok:done aqe-one-map-task:one-map-task aqe-default-threshold:under-threshold; do
		run 0 explain "$SHARED/lab/cases/${pair%:*}/events" --format json
		same "$(jq -r '.apps[] | select(.name | endswith("aqe")) | .stages[].join.aqe // empty' stdout)" "${pair#*:}"
	done
}

test_the_slow_and_healthy_jobs_are_explained() {
	python3 "$SHARED/explain/accept" "$SKEWGRADE"
}

test_no_public_log_takes_over_80_lines_or_has_a_skew() {
	local log
	for log in "$logs"/*/*; do
		case $log in */LICENSE | */NOTICE) continue ;; esac
		run 0 explain "$log"
		[ "$(wc -l <stdout)" -le 80 ] || fail "$log: $(wc -l <stdout) lines"
	done
	run 0 explain "$logs" --format json
	same "$(jq -c '[.apps[].findings[].code] | unique' stdout)" '["job-failed","spill","straggler","task-failures"]'
}

run_tests
