#!/bin/bash
# Each student's own data, and what setup can generate.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# small_lab [LAST_TRIP]: a lab whose data is refused for about half of all seeds.
small_lab() {
	sed "s/LAST_TRIP/${1:-9}/" >lab.yaml <<'YAML'
format: 1
name: small
title: Small
workspace: /nowhere
data:
  folder: /nowhere
  tables:
    notes:
      file: notes/
      format: text
      generate: SELECT 'a.txt' AS _file, 'say "' || draw(1000000, 'a') AS line UNION ALL SELECT 'b.txt.gz', ''
    trips:
      file: trips/
      columns: {id: int, month: int, day: date, at: timestamp, fare: "decimal(9,2)", paid: boolean, km: float}
      generate: |
        WITH RECURSIVE trip(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM trip WHERE n < LAST_TRIP)
        SELECT printf('month=%d/part-0.parquet', n % 2) AS _file, n AS id, date('1969-12-30', n || ' days') AS day,
               nullif(datetime(n, 'unixepoch'), '1970-01-01 00:00:01') AS at, (n - 5) / 100.0 AS fare,
               n % 3 = 0 AS paid, n / 4.0 AS km
        FROM trip
    dice:
      file: dice.tsv
      columns: [roll, face]
      generate: SELECT draw(1000000, 'roll') AS roll, 'a, b' AS face
refuse_data: odd
mistakes:
  odd: {when: SELECT roll % 2 FROM dice, say: The roll is odd.}
steps:
  - id: roll
    title: Roll
    checks:
      - {kind: answer, points: 1, file: roll.json, equals: SELECT roll FROM dice}
YAML
}

# solve ID: sets up the workspace ID on that student's data, and answers rightly.
solve() {
	run 0 setup "$1" --data "$1.data" --rubric lab.yaml --seed 7 --student "$1" --no-spark
	echo "{\"roll\": $(tail -n 1 "$1.data/dice.tsv" | cut -f 1)}" >"$1/roll.json"
}

test_folders_text_and_parquet_read_back_as_generated() {
	small_lab 39999 # several pages
	solve kim
	same "$(cd kim.data && find . -type f | sort | xargs)" \
		'./dice.tsv ./notes/a.txt ./notes/b.txt.gz ./trips/month=0/part-0.parquet ./trips/month=1/part-0.parquet'
	same "$(gzip -dc kim.data/notes/b.txt.gz | od -An -c | xargs -0)" '  \n'
	run 0 sql 'SELECT * FROM trips WHERE id IN (0, 1, 39999) ORDER BY id' kim --format csv
	same "$(tail -n +2 stdout | tr -d '\r')" '0,0,1969-12-30,1970-01-01 00:00:00,-0.05,1,0
1,1,1969-12-31,,-0.04,0,0.25
39999,1,2079-07-05,1970-01-01 11:06:39,399.94,1,9999.75'
	same "$(cat kim.data/trips/*/* kim.data/notes/* | cksum)" '2450737515 996839'
}

test_a_generator_may_not_write_outside_its_folder() {
	small_lab
	sed -i "s|'a.txt'|'../../a.txt'|" lab.yaml
	run 2 setup work --data data --rubric lab.yaml --no-spark
	has stderr 'names the file `../../a.txt`'
	[ ! -e a.txt ]
}

test_every_id_gets_data_that_fits_and_is_its_own() {
	small_lab
	local id
	for id in s{1..8}; do
		solve "$id"
		run 0 check "$id"
		run 0 check "$id" --student "$id" --seed 7
	done
	same "$(cat s?/roll.json | sort -u | wc -l)" 8
	run 1 check s1 --student s2 --seed 7
	run 1 check s1 --student s1
}

test_the_skew_lab_gives_everyone_other_users_and_a_tie_for_fifth_place() {
	local id
	for id in a b c; do
		run 0 setup "$id" --data "$id.data" --student "$id" --no-spark
		cut -d '"' -f 4 "$id.data/clicks.jsonl" | sort | uniq -c | sort -rn | awk 'NR <= 7 { print $1 }' >top
		same "$(uniq -c top | awk '{ printf "%s", $1 }')" 111121
	done
	same "$(awk -F , 'FNR == 2 { print $1 }' ./?.data/users.csv | sort -u | wc -l)" 3
}

test_nobodys_wholesaler_shares_the_guests_partition() {
	local id query='SELECT spark_partition(8, customer_id) = spark_partition(8, NULL) AS shared FROM sales
		WHERE customer_id NOTNULL GROUP BY customer_id ORDER BY sum(orders) DESC LIMIT 1'
	for id in {a..l}; do
		run 0 setup "$id" --rubric spark-skew-remedies --data "$id.data" --student "$id" --no-spark
		submission ok "$id" remedies
		run 0 sql "$query" "$id" --format json
		same "$(jq -c . stdout)" '[{"shared":0}]'
	done
}

test_ids_that_differ_only_in_case_spaces_or_form_are_one() {
	small_lab
	solve 'Kim 민수7'
	run 0 check 'Kim 민수7' --seed 7 --student $' ＫＩＭ\xc2\xa0\xe1\x84\x86\xe1\x85\xb5\xe1\x86\xab수 7'
	run 1 check 'Kim 민수7' --seed 7 --student 'kim민수-7'
	run 2 check 'Kim 민수7' --student ' '
}

test_a_pack_says_whose_data_it_was_done_on() {
	small_lab
	solve kim
	solve lee
	run 0 setup kim --no-spark
	run 0 pack kim --output kim.zip
	same "$(unzip -p kim.zip skewgrade-pack.json | jq -r .student)" kim
	run 0 check kim.zip --rubric lab.yaml --seed 7 --student KIM
	run 2 check kim.zip --rubric lab.yaml --seed 7 --student lee
	has stderr 'the student `kim`, not of `lee`'
	run 2 check kim.zip --rubric lab.yaml --data lee.data
	has stderr 'own data of the student `kim`'
	rm lee/.skewgrade
	run 0 pack lee --rubric lab.yaml --data lee.data --output plain.zip
	run 2 check plain.zip --rubric lab.yaml --seed 7 --student lee
	has stderr "no student's ID"
}

test_setup_does_not_pass_off_other_data_as_what_was_asked_for() {
	small_lab
	solve kim
	solve kim
	run 2 setup kim --seed 7 --student lee --no-spark
	has stderr 'not what `--seed 7 --student lee` makes'
	run 2 setup kim --seed 8 --no-spark
	same "$(jq -r .student kim/.skewgrade)" kim
}

run_tests
