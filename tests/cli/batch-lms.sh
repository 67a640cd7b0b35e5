#!/bin/bash
# skewgrade batch on downloads as the platforms make them.
# shellcheck source=tests/cli/batch-lib.sh
. "$(dirname "$0")/batch-lib.sh"

# As a folder, a zip and a tar, each with a wrapping folder, the class must give the same files.
grade_every_way() {
	mkdir -p top/__MACOSX/class
	echo fork >top/__MACOSX/class/._x
	mv class top
	(cd top && zip -qry ../class.zip . && tar -czf ../class.tgz .)
	for source in class.zip class.tgz top; do
		rm -rf out
		run 0 batch "$source" --data "$DATA" --out out
		grades 1-14 >"$source.grades"
	done
	cmp class.zip.grades top.grades
	cmp class.tgz.grades top.grades
}

test_canvas() {
	make_packs
	cp 100.zip class/김민수_101_9001_handin.zip
	cp 92.zip class/김민수_LATE_102_9002_handin.zip
	cp 100.zip class/again_103_999_handin.zip
	cp 92.zip class/again_103_1000_handin-1.zip
	cp 90.zip class/beside_104_9005_handin.zip
	cp lab/report.md class/beside_104_9006_report-2.md
	cp lab/hot.py class/loose_105_9007_hot.py
	cp lab/common.py class/loose_105_9008_common-1.py
	echo '<a>' >class/link_106_link.html
	cp 100.zip class/spoilt_107_9009_handin.zip
	head -c 999 100.zip >class/spoilt_107_9010_handin.zip
	(cd lab && zip -qr ../class/two_108_9011_work.zip . -x 'events/*' && zip -qr ../class/two_108_9012_logs.zip events)
	grade_every_way
	same "$(grades 1,2,12,13)" 'again_103,92,graded, beside_104,100,graded, link_106,,empty, loose_105,1,graded, spoilt_107,,unreadable, two_108,100,graded, 김민수_101,100,graded, 김민수_102,92,graded,yes'
	has stdout "Set aside: again_103: \`again_103_999_handin.zip\`"
	has stdout "Set aside: spoilt_107: \`spoilt_107_9009_handin.zip\`"
	has out/class.html again_103_999_handin.zip
}

test_moodle() {
	make_packs
	local file=assignsubmission_file
	mkdir class/{'김 민수_1','Two Zips_2','Zip Report_3','. Dot_6','Only Pdf_7'}_"$file" class/'김 민수_1_assignsubmission_onlinetext'
	cp 100.zip "class/김 민수_1_$file"
	echo hello >'class/김 민수_1_assignsubmission_onlinetext/onlinetext.html'
	cp 100.zip "class/Two Zips_2_$file/lab.zip"
	cp 92.zip "class/Two Zips_2_$file/lab (1).zip"
	cp 90.zip lab/report.md "class/Zip Report_3_$file"
	cp -R lab "class/Unzipped_4_${file}_"
	cp 92.zip "class/Flat_5_${file}_lab.zip"
	zip -q "class/. Dot_6_$file/wrapped.zip" 100.zip
	echo %PDF >"class/Only Pdf_7_$file/report.pdf"
	cp -R lab "class/Thief_8_$file"
	ln -sf "../Unzipped_4_${file}_/report.md" "class/Thief_8_$file/report.md"
	grade_every_way
	same "$(grades 1,2)" 'Flat_5,92 Only Pdf_7, Thief_8,90 Two Zips_2,92 Unzipped_4,100 Zip Report_3,100 _ Dot_6,100 김 민수_1,100'
}

test_one_student_is_not_a_wrapper_and_lookalikes_are_not_one_student() {
	make_packs
	mkdir class/ann && mv lab class/ann/skew
	run 0 batch class --data "$DATA" --out out
	same "$(grades 1,2)" ann,100
	rm -r class/ann
	for number in 1 2 3; do
		cp 100.zip "class/lab_3_2027000${number}_x.zip"
	done
	run 0 batch class --data "$DATA" --out out
	same "$(grades 1)" 'lab_3_20270001_x lab_3_20270002_x lab_3_20270003_x'
}

test_roster_and_overrides() {
	make_packs
	cp 92.zip class/김민수_101_9001_handin.zip
	: >class/leeann_102_9002_handin.zip
	printf '%s\n' 'Student,ID,SIS User ID,SIS Login ID,Section,Skew (55)' 'Points Possible,,,,,20' \
		'김민수,101,s1,kim,A,' '"Lee, Ann",102,s2,lee,A,' '박결석,103,s3,park,A,' | iconv -f UTF-8 -t CP949 >canvas.csv
	printf '%s\n' student,step,points,reason 김민수_101,1,5,재채점 leeann_102,total,50,메일 | iconv -f UTF-8 -t CP949 >mine.csv
	run 0 batch class --data "$DATA" --out out --roster canvas.csv --overrides mine.csv --encoding CP949
	same "$(grades 1,2,4,14)" 'leeann_102,50,,overridden 김민수_101,95,5,overridden'
	has out/roster.csv 김민수,101,s1,kim,A,19
	has out/roster.csv 102,s2,lee,A,10
	has stdout 박결석
	has out/students/김민수_101.html 재채점
	has out/students/leeann_102.html 메일
	has out/grades.csv 재채점
	run 0 batch class --data "$DATA" --out out
	has stdout "Left over: \`roster.csv\`"
	run 2 batch class --data "$DATA" --out out --roster ./out/grades.csv
	has stderr 'this run replaces'
}

test_a_tar_that_canvas_renamed_is_still_an_archive() {
	make_packs
	cp 92.zip class/kim_101_9001_lab.zip
	tar -czf class/kim_101_9002_lab.tar-1.gz lab
	run 0 batch class --data "$DATA" --out out
	same "$(grades 1,2,14)" kim_101,100,resubmitted
}

test_lookalikes_are_known_among_other_names() {
	make_packs
	local name
	for name in lab_{1,2}_2027000{1,2,3}_x park; do
		cp 100.zip "class/$name.zip"
	done
	run 0 batch class --data "$DATA" --out out
	has stdout 'Graded 7 of 7'
	rm class/lab_2_* class/lab_1_20270003_x.zip
	cp 100.zip class/kim.zip && cp 100.zip class/lee.zip
	run 0 batch class --data "$DATA" --out out
	same "$(grades 1)" 'kim lab_1_20270001_x lab_1_20270002_x lee park'
}

test_a_download_inside_the_class_is_not_one_student() {
	make_packs
	mkdir -p class/monday moodle/{A_1,B_2}_assignsubmission_file
	cp 100.zip class/monday/kim_101_9001_lab.zip
	cp 92.zip class/monday/lee_102_9002_lab.zip
	cp 100.zip moodle/A_1_assignsubmission_file
	cp 92.zip moodle/B_2_assignsubmission_file
	zip -qr class/tuesday.zip moodle
	run 0 batch class --data "$DATA" --out out
	same "$(grades 1,2,12)" 'monday,,unreadable tuesday,,unreadable'
	has stdout 'several students'
}

test_a_second_copy_is_not_the_student_with_that_number() {
	make_packs
	local name
	for name in s1-2 's1 (3)' A-4; do
		cp 92.zip "class/$name.zip"
	done
	printf '%s\n' id s12 s13 a-4 >list.csv
	run 0 batch class --data "$DATA" --out out --roster list.csv
	same "$(tail -n +2 out/roster.csv | xargs)" 's12, s13, a-4,92'
	has stdout 'not on the roster: s1-2'
}

test_a_bench_is_not_a_student() {
	make_packs
	cp 100.zip class/bench_1_20270001_kim.zip
	cp 92.zip class/bench_1_20270002_lee.zip
	cp 90.zip class/bench_2_20270003_park.zip
	batch 0
	same "$(column score)" '100 92 90'
	rm class/*
	cp 100.zip class/kim_1_2027_lab.zip
	cp 100.zip class/lee_1_2027_lab.zip
	batch 0
	has out/similar.csv shared-run,lee_1_2027_lab
}

test_canvas_names_that_read_two_ways() {
	make_packs
	cp 100.zip class/kim_2_101_9001_lab.zip
	cp 92.zip class/lee_103_9003_2_lab.zip
	cp 90.zip class/left_2_999_9004_lab.zip
	cp 90.zip class/team7_104_9005_lab.zip
	printf '%s\n' 'Student,ID,Section,Lab (5)' 'Points Possible,,,100' Park,2,A, Kim_2,101,A, Lee,103,A, Choi,104,A, >canvas.csv
	batch 0 --roster canvas.csv
	same "$(column ID roster.csv) / $(column 'Lab (5)' roster.csv)" '- 101 103 104 / 100 100 92 90'
	has stdout 'not on the roster: left_2_999'
	unzip -q out/feedback.zip x_101_9001_feedback.zip
	unzip -p x_101_9001_feedback.zip feedback.html | cmp - out/students/kim_2_101.html
}

test_a_students_own_file_name_changes_nothing() {
	make_packs
	cp 100.zip class/kim_101_9001_Lab_lee_attempt_2027-03-02-23-41-07_x.zip
	cp 92.zip class/lee_102_9002_handin.zip
	(cd lab && zip -q ../class/lee_102_9003_scripts.zip ./*.py)
	cp 90.zip class/park_103_9004_x_31_assignsubmission_file.zip
	batch 0
	same "$(grades 1,2)" 'kim_101,100 lee_102,92 park_103,90'
}

test_a_canvas_group_is_not_copying_but_its_copy_is() {
	make_packs
	cp 100.zip class/kim_101_9001_lab.zip
	cp 100.zip class/lee_102_9001_lab.zip
	batch 0
	same "$(column flags) $(unzip -Z1 out/feedback.zip)" '- - x_101_9001_feedback.zip'
	cp 100.zip class/park_103_9002_lab.zip
	batch 0
	same "$(grep -c shared-run out/similar.csv)" 3
}

test_a_moodle_group_gives_each_member_the_grade() {
	make_packs
	moodle_upload 'Team A_33' 100.zip
	moodle_upload 'Default group' 92.zip
	moodle_upload 'Gone_31' 90.zip
	local sent='Submitted for grading'
	worksheet "31,Kim,$sent,Team_A" "32,Lee,$sent,Team_A" '33,Park,No submission,Team B' "34,Choi,Draft (not submitted),Default group"
	batch 0 --roster worksheet.csv
	same "$(column 'Full name' roster.csv) $(column Grade roster.csv)" 'Kim Lee Choi 20 20 18.4'
	lacks out/roster.csv 'Feedback comments'
	has stdout 'not on the roster: Gone_31'
	has stdout 'Draft: Choi_34'
	unzip -Z1 out/feedback.zip >listed
	has listed 'Team A_33_assignsubmission_file_/feedback.html'
	printf '%s\n' student,step,points,reason 'Team A_33,1,5,all' 'Lee_32,adjust,-5,private' >mine.csv
	rm -r class/{Gone,Default}*
	batch 0 --roster worksheet.csv --overrides mine.csv
	same "$(column score) $(column flags)" '95 90 overridden overridden'
	has stdout 'would all see one file'
	lacks out/feedback.zip private
}

test_a_grade_given_by_hand_gets_no_feedback_that_says_otherwise() {
	make_packs
	moodle_upload Kim_31 100.zip
	moodle_upload Lee_32 100.zip
	worksheet 31,Kim,Graded, 32,Lee,Submitted,
	sed -i 's/Graded,,/Graded,11.00,/' worksheet.csv
	batch 0 --roster worksheet.csv
	same "$(column Grade roster.csv) $(unzip -Z1 out/feedback.zip | cut -d_ -f1)" '20 Lee'
}

test_gradescope_blackboard_and_autolab() {
	make_packs
	gradescope_upload 7 100.zip '2027-03-02 14:41:07' kim:00412 lee:
	gradescope_upload 8 92.zip '2027-03-02 14:41:07' kim:413
	printf '%s\n' 'name,student id,email,score' kim,412,, kim,413,, x,414,Lee@school.example, >list.csv
	batch 0 --roster list.csv
	same "$(column score roster.csv)" '100 92 100'
	rm -r class/submission_8
	grade_every_way
	same "$(grades 1,2,14)" 'kim_00412,100, lee_lee@school.example,100,'
	echo '"' >>top/class/submission_metadata.yml
	run 2 batch top --data "$DATA" --out out
	has stderr "can't be read at line"

	rm -r top class.* && mkdir class
	blackboard_upload s_1 2027-03-01-09-00-00 100.zip
	blackboard_upload s_1 2027-03-02-08-00-00 92.zip
	blackboard_upload s_2 2027-03-02-08-00-00 90.zip
	rm class/Lab_3_s_2*.txt
	cp 100.zip class/a_b@school.example_9_handin.zip
	cp 90.zip class/a_b@school.example_10_handin.zip
	grade_every_way
	same "$(grades 1,2)" 'Student s_1_s_1,92 a_b@school.example,90 s_2,90'
	has stdout "Set aside: a_b@school.example: \`a_b@school.example_9_handin.zip\`"
}

test_uploads_in_no_known_order_are_left_for_a_person() {
	make_packs
	moodle_upload Two_1 100.zip
	moodle_upload Two_1 92.zip
	moodle_upload Scripts_2 100.zip
	(cd lab && zip -q ../class/Scripts_2_assignsubmission_file/scripts.zip ./*.py)
	cp 100.zip class/김.zip
	cp 92.zip class/$'\xe1\x84\x80\xe1\x85\xb5\xe1\x86\xb7.zip'
	grade_every_way
	same "$(column status) $(column score)" 'graded ambiguous ambiguous 100 - -'
}

test_a_workspace_beside_the_graded_one_is_named() {
	make_packs
	mkdir class/evening
	cp 100.zip class/park.zip
	cp 92.zip class/evening/seo.zip
	mv lab class/evening/hong
	rm worse/report.md && mv worse class/evening/yoon
	batch 0
	has stdout "Set aside: evening: \`seo.zip, yoon\`"
}

test_an_override_stays_with_its_student() {
	make_packs
	cp 100.zip class/Lee.zip
	cp 92.zip class/lee.zip
	batch 0
	local key
	for key in "$(column student | cut -d' ' -f2)" lee 'lee~2'; do
		printf '%s\n' student,step,points,reason "$key,total,55,mail" >mine.csv
		cp 90.zip class/LEE.zip
		batch 0 --overrides mine.csv
		same "$(column score)" '90 100 55'
	done
	rm class/lee.zip class/LEE.zip
	batch 2 --overrides mine.csv
}

test_moodles_numbers_are_not_trusted_against_every_name() {
	make_packs
	moodle_upload 'Team A_31' 100.zip
	moodle_upload 'Team B_32' 92.zip
	worksheet '31,Ann Lee,Submitted for grading,' '32,Bo Kim,Submitted for grading,'
	batch 2 --roster worksheet.csv
	has stderr "is Bo Kim's"
	mv class/{'Team A','alee Lee Ann'}_31_assignsubmission_file
	batch 0 --roster worksheet.csv
	same "$(column Grade roster.csv)" '20 18.4'
}

test_groups_with_alike_names_stay_apart() {
	make_packs
	moodle_upload 'Team 1_5' 100.zip
	moodle_upload 'AB_6' 92.zip
	moodle_upload '1조_7' 90.zip
	local sent='Submitted for grading'
	worksheet "31,Kim,$sent,Team 1" "32,Lee,$sent,Team1" "33,Park,$sent,A/B" "34,Choi,$sent,AB" \
		"35,Oh,$sent,1"$'\xe1\x84\x8c\xe1\x85\xa9'
	batch 0 --roster worksheet.csv
	same "$(column 'Full name' roster.csv) $(column Grade roster.csv)" 'Kim Oh 20 18'
	has stdout 'not on the roster: AB_6'
}

test_a_gradescope_id_that_is_not_the_students_own_is_not_believed() {
	make_packs
	gradescope_upload 1 100.zip '2027-03-02 14:41:07' kim:none
	gradescope_upload 2 92.zip '2027-03-02 14:41:07' lee:none
	gradescope_upload 3 90.zip '2027-03-02 14:41:07' park:4
	printf '%s\n' sid,email 1,kim@school.example 2,lee@school.example 3,park@school.example 4,oh@school.example >list.csv
	batch 0 --roster list.csv
	same "$(column score roster.csv)" '100 92 - -'
	has stdout 'and another: park_4'
}

test_another_assignments_attempt_is_not_the_latest() {
	make_packs
	blackboard_upload kim 2027-03-01-09-00-00 100.zip
	cp 90.zip class/Lab_4_kim_attempt_2027-03-08-09-00-00_handin.zip
	echo 'Name: Student kim (kim)' >class/Lab_4_kim_attempt_2027-03-08-09-00-00.txt
	batch 2
	has stderr 'two assignments'
}

test_leading_zeros_count_only_where_they_tell_students_apart() {
	make_packs
	cp 100.zip class/007.zip
	cp 92.zip class/7.zip
	cp 90.zip class/0012.zip
	printf '%s\n' id 7 007 12 >list.csv
	batch 0 --roster list.csv
	same "$(column score roster.csv)" '92 100 90'
}

test_an_override_never_goes_to_a_namesake() {
	make_packs
	cp 92.zip class/1.zip
	cp 92.zip class/j.lee.zip
	printf '%s\n' id,name '1,Minsu Kim' '2,Minsu Kim' >list.csv
	printf '%s\n' student,step,points,reason 'Minsu Kim,total,55,mail' >mine.csv
	batch 2 --roster list.csv --overrides mine.csv
	has stderr 'more than one student'
	sed -i 's/Minsu Kim/jlee/' mine.csv
	batch 2 --overrides mine.csv
	has stderr 'no submission has that name'
}

test_work_that_was_not_read_gets_no_low_score() {
	make_packs
	cp 100.zip class/bare_1_901_handin
	cp 100.zip class/text_2_902_handin.zip.txt
	head -c 2000 100.zip >class/cut_3_903_handin.zip.crdownload
	cp lab/report.md class/cut_3_904_report.md
	cp 100.zip class/word_4_905_handin.zip
	echo text >document.xml && zip -q class/word_4_906_notes.docx document.xml
	(cd lab && zip -qrm events.zip events && zip -qr ../class/logs_5_907_lab.zip .)
	(cd lab && rm events.zip && echo 7z >events.7z && zip -qr ../class/seven_6_908_lab.zip .)
	(cd worse && zip -qr0 ../stored.zip .)
	sed 's/^## /##./' stored.zip >class/flipped_7_909_lab.zip
	batch 0
	same "$(column student)" 'bare_1 cut_3 flipped_7 logs_5 seven_6 text_2 word_4'
	same "$(column score)" '100 - - 100 - 100 100'
	run 0 check class/logs_5_907_lab.zip --data "$DATA"
	run 2 check class/seven_6_908_lab.zip --data "$DATA"
	run 2 check class/flipped_7_909_lab.zip --data "$DATA"
	has stderr 'could not be unpacked'
}

run_tests
