# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the scripts here share. They run in a scratch folder, on recordings that forge.c makes.
set -u
export LC_ALL=C.UTF-8
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

scheduler_formats() {
	cat <<'END'
format sched sched_switch prev_comm:16 prev_pid:4 prev_prio:4 prev_state:8 next_comm:16 next_pid:4 next_prio:4
format sched sched_wakeup comm:16 pid:4 prio:4 target_cpu:4
format sched sched_wakeup_new comm:16 pid:4 prio:4 target_cpu:4
END
}

call_formats() {
	cat <<'END'
format raw_syscalls sys_enter id:8 args:48
format raw_syscalls sys_exit id:8 ret:8
format sched sched_process_exit comm:16 pid:4 prio:4
END
}

# record FORMATS [CPUS [REPEATS PERIOD]]: makes trace.dat from the lines on standard input.
record() { { "$1" && cat; } | "$O/forge" trace.dat "${2:-2}" "${@:3}"; }

# measure SUBCOMMAND ARGUMENT...: of trace.dat, into the file "result"
measure() {
	: >result
	synthctl "$1" --input trace.dat --json -o result "${@:2}"
}

# gives WANTED EXPRESSION: jq's, on the result
gives() {
	local got

	got=$(jq -c "$2" result)
	same "$2" "$1" "${got//$'\n'/ }"
}

# refused STATUS PATTERN ARGUMENT...: no output, and a message that matches.
refused() {
	local status=0

	synthctl "${@:3}" >output 2>message || status=$?
	[[ $status == "$1" && ! -s output && $(<message) == *$2* ]] ||
		fail "synthctl ${*:3}: status $status, wanted $1 and '$2'" "$(cat output message)"
}
