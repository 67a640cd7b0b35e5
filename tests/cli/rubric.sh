#!/bin/bash
# Loading rubrics, and the rubric command.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

# refused SED TEXT [MARK]: the built-in rubric, so edited, is refused with TEXT on MARK's line.
refused() {
	"$SKEWGRADE" rubric show spark-skew | sed "$1" >lab.yaml
	run 2 rubric lint lab.yaml
	has stderr "$2"
	[ $# -lt 3 ] || has stderr "lab.yaml:$(grep -nF -m1 -- "$3" lab.yaml | cut -d: -f1): "
}

test_every_built_in_rubric_is_its_file_and_is_sound() {
	run 0 rubric list
	local name names
	mapfile -t names < <(cut -d' ' -f1 stdout)
	same "${names[0]}" spark-skew
	for name in "${names[@]}"; do
		run 0 rubric show "$name"
		cmp stdout "$SOURCE/rubrics/$name.yaml"
		run 0 rubric lint "$SOURCE/rubrics/$name.yaml"
		has stdout '100 points'
	done
}

test_the_manuals_example_is_sound() {
	sed -n '/^format: 1/,/^\.Ed/p' "$SOURCE/man/skewgrade-rubric.5" | sed '$d' >lab.yaml
	run 0 rubric lint lab.yaml
	has stdout '1 step, 10 points'
}

test_a_slip_gets_its_line_and_the_nearest_name() {
	refused 's/^workspace:/workspce:/' 'The nearest is `workspace`' workspce
	refused 's/any_names:/any_name:/' 'The nearest is `any_names`' any_name
	refused 's/kind: sections/kind: section/' 'The nearest is `sections`' 'kind: section'
	refused 's/run: plain/run: plian/' 'The nearest is `plain`' plian
	refused 's/\[tie-break,/[tiebreak,/' 'The nearest is `tie-break`' tiebreak
	refused 's/equals: \[per_user,/equals: [per_usr,/' 'The nearest is `per_user`' per_usr
}

test_a_wrong_value_is_refused() {
	refused 's/points: 8/points: 7.125/' 'at most two decimals' 7.125
	refused 's/points: 8/points: [8]/' 'must be a single value' 'points: [8]'
	refused 's/^name: .*/&\nname: again/' 'already on line' 'name: again'
	refused 's/: 256k$/: 256KiB/' 'would not accept' 256KiB
	refused "s/section: '\(.*\)'/section: \1/" 'start of a comment' 'section: ##'
	refused 's|file: out/skew.json|file: ../skew.json|' 'plain relative path' ../skew
	refused 's/^format: 1/format: 2\nnovelty: true/' 'is in format 2'
	refused '/^name:/d' 'The key `name` is missing'
	refused '/app: spk-skew-hot/d' 'both an `app` and an `output`'
	refused 's/{users} users/{user} users/' 'The wording uses `user`'
	refused '/id: agg-numbers/d; /id: skew-numbers/d' 'The id `quotes` is already in use'
}

test_bad_sql_gets_its_line_and_the_nearest_name() {
	refused 's/per_user: SELECT user_id/per_user: SELECT userid/' 'nearest name is `user_id`' userid
	refused "s/'union' AND outermost) FROM nodes/'union') FROM node/" 'nearest name is `nodes`' "'union') FROM node"
	refused 's/per_user: SELECT/per_user: SELEKT/' 'syntax error' SELEKT
}

test_sql_can_only_select() {
	local query
	for query in "ATTACH 'made.db' AS a" "VACUUM INTO 'made.db'" 'PRAGMA temp_store = FILE' \
		'DELETE FROM users RETURNING 1' "SELECT 1; ATTACH 'made.db' AS a" \
		"SELECT load_extension('x')" 'SELECT random()'; do
		refused "s/^expected:/&\n  bad: $query/" 'lab.yaml:' '  bad: '
	done
	[ ! -e made.db ]
}

test_yaml_that_could_loop_or_hide_things_is_refused() {
	refused 's/^title: .*/title: \&a [*a]/' 'no aliases'
	refused '$s/$/\n---\nmore: 1/' 'exactly one YAML document'
	refused d 'exactly one YAML document'
	refused 's/^  - id: hot/\t- id: hot/' 'not tabs'
	head -c 500000 /dev/zero | tr '\0' '[' >lab.yaml
	run 2 rubric lint lab.yaml
	has stderr '32 levels'
}

test_a_rubric_saved_on_windows_is_the_same() {
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' "$SOURCE/rubrics/spark-skew.yaml"; } >lab.yaml
	run 0 rubric lint lab.yaml
	sed -i 's/any_names: true/any_names: True/' lab.yaml
	run 0 rubric lint lab.yaml
	printf 'name: \xbd\xf2\xb8\xb2\n' >lab.yaml
	run 2 rubric lint lab.yaml
	has stderr UTF-8
}

test_unfit_data_is_an_error() {
	mkdir data
	printf 'user_id,segment\n1,bot\n2,free\n' >data/users.csv
	printf '{"user_id": %s, "ms": 5}\n' 1 2 2 2 2 2 >data/clicks.jsonl
	run 2 rubric lint spark-skew --data data
	has stderr 'under a quarter'
	printf '{"user_id": %s, "ms": 5}\n' 1 1 2 >data/clicks.jsonl
	"$SKEWGRADE" rubric lint spark-skew --data data >stdout 2>stderr || has stdout 'grades all the same'
	printf '{"user_id": %s, "ms": 5}\n' 1 '"1"' 2 >data/clicks.jsonl
	run 2 rubric lint spark-skew --data data
	has stderr 'a number in some rows and text in others'
	rm data/users.csv data/clicks.jsonl
	run 2 rubric lint spark-skew --data data
	has stderr 'data is missing'
}

run_tests
