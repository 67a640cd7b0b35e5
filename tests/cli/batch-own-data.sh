#!/bin/bash
# batch --per-student: each submission on its own student's data, and whose ID is whose.
# shellcheck source=tests/cli/batch-lib.sh
. "$(dirname "$0")/batch-lib.sh"

# Makes ID.zip, a right pack, for each ID.
own_packs() {
	cat >dice.yaml <<-'EOF'
		format: 1
		name: dice
		title: Dice
		workspace: /nowhere
		data:
		  folder: /nowhere
		  tables:
		    dice:
		      file: dice.csv
		      columns: [roll]
		      generate: SELECT draw(1000000, 'roll') AS roll
		steps:
		  - id: roll
		    title: Roll
		    checks:
		      - {kind: answer, points: 10, file: roll.json, equals: SELECT roll FROM dice}
	EOF
	local id
	mkdir class
	for id; do
		run 0 setup "$id" --data "$id.data" --rubric dice.yaml --seed 7 --student "$id" --no-spark
		echo "{\"roll\": $(tail -n 1 "$id.data/dice.csv")}" >"$id/roll.json"
		run 0 pack "$id" --output "$id.zip"
	done
}

per_student() { run 0 batch class --out out --rubric dice.yaml --per-student --seed 7 "$@"; }

test_an_entrys_name_says_whose_it_is() {
	own_packs 20270001 20270002 20270009 J.Kim
	cp 20270001.zip class/20270001_김민수.zip
	cp 20270001.zip class/20270002_copier.zip
	cp 20270009.zip class/20270003.zip
	cp J.Kim.zip 'class/lab3-j.kim (1).zip'
	per_student
	same "$(column score) $(column status) $(column flags)" '10 - - 10 graded mismatch mismatch graded - - - -'
	has stdout 'belongs to another student, 20270001_김민수'
	has stdout "\`20270009\`, not of \`20270003\`"
}

test_the_roster_says_whose_it_is_and_a_group_shares_an_id() {
	own_packs s1 s3 s4
	cp s1.zip class/kim_101_9001_lab.zip
	cp s1.zip class/lee_102_9001_lab.zip
	cp s4.zip class/park_103_9002_lab.zip
	printf '%s\n' 'Student,ID,SIS Login ID,Section,Lab (5)' 'Points Possible,,,,10' Kim,101,S1,A, Lee,102,S2,A, Park,103,S3,A, Choi,104,S4,A, >canvas.csv
	per_student --roster canvas.csv
	same "$(column score) $(column flags)" '10 10 - - - -'
	has stdout 'another student, Choi'
}

test_a_roster_may_have_lost_an_ids_leading_zeros() {
	own_packs 00412
	cp 00412.zip class/kim.zip
	printf '%s\n' 'name,student id' kim,412 >list.csv
	per_student --roster list.csv
	same "$(column score)" 10
}

test_one_id_twice_is_flagged_where_nothing_tells_whose_it_is() {
	own_packs s1 s2
	cp s1.zip class/kim_101_9001_lab.zip
	cp s1.zip class/lee_102_9002_lab.zip
	cp s2.zip class/park_103_9003_lab.zip
	per_student
	same "$(column score) $(column flags)" '10 10 10 shared-id shared-id -'
	has out/similar.csv shared-id,lee_102,skewgrade-pack.json
}

test_the_wrong_kind_of_run_gives_no_score() {
	own_packs s1
	cp s1.zip class
	cp -R s1 class/unpacked
	run 0 batch class --out out --rubric dice.yaml --data s1.data
	same "$(column score)" '- 10'
	has out/grades.csv --per-student
	per_student
	same "$(column score)" '10 -'
	has stdout "no student's ID"
	per_student --seed 8
	same "$(column status)" 'mismatch mismatch'
	has stdout --seed
	run 2 batch class --out out --rubric dice.yaml --per-student --data s1.data
	run 2 batch class --out out --rubric dice.yaml --seed 7
}

test_a_friends_work_with_the_id_edited_earns_nothing_by_its_runs() {
	submission ok class/thief
	run 1 check class/thief --student thief --format json
	jq '{format, rubric, data_hash, student: "thief"}' stdout >class/thief/skewgrade-pack.json
	mv stdout stdout.json
	run 0 batch class --out out --per-student
	same "$(column score) $(column flags)" '10 foreign-log'
	has stdout.json run-on-other-data
	cmp stdout.json out/students/thief.json
}

test_a_folder_of_parquet_shows_other_data_too() {
	submission ok work plans
	run 1 check work --rubric spark-plans --student b --format json
	same "$(jq .score stdout)" 0
}

run_tests
