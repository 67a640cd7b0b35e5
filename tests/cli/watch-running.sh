# shellcheck shell=bash
# watch raises no false alarm while Spark is at work. The log of step 2's run is replayed.
# shellcheck source=tests/cli/watch-lib.sh
. "$(dirname "$0")/watch-lib.sh"
make_data
QUIET=600
LOG=ws/events/local-1999999999999.inprogress
ALL_PASS=(pass pass pass pass pass pass pass pass)

# Makes a good workspace, and in the file rerun the log of a later run of step 2.
prepare() {
	local log
	submission ok ws
	for log in ws/events/*/events_*; do
		zstd -dcq "$log" >whole
		if grep -q '"App Name":"spk-skew-plain"' whole; then
			sed -E 's/local-1[0-9]{12}/local-1999999999999/g; s/("(Timestamp|time)":)1/\12/g' whole >rerun
			first=${log%/*}
		fi
	done
	writing=$(grep -n SQLExecutionStart rerun | tail -n 1 | cut -d: -f1)
}

test_rerun_never_fails() {
	prepare
	follow ws --data "$DATA"
	: >"$LOG"
	mv ws/out/by_segment saved
	await_statuses pass running pass pass pass pass pass pass
	head -n "$writing" rerun >>"$LOG"
	mkdir -p ws/out/by_segment/_temporary/0
	tail -n "+$((writing + 1))" rerun | head -n 3 >>"$LOG"
	mv saved/* ws/out/by_segment
	rm -r ws/out/by_segment/_temporary
	tail -n "+$((writing + 4))" rerun >>"$LOG"
	mv "$LOG" "${LOG%.inprogress}"
	agree
	same "$(statuses)" "${ALL_PASS[*]}"
	stop TERM
	lacks seen '"status":"fail"'
}

test_steps_that_depend_on_it_wait() {
	prepare
	echo '{"stage": 1, "max": 2, "median": 3}' >ws/out/skew.json
	sed -i 's/[0-9]/7/g' ws/report.md
	follow ws --data "$DATA"
	await_statuses pass pass fail pass pass pass pass fail
	head -n "$writing" rerun >"$LOG"
	# The report also misquotes step 7, which has nothing to do with this run.
	await_statuses pass running blocked pass pass pass pass fail
	has seen '"code":"still-running"'
	stop TERM
}

test_a_check_that_is_marked_later_stays_pending() {
	cat >lab.yaml <<-EOF
		format: 1
		name: essay
		title: An essay
		workspace: ws
		data: {tables: {}}
		steps:
		  - {id: a, title: Run, app: a, output: out/a, checks: [{kind: app, points: 2}, {kind: manual, points: 5, title: Clear}]}
	EOF
	mkdir -p ws/out/a/_temporary
	follow ws --rubric lab.yaml
	same "$(jq -c '[.pending_score, (.steps[] | .status, .checks[].status)]' <<<"$line")" '[5,"running","skip","pending"]'
	stop TERM
}

test_killed_run_is_reported_after_the_quiet_time() {
	prepare
	rm -r "$first" ws/out/by_segment
	QUIET=2 follow ws --data "$DATA"
	head -n "$writing" rerun >"$LOG"
	await '"status":"running"'
	agree
	has wanted '"code":"unfinished-run"'
	stop TERM
}

test_run_killed_long_ago() {
	prepare
	rm -r "$first" ws/out/by_segment
	head -n "$writing" rerun >"$LOG"
	touch -d '1 hour ago' "$LOG"
	follow ws --data "$DATA"
	has seen '"code":"unfinished-run"'
	stop TERM
}

test_copy_of_a_killed_run() {
	prepare
	rm -r "$first" ws/out/by_segment/*
	mkdir ws/out/by_segment/_temporary
	head -n "$writing" rerun | sed -E 's/("(Timestamp|time|Finish Time)":)../\110/g' >"$LOG"
	follow ws --data "$DATA"
	has seen '"code":"unfinished-run"'
	lacks seen '"status":"running"'
	tail -n "+$((writing + 1))" rerun | head -n 1 >>"$LOG"
	await '"status":"running"'
	stop TERM
}

test_unreadable_log_is_no_sign_of_life() {
	prepare
	echo junk | tee "$first"/events_* >/dev/null
	follow ws --data "$DATA"
	has seen '"status":"fail"'
	lacks seen '"status":"running"'
	stop TERM
}

test_idle_notebook_is_not_running() {
	prepare
	grep -v SparkListenerApplicationEnd rerun >"$LOG"
	follow ws --data "$DATA"
	same "$(statuses)" "${ALL_PASS[*]}"
	# Nor does it hide a wrong table for the quiet time.
	echo nobody,1,1 | tee -a ws/out/by_segment/part-* >/dev/null
	agree
	same "$(statuses)" 'pass fail pass pass pass pass pass pass'
	stop TERM
}

run_tests
