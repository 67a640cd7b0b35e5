#!/bin/bash
# The partitions expected here are those that repartition(7, key) gave on Spark 4.1.2, which read
# CSV with header and inferSchema. Spark also wrote types.parquet: -20 to 40 in several types.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

TYPES=$SOURCE/tests/fixtures/keys/types.parquet
ALL_TYPES=$SOURCE/tests/fixtures/parquet/spark-legacy.parquet
mapfile -t NUMBERS < <(seq -20 40)

# jsonl FILE VALUE..., csv FILE VALUE...: a file with these values in the column k.
jsonl() { printf '{"k":%s}\n' "${@:2}" >"$1"; }
csv() { printf '%s,1\n' k "${@:2}" >"$1"; }

# repeat COUNT VALUE: as many lines of JSON.
repeat() { seq "$1" | sed "s/.*/{\"k\":$2}/"; }

# predicts TYPE PARTITIONS ARGUMENT...
predicts() {
	run 0 keys --key k --partitions 7 --format json "${@:3}"
	has stdout "\"type\":\"$1\""
	has stdout "\"partitions\":[$2],\"largest\""
}

# counts FILE KEYS: the count of nulls, and then the other keys, as JSON.
counts() {
	run 0 keys "$1" --key k --format json
	same "$(jq -c '[.nulls, ([.top[].key] | sort[])]' stdout)" "$2"
}

test_a_json_record_with_a_leading_zero_is_null() {
	jsonl a.jsonl 007 -01 00.5 '1,"x":007' '2,"x":[01]' '7,"x":"007"' '0,"x":[0,-0.5,"01"]'
	counts a.jsonl '[5,0,7]'
}

test_a_doubled_quote_escapes_nothing() {
	printf '%s\n' k,v '"a"",b",1' '"b""",1' '"c""d,e",1' >a.csv
	counts a.csv '[0,"\"c\"\"d","a\"","b\"\""]'
	printf '%s\n' v,k '"a"",b",1' '"{""x"":1,""y"":2}",1' >a.csv
	counts a.csv '[0,"\"\"y\"\":2}\"","b\""]'
	printf '%s\n' k,v '1,"a"",",x' 2,b '3,"c"' 4,d >a.csv
	counts a.csv '[0,1,4]'
}

test_json_types() {
	jsonl long.jsonl "${NUMBERS[@]}" null
	predicts long 9,10,6,7,11,8,11 long.jsonl
	predicts int 5,14,10,9,6,9,9 long.jsonl --type int
	predicts string 7,4,8,10,14,7,12 long.jsonl --type string
	jsonl mixed.jsonl "${NUMBERS[@]}" '"x"'
	predicts string 7,4,8,10,14,7,12 mixed.jsonl
	printf '{"k":"%s"}\n' "${NUMBERS[@]}" >quoted.jsonl
	predicts string 6,4,8,10,14,7,12 quoted.jsonl
	jsonl real.jsonl 1 2.5
	predicts double 0,0,1,0,1,0,0 real.jsonl
	jsonl null.jsonl null
	predicts string 1,0,0,0,0,0,0 null.jsonl
	jsonl boolean.jsonl true false true
	predicts boolean 0,1,2,0,0,0,0 boolean.jsonl
	predicts int 0,1,2,0,0,0,0 boolean.jsonl --type int
}

test_in_json_the_quotes_decide() {
	jsonl a.jsonl '"89820000000000000001"'
	predicts string 0,0,0,0,1,0,0 a.jsonl
	jsonl a.jsonl 89820000000000000001 1
	predicts decimal 0,0,0,0,1,0,1 a.jsonl
	jsonl a.jsonl 1.5 NaN 2
	predicts double 1,1,1,0,0,0,0 a.jsonl
	has stdout '{"key":2,"rows":1},{"key":"NaN","rows":1}]'
	jsonl a.jsonl '"NaN"' '"Infinity"'
	predicts string 0,0,2,0,0,0,0 a.jsonl
	jsonl a.jsonl '"true"'
	predicts string 0,1,0,0,0,0,0 a.jsonl
	jsonl a.jsonl 1.50 '"x"'
	predicts string 1,0,0,1,0,0,0 a.jsonl
	jsonl a.jsonl '""' 1
	predicts long 1,0,0,0,0,1,0 a.jsonl
}

test_csv_types() {
	csv int.csv "${NUMBERS[@]}" ''
	predicts int 5,14,10,9,6,9,9 int.csv
	predicts string 7,4,8,10,14,7,12 int.csv --type string
	csv long.csv "${NUMBERS[@]}" 3000000000
	predicts long 8,10,6,8,11,8,11 long.csv
	csv real.csv 1 2.0
	predicts double 1,0,0,0,1,0,0 real.csv
	csv date.csv 2026-01-01 2026-01-02
	predicts date 0,1,0,0,0,1,0 date.csv
	csv empty.csv '""' '' a
	predicts string 2,0,0,1,0,0,0 empty.csv
	csv empty.csv '""' '' 1
	predicts int 2,0,1,0,0,0,0 empty.csv
}

test_csv_numbers_are_those_of_java() {
	csv a.csv 12D 7F 3
	predicts double 0,0,0,0,2,0,1 a.csv
	csv a.csv Inf 1
	predicts double 0,0,0,0,1,1,0 a.csv
	csv a.csv 0x10
	predicts string 0,0,0,1,0,0,0 a.csv
	csv a.csv 9223372036854775808 1
	predicts decimal 0,0,0,1,1,0,0 a.csv
	csv a.csv '"1,000"' 5
	predicts string 0,1,1,0,0,0,0 a.csv
	csv a.csv true FALSE
	predicts boolean 0,1,1,0,0,0,0 a.csv
	csv a.csv 2026-02-30
	predicts string 0,0,0,0,1,0,0 a.csv
}

test_spellings_of_a_number_are_one_key_unless_the_column_is_text() {
	csv zeros.csv 007 7 +7 -07
	predicts int 0,1,3,0,0,0,0 zeros.csv
	has stdout '"top":[{"key":7,"rows":3},{"key":-7,"rows":1}]'
	csv zeros.csv 007 7 +7 -07 x
	predicts string 1,0,1,1,0,1,1 zeros.csv
}

test_csv_padding_and_empty_rows_count() {
	printf '%s\n' , 'v, k' 1,a '2, a' '3, a' '4,a ' , '' >padded.csv
	run 0 keys padded.csv --key k --format json
	has stdout '"rows":5,"nulls":1,"distinct":3,"top":[{"key":" a","rows":2},{"key":"a","rows":1},{"key":"a ","rows":1}]'
	csv numbers.csv ' 1' '2 '
	predicts double 1,0,0,0,1,0,0 numbers.csv
	run 0 keys numbers.csv --key k --type int --format json
	has stdout '"top":[{"key":1,"rows":1},{"key":2,"rows":1}]'
}

test_a_repeated_header_is_null_among_numbers() {
	csv joined.csv 1 k 2
	run 0 keys joined.csv --key k --format json
	has stdout '"type":"int","rows":3,"nulls":1,'
	csv joined.csv a k
	run 0 keys joined.csv --key k --format json
	has stdout '"type":"string","rows":2,"nulls":0,'
}

test_parquet_types() {
	predicts int 4,14,10,9,6,9,9 "$TYPES" --key i
	predicts int 4,14,10,9,6,9,9 "$TYPES" --key h
	predicts long 8,10,6,7,11,8,11 "$TYPES" --key l
	predicts decimal 8,10,6,7,11,8,11 "$TYPES" --key m
	predicts string 6,4,8,10,14,7,12 "$TYPES" --key s
	predicts double 10,4,12,9,12,10,4 "$TYPES" --key d
	predicts date 12,6,9,9,5,11,9 "$TYPES" --key day
	predicts float 1,0,1,0,0,1,0 "$ALL_TYPES" --key float
	predicts decimal 1,0,0,0,1,1,0 "$ALL_TYPES" --key wide
	predicts timestamp 1,1,0,1,0,0,0 "$ALL_TYPES" --key time
	has stdout '{"key":"2026-03-01 12:34:56.789","rows":1}'
}

test_a_parquet_date_joins_a_date_in_csv() {
	printf '%s\n' date 2026-03-01 >days.csv
	run 0 keys "$ALL_TYPES" days.csv --key date --top 1 --format json
	has stdout '"top":[{"key":"2026-03-01","rows":2}]'
}

# partitioned FOLDER VALUE...: one row in the first value's folder, two in the second's, and so on.
partitioned() {
	local value rows=0
	for value in "${@:2}"; do
		mkdir -p "$1/k=$value"
		rows=$((rows + 1))
		repeat "$rows" 1 | tr k v >"$1/k=$value/part-0.json"
	done
}

test_partition_folders_supply_the_column() {
	partitioned int 1 -2 007 __HIVE_DEFAULT_PARTITION__
	predicts int 4,0,4,0,0,2,0 int
	partitioned text a%2Fb 한글 007 __HIVE_DEFAULT_PARTITION__
	predicts string 5,2,0,0,0,0,3 text
	has stdout '{"key":"a/b","rows":1}'
}

test_an_output_folder_is_its_parts() {
	mkdir -p out/_temporary
	echo junk | tee out/_SUCCESS out/.part-0.json.crc >out/_temporary/part-9.json
	run 2 keys out --key k
	has stderr 'has no data files'
	echo '{"v":1}' >out/part-0.json
	repeat 3 '"a"' | gzip >out/part-1.json.gz
	: >out/part-2.json
	run 0 keys out --key K --format json
	has stdout '"rows":4,"nulls":1,"distinct":1,"top":[{"key":"a","rows":3}],"partitions":[]}'
	echo '{' >>out/part-0.json
	run 2 keys out --key k
	has stderr 'out/part-0.json`, line 2'
}

test_the_first_file_sets_the_type() {
	jsonl a.jsonl 9007199254740993 2
	csv b.csv 9007199254740993 3
	run 0 keys a.jsonl b.csv --key k --top 2 --format json
	has stdout '"top":[{"key":9007199254740993,"rows":2},{"key":2,"rows":1}]'
	csv b.csv guest
	run 2 keys a.jsonl b.csv --key k
	has stderr 'which does not fit the type long'
	run 2 keys a.jsonl --key k --type int
	has stderr 9007199254740993
}

test_what_cannot_be_hashed_is_counted_but_not_predicted() {
	local value
	for value in '2026-01-01 10:00:00' 2026-03 2026-3-1 10:30; do
		csv time.csv "$value"
		run 0 keys time.csv --key k
		has stdout '(timestamp): 1 row'
		run 2 keys time.csv --key k --partitions 7
		has stderr timestamp
	done
	run 0 keys "$ALL_TYPES" --key list
	has stdout '[1,null,3]'
	run 2 keys "$ALL_TYPES" --key list --partitions 7
	has stderr array
	run 2 keys "$ALL_TYPES" --key float --partitions 7 --type string
	has stderr float
}

test_salt() {
	{ repeat 400 '"bot"' && repeat 40 null && printf '{"k":"u%s"}\n' {0..59}; } >a.jsonl
	run 0 keys a.jsonl --key k --partitions 7 --salt 4
	has stdout 'With 4 salts on the 1 hot key'
	has stdout 'Recommended: '
	tr -s '\n ' ' ' <stdout >joined
	has joined 'An inner join drops null keys before the shuffle'
	has joined 'This is the expectation'
	grep -v null a.jsonl >b.jsonl
	run 0 keys b.jsonl --key k --partitions 7 --salt 4 --format json
	has stdout '"salt":{"salts":4,"copied_rows":3,"partitions":[103,9,11,108,10,110,109]}'
	jsonl even.jsonl "${NUMBERS[@]}"
	run 0 keys even.jsonl --key k --salt 4
	has stdout 'into 200 partitions'
	has stdout 'No key is worth salting'
}

test_since() {
	{ repeat 9 9007199254740992 && repeat 5 9007199254740993 && repeat 4 3 && repeat 2 4; } >a.jsonl
	run 0 keys a.jsonl --key k --top 2 --format json
	mv stdout monday.json
	{ repeat 10 9007199254740992 && repeat 20 9007199254740993 && repeat 8 3 && repeat 1 null; } >a.jsonl
	run 0 keys a.jsonl --key k --since monday.json --format json
	has stdout '"growing":[{"key":9007199254740993,"rows":20,"before":5,"at_most":false},{"key":null,"rows":1,"before":0,"at_most":false}]'
	repeat 60 3 >>a.jsonl
	run 0 keys a.jsonl --key k --since monday.json
	has stdout '<= 5  25.0%  68  68.7%'
	has stdout '(20 rows)'
	run 2 keys a.jsonl --key k --since a.jsonl
	has stderr 'is not a JSON result'
	run 2 keys "$TYPES" --key i --since monday.json
	has stderr 'counted the column'
}

# grew_from_one COLUMN KEY: the first release wrote the column's first key as KEY.
grew_from_one() {
	printf '{"format":1,"rows":900,"nulls":899,"top":[{"key":%s,"rows":1}]}' "$2" >old.json
	run 0 keys "$ALL_TYPES" "$ALL_TYPES" --key "$1" --since old.json --format json
	has stdout '"rows":2,"before":1,'
}

test_since_knows_the_keys_of_the_first_release() {
	grew_from_one date -1
	grew_from_one time 1772368496789
	grew_from_one time 1772368496789000
	grew_from_one time 1772368496789000000
	grew_from_one narrow -12.3
	grew_from_one float 1.100000023841858
	grew_from_one boolean '"true"'
}

test_korean_columns_line_up_and_keys_stay_text() {
	jsonl a.jsonl '"한글"' '"한글"' '"\u001b[2J"' '"null"' '""'
	run 0 keys a.jsonl --key k --lang ko
	has stdout '  키           행 수   비율'
	has stdout '  한글             2  40.0%'
	has stdout '  <U+001B>[2J      1  20.0%'
	has stdout '  "null"           1  20.0%'
	has stdout '  ""               1  20.0%'
}

test_mistakes() {
	jsonl a.jsonl 1
	run 2 keys a.jsonl
	has stderr --key
	run 2 keys a.jsonl --key k --partitions 0
	has stderr 'from 1 to 100000'
	run 2 keys a.jsonl --key id --format json
	has stdout '{"format":1,"error":{"code":"missing-column"'
	: >empty.jsonl
	run 0 keys empty.jsonl --key k --salt 2
	has stdout '0 rows'
}

run_tests
