#!/bin/bash
# Every recorded case, packed and handed in through Canvas and through Moodle, gets check's result.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/../cli/lib.sh"

LAB=${SHARED:?is the folder of reference material}/lab

test_both_downloads() {
	local id=100 case
	mkdir canvas moodle wanted
	echo 'Student,ID,SIS User ID,SIS Login ID,Section,Skew (55)' >canvas.csv
	echo 'Points Possible,,,,,100' >>canvas.csv
	echo 'Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed' >moodle.csv
	for case in "$LAB"/cases/*; do
		id=$((id + 1))
		"$SKEWGRADE" check "$case" --data "$LAB/data" --format json >"wanted/학생_$id.json" || [ $? = 1 ]
		mkdir "moodle/학생_${id}_assignsubmission_file"
		rm -f handin.zip
		"$SKEWGRADE" pack "$case" --data "$LAB/data" --output handin.zip >stdout || [ $? = 1 ]
		cp handin.zip "canvas/학생_${id}_9${id}_handin.zip"
		cp handin.zip "moodle/학생_${id}_assignsubmission_file"
		echo "학생,$id,s$id,l$id,A," >>canvas.csv
		echo "Participant $id,학생,Submitted,,100.00,Yes" >>moodle.csv
	done
	head -c 9999 handin.zip | tee canvas/cut_7_8_a.zip >moodle/cut_7_assignsubmission_file_a.zip
	: | tee canvas/empty_8_9_a.zip >moodle/empty_8_assignsubmission_file_a.zip
	printf '%s\n' student,step,points,reason 'cut_7,total,70,sent by mail' >overrides.csv
	for lms in canvas moodle; do
		(cd "$lms" && zip -qr "../$lms.zip" .)
		run 0 batch "$lms.zip" --data "$LAB/data" --out "out-$lms" --roster "$lms.csv" --overrides overrides.csv
		diff -r -x '.*' -x '*.html' -x 'cut_*' -x 'empty_*' wanted "out-$lms/students"
		has "out-$lms/grades.csv" 'cut_7,70,100,,,,,,,,,unreadable'
		has "out-$lms/grades.csv" 'empty_8,,100,,,,,,,,,empty'
	done
	same "$(tail -n +2 out-canvas/roster.csv | grep 학생 | cut -d, -f6 | tr -d '\r' | xargs)" "$(jq .score wanted/* | xargs)"
	same "$(tail -n +2 out-moodle/roster.csv | cut -d, -f4 | sed 's/\..*//' | xargs)" "$(jq .score wanted/* | xargs)"
}

run_tests
