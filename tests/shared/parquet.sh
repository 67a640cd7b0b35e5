#!/bin/bash
# Every value of the Apache Parquet project's test files, in $SHARED/public/parquet.
# It needs the program tests/shared/parquet-dump, which make check builds.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/../cli/lib.sh"

files=${SHARED:?is the folder of reference material}/public/parquet
dump=$(dirname "$SKEWGRADE")/tests/shared/parquet-dump

test_every_file_reads_as_pyarrow_reads_it() {
	local name rows digest checked=0 all=("$files"/*.parquet)
	while read -r name rows digest; do
		checked=$((checked + 1))
		"$dump" "$files/$name" >found
		same "$name $(($(wc -l <found) - 1)) $(sha256sum <found)" "$name $rows $digest  -"
	done <"$SOURCE/tests/shared/parquet.digests"
	same "$checked" "${#all[@]}"
}

# The files quote differently, and name their columns differently.
values() { tail -n +2 | tr -d '"\r'; }

test_values_are_those_that_the_files_come_with() {
	local expected all=("$files"/*_expect.csv)
	same "${#all[@]}" 4
	for expected in "${all[@]}"; do
		"$dump" "${expected%_expect.csv}.parquet" >escaped
		printf '%b\n' "$(<escaped)" | values >found
		values <"$expected" | cmp - found
	done
}

run_tests
