# shellcheck shell=bash
# Compares a rubric with its students' copies, for tests/cli/student.sh and tests/shared/student.sh.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# copies_agree RUBRIC CASES DATA: on each submission in the folder CASES, every check that a copy
# does not hide has the full rubric's verdict, and a pack made with the copy loses none of those.
copies_agree() {
	local rubric=$1 data=$3 work form
	"$SKEWGRADE" rubric student "$rubric" --data "$data" --output digests.yaml >/dev/null
	"$SKEWGRADE" rubric student "$rubric" --output queries.yaml >/dev/null
	for work in "$2"/*; do
		rm -f pack.zip
		"$SKEWGRADE" pack "$work" --rubric digests.yaml --data "$data" --output pack.zip >/dev/null || [ $? = 1 ]
		printf '"%s"\n' "${work##*/}"
		for form in "$rubric" digests.yaml queries.yaml; do
			"$SKEWGRADE" check "$work" --rubric "$form" --data "$data" --format json || [ $? = 1 ]
		done
		"$SKEWGRADE" check pack.zip --rubric "$rubric" --data "$data" --format json || [ $? = 1 ]
	done >results
	[ -s results ]
	jq -rn '
		def checks: [.steps[] | .id as $step | .checks[] | {id: "\($step).\(.id)", status}];
		inputs as $case | (input | checks) as $full | ("digests", "queries", "pack") as $form |
		[$full, (input | checks)] | transpose[] |
		select(.[0] != .[1] and (.[1].status != "pending" or $form == "pack")) |
		"\($case): \(.[0].id) is \(.[0].status), but \(.[1].status) with the \($form)"
	' results >differences
	[ ! -s differences ] || fail "$(cat differences)"
}
