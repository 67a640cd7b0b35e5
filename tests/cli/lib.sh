# shellcheck shell=bash
# What the end-to-end tests share. A test script defines functions named test_*, and ends with
# run_tests. Each function runs in its own shell, in an empty folder, and fails at the first
# command that does. To run one script: SKEWGRADE=$PWD/skewgrade bash tests/cli/usage.sh [TEST]

: "${SKEWGRADE:?is the binary to test}"
SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export SOURCE LC_ALL=C
unset LANGUAGE SPARK_HOME SPARK_CONF_DIR
SEED=90216 # of the data that the fixtures were recorded on
chosen=("$@")
scratch=$(mktemp -d)
trap 'chmod -R u+rwX "$scratch"; rm -rf "$scratch"' EXIT

fail() {
	printf '%s\n' "$*" >&2
	exit 1
}

# run STATUS ARGUMENT...: runs skewgrade, which must exit so, into the files stdout and stderr.
run() {
	local wanted=$1 status=0
	shift
	timeout 60 "$SKEWGRADE" "$@" >stdout 2>stderr || status=$?
	[ "$status" = "$wanted" ] || fail "skewgrade $*: exit $status, not $wanted: $(cat stdout stderr)"
}

# has FILE TEXT, lacks FILE TEXT
has() { grep -qF -- "$2" "$1" || fail "$1 lacks '$2': $(head -c 3000 "$1")"; }
lacks() { ! grep -qF -- "$2" "$1" || fail "$1 has '$2': $(head -c 3000 "$1")"; }

# same FOUND WANTED
same() { [ "$1" = "$2" ] || fail "found '$1', wanted '$2'"; }

# make_data: puts the path of the data that the fixtures were recorded from in $DATA. All the tests
# of a script share it, so they must not change it.
make_data() {
	DATA=$scratch/data
	[ -d "$DATA" ] || "$SKEWGRADE" setup "$scratch/workspace" --data "$DATA" --seed "$SEED" --no-spark >/dev/null
}

# submission CASE FOLDER: makes FOLDER, a whole submission, from a case of fixtures/lab/cases.tsv,
# or of the folder of fixtures that a third argument names.
submission() {
	local lab=$SOURCE/tests/fixtures/${3:-lab} path
	mkdir -p "$2"
	cp -R --no-preserve=mode "$lab/ok/." "$2"
	[ "$1" != ok ] || return 0
	while read -r path; do
		rm -r "${2:?}/$path"
	done <"$lab/$1/removed"
	cp -R --no-preserve=mode "$lab/$1/." "$2"
	rm "$2/removed"
	# A lab with one script keeps only each case's changes to it.
	for path in "$2"/*.py.diff; do
		[ -f "$path" ] || continue
		patch -so "${path%.diff}" "$lab"/ok/*.py "$path"
		rm "$path"
	done
}

# all_cases FIXTURES RUBRIC FOLDER: makes FOLDER, for `rubric test`, from a folder of fixtures.
all_cases() {
	local name
	"$SKEWGRADE" setup "$3/workspace" --rubric "$2" --data "$3/data" --seed "$SEED" --no-spark >/dev/null
	cp "$SOURCE/tests/fixtures/$1/cases.tsv" "$3"
	for name in $(tail -n +2 "$3/cases.tsv" | cut -f1); do
		submission "$name" "$3/cases/$name" "$1"
	done
}

# grades FIELDS [FOLDER]: prints those columns of the grades.csv that batch wrote, on one line.
grades() { tail -n +2 "${2:-out}/grades.csv" | tr -d '\r' | cut -d, -f "$1" | paste -sd ' '; }

run_tests() {
	local name failed=0
	[ ${#chosen[@]} -gt 0 ] || mapfile -t chosen < <(compgen -A function test_)
	for name in "${chosen[@]}"; do
		mkdir "$scratch/$name"
		# Not part of a condition, in which the shell would ignore set -e.
		(
			set -eE
			trap 'echo "${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR
			cd "$scratch/$name"
			"$name"
		)
		case $? in
		0) echo "ok $name" ;;
		*) echo "not ok $name" && failed=1 ;;
		esac
	done
	exit "$failed"
}
