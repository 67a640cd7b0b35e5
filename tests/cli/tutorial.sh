#!/bin/bash
# Follows docs/rubric-tutorial.md: its edits apply to the draft, and its commands print what it shows.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

tutorial=$SOURCE/docs/rubric-tutorial.md

# Applies a diff without headers, from standard input, wherever it fits in rides.yaml.
apply() {
	local diff old new text
	diff=$(cat)
	old=$(sed -n 's/^[ -]//p' <<<"$diff")
	new=$(sed -n 's/^[ +]//p' <<<"$diff")
	text=$(cat rides.yaml)
	[[ $text == *$'\n'"$old"* ]] || fail "The draft lacks: $old"
	printf '%s\n' "${text//$'\n'"$old"/$'\n'"$new"}" >rides.yaml
}

test_the_tutorial_works_as_written() {
	mkdir -p bin tests/fixtures
	cp -R --no-preserve=mode "$SOURCE/tests/fixtures/rides" tests/fixtures
	ln -s "$(realpath "$SKEWGRADE")" bin/skewgrade
	awk '
		/^```/ {
			if (block == "diff") print "DIFF"
			block = substr($0, 4)
			if (block == "diff") print "apply <<\\DIFF"
			next
		}
		block == "diff" { print }
		block == "console" && sub(/^\$ /, "") { print $0 " || [ $? = 1 ]"; next }
		block == "console" { print >"shown" }
	' "$tutorial" >commands
	has shown 'no faults'
	export -f apply fail
	PATH=$PWD/bin:$PATH bash -e commands | tr -d '\r' >printed
	diff shown printed
}

test_the_tutorial_shows_the_script_that_was_recorded() {
	sed -n '/^```python/,/^```$/p' "$tutorial" | sed '1d; $d' |
		diff - "$SOURCE/tests/fixtures/rides/cases/ok/rides.py"
}

run_tests
