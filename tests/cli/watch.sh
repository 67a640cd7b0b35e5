# shellcheck shell=bash
# watch always ends up where a fresh check does.
# shellcheck source=tests/cli/watch-lib.sh
. "$(dirname "$0")/watch-lib.sh"
make_data

follow_good_work() {
	submission ok ws
	follow ws --data "$DATA"
	agree
	has wanted '"score":100'
}

survive_real_tools() {
	follow_good_work
	cp -R ws/out saved

	echo nothing >ws/.report.md.new
	mv ws/report.md report.md
	mv ws/.report.md.new ws/report.md
	agree
	has wanted '"score":90'
	mv report.md ws/report.md
	agree

	rm -r ws/out
	agree
	mkdir -p ws/out/hot/_temporary/0
	cp saved/hot/part-* ws/out/hot/_temporary/0
	agree
	mv ws/out/hot/_temporary/0/* ws/out/hot
	rm -r ws/out/hot/_temporary
	agree

	# The folders are new, so this is seen only if they are watched anew.
	cp -R saved/. ws/out
	agree
	has wanted '"score":100'
	echo nobody,1 | tee -a ws/out/hot/part-* >/dev/null
	agree
	lacks wanted '"score":100'
	stop TERM
}

test_saves_and_commits() { survive_real_tools; }

test_polling_uses_no_events() {
	POLL=1 survive_real_tools
	POLL=1 follow ws --data "$DATA"
	lacks <(cat "/proc/$daemon/fdinfo/"*) inotify
	stop INT
}

test_workspace_made_later_and_replaced() {
	follow ws
	agree
	has wanted '"error"'
	"$SKEWGRADE" setup ws --data "$DATA" --seed "$SEED" --no-spark >/dev/null
	agree
	has wanted '"status":"todo"'
	submission ok other
	cp ws/.skewgrade other
	mv ws old
	mv other ws
	agree
	has wanted '"score":100'
	stop TERM
}

test_current_folder_replaced() {
	submission ok ws
	submission hot-top-ten other
	mkfifo lines
	(cd ws && exec "$SKEWGRADE" watch --data "$DATA") >lines 2>errors </dev/null &
	daemon=$!
	trap 'kill -KILL "$daemon" 2>/dev/null || :' EXIT
	exec 3<lines
	await 100/100
	rm -r ws
	mv other ws
	await '92/100  step 1 failed'
	stop TERM
}

test_archive_replaced() {
	submission ok ws
	tar -cf work.tar ws
	follow work.tar --data "$DATA"
	agree
	has wanted '"score":100'
	truncate -s 100 ws/events/*/events_*
	tar -cf new.tar ws
	mv new.tar work.tar
	agree
	lacks wanted '"score":100'
	stop TERM
}

test_logs_in_another_folder() {
	submission ok ws
	mv ws/events away
	follow ws --data "$DATA" --events logs
	agree
	mkdir logs
	agree
	mv away/* logs
	agree
	has wanted '"score":100'
	stop TERM
}

test_more_events_than_the_queue_holds() {
	follow_good_work
	kill -STOP "$daemon"
	for ((i = 0; i < 9000; i++)); do
		echo >>ws/hot.py
		echo >>ws/agg.py
	done
	rm -r ws/out/hot
	kill -CONT "$daemon"
	agree
	lacks wanted '"score":100'
	stop TERM
}

test_an_included_file_is_followed_even_while_it_is_broken() {
	cat >rubric.yaml <<-EOF
		{format: 1, name: a, title: A, workspace: /a, include: shared.yaml,
		 data: {folder: $DATA, tables: {users: {file: users.csv, columns: user_id}}},
		 steps: [{id: a, title: A, checks: [{like: script}]}]}
	EOF
	submission ok ws
	follow ws --rubric rubric.yaml
	agree
	has wanted shared.yaml
	for points in 3 4; do
		echo "templates: {script: {kind: files, paths: hot.py, points: $points}}" >shared.yaml
		agree
		has wanted "\"score\":$points"
	done
}

test_an_expected_folder_is_followed_even_while_it_is_gone() {
	cat >rubric.yaml <<-EOF
		{format: 1, name: a, title: A, workspace: /root/spk/skew, app: spk-skew-hot,
		 data: {folder: $DATA, tables: {users: {file: users.csv, columns: user_id}}},
		 steps: [{id: a, output: out/hot, checks: [{kind: table, points: 2, format: csv, equals: {file: right}}]}]}
	EOF
	submission ok ws
	follow ws --rubric rubric.yaml
	agree
	cp -R ws/out/hot right
	agree
	has wanted '"score":2'
	mv wanted before
	printf 'u0,1\n' | tee -a right/part-* >/dev/null
	agree
	lacks wanted '"score":2'
	lacks wanted "$(jq -r .rubric_hash before)"
}

test_broken_rubric_and_data() {
	cp -R "$DATA" data
	"$SKEWGRADE" rubric show spark-skew >good.yaml
	cp good.yaml rubric.yaml
	submission ok ws
	follow ws --data data --rubric rubric.yaml
	agree
	echo 'steps: [' >>rubric.yaml
	agree
	has wanted 'rubric.yaml:'
	sed 's/points: 8$/points: 9/' good.yaml >rubric.yaml
	agree
	has wanted '"score":101'
	echo '{"user_id": oops' >>data/clicks.jsonl
	agree
	has wanted '"error"'
	cp "$DATA/clicks.jsonl" data
	agree
	has wanted '"score":101'
	kill -HUP "$daemon"
	await '"score":101'
	stop TERM
}

test_status_inside_the_workspace() {
	STATUS=ws/status.json
	follow_good_work
	rm ws/report.md
	agree
	stop TERM
	same "$(wc -l <seen)" 2
	same "$(find ws -name '.skewgrade*.tmp')" ''
}

test_status_page_and_lines() {
	submission ok ws
	start ws --data "$DATA" --status page/now.html --lang ko
	await '100/100  1단계 통과, 2단계 통과'
	mkdir page
	rm ws/hot.py
	next
	has <(echo "$line") '99/100  1단계 실패. '
	lacks <(echo "$line") 2단계
	has page/now.html 'http-equiv="refresh"'
	has page/now.html '<b>99</b>'
	stop TERM
	lacks page/now.html 'http-equiv="refresh"'
	has page/now.html 'id="stopped"'
	same "$(grep -c now.html errors)" 1
}

test_stops_though_nobody_reads() {
	submission ok ws
	start ws --data "$DATA" --format json --status status.json
	next
	head -c 65536 /dev/zero | dd of=lines oflag=nonblock bs=1 2>/dev/null || : # until it is full
	rm ws/report.md
	local deadline=$((SECONDS + 30))
	until grep -q '"score":90' status.json; do ((SECONDS < deadline)); done
	kill -TERM "$daemon"
	wait "$daemon"
}

test_output_that_fails() {
	local status=0
	timeout 60 "$SKEWGRADE" watch ws >/dev/full 2>errors || status=$?
	same "$status" 2
	has errors 'Standard output could not be written'
}

test_bad_usage() {
	run 2 watch --format html
	has stderr 'text, json'
	run 2 watch --quiet-time soon
}

# Does one thing to the workspace, with files from the good submission and from faulty ones.
disturb() {
	local from=${sources[RANDOM % ${#sources[@]}]} path paths
	mapfile -t paths < <(cd "$from" && find . -mindepth 1 | sort)
	path=${paths[RANDOM % ${#paths[@]}]}
	case $((RANDOM % 12)) in
	0) rm -rf "ws/$path" ;;
	1) mv "ws/$path" "ws/$path.old" ;;
	2) truncate -s $((RANDOM % 2000)) "ws/$path" ;;
	3) echo 1,2 >>"ws/$path" ;;
	4) rm -rf ws/out ;;
	5) cp "$from/$path" ws/.new && mv -T ws/.new "ws/$path" ;;
	6) rm -rf "ws/$path" && ln -s nowhere "ws/$path" ;;
	7) rm -rf ws.old && mv ws ws.old && cp -R "$from" ws ;;
	8) rm -rf ws/out && cp -R "$from/out" ws ;;
	9) cp -R "$from/events" ws ;;
	*) rm -rf "ws/$path" && cp -R "$from/$path" "ws/$path" ;;
	esac 2>/dev/null || : # such as when it is not there
}

# SEED and ROUNDS choose another sequence.
test_random_operations() {
	local sources=(ok hot-top-ten aqe-one-map-task ok-cached-join) name round
	for name in "${sources[@]}"; do submission "$name" "$name"; done
	follow_good_work
	RANDOM=${SEED:-1}
	for ((round = 0; round < ${ROUNDS:-20}; round++)); do
		for ((i = RANDOM % 5; i >= 0; i--)); do disturb; done
		agree
	done
	stop TERM
	[ "$(sort -u seen | wc -l)" -gt 5 ] || fail 'the operations changed too little'
}

run_tests
