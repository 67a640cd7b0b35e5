#!/bin/bash
# The manuals keep up with the program, and the code with its architecture.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

manual=$SOURCE/man/skewgrade.1

program_codes() { sed -n 's/^FAULT([A-Z0-9_]*, *"\([^"]*\)".*/\1/p' "$SOURCE"/src/result/messages/*.def | sort -u; }

# rubric_codes FILE...: the code of a mistake or a rule is its name, unless it has one of its own.
rubric_codes() {
	awk '/^[a-z]/ { inside = /^(mistakes|rules):/ }
		inside && /^  [a-z0-9-]+:/ { name = FILENAME $1; code[name] = substr($1, 1, length($1) - 1) }
		inside && /^    code:/ { code[name] = $2 }
		END { for (name in code) print code[name] }' "$@" | sort -u
}

manual_codes() { sed -n '/^\.Sh DIAGNOSTICS/,/^\.Sh SEE/s/^\.It Sy //p' "$manual" | tr -s ' ,' '\n' | sort -u; }

test_the_manual_explains_exactly_the_programs_codes() {
	diff <(program_codes) <(manual_codes)
}

test_the_librarys_manual_explains_exactly_its_codes() {
	diff <(rubric_codes "$SOURCE"/rubrics/library/*.yaml) \
		<(sed -n '/^Codes*:$/{n;s/^\.Sy //p}' "$SOURCE/man/skewgrade-library.5" | tr -s ' ,.' '\n' | sort -u)
}

test_each_handout_explains_its_labs_own_codes() {
	local rubric
	sort -u <(program_codes) <(rubric_codes "$SOURCE"/rubrics/library/*.yaml) >in-manuals
	for rubric in "$SOURCE"/rubrics/*.yaml; do
		sed -n '/^## .*findings/I,$s/^| \(`[^|]*\)|.*/\1/p' "$SOURCE/docs/labs/$(basename "$rubric" .yaml).md" |
			grep -o '[a-z0-9-]\+' | sort >in-handout
		rubric_codes "$rubric" >used
		same "$(sort in-manuals in-handout | comm -23 used -)" ''
		same "$(sort used in-manuals | comm -23 in-handout -)" ''
	done
}

test_the_manual_has_every_limit() {
	diff <(grep -o 'define LIMIT_[A-Z_]*' "$SOURCE/src/base/limits.h" | cut -d' ' -f2 | sort) \
		<(grep -o 'LIMIT_[A-Z_]*' "$manual" | sort)
}

test_the_manual_has_every_command_and_option() {
	local command option
	while read -r command; do
		has "$manual" ".Ss $command"
		run 0 "$command" --help
		while read -r option; do
			grep -qE -- "(Fl|,) $option( |\$)" "$manual" || fail "$command -$option is not in the manual"
		done < <(sed -n 's/^  -\(-[a-z-]*\).*/\1/p' stdout)
	done < <(sed -n 's/^COMMAND(\(.*\))/\1/p' "$SOURCE/src/cli/commands.def")
}

test_the_rubric_manual_has_every_kind_of_check() {
	local kind
	while read -r kind; do
		has "$SOURCE/man/skewgrade-rubric.5" ".Ss ${kind//_/-}"
	done < <(sed -n 's|^kind_sources += %D%/\(.*\)\.c|\1|p' "$SOURCE/checks/local.mk")
}

# The folders, from the top down, as the map at the head of main.c lists them.
layers() { sed -n 's|^ \*\t\(\.\./\)\?\([a-z]*\)/ .*|\2|p' "$SOURCE/src/cli/main.c"; }

test_the_map_has_every_folder() {
	diff <(layers | sort) <({ echo checks && find "$SOURCE/src" -mindepth 1 -maxdepth 1 -type d -printf '%f\n'; } | sort)
}

test_includes_point_down() {
	local layer folder included allowed=
	for layer in $(layers | tac); do
		allowed+=" $layer "
		folder=$SOURCE/src/$layer
		[ "$layer" != checks ] || folder=$SOURCE/checks
		while read -r included; do
			[[ $allowed == *" $included "* ]] || fail "$layer includes $included, which is not below it"
		done < <(grep -rhoP --include='*.[ch]' '#include "(src/)?\K[^/"]+(?=/.*\.(h|def)")' "$folder" | sort -u)
	done
}

run_tests
