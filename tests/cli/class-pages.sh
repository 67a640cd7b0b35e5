#!/bin/bash
# What class.html and the reviews say. tests/browser has how they behave.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

batch() { run 0 batch class --data "$DATA" --out out "$@"; }

# at PAGE XPATH: prints the text there, with white space tidied.
at() { xmllint --html --xpath "normalize-space($2)" "out/$1.html" 2>/dev/null; }

test_a_review_marks_what_two_students_share() {
	make_data
	submission ok class/ann
	submission ok class/bob
	printf '%s\n' '# <b>mine</b> and not at all hers' >>class/bob/salt.py
	mv class/ann/hot.py class/ann/first.py
	batch
	same "$(at review/bob '//div[@class="card flag"]/p/a/@href')" ann.html
	has out/review/bob.html 'href="../class.html#group-1"'
	local salt='//section[h3="salt.py"]'
	same "$(at review/bob "count($salt//pre[mark])")" 2
	has <(at review/bob "$salt//pre") '<b>mine</b>'
	lacks <(at review/bob "$salt//mark[last()]") mine
	has <(at review/bob '//section[h3="first.py"]//mark') spk-skew-hot
	has <(at review/bob '//section[contains(h3, "out/hot: run")]') 'the same in both local-'
}

test_a_student_alone_has_their_files_and_no_flag() {
	make_data
	submission ok class/ann
	iconv -f utf-8 -t cp949 -c -o report class/ann/report.md
	mv report class/ann/report.md
	batch --encoding cp949
	has <(at review/ann '//section[h3="report.md"]') '## 쏠림의 모양'
	has out/review/ann.html spk-skew-salt
	lacks out/review/ann.html '<mark>'
	lacks out/review/ann.html 'Signs of copying'
}

test_each_sentence_stands_over_those_of_whom_it_is_true() {
	make_data
	for name in ann bob cho; do submission ok "class/$name"; done
	sed -i '/^## 부분 집계/d' class/{ann,bob}/report.md
	sed -i '/^## 세 가지 처방/d' class/cho/report.md
	mkdir class/dan
	cp class/ann/common.py class/dan
	batch
	local cause='//h2[@id="causes"]/following-sibling::div[1]/section[contains(div/h3, "The report")]'
	same "$(at class "$cause/div[1]/span")" '3 students'
	has <(at class "$cause/p[1]") '부분 집계'
	same "$(at class "$cause/div[2]") / $(at class "$cause/div[3]")" 'ann bob / cho'
	has <(at class '//h2[.="Steps not begun"]/following-sibling::div[1]') 'The report 1 student dan'
}

test_everyone_and_every_entry_is_accounted_for() {
	make_data
	for name in ann bob; do submission ok "class/$name"; done
	submission hot-top-ten class/cho
	echo notes >class/notes.txt
	printf 'name\nann\nbob\nNever Came\n' >roster.csv
	batch --roster roster.csv
	local rows='//table[@id="entries"]/tbody/tr' row
	for row in 'ann ann 2' 'cho cho –' 'Never Came No submission 4'; do
		same "$(at class "count(${rows}[normalize-space()='$row'])")" 1
	done
	same "$(at class "${rows}[td='notes.txt']/td")" "Nobody's: passed over"
	has <(at class '//h2[@id="cases"]/following-sibling::div[1]') cho
	same "$(at class '//tr[td="1. Find the hot key"]/td[4]')" 67%
}

test_a_page_agrees_with_a_score_given_by_hand() {
	make_data
	submission ok class/ann
	echo torn >class/bob.zip
	printf 'student,step,points,reason\nann,total,0,copied\nbob,total,80,sent by mail\n' >overrides.csv
	batch --overrides overrides.csv
	lacks out/students/ann.html 'Everything passed'
	same "$(at students/bob //header/span)" '80 / 100'
	lacks out/students/bob.html 'Could not grade'
	has out/review/bob.html bob.zip
}

test_flags_and_what_is_to_be_marked_are_for_the_instructor() {
	make_data
	submission ok class/ann
	cat >lab.yaml <<-'EOF'
		format: 1
		name: essay
		title: Essay
		workspace: /root/spk/skew
		data:
		  folder: /data/clicks
		  tables: {users: {file: users.csv, columns: [user_id]}}
		mistakes:
		  always: {when: SELECT 1, flag: true, say: Worth a look., hint: Ask.}
		steps:
		  - id: hot
		    title: Hot
		    app: spk-skew-hot
		    output: out/hot
		    checks:
		      - {kind: method, points: 1, mistakes: [always]}
		      - {kind: manual, id: clarity, points: 5, title: It is clear, show: report.md}
	EOF
	batch --rubric lab.yaml
	has <(at review/ann '//div[@class="card flag"]') 'Worth a look.'
	has <(at review/ann '//div[div/h3="It is clear"]') 'hot.clarity, out of 5 report.md #'
	same "$(at class '//table[@id="marks"]//td[last()]')" '5 points to mark always'
	has out/students/ann.html '5 points are checked after hand-in'
	lacks out/students/ann.html 'Worth a look'
}

run_tests
