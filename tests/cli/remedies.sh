#!/bin/bash
# The second lab: its feedback, its data and its handouts.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

lab=(--rubric spark-skew-remedies --data "$scratch/orders")
"$SKEWGRADE" setup "$scratch/workspace" "${lab[@]}" --seed "$SEED" --no-spark >/dev/null

# says CASE TEXT
says() {
	submission "$1" "$1" remedies
	run 1 check "$1" "${lab[@]}" --format json
	has stdout "$2"
}

test_a_wrong_table_is_explained() {
	says outer-inner-join 'The row with no region is missing'
	says outer-ids-counted "the guests' orders were not counted"
	says nulls-equals-none "The guests' orders are missing"
	says nulls-inner-rest 'whose id is not in'
	says window-with-guests "as if they were one customer's"
	says window-ordered 'running average'
	says suffix-rounded 'lost in the join'
}

test_answers_are_judged_against_their_own_run() {
	submission ok work remedies
	cp work/out/outer.json work/out/window.json
	run 1 check work "${lab[@]}" --step 6
	has stdout spk-remedies-outer
}

test_a_workspace_remembers_its_lab() {
	cd "$scratch/workspace"
	run 1 check --format json
	same "$(jq -c '[.rubric, .score, .max_score]' stdout)" '["spark-skew-remedies",0,100]'
}

test_data_without_guests_is_refused() {
	submission ok work remedies
	cp -R "$scratch/orders" data
	sed -i '/null/d' data/orders.jsonl
	run 2 check work --rubric spark-skew-remedies --data data --format json
	same "$(jq -r .error.code stdout)" unfit-data
}

test_the_handouts_give_the_rubrics_points() {
	submission ok work remedies
	run 0 check work "${lab[@]}" --format json
	for handout in "$SOURCE"/docs/labs/spark-skew-remedies*.md; do
		has "$handout" "$(jq -r '[.steps[].max_score] | join(" | ")' stdout)"
	done
}

# Step 2's rule, on the one recorded join that takes the guests in and puts none of them out.
test_guests_count_as_joined_even_if_the_join_drops_them() {
	"$SKEWGRADE" rubric show spark-skew-remedies | sed 's/ not-salted,/ nulls-still-joined,&/' >moved.yaml
	submission ok-suffix-cross-join work remedies
	run 1 check work --rubric moved.yaml --data "$scratch/orders" --step 7 --format json
	has stdout nulls-still-joined
}

run_tests
