#!/bin/bash
# Bash completion, which reads --help and so must keep up with its layout.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=build-aux/completion/skewgrade
. "$SOURCE/build-aux/completion/skewgrade"

# The real one works only at a prompt.
compopt() { COMPREPLY+=("<$2>"); }

# offers WANTED WORD...: what Tab offers for the last word.
offers() {
	local wanted=$1
	shift
	COMP_WORDS=("$SKEWGRADE" "$@") COMP_CWORD=$#
	_skewgrade "$SKEWGRADE" "${COMP_WORDS[-1]#=}" || true
	same "${COMPREPLY[*]}" "$wanted"
}

# listed MACRO FILE: the entries of one of the program's own lists.
listed() { sed -n "s/^$1(\(.*\))$/\1/p" "$SOURCE/src/$2" | xargs; }

test_commands() {
	offers "$(listed COMMAND cli/commands.def)" ''
	offers check ch
	offers check --lang ko ch
	offers 'list lint' rubric li
	offers '' chekc ''
}

test_options_are_the_commands_own() {
	offers '--lang --help --version' -
	offers '--reveal' check lab --rev
	offers '' keys --rev
}

test_values_in_any_language() {
	export LC_ALL=C.UTF-8 LANGUAGE=ko
	offers "$(sed -n 's|^format_sources += %D%/\(.*\)\.c|\1|p' "$SOURCE/src/report/local.mk" | xargs)" check --format ''
	offers 'text json html' explain --format ''
	offers 'text json' keys --format =
	offers 'json junit' check --format = j
	offers 'en ko' --lang ''
	offers 'spark-skew-remedies <default>' check --rubric spark-skew-r
	offers 'text json' watch --format ''
	offers '' check --step ''
}

test_paths_are_left_to_bash() {
	offers '<dirnames>' check --data ''
	offers '<default>' check --reveal ''
	offers '<default>' check --step = 3 ''
	offers '<default>' rubric lint ''
}

run_tests
