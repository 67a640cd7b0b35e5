#!/bin/bash
# We replace only what we wrote.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

make_class() {
	make_data
	submission ok class/kim
	submission ok-pandas class/lee
	printf 'name\nkim\nlee\n' >export.csv
}

batch() { run "$1" batch class --data "$DATA" --roster export.csv --out "$2"; }

test_batch_refuses_a_folder_in_which_one_of_its_names_is_taken() {
	make_class
	local name
	for name in grades.csv roster.csv class.html students/kim.html review/notes.txt; do
		mkdir -p course/students course/review
		echo mine >"course/$name"
		batch 2 course
		has stderr "course/$name"
		same "$(find course -type f -exec cat {} +)" mine
		batch 2 new/../course
		rm -r course
	done
	mkdir course
	echo mine | tee course/roster.csv >course/marks.csv
	run 0 batch class --data "$DATA" --out course
	same "$(cat course/roster.csv course/marks.csv | xargs)" 'mine mine'
}

test_batch_writes_nothing_into_a_submission() {
	make_class
	find class >before
	ln -s class/kim link
	for folder in class/kim class/kim/graded/new "$PWD/class/lee/out" new/../class/kim/g class/kim/new/../../../g new/../link/g; do
		batch 2 "$folder"
		has stderr 'would change the submission'
	done
	find class | cmp - before
	batch 0 class/graded
	batch 0 class/graded
	same "$(grades 1 class/graded)" 'kim lee'
}

test_an_edited_sheet_is_set_aside_and_modes_are_kept() {
	make_class
	batch 0 out
	find out -type f -exec chmod 600 {} +
	echo 'park,55' >>out/roster.csv
	cp out/roster.csv edited
	rm class/kim/report.md
	batch 0 out
	has stdout out/roster.kept-1.csv
	cmp out/roster.kept-1.csv edited
	lacks out/roster.csv park
	same "$(find out -name '*.kept-*' | wc -l) $(find out -type f -perm /077)" '1 '
}

# Release 1.0 recorded no hashes, and had no last column for the late penalty.
test_a_sheet_of_the_first_release_is_replaced_only_if_nothing_is_lost() {
	make_class
	run 0 batch class --data "$DATA" --out out
	sed 's/,[^,]*$/\r/' out/grades.csv >first.csv
	cp first.csv out/grades.csv
	rm out/{.skewgrade-written,class.html}
	run 0 batch class --data "$DATA" --out out
	has out/grades.csv late_penalty
	same "$(find out -name '*.kept-*')" ''

	sed 's/^kim,100/kim,95/' first.csv | tee edited >out/grades.csv
	echo '1,spoke to both,kim,' >>out/similar.csv
	rm out/.skewgrade-written
	run 0 batch class --data "$DATA" --out out
	cmp out/grades.kept-1.csv edited
	has out/similar.kept-1.csv 'spoke to both'
	run 2 rubric student spark-skew --output edited
	has stderr 'left alone'
}

test_an_edited_page_or_result_is_set_aside() {
	make_class
	batch 0 out
	sed -i 's|</body>|<p>Well done</p>&|' out/students/kim.html
	echo '<p>Ask about step 3' >>out/review/kim.html
	sed -i 's/"score":100/"score":95/' out/students/kim.json
	rm class/lee/report.md
	batch 0 out
	has out/students/kim.kept-1.json '"score":95'
	has out/students/kim.kept-1.html 'Well done'
	has out/review/kim.kept-1.html 'Ask about'
	has stdout students/kim.kept-1.html
	same "$(find out -name '*.kept-*' | wc -l)" 3
}

# Nothing in them shows whether they were edited.
test_pages_and_results_of_the_first_release_are_kept_once() {
	make_class
	batch 0 out
	sed -i 's|<!-- skewgrade .* -->|<p>Well done|' out/class.html out/{students,review}/*.html
	sed -i 's/"pending_score":0,//' out/students/*.json
	rm out/students/.skewgrade-written
	for _ in 1 2; do
		batch 0 out
		has stdout out/students.kept-1.0
		same "$(grep -rl 'Well done' out | wc -l) $(find out -type f -path '*kept*' | wc -l)" '5 7'
		lacks out/students/kim.html 'Well done'
	done
}

test_a_students_own_class_page_does_not_hide_them() {
	make_class
	echo '<p>Notes from class' >class/kim/class.html
	batch 0 out
	same "$(grades 1)" 'kim lee'
}

test_watch_refuses_a_status_file_that_is_not_its_own() {
	make_data
	submission ok lab
	cp lab/report.md before
	for name in lab/report.md lab/out/skew.json; do
		run 2 watch lab --data "$DATA" --status "$name"
		has stderr 'left alone'
	done
	cmp lab/report.md before
}

run_tests
