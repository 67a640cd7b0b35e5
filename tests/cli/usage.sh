#!/bin/bash
# The command line itself.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "$0")/lib.sh"

test_help_and_version_go_to_standard_output() {
	run 0 --help
	has stdout 'Usage: skewgrade COMMAND'
	run 0 check --help
	has stdout 'Usage: skewgrade check'
	run 0 --version
	has stdout 'skewgrade 2.'
}

test_a_slip_gets_the_nearest_name() {
	run 2 chekc
	has stderr 'The nearest is `check`'
	run 2 check --lnag=ko
	has stderr 'The nearest is `--lang`'
}

test_an_option_of_another_action_is_refused() {
	run 2 rubric lint spark-skew --output copy.yaml
	has stderr '`rubric lint` takes no `--output`'
	run 2 rubric student spark-skew --output copy.yaml --events logs
	[ ! -e copy.yaml ]
}

test_language_follows_the_option_then_the_locale() {
	LC_ALL=ko_KR.UTF-8 run 0 --help
	has stdout 사용법
	LC_ALL='' LANG=ko_KR.UTF-8 run 0 --help --lang en
	has stdout Usage
	LC_ALL=en_US.UTF-8 LANGUAGE=ko:en run 0 --help
	has stdout 사용법
	LC_ALL=kok_IN run 0 --help
	has stdout Usage
}

test_a_failed_write_is_an_error() {
	local status=0
	"$SKEWGRADE" --help >/dev/full 2>stderr || status=$?
	same "$status" 2
	has stderr 'No space left'
}

run_tests
