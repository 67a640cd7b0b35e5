#!/bin/bash
# skewgrade pack, and what its manifest does to check.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# graded SUBMISSION [OPTION]...: prints check's JSON.
graded() { "$SKEWGRADE" check "$@" --data "$DATA" --format json || [ $? = 1 ]; }

test_the_zip_has_the_workspaces_grade() {
	make_data
	local name
	for name in ok-renamed ok-pandas salt-all-keys split-killed; do
		submission "$name" "$name"
		graded "$name" >live
		"$SKEWGRADE" pack "$name" --data "$DATA" --output "$name.zip" >stdout || [ $? = 1 ]
		has stdout "It scores $(jq .score live) of 100"
		graded "$name.zip" | cmp - live
		unzip -q "$name.zip" -d "unzipped-$name"
		graded "unzipped-$name" | cmp - live
	done
}

test_logs_from_elsewhere_go_in_and_the_rest_stays_out() {
	make_data
	submission ok lab
	mv lab/events logs
	mkdir lab/events lab/data
	local event='{"Event":"SparkListenerApplicationStart","App Name":"diary","App ID":"%s"}\n'
	# shellcheck disable=SC2059
	printf "$event" one >logs/local-1000000000001 && printf "$event" two >lab/events/local-1000000000002
	cp "$DATA"/* lab/data
	cp "$DATA/users.csv" lab
	echo notes | tee lab/data/notes >lab/메모.txt
	ln -s "$PWD/logs" lab/link
	run 0 pack lab --data lab/data --events logs --output lab/first.zip
	has stdout 'with 6 event logs'
	has stdout 'Left out 2 event logs'
	has stdout "Left out: \`link\`"
	run 0 pack lab --data lab/data --events logs --output lab/second.zip
	LC_ALL=C.UTF-8 unzip -Z1 lab/second.zip >names
	has names 메모.txt
	for name in local-10000000000 data/notes users.csv clicks.jsonl first.zip; do
		lacks names "$name"
	done
	run 0 check lab/second.zip --data "$DATA"
}

test_the_manifest_tells_where_the_work_was_done() {
	make_data
	submission ok lab
	run 0 pack lab --data "$DATA" --output lab.zip
	same "$(unzip -p lab.zip skewgrade-pack.json | jq -r '"\(.format) \(.rubric) \(.workspace)"')" \
		"1 spark-skew $(pwd -P)/lab"
}

test_other_data_or_another_rubric_gives_no_score() {
	make_data
	submission ok lab
	run 0 pack lab --data "$DATA" --output lab.zip
	cp -R "$DATA" other
	sed -i 's/$/\r/' other/users.csv
	run 0 check lab.zip --data other
	sed -i 2d other/clicks.jsonl
	run 2 check lab.zip --data other --format json
	same "$(jq -c '[.error.code, .score]' stdout)" '["other-data",null]'
	"$SKEWGRADE" rubric show spark-skew | sed 's/^name: .*/name: joins/' >joins.yaml
	run 2 check lab.zip --data "$DATA" --rubric joins.yaml --format json
	has stdout other-rubric
	echo '{"format": 2}' >lab/skewgrade-pack.json
	run 2 check lab --data "$DATA" --format json
	has stdout newer-pack
	echo '{"format": 1, "rub' >lab/skewgrade-pack.json
	run 0 check lab --data "$DATA"
}

test_only_a_pack_is_replaced_and_only_by_a_whole_one() {
	make_data
	submission ok lab
	zip -qr mine.zip lab
	for output in mine.zip lab/report.md lab; do
		run 2 pack lab --data "$DATA" --output "$output"
		has stderr "\`$output\` is"
	done
	run 0 pack lab --data "$DATA" --output lab.zip
	run 0 pack lab --data "$DATA" --output lab.zip
	cp lab.zip before.zip
	echo more >lab/notes.txt
	(ulimit -f 8 && run 2 pack lab --data "$DATA" --output lab.zip)
	cmp lab.zip before.zip
	run 2 pack lab --data "$DATA"
	has stderr --output
}

test_a_better_pack_is_never_lost() {
	make_data
	submission ok lab
	run 0 pack lab --data "$DATA" --output lab.zip
	cp lab.zip good
	mkdir empty other
	cp lab/report.md other
	for folder in empty other; do
		run 2 pack "$folder" --data "$DATA" --output lab.zip
		has stderr 'scores 100'
		cmp lab.zip good
	done
	rm lab/report.md
	run 1 pack lab --data "$DATA" --output lab.zip
	has stdout lab.kept-1.zip
	cmp lab.kept-1.zip good
}

test_private_files_are_not_handed_in() {
	make_data
	submission ok lab
	mkdir lab/Documents letters
	echo notes | tee lab/Documents/notes.txt >letters/bank.txt
	echo '-----BEGIN OPENSSH PRIVATE KEY-----' >lab/vm.pem
	run 0 pack lab --data "$DATA" --output lab.zip
	has stdout "Left out: \`vm.pem\`"
	unzip -Z1 lab.zip >names
	has names Documents/notes.txt
	lacks names vm.pem
	HOME=$PWD/lab run 2 pack lab --data "$DATA" --output home.zip
	has stderr 'home folder'
	touch lab/.bashrc
	run 2 pack lab --data "$DATA" --output home.zip
	run 2 pack letters --data "$DATA" --output home.zip
	has stderr "none of the lab's files"
	[ ! -e home.zip ]
}

test_of_a_general_folder_only_the_labs_files_are_packed() {
	make_data
	submission ok work
	mkdir work/taxes work/img
	echo private | tee work/taxes/{2026.pdf,sums.py,helpers.py} work/{diary,cv.docx} >work/img/me.png
	echo picture >work/img/tasks.png
	echo 'import os, helpers # as in my diary, or sums' >>work/hot.py
	mkdir work/lib
	echo 'from lib import deep' >work/helpers.py
	echo 'y = 2' | tee work/lib/__init__.py >work/lib/deep.py
	echo '![Tasks](img/tasks.png)' >>work/report.md
	run 0 pack work --data "$DATA" --output work.zip
	has stdout "Left out: \`taxes\`"
	same "$(unzip -p work.zip | grep -ac 'private$' || :) $(unzip -p work.zip helpers.py 'lib/*' img/tasks.png | wc -l)" '0 4'
	mkdir few
	cp -R work/{report.md,events,diary} few
	run 1 pack few --data "$DATA" --output few.zip
	unzip -Z1 few.zip >names
	lacks names diary
	run 0 setup few --data "$DATA" --seed "$SEED" --no-spark
	run 1 pack few --data "$DATA" --output few.zip
	unzip -p few.zip diary | grep -qx private
}

test_a_name_that_batch_would_pass_over_is_refused() {
	make_data
	submission ok lab
	run 2 pack lab --data "$DATA" --output handin
	has stderr handin.zip
	[ ! -e handin ]
}

test_logs_in_a_hidden_folder_of_the_workspace_go_in() {
	make_data
	submission ok lab
	mv lab/events lab/.events
	run 0 pack lab --data "$DATA" --events lab/.events --output lab.zip
	has stdout 'with 6 event logs'
	run 0 check lab.zip --data "$DATA"
}

test_the_desktop_is_more_than_a_workspace() {
	make_data
	submission ok home/Desktop
	submission ok home/Documents/lab
	HOME=$PWD/home run 2 pack home/Desktop --data "$DATA" --output handin.zip
	HOME=$PWD/home run 0 pack home/Documents/lab --data "$DATA" --output handin.zip
}

test_work_that_earns_nothing_is_not_lost_to_an_empty_pack() {
	make_data
	mkdir lab
	echo 'My notes so far' >lab/report.md
	run 1 pack lab --data "$DATA" --output handin.zip
	rm lab/report.md
	run 1 pack lab --data "$DATA" --output handin.zip
	same "$(unzip -p handin.kept-1.zip report.md)" 'My notes so far'
}

run_tests
