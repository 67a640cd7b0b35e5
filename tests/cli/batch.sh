#!/bin/bash
# skewgrade batch on plainly named submissions: its outputs, its flags, and what can go wrong.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

batch() { run 0 batch class --data "$DATA" --out out "$@"; }

three_students() {
	make_data
	submission ok class/ann
	submission hot-top-ten class/bob
	submission salt-all-keys class/김민수
}

test_each_student_gets_what_check_gives_for_any_jobs() {
	three_students
	tar -C class -czf class/bob.tar.gz bob && rm -r class/bob
	batch --jobs 1 --lang ko
	same "$(head -n 1 out/grades.csv | tr -d '\r')" \
		$'\xef\xbb\xbfstudent,score,max_score,hot,plain,skew,aqe,salt,split,agg,report,status,late,flags,reason,late_penalty'
	same "$(grades 1-4,12)" 'ann,100,100,10,graded bob,92,100,2,graded 김민수,94,100,10,graded'
	for format in json html; do
		run 1 check class/bob.tar.gz --data "$DATA" --format "$format" --lang ko
		sed '/^<p class="student">/d; /^<!-- skewgrade /d; s/^<title>bob · /<title>/' "out/students/bob.$format" | cmp - stdout
	done
	has out/students/bob.html '<p class="student">bob</p>'
	run 0 batch class --data "$DATA" --out again --jobs 3 --lang ko
	diff -r out again
}

test_the_instructor_sees_the_answers_and_the_report() {
	three_students
	echo '<script>alert(1)</script>' >>class/bob/report.md
	echo '{"stage": 1, "max": 2, "median": 3}' >class/bob/out/skew.json
	batch
	has out/class.html 'href="review/bob.html"'
	has out/class.html "$(jq -r 'first(.steps[0].checks[].findings[].code)' out/students/bob.json)</span>"
	has out/class.html '>Same Spark run</span><span id="group-2">Same part files<'
	has out/class.html 'Mean 92 and median 94'
	has out/review/bob.html '&lt;script&gt;alert'
	has out/review/bob.html '<th>expected</th>'
	lacks out/students/bob.html '<th>expected</th>'
	lacks out/students/bob.json contrasts
}

test_a_broken_upload_costs_only_its_row() {
	three_students
	run 0 pack class/ann --data "$DATA" --output whole.zip
	head -c 5000 whole.zip >class/cut.zip
	: >class/empty.zip
	mkdir class/hollow
	echo Rar >class/rar.rar
	ln -s "$PWD/whole.zip" class/link.zip
	(cd class/ann && zip -qr -P secret ../locked.zip .)
	unzip -q whole.zip -d class/other
	sed -i 's/"data_hash":"[0-9a-f]*/"data_hash":"0000000000000000/' class/other/skewgrade-pack.json
	rm class/bob/report.md && ln -s ../ann/report.md class/bob/report.md
	echo hello >class/notes.txt
	batch
	same "$(grades 1,2,12)" 'ann,100,graded bob,82,graded cut,,unreadable empty,,empty hollow,,empty link,,unreadable locked,,unreadable other,,mismatch rar,,unreadable 김민수,94,graded'
	same "$(jq -r .error.code out/students/{cut,other}.json | xargs)" 'bad-archive other-data'
	has stdout 'Not graded: cut: '
	has stdout "Passed over: \`notes.txt\`"
	has out/class.html notes.txt
}

test_a_hang_costs_only_its_row() {
	three_students
	"$SKEWGRADE" rubric show spark-skew | sed -e 's/mistakes: \[tie-break/mistakes: [endless, tie-break/' \
		-e 's/^mistakes:$/&\n  endless: {say: x, when: "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"}/' >slow.yaml
	batch --rubric slow.yaml --timeout 2 --jobs 1
	same "$(grades 1,2,12)" 'ann,100,graded bob,,timed-out 김민수,94,graded'
	has out/students/bob.html --timeout
}

test_a_failed_run_leaves_earlier_files_whole() {
	three_students
	batch
	cp -R out before
	rm class/ann/report.md
	(ulimit -f 2 && run 2 batch class --data "$DATA" --out out)
	has stderr "could not be written"
	diff -r out before
	touch out/students/.skewgrade-1-0.tmp
	flock out "$SKEWGRADE" batch class --data "$DATA" --out out 2>stderr && fail 'two runs at once'
	has stderr 'Another'
	batch
	[ ! -e out/students/.skewgrade-1-0.tmp ]
}

test_a_second_run_tells_what_changed() {
	three_students
	run 0 batch class --data "$DATA" --out class/results/first
	rm -r class/ann/report.md class/bob
	run 0 batch class --data "$DATA" --out class/results/first
	same "$(grades 1,2 class/results/first)" 'ann,90 김민수,94'
	has stdout 'ann: 100'
	has stdout "Left over: \`students/bob.html\`"
	rm -r class/results
	run 0 batch class --data "$DATA" --out class/one
	run 0 batch class --data "$DATA" --out class/two
	same "$(grades 1 class/two)" 'ann 김민수'
	run 2 batch class --data "$DATA" --out class
	zip -qr class.zip class
	run 0 batch class.zip --data "$DATA" --out out
	same "$(grades 1)" 'ann 김민수'
}

test_copies_are_flagged_and_keep_their_scores() {
	three_students
	rm -r class/bob/events class/김민수/{events,out}
	local prose='One task read most of the records, because every click of the bot hashes to the same partition. Salting spread them over eight tasks, and splitting the bot off took it out of the shuffle altogether.'
	sed -i '/^[^#]/s/[^0-9 ]//g' class/*/report.md
	echo "$prose" >>class/ann/report.md
	echo "${prose/most/nearly all}" >>class/김민수/report.md
	cp -R class/ann class/dan
	sed -i '$d' class/dan/report.md
	printf '\n\n\n\n\n\n\n\n\n' >>"$(find class/dan/out/hot -name 'part-*' | head -n 1)"
	batch
	same "$(grades 1,14)" 'ann,shared-run shared-parts similar-text bob,shared-parts dan,shared-run shared-parts size-mismatch 김민수,similar-text'
	has out/class.html '">Same part files</span></h3>'
	has out/similar.csv '3,similar-text,김민수,report.md'
	has out/similar.csv '4,size-mismatch,dan,out/hot'
	same "$(jq .score out/students/dan.json)" "$(jq .score out/students/ann.json)"
}

test_logs_of_other_data_are_flagged() {
	make_data
	submission ok class/ann
	cp -R "$DATA" other
	sed -i 's/$/\r/' other/*
	run 0 batch class --data other --out out
	same "$(grades 2,14)" 100,
	sed -i 1,10d other/clicks.jsonl
	run 0 batch class --data other --out out
	same "$(grades 14)" foreign-log
}

test_names_stay_text() {
	make_data
	submission ok lab
	mkdir class
	for name in '=1+1' Kim kim 'a:b' 'a?b' '<i>#x' $'\xb1\xe8'; do
		cp -R lab "class/$name"
	done
	batch --encoding CP949
	same "$(grades 1)" "'=1+1 Kim~9f3d71 _i_#x a_b~35a581 a_b~834b77 kim~b884d3 김"
	has out/class.html 'href="review/_i_%23x.html"'
}

test_what_is_no_class_is_refused() {
	three_students
	mkdir nobody
	run 2 batch nobody --data "$DATA" --out out
	has stderr 'no submission'
	run 2 batch class/ann --data "$DATA" --out out
	has stderr 'one submission'
	run 2 batch class --data nobody --out out
	run 2 batch class --data "$DATA" --out out --column lab
	[ ! -e out ]
}

run_tests
