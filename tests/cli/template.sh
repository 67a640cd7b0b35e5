#!/bin/bash
# build-aux/template, which compiles the pages' templates.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

compile() { sh "$SOURCE/build-aux/template" "$@" >stdout 2>stderr; }

test_markup_is_quoted_and_a_section_knows_its_length() {
	printf '%s\n' '{{#rows}}' '	<a href="{{link}}">??/\</a>' '{{/rows}}' >a-b.html
	compile a-b.html
	has stdout 'const struct piece a_b_html[] = {'
	has stdout '{PIECE_EACH, 4, {"rows"}}'
	has stdout 'MARKUP("\">\?\?/\\</a>\n")'
}

test_a_section_that_is_not_closed_in_order_stops_the_build() {
	local text
	for text in '{{#a}}' '{{/a}}' '{{#a}}{{?b}}{{/a}}{{/b}}'; do
		echo "$text" >bad.html
		if compile bad.html; then fail "$text compiled"; fi
		has stderr bad.html:1
	done
}

run_tests
