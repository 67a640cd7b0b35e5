#!/bin/bash
# The built-in libraries and their manual. cases.sh tries the rules that the built-in labs use.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

manual=$SOURCE/man/skewgrade-library.5

# lab NAME OUTPUT: makes the data of spark-NAME, and starts lab.yaml, to which checks can be added.
lab() {
	run 0 setup workspace --rubric "spark-$1" --data data --seed "$SEED" --no-spark
	{
		printf '%s\n' 'format: 1' 'name: lab' 'title: Lab' "workspace: /opt/lab-$1/$1" "app: spk-$1" \
			'include: [spark, spark-stages, spark-hot-keys]' \
			'expected: {hot_key: "SELECT 1 AS id, 2 AS rows, 1 AS next"}'
		sed -n '/^data:/,/^$/p' "$SOURCE/rubrics/spark-$1.yaml"
		printf '%s\n' 'steps:' '- id: join' '  title: Join' "  output: $2" '  checks:'
	} >lab.yaml
	fixtures=$1
}

# finds CASE CODE CHECK: the first finding of a method check with these keys has that code.
finds() {
	[ -d "$1" ] || submission "$1" "$1" "$fixtures"
	cat lab.yaml - >one.yaml <<<"  - {kind: method, points: 1, $3}"
	run "$([ "$2" = - ] && echo 0 || echo 1)" check "$1" --rubric one.yaml --data data --format json
	same "$(jq -r '.steps[0].checks[0].findings[0].code // "-"' stdout)" "$2"
}

test_the_manual_lists_exactly_what_the_libraries_have() {
	diff <(sed -n 's/^  \([a-z_-]*\):.*/\1/p' "$SOURCE"/rubrics/library/*.yaml | sort) \
		<(sed -n 's/ \(Op \)*Ar .*//; s/^\.It Cm //p' "$manual" | tr -s ' ,' '\n' | sort)
}

# Each becomes a check. An example that reads `found` or quotes an answer comes after the first answer.
test_the_manuals_examples_compile() {
	lab plans out/shuffle
	sed -n '/^\.Sh SPARK$/,$p' "$manual" | awk '
		BEGIN { print "  - {kind: app, points: 1}" }
		function start(keys) { printf "- id: %s\n  title: T\n  output: out/%d\n  checks:\n  - points: 1\n%s", id, n, keys }
		{ id = $0 ~ /^like/ && !answers++ ? "figures" : "s" (++n) }
		/^\.Ed/ { inside = 0 }
		/^(\.Dl )?(require|mistakes):/ && !inside || /^require:/ { start("    kind: method\n") }
		/^like:/ { start("") }
		/^\.Dl SELECT/ { start("    like: any-stage\n    file: a.json\n    run: join\n    mistakes: [true: " substr($0, 5) "]\n"); next }
		inside || sub(/^\.Dl /, "") { print "    " $0 }
		/^\.Bd/ { inside = 1 }' | sed 's/\[true: \(.*\)\]/[query: "\1"]/' >>lab.yaml
	echo 'mistakes: {query: {takes: select, when: SELECT EXISTS :select, say: x}}' >>lab.yaml
	run 0 rubric lint lab.yaml
}

test_only_if_decides_whether_a_rule_is_tried() {
	lab plans out/march
	sed -i '/^steps:/i rules: {never: {takes: kind, only_if: SELECT true FROM nodes WHERE kind = :kind, holds: SELECT false, say: x}}' lab.yaml
	finds ok - 'require: [never: window]'
	finds ok never 'require: [never: shuffle]'
	sed -i 's/true FROM nodes/true FROM nowhere/' one.yaml
	run 2 check ok --rubric one.yaml --data data
	has stderr nowhere
}

test_rules_on_plans() {
	lab plans out/march
	finds ok - 'require: [avoids-operator: [window, sort], computed-from: trips, avoids-group-by-key]'
	finds ok forbidden-operator 'require: [avoids-operator: [window, shuffle]]'
	finds ok not-computed 'require: [computed-from: [trips, stations]]'
	finds ok - 'mistakes: [typed-in-rows, through-driver, python-udf]'
	finds ok - 'require: [prunes-columns: {table: trips, columns: [MINUTES, rider, day]}, shuffles-into: 2]'
	finds ok - 'require: [one-part-file]'
	finds ok wrong-layout 'require: [one-part-file], output: out/six'
	finds rebuilt - 'mistakes: typed-in-rows, require: [computed-from: trips]'
	finds rebuilt through-driver 'mistakes: through-driver'
	finds rebuilt typed-in-rows 'mistakes: typed-in-rows, output: out/typed'
	finds rebuilt python-udf 'mistakes: python-udf, output: out/typed'
}

test_rules_on_rdds_and_code() {
	lab words out/counts
	finds ok - 'require: [avoids-group-by-key, shuffles-into: 2, computed-from: books]'
	finds ok shuffled 'require: avoids-shuffle'
	finds empty-pieces grouped-by-key 'require: avoids-group-by-key'
	finds ok forbidden-name 'require: [never-names: {file: words.py, names: take.*}]'
	finds ok cache-not-reused 'require: rdd-cache-reused'
	finds typed-in - 'require: [rdd-cache-reused: 4]'
	finds typed-in cache-not-reused 'require: [rdd-cache-reused: 5]'
	echo '# collect' >ok/words.py
	finds ok no-code 'require: [has-code: words.py]'
}

test_a_broken_rule_on_code_is_shown_and_not_taken_for_work_not_begun() {
	lab words out/counts
	submission ok work words
	printf '%s\n' '  - {kind: app, points: 1}' '- id: source' '  title: Source' \
		'  checks: [{kind: method, points: 1, require: [never-names: {file: words.py, names: json}]}]' >>lab.yaml
	run 1 check work --rubric lab.yaml --data data
	has stdout 'Line 2 of `words.py` has `json`'
}

# misnamed LAB SCORE: with another name for its application, only what needs no run earns points.
misnamed() {
	run 0 setup workspace --rubric "spark-$1" --data data --seed "$SEED" --no-spark
	submission misnamed work "$1"
	run 1 check work --rubric "spark-$1" --data data --format json
	same "$(jq -r '"\(.score) \(.steps[0].checks[0].findings[0].code)"' stdout)" "$2 wrong-app-name"
}

test_spark_plans_under_another_name() { misnamed plans 0; }
test_spark_words_under_another_name() { misnamed words 15; }

# refuses SED TEXT: spark-etl gives no score on orders that are edited so.
refuses() {
	rm -rf edited
	cp -R data edited
	sed -Ei "$1" edited/orders.csv
	run 2 check workspace --rubric spark-etl --data edited
	has stderr "$2"
}

test_spark_etl_refuses_data_that_would_hide_a_mistake() {
	run 0 setup workspace --rubric spark-etl --data data --seed "$SEED" --no-spark
	run 0 sql --rubric spark-etl --data data --format csv 'SELECT customer_id FROM customers' workspace
	tail -n +2 stdout | tr -d '\r' | sed 's/.*/900&;&;2026-01-01 00:00:00;;1.00;;;desk;/' >buyers
	refuses 2p 'an id of its own'
	refuses '$a9000;1;2026-01-01 00:00:00;;1.00;;;desk;' "not a customer's"
	refuses '/n\/a|^[0-9]+;[0-9]+;;|^([^;]*;){4}(;|0\.00|-)/d' 'no bad rows'
	refuses '2,$s/^(([^;]*;){5})[^;]*/\1/' 'an order with a weight'
	refuses '$r buyers' 'Every customer has an order'
}

test_spark_plans_takes_station_ids_that_are_text() {
	sed "s/ AS station_id,/ || 'x'&/; s/1 + draw(43, 'station', n)/(&)/" "$SOURCE/rubrics/spark-plans.yaml" >text.yaml
	run 0 setup workspace --rubric text.yaml --data data --seed "$SEED" --no-spark
	has data/stations.csv 40x,
	run 0 sql --rubric spark-plans --data data --format csv 'SELECT count(*) FROM station_trips' workspace
	has stdout 40
}

test_the_handouts_give_the_rubrics_points() {
	local name handout
	for name in words plans; do
		run 0 setup "$name" --rubric "spark-$name" --data "data-$name" --no-spark
		run 1 check "$name" --rubric "spark-$name" --data "data-$name" --format json
		for handout in "$SOURCE/docs/labs/spark-$name"{,.ko}.md; do
			has "$handout" "| $(jq -r '[.steps[].max_score] | join(" | ")' stdout) |"
		done
	done
}

run_tests
