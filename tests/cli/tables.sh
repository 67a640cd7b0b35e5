#!/bin/bash
# Outputs, in the many forms that are right and the ways that they go wrong.
# shellcheck source=tests/cli/lab.sh
. "$(dirname "$0")/lab.sh"

# edited OUTPUT SED STEPS [CODE]: grades the recorded output as one part file, so edited.
edited() {
	cat "$SOURCE"/tests/fixtures/lab/ok/out/"$1"/part-* | sed -E "$2" | put "$1"
	verdict "${@:3}"
}

test_a_table_is_right_however_it_was_saved() {
	fresh
	local edit
	for edit in 1d 's/$/\r/; 1s/^/\xef\xbb\xbf/' 's/,/;/g' 's/,/\t/g' 's/,/ , /g' 's/[^,]+/"&"/g' G \
		's/[0-9]+/&.0/g' 's/96929936/9.6929936E7/' '1s/.*/Segment,CLICKS,ms/' \
		's/(.*),(.*),(.*)/\3,\1,\2/' '1s/^/,/; 2,$s/^/0,/' '1s/$/,note/; 2,$s/$/,x/' 's/^bot/&\xc2\xa0/'; do
		edited by_segment_aqe "$edit" ''
	done
}

test_a_column_may_come_from_folder_names() {
	fresh
	local part segment rest
	part=$(echo lab/out/by_segment_aqe/part-*)
	while IFS=, read -r segment rest; do
		mkdir "lab/out/by_segment_aqe/segment=$segment"
		echo "$rest" >"lab/out/by_segment_aqe/segment=$segment/${part##*/}"
	done < <(tail -n +2 "$part")
	rm "$part"
	verdict ''
}

test_a_wrong_table_says_what_differs() {
	fresh
	edited by_segment_aqe 's/72127/72128/' 4 wrong-values
	has stdout 'the column `clicks` is wrong in 1 row: `free`'
	has stdout odd-one-out
	edited by_segment_aqe 's/72127/72 127 clicks/' 4 wrong-values
	has stdout 'text where a number belongs: `72 127 clicks`'
	edited by_segment_aqe '/^pro/d' 4 missing-rows
	edited by_segment_aqe '/^pro/p' 4 duplicate-rows
	edited by_segment_aqe '$a gold,1,1' 4 extra-rows
	edited by_segment_aqe '2,$d' 4 missing-rows
	edited by_segment_aqe 's/^pro/p\xe2\x80\x8bro/' 4 wrong-values
	has stdout 'p<U+200B>ro'
	edited by_segment_aqe '1s/.*/segment,ms,clicks/' 4 wrong-columns
	edited by_segment_aqe '1s/.*/segment,count,sum(ms)/' 4 wrong-columns
	edited by_segment_aqe '1d; s/,[0-9]+$//' 4 wrong-columns
	edited by_segment_aqe 's/^pro/"pro/' 4 bad-csv
}

test_a_known_mistake_comes_before_the_difference() {
	fresh
	edited by_segment_salt 's/^bot,96000/bot,12000/' 5 salt-mismatch
	edited by_segment_salt 's/^bot,96000/bot,768000/' 5 wrong-values
	has stdout 'more than once'
	edited by_segment_salt '/^bot/d' 5 missing-rows
	has stdout "The bot's segment is missing"
}

test_outputs_that_agree_can_all_be_wrong() {
	fresh
	sed -i 's/72127/72128/' lab/out/by_segment*/part-*
	verdict 2,4,5,6 wrong-values
	has stdout wrong-alike
	run 1 check lab --data "$DATA"
	has stdout 'is also in step 4, 5, 6'
}

# per_user STATUS AWK: grades the clicks per user as a CSV file that the program prints.
per_user() {
	"$SKEWGRADE" rubric show spark-skew | sed 's/format: parquet/format: csv/' >lab.yaml
	rm lab/out/per_user/part-*
	cut -d'"' -f4 "$DATA/clicks.jsonl" | sort | uniq -c | awk "$2" >lab/out/per_user/part-0.csv
	run "$1" check lab --data "$DATA" --rubric lab.yaml --step 7 --format json
}

test_columns_of_any_name_are_known_by_their_values_or_type() {
	fresh
	per_user 0 'NR == 1 { print "rank,n,who" } { print NR "," $1 "," $2 }'
	per_user 1 'NR == 1 { print "n,who" } { print $1 + (NR == 2) "," $2 }'
	has stdout 'is wrong in 1 row: `u00001`'
}

test_the_format_must_be_the_one_asked_for() {
	fresh
	rm lab/out/per_user/part-*
	cp lab/out/hot/part-*.csv lab/out/per_user/part-00000.csv
	verdict 7 wrong-format
}

test_a_codec_that_we_lack_gives_no_score() {
	local part
	fresh
	for part in lab/out/per_user/part-*; do
		cp "$SOURCE/tests/fixtures/parquet/brotli.parquet" "$part"
	done
	run 2 check lab --data "$DATA"
	has stderr BROTLI
	fresh
	for part in lab/out/hot/part-*; do
		mv "$part" "$part.lzo"
	done
	run 2 check lab --data "$DATA"
	has stderr 'a codec that is not supported'
}

test_a_damaged_part_costs_only_its_table() {
	fresh
	truncate -s 100 lab/out/per_user/part-00003-*
	verdict 7 damaged-file
	same "$(jq .score stdout)" 95
}

run_tests
