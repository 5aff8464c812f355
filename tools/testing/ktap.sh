# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# KTAP output for tests written in bash. Source it, and end with "finish".
#
# Bash forgets the status of a command in $(...), in <(...) or early in a pipe. Here
# such a failure is written down, as is one between two checks, and the next result
# is "not ok". A command that may fail says so with "|| true". That includes one
# whose reader may leave early, as "head" and "grep -q" do.
#
# Bash reports nothing from the condition of an "if", from the left of && and ||,
# or from behind "!". Run the program under test first, and test its output there.

ktap_count=0
ktap_failed=0
readonly ktap_skip_status=4

# Subshells append their failures to a file. Each result reads on from where the last stopped.
ktap_file=$(mktemp)
# shellcheck disable=SC2094
exec {ktap_writer}>>"$ktap_file" {ktap_reader}<"$ktap_file"
rm "$ktap_file"

# ktap_write_failure STATUSES. "check" looks at the status of its own command.
ktap_write_failure() {
	[[ ${FUNCNAME[1]} == check ]] ||
		echo "${BASH_SOURCE[1]##*/}:${BASH_LINENO[0]}: status $1: $BASH_COMMAND" >&"$ktap_writer"
}

# Sets ktap_failures to those since the last result.
ktap_read_failures() { read -rd '' -u "$ktap_reader" ktap_failures || true; }

set -o errtrace -o pipefail
trap 'ktap_write_failure "${PIPESTATUS[*]}"' ERR

echo 'KTAP version 1'

# note TEXT: a diagnostic, which may have several lines.
note() { echo "# ${*//$'\n'/$'\n'# }"; }

# figure TEXT: a measurement that the run's closing summary repeats.
figure() { note "figure: $*"; }

# ktap_result NAME COMPLAINT [DIRECTIVE]: "ok" if there is no complaint and nothing has failed.
ktap_result() {
	ktap_read_failures
	if [[ $2$ktap_failures ]]; then
		[[ -z $2 ]] || note "$2"
		[[ -z $ktap_failures ]] || note "$ktap_failures"
		echo "not ok $((++ktap_count)) $1"
		ktap_failed=1
	else
		echo "ok $((++ktap_count)) $1${3:+ # $3}"
	fi
}

# skip NAME REASON
skip() { ktap_result "$1" '' "SKIP $2"; }

# skip_all REASON: instead of any test.
skip_all() {
	echo "1..0 # SKIP $1"
	exit 0
}

# For tests that wipe tracing state. scripts/vm boots with that word.
need_guest() {
	grep -qw tracing_sandbox /proc/cmdline ||
		skip_all 'these tests wipe tracing state: boot a guest with tracing_sandbox'
}

# fail LINE...: called by a check's command, ends that check.
fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

# same WHAT WANTED GOT: fails the check unless they are. WANTED must not be empty,
# so that two commands which print nothing do not agree.
same() { [[ $2 && $2 == "$3" ]] || fail "$1: wanted" "${2:-(nothing: use none for that)}" 'and got' "$3"; }

# none WHAT GOT: fails the check unless GOT is empty.
none() { [[ -z $2 ]] || fail "$1: wanted nothing, and got" "$2"; }

# prints_no REGEX COMMAND...: fails the check unless COMMAND works and prints
# something, but no line that matches REGEX, which is in Perl's syntax.
prints_no() {
	local output status=0

	output=$(mktemp)
	"${@:2}" >"$output"
	[[ -s $output ]] || status=2
	((status)) || grep -aP -- "$1" "$output" || status=$?
	rm "$output"
	((status == 1)) || fail "${*:2}: wanted some output, and no match for $1"
}

# skip_check REASON: called by a check's command, makes that check a skip.
skip_check() {
	echo "skip: $1"
	exit $ktap_skip_status
}

# check NAME COMMAND...: COMMAND runs in a subshell that ends at its first
# failure. Its output is shown if it fails, its figures in any case.
# Bash ignores "set -e" under if, && and ||, so do not call check there.
check() {
	local ktap_log ktap_status ktap_output ktap_options=$-

	ktap_log=$(mktemp)
	set +e
	(
		set -e
		"${@:2}"
	) >"$ktap_log" 2>&1
	ktap_status=$?
	[[ $ktap_options != *e* ]] || set -e
	ktap_output=$(<"$ktap_log")
	if ((ktap_status == 0)); then
		[[ $ktap_output != *'# figure: '* ]] || grep '^# figure: ' "$ktap_log"
		ktap_result "$1" ''
	elif ((ktap_status == ktap_skip_status)) && [[ ${ktap_output##*$'\n'} == 'skip: '* ]]; then
		skip "$1" "${ktap_output##*skip: }"
	else
		ktap_result "$1" "${ktap_output:+$ktap_output$'\n'}exit status $ktap_status"
	fi
	rm "$ktap_log"
}

# expect NAME WANTED GOT: WANTED must not be empty, because a program that does
# nothing would give that too. Use prints_no to show that something is absent.
expect() {
	if [[ -z $2 ]]; then
		ktap_result "$1" "the wanted text is empty, and got: $3"
	elif [[ $2 != "$3" ]]; then
		ktap_result "$1" "wanted: $2"$'\n'"got:    $3"
	else
		ktap_result "$1" ''
	fi
}

finish() {
	ktap_read_failures
	[[ -z $ktap_failures ]] || ktap_result 'the commands after the last check' "$ktap_failures"
	echo "1..$ktap_count"
	exit $ktap_failed
}
