#!/bin/bash
# A rubric with a little of everything, and no more keys than it must have.
# shellcheck source=tests/cli/lab.sh
. "$(dirname "$0")/lab.sh"

sketch() {
	fresh
	mkdir -p data/books solution
	echo 'a line' >data/books/a.txt
	printf 'day\tprice\tpaid\n2026-01-31\t1.50\ttrue\n' >data/sales.tsv
	cp -R lab/out/per_user solution/extra
	cp -R lab/out/by_segment solution/ranking
	jq '{max: .max, median: .median}' lab/out/skew.json >lab/answers.json
	cat >rubric.yaml <<-'EOF'
		format: 1
		name: sketch
		title: Sketch
		workspace: /root/spk/skew
		include: spark-stages
		data:
		  tables:
		    lines: {file: books/, format: text}
		    sales: {file: sales.tsv, separator: "\t", columns: {day: date, price: decimal, paid: boolean}}
		expected: {ranking: {file: solution/ranking}}
		steps:
		  - id: rank
		    app: spk-skew-plain
		    output: out/by_segment
		    checks:
		      - {kind: table, points: 7.5, format: csv, equals: ranking, ordered: true, tolerance: {share: 1e-6}}
		  - id: hot
		    app: spk-skew-hot
		    output: out/hot
		    checks:
		      - kind: method
		        points: 2.5
		        require: [one-part-file]
		        mistakes: [typed-in-rows]
		  - id: questions
		    checks:
		      - kind: answer
		        points: 10
		        file: answers.json
		        equals: SELECT max, low_median AS median FROM busiest_stages WHERE step = 'rank'
		        mistakes: [upper-median]
		      - {kind: manual, id: clarity, points: 5, title: The explanation is clear, show: report.md}
		      - {kind: table, points: 5, output: out/per_user, format: parquet, equals: {file: solution/extra}, hidden: true}
	EOF
}

# graded STATUS SUMMARY [RUBRIC]: the score, the pending points, and the codes of the errors.
graded() {
	run "$1" check lab --rubric "${3:-rubric.yaml}" --format json
	same "$(jq -r '[.score, .pending_score, (.steps[].checks[].findings[] | select(.level == "error").code)] | join(" ")' stdout)" "$2"
}

test_it_grades_and_so_does_its_students_copy() {
	sketch
	run 0 rubric lint rubric.yaml
	graded 0 '25 5'
	run 0 rubric student rubric.yaml --output copy.yaml
	graded 0 '12.5 17.5' copy.yaml # a table with a tolerance has no digest, so it is hidden too
}

test_the_upper_median_is_named_only_where_it_is_the_mistake() {
	sketch
	run 0 sql "SELECT max, high_median AS median FROM busiest_stages WHERE step = 'rank'" lab --rubric rubric.yaml --format json
	jq '.[0]' stdout >lab/answers.json
	graded 1 '15 5 upper-median'
	has stdout '`median` is the upper'
	jq '{max: 1, median: .median}' lab/out/skew.json >lab/answers.json
	graded 1 '15 5 wrong-answer'
}

test_nothing_is_judged_from_a_part_of_the_tasks() {
	sketch
	cat >>rubric.yaml <<-'EOF'
		      - {kind: answer, id: none, points: 1, file: none.json, equals: SELECT count(*) = 0 AS n FROM tasks}
		      - {kind: method, points: 1, output: out/by_segment, mistakes: slow}
		mistakes: {slow: {when: SELECT count(*) FROM tasks WHERE ms > 1e6, say: Slow.}}
	EOF
	echo '{"n": 0}' >lab/none.json
	graded 0 '27 5'
	edit_log spk-skew-plain '/"SparkListenerTaskEnd".*"Index":3,/d'
	graded 1 '15 5 incomplete-log'
}

run_tests
