#!/bin/bash
# The table check's types, formats and layout, and data of every kind. Each test puts its own files
# in the place of a recorded output, and grades them by a small rubric.
# shellcheck source=tests/cli/lab.sh
. "$(dirname "$0")/lab.sh"

TYPED=$SOURCE/tests/fixtures/parquet/spark-default.parquet

# rubric KEYS [TABLES]: one table check with these keys, on data with these tables.
rubric() {
	[ -d lab ] || submission ok lab
	mkdir -p data
	printf 'a\n1\n' >data/one.csv
	cat >rubric.yaml <<-EOF
		format: 1
		name: typed
		title: Typed
		workspace: /opt/skew
		data: {folder: /data, tables: {${2:-one: {file: one.csv, columns: a\}}}}
		steps:
		- {id: a, title: A, app: spk-skew-hot, output: out/hot, checks: [{kind: table, points: 1, $1}]}
	EOF
}

# output [[FOLDER/]SUFFIX TEXT]...: replaces the output by these parts.
output() {
	local name=part-00000-73b2f660-6aac-4672-be9a-adab8d8a41c7-c000
	rm -rf lab/out/hot
	for (( ; $#; )); do
		mkdir -p "lab/out/hot/$(dirname "$1")"
		printf '%b' "$2" >"lab/out/hot/$(dirname "$1")/$name${1##*/}"
		shift 2
	done
}

# graded [CODE [TEXT]]: the output passes, or its first error is this one.
graded() {
	run $(($# > 0)) check lab --rubric rubric.yaml --data data --format json
	[ $# -gt 0 ] || return 0
	jq '[.steps[].checks[].findings[] | select(.level == "error")][0]' stdout >finding
	same "$(jq -r .code finding)" "$1"
	has finding "${2:-}"
}

test_values_are_compared_by_their_types() {
	rubric "format: csv, equals: \"SELECT 'a' k, 2 > 1 b, '2026-01-31 23:00:00' t, 0.1 + 0.2 x\""
	output .csv 'k,b,t,x\n a ,true,2026-02-01T08:00:00.000+09:00,0.3\n'
	graded
	output .csv 'k,b,t,x\na,true,31/01/2026,0.3\n'
	graded wrong-type 31/01/2026
}

test_a_tolerance_is_kept_and_rounding_is_named() {
	local table="format: csv, equals: \"SELECT 'a' k, 100 n, 2.0 / 3 x\""
	rubric "$table"
	output .csv 'a,100,0.67\n'
	graded wrong-values rounding
	lacks stdout 0.666
	rubric "$table, tolerance: 0.005"
	graded
	output .csv 'a,101,0.67\n'
	rubric "$table, tolerance: 2"
	graded wrong-values
	rubric "$table, tolerance: {n: {relative: 0.01}, x: 0.005}"
	graded
}

test_json_keeps_spaces_and_its_own_types() {
	rubric "format: json, types: {n: integer}, equals: \"SELECT 'a' k, NULL n, NULL z UNION SELECT 'b', 2, NULL\""
	output .json '{"k":"a"}\n{"n":2,"k":"b"}\n'
	graded
	output .json '{"k":"a"}\n{"n":"2","k":"b"}\n'
	graded wrong-type
	output .json '{"k":"a","n":""}\n{"n":2,"k":"b"}\n'
	graded wrong-type
	output .json '{"k":"a "}\n{"n":2,"k":"b"}\n'
	graded wrong-values spaces
	output .json '{"k":"a"}\n{"count":2,"k":"b"}\n'
	graded wrong-columns
}

test_arrays_are_ordered_unless_they_are_named() {
	local table="format: json, equals: \"SELECT 1 k, json_array(1, 2) a, json_object('x', 1, 'y', NULL) s\""
	rubric "$table"
	output .json '{"k":1,"a":[2,1],"s":{"x":1}}\n'
	graded wrong-order
	rubric "$table, any_order: a"
	graded
}

test_lines_of_text_are_read_in_the_order_of_their_parts() {
	rubric "format: text, ordered: true, equals: \"SELECT 'null' w, 2 n UNION ALL SELECT 'b', 1\""
	output .0 'null\t2\r\n' .1 'b\t1\n'
	gzip lab/out/hot/*.1
	graded
	output .0 'b\t1\nnull\t2\n'
	graded wrong-order 'row 1'
	output .0 "('null', 2)\n"
	graded wrong-columns "('null', 2)"
}

test_a_table_of_words_may_have_a_header_or_none() {
	rubric "format: csv, by_position: true, equals: \"SELECT 'word' word UNION SELECT 'b'\""
	local rows
	for rows in 'word\nb\n' 'b\nword\n' 'word\nword\nb\n' 'term\nb\nword\n'; do
		output .csv "$rows"
		graded
	done
	output .csv 'word\nword\nb\nb\n'
	graded duplicate-rows
}

test_a_header_may_have_numbers_and_a_row_only_words() {
	rubric "format: csv, equals: \"SELECT 'a' k, 5 [2025], 7 [2026]\""
	output .csv 'k,2026,2025\na,7,5\n'
	graded
	output .csv 'b,1,1\na,5,7\n'
	graded extra-rows
	rubric 'format: csv, header: [k, 2025]'
	output .csv 'k,2025\na,5\n'
	graded
	rubric "format: csv, equals: \"SELECT NULL n, 'a' k UNION SELECT 1, 'b'\""
	output 0.csv '1,b\n' 1.csv ',a\n'
	graded
	output 0.csv ',a\n' 1.csv '1,b\n'
	graded
}

test_layout_has_a_check_of_its_own() {
	rubric 'format: csv, partition_by: p, part_files: 2, header: [k, n], sorted_by: n desc'
	output p=a%2Fb/.csv 'k,n\nx,10\ny,9\n' p=c/.csv 'k,n\nz,9\n'
	graded
	output p=a/.csv 'k,n\nx,9\ny,10\n' p=c/.csv 'k,n\nz,9\n'
	graded wrong-order
	output p=a/.csv 'n,k\n10,x\n' p=c/.csv 'n,k\n9,z\n'
	graded wrong-header
	output p=a/.csv 'k,n\nx,10\n'
	graded wrong-layout '1 part file'
	output .csv 'k,n\nx,10\n'
	graded wrong-layout 'not partitioned'
}

test_further_columns_can_be_forbidden() {
	rubric "format: csv, extra_columns: false, equals: \"SELECT 'a/b' p, 1 n UNION SELECT NULL, 2\""
	output p=a%2Fb/.csv '1\n' p=__HIVE_DEFAULT_PARTITION__/.csv '2\n'
	graded
	output .csv 'p,n,more\na/b,1,1\n,2,1\n'
	graded wrong-columns more
}

test_parquet_is_compared_with_a_file_and_has_the_types_asked_for() {
	rubric 'format: parquet, equals: {file: solution.parquet}, types: {byte: integer, medium: "decimal(*,3)", map: map}'
	output .parquet ''
	cp "$TYPED" solution.parquet
	cp "${TYPED/default/legacy}" lab/out/hot/part-*
	graded
	rubric 'format: parquet, equals: "SELECT 1.1 [float] UNION SELECT NULL UNION SELECT -0.25"'
	graded
	rubric 'format: parquet, types: {float: double}'
	graded wrong-type '`float`, and this step asks for `double`'
}

test_a_digest_gives_the_verdict_of_its_table() {
	rubric "format: csv, any_names: true, ordered: true, equals: \"SELECT 'secret' k, 1.25 x UNION ALL SELECT 'b', 2\""
	run 0 rubric student rubric.yaml --data data --output copy.yaml
	lacks copy.yaml secret
	mv copy.yaml rubric.yaml
	output .csv 'one,two\n1.250,secret\n2.0,b\n'
	graded
	output .csv 'b,2\nsecret,1.25\n'
	graded wrong-values
	output .csv 'secret,1.25\n'
	graded missing-rows
}

test_data_comes_from_folders_typed_columns_and_lines() {
	mkdir -p data/books data/sales/month={3,11}
	printf 'one\r\r\n"two\n' | gzip >data/books/a.txt.gz
	printf 'day|paid|price\n2026-03-01|true|1.50\n' >data/sales/month=3/part-0.csv
	printf '\xef\xbb\xbfday|paid|price\r\n2026-11-01|FALSE|2\r\n' >data/sales/month=11/part-0.csv
	touch data/sales/_SUCCESS
	cp "$TYPED" data/typed.parquet
	local tables='lines: {file: books/, format: text}, typed: {file: typed.parquet, columns: [date, narrow]},
		sales: {file: sales, separator: "|", columns: {month: any, day: date, paid: boolean, price: decimal}}'
	rubric "format: csv, equals: \"SELECT (SELECT file || number || line FROM lines WHERE number = 3) a,
		(SELECT max(month) + sum(price * paid) FROM sales) b, date, narrow FROM typed WHERE narrow < 0\"" "$tables"
	output .csv '"a.txt.gz3\\"two",12.5,1969-12-31,-12.3\n'
	graded
	echo 'soon|true|1' >>data/sales/month=3/part-0.csv
	run 2 check lab --rubric rubric.yaml --data data
	has stderr '`soon`, which is not of the type `date`'
}

test_a_faulty_table_check_is_refused() {
	local keys
	for keys in 'equals: SELECT 1 a, tolerance: {b: 1}' 'equals: SELECT 1 a, types: {a: number}' \
		'equals: {file: nowhere}' 'part_files: 1, ordered: true' 'any_names: false' \
		"equals: SELECT 'x' a, compare_as: {a: date}"; do
		rubric "format: csv, $keys"
		run 2 check lab --rubric rubric.yaml --data data
		has stderr rubric.yaml:7
	done
}

test_the_log_tells_a_header_from_a_row_too_many() {
	rubric "format: csv, any_names: true, equals: \"VALUES ('a', 'x'), ('b', 'x'), ('c', 'x'), ('d', 'x')\""
	output .csv 'k,v\na,x\nb,x\nc,x\nd,x\n'
	graded
	edit_log spk-skew-hot 's/header=true, //g'
	graded extra-rows
}

test_a_row_of_the_data_is_no_header_whoever_wrote_it() {
	rubric "format: csv, any_names: true, equals: \"SELECT * FROM t WHERE k <> 'the'\"" 't: {file: t.csv, columns: [k, v]}'
	printf 'k,v\nthe,Seoul\nhot,Busan\nsalt,Daegu\n' >data/t.csv
	local first
	for first in '' 'term,town\n' '0,1\n' 'user_id,hot\n'; do
		output .csv "${first}hot,Busan\nsalt,Daegu\n"
		edit_log spk-skew-hot 's/header=true, //g'
		graded
	done
	for first in the,Seoul user_id,None; do
		output .csv "$first\nhot,Busan\nsalt,Daegu\n"
		graded extra-rows "${first%,*}"
	done
	rubric "format: csv, equals: \"VALUES ('a', 1), ('b', 2)\""
	output 0.csv 'a,1\n' 1.csv 'c,n/a\nb,2\n'
	graded extra-rows
	# pandas names a column by itself, and the data may have that word.
	rubric "format: csv, any_names: true, equals: \"VALUES ('a', 1)\"" 't: {file: t.csv, columns: k}'
	printf 'k\nlevel_0\n' >data/t.csv
	output .csv 'level_0,size\na,1\n'
	graded
}

# 4,000 amounts, whose total a plain sum of doubles misses by 27 cents.
test_a_decimal_is_right_to_the_cent_and_a_double_to_12_digits() {
	local table total
	for table in 'columns: [k, total]' 'columns: {k: string, total: "decimal(18,2)"}' 'rollup: {by: k, sum: total}'; do
		rubric 'format: csv, equals: "SELECT k, sum(total) total FROM t GROUP BY k"' "t: {file: t.csv, $table}"
		{ printf 'k,total\nb,12345678901.20\na,2000000000000.01\n' && yes a,0.07 | head -n 4000; } >data/t.csv
		for total in 2000000000280.01 2000000000280.010 2000000000280.2834 2.00000000028028E12; do
			output .csv "a,$total\nb,12345678901.2\n"
			graded
		done
		output .csv 'a,2000000000280.02\nb,12345678901.20\n'
		graded wrong-values
		output .csv 'a,2000000000280.01\nb,12345678901.21\n'
		graded wrong-values
	done
	rubric "format: json, equals: \"SELECT 1 k, json_object('total', 123456789012.34) s\""
	output .json '{"k":1,"s":{"total":1.2345678901234003E11}}\n'
	graded
	output .json '{"k":1,"s":{"total":123456789012.35}}\n'
	graded wrong-values
	rubric 'format: csv, equals: {file: wide.csv}'
	printf 'k,x\na,123456789012345678.90\n' >wide.csv
	output .csv 'a,123456789012345678.9\n'
	graded
	output .csv 'a,123456789012345678.91\n'
	graded wrong-values
}

test_a_double_that_was_rounded_to_cents_keeps_its_12_digits() {
	local table='format: csv, equals: SELECT 2000000000280.01 x'
	rubric "$table"
	output .csv '2000000000280.28\n'
	graded wrong-values
	rubric "$table, compare_as: {x: double}"
	graded
	rubric 'format: csv, equals: {file: doubles.csv}'
	printf 'x\n2.00000000028001E12\n' >doubles.csv
	graded
	rubric "$table"
	echo 'amounts = lines.map(float)' >>lab/hot.py
	graded
	edit_log spk-skew-hot 's/ReadSchema: struct</&x:decimal(18,2),/g'
	graded wrong-values
	edit_log spk-skew-hot 's/x:decimal.18,2./x:double/g'
	graded
	edit_log spk-skew-hot 's/"ReadSchema":"struct</&x:decimal(18,2),/g'
	graded wrong-values
}

test_a_decimal_too_long_for_sql_is_the_rubrics_fault() {
	rubric 'format: csv, equals: SELECT 1234567890123456.78 x'
	run 1 rubric lint rubric.yaml --data data
	has stderr '15 digits'
	local decimal='format: csv, compare_as: {x: "decimal(*,2)"}'
	rubric "$decimal, equals: SELECT 1234567890123456.78 x"
	run 2 check lab --rubric rubric.yaml --data data
	has stderr '15 digits'
	rubric "$decimal, equals: \"SELECT printf('%d.%02d', c / 100, c % 100) x FROM (SELECT 123456789012345678 c)\""
	output .csv '1234567890123456.78\n'
	graded
	output .csv '1234567890123456.79\n'
	graded wrong-values
}

test_a_sum_of_one_price_may_drift_in_either_copy_of_the_rubric() {
	rubric 'format: csv, equals: SELECT 999000.01 x'
	run 0 rubric student rubric.yaml --data data --output copy.yaml
	for _ in full copy; do
		output .csv '999000.0099982\n'
		graded
		output .csv '999000.011\n'
		graded wrong-values
		cp copy.yaml rubric.yaml
	done
}

test_a_mistake_may_name_the_schema_of_found() {
	rubric 'format: csv, equals: SELECT 1 n, mistakes: m'
	echo 'mistakes: {m: {when: SELECT n = 2 FROM main.found, say: Twice.}}' >>rubric.yaml
	output .csv '2\n'
	graded m Twice
}

test_a_large_count_gets_no_tolerance() {
	rubric "format: csv, equals: \"SELECT 'a' k, 1234567890120 n\""
	output .csv 'k,n\na,1234567890120.0002\n'
	graded
	output .csv 'k,n\na,1234567890123.25\n'
	graded wrong-values
}

test_nan_stands_for_sqls_null() {
	rubric "format: csv, equals: \"SELECT 'a' k, 0.0 / 0 x UNION SELECT 'b', 1.5\""
	output .csv 'k,x\na,NaN\nb,1.5\n'
	graded
	output .csv 'k,x\na,NaN\nb,NaN\n'
	graded wrong-values
}

run_tests
