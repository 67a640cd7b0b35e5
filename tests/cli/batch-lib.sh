# shellcheck shell=bash
# What the tests of batch on platforms' downloads share.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# Makes the folder lab, which is right, and the packs 100.zip, 92.zip and 90.zip (no report).
make_packs() {
	make_data
	mkdir class
	submission ok lab
	run 0 pack lab --data "$DATA" --output 100.zip
	submission hot-top-ten worse
	run 1 pack worse --data "$DATA" --output 92.zip
	cp 100.zip 90.zip && zip -qd 90.zip report.md
}

# batch STATUS [OPTION]...: grades the folder class into out.
batch() { run "$1" batch class --out out --data "$DATA" "${@:2}"; }

# column NAME [FILE]: prints a column of grades.csv, or of another file in out, on one line.
column() {
	python3 -c 'import csv, sys
print(*(row[sys.argv[1]] or "-" for row in csv.DictReader(open(sys.argv[2], encoding="utf-8-sig"))))' \
		"$1" "out/${2:-grades.csv}"
}

# moodle_upload NAME_ID PACK
moodle_upload() { mkdir -p "class/$1_assignsubmission_file" && cp "$2" "class/$1_assignsubmission_file"; }

# worksheet 'ID,NAME,STATUS,GROUP'...: writes Moodle's worksheet, without groups unless one is named.
worksheet() {
	local row
	{
		echo 'Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments'
		for row; do
			echo "Participant $row,,20.00,Yes,\"Friday, 5 March 2027, 2:59 AM\",-,"
		done
	} >worksheet.csv
	[[ $1 != *, ]] || sed -i 's/,Group,/,/; s/,,,20/,,20/' worksheet.csv
}

# gradescope_upload NUMBER PACK TIME NAME:ID...
gradescope_upload() {
	local person
	unzip -q "$2" -d "class/submission_$1"
	{
		printf 'submission_%s:\n  :submitters:\n' "$1"
		for person in "${@:4}"; do
			printf "  - :name: %s\n    :sid: '%s'\n    :email: %s@school.example\n" "${person%:*}" "${person#*:}" "${person%:*}"
		done
		printf '  :created_at: %s.250000000 Z\n  :results: &r%s\n    tests:\n    - name: x\n' "$3" "$1"
		printf '  :history:\n  - :submitters: []\n    :created_at: 2030-01-01 00:00:00.0 Z\n    :results: *r%s\n' "$1"
	} >>class/submission_metadata.yml
}

# blackboard_upload USER TIME PACK
blackboard_upload() {
	printf 'Name: Student %s (%s)\r\nAssignment: Lab_3\r\n' "$1" "$1" >"class/Lab_3_$1_attempt_$2.txt"
	cp "$3" "class/Lab_3_$1_attempt_$2_handin.zip"
}
