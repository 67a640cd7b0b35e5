# shellcheck shell=bash
# For tests that change a correct submission, in the folder `lab`, and grade it.
# shellcheck source=tests/cli/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

fresh() {
	rm -rf lab
	make_data
	submission ok lab
}

# verdict STEPS [CODE]: just these steps ("3,8", or "" for none) don't pass, the first for CODE.
verdict() {
	run "$([ -z "$1" ] && echo 0 || echo 1)" check lab --data "$DATA" --format json
	same "$(jq -r '[.steps[] | select(.status != "pass").number] | join(",")' stdout)" "$1"
	[ $# -lt 2 ] ||
		same "$(jq -r '[.steps[].checks[].findings[] | select(.level == "error")][0].code' stdout)" "$2"
}

# log_of APP: the folder of its event log.
log_of() {
	local part
	for part in lab/events/*/events_1_*; do
		if zstd -dcf "$part" | grep -F "\"App Name\":\"$1\"" >/dev/null; then dirname "$part"; fi
	done
}

# edit_log APP SED: unpacks the app's log, and edits it.
edit_log() {
	local part
	part=$(echo "$(log_of "$1")"/events_1_*)
	zstd -dcf "$part" | sed -E "$2" >edited
	rm "$part"
	mv edited "${part%.zstd}"
}

# rerun APP SED: adds a later run of the app, its log so edited.
rerun() {
	zstd -dcf "$(log_of "$1")"/events_1_* |
		sed -E "s/local-1/local-2/g; s/(\"(time|Timestamp)\":)1/\12/g; $2" >lab/events/local-2798900000000
}

# put OUTPUT: makes standard input the only part file of that output.
put() {
	local parts=(lab/out/"$1"/part-*)
	cat >contents
	rm "${parts[@]}"
	mv contents "${parts[0]}"
}
